"""ttype.dat: the sounds of each type of track."""

from dataclasses import dataclass
from pathlib import Path

from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems
from runactivity.formats.tree import ROOT


@dataclass(frozen=True, slots=True)
class TrackType:
    label: str
    inside_sound: str
    outside_sound: str


def read_track_types(path: Path, problems: Problems) -> list[TrackType]:
    tree = parse(path, problems)
    blocks = tree.children(ROOT, "TrackType")
    return list(map(TrackType, *(tree.texts(blocks, position) for position in range(3))))
