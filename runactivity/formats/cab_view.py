"""2D cabs (.cvf): where the driver's eye is."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_file
from runactivity.formats.declared import Block, Key
from runactivity.formats.problems import Problems
from runactivity.formats.writer import declared_node, write_text


class Viewpoint(Block):
    eye_m: Annotated[tuple[float, float, float], Key("Position")] = (0.0, 3.0, 0.0)
    direction_deg: Annotated[tuple[float, float, float], Key("Direction")] = (0.0, 0.0, 0.0)


class CabView(Block):
    viewpoints: Annotated[list[Viewpoint], Key("Direction", run=True)] = []  # Front, left, right.


def read_cab_view(path: Path, problems: Problems) -> CabView:
    return read_file(CabView, path, "Tr_CabViewFile", "a cab view", problems)


def write_cab_view(path: Path, cab: CabView) -> None:
    write_text(path, "H0", declared_node("Tr_CabViewFile", cab))


def looks_back(direction_deg: tuple[float, float, float]) -> bool:
    return 90 <= direction_deg[1] % 360 <= 270
