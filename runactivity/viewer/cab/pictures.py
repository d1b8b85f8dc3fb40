"""A cab's pictures, by day, by night and under the cab light."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

from runactivity.content.cabs import find_picture
from runactivity.formats.filenames import locate
from runactivity.formats.problems import UnusableFile, Where
from runactivity.formats.texture import read_texture
from runactivity.jit import Bytes

LARGEST_SIDE = 4096


class Lighting(IntEnum):
    DAY = 0
    NIGHT = 1
    CAB_LIGHT = 2


@dataclass(frozen=True)
class Picture:
    versions: tuple[Bytes, Bytes, Bytes]  # By lighting.
    lit: int  # A bit for each lighting whose version is drawn as it is, and not dimmed.


class Pictures:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pixels = cache(_read)

    def get(self, name: str, user: Where) -> Picture:
        day, night, lit = (find_picture(self._folder, name, variant) for variant in ("", "NIGHT", "CABLIGHT"))
        if day is None:
            raise UnusableFile(user, f"the picture {name} is missing" if name else "no picture is named")
        lit = lit or (night if locate(day.parent, "CABLIGHT") else None)
        versions = self._pixels(day), self._pixels(night or day), self._pixels(lit or day)
        return Picture(versions, bool(night) << Lighting.NIGHT | 1 << Lighting.CAB_LIGHT)


def _read(path: Path) -> Bytes:
    rgba = read_texture(path).rgba
    if max(rgba.shape[:2]) > LARGEST_SIDE:
        raise UnusableFile(path, f"is larger than a cab picture's limit of {LARGEST_SIDE} pixels a side")
    return rgba
