"""Tells whether content has changed, from the sizes and times of its files."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from runactivity.content.installs import RouteFolder
from runactivity.formats.filenames import locate

SCENERY_FOLDERS = ("tiles", "lo_tiles", "terrtex", "textures", "shapes", "envfiles", "sound", "trainset")
_DEEPEST = 3


def route_stamp(route: RouteFolder) -> str:
    """Covers the route and its installs' GLOBAL folders, but for what only shows them."""
    folders = [route.folder, *(locate(install, "GLOBAL") for install in route.installs)]
    return stamp(file for folder in folders if folder for file in _files_below(folder))


def stamp(files: Iterable[Path | str]) -> str:
    return hashlib.sha256(repr([(str(file), _size_and_time(file)) for file in files]).encode()).hexdigest()


def _size_and_time(file: Path | str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _files_below(folder: Path) -> Iterator[str]:
    """As text, since a Path for each of thousands is slow."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        is_deep = parent.count(os.sep) - str(folder).count(os.sep) >= _DEEPEST  # Links may lead in a circle.
        folders[:] = sorted(name for name in folders if name.lower() not in SCENERY_FOLDERS and not is_deep)
        yield from (f"{parent}{os.sep}{name}" for name in sorted(names))
