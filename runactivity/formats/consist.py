"""Consists (.con): the vehicles of a train, front to rear."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_block
from runactivity.formats.declared import At, Block, Key, Keyword
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.tree import Tree
from runactivity.formats.units import NUMBER, SPEED
from runactivity.formats.writer import Node, declared_node, write_text
from runactivity.jit import Ints

_UNSET_SPEEDS = (0.0, 40.0)  # The consist editor writes 40 when nobody chose.


class ConsistEntry(Block):
    keyword: Annotated[str, Keyword()] = "wagon"
    uid: Annotated[int, Key("UiD")] = 0
    flipped: Annotated[bool, Key("Flip")] = False
    engine_stem: Annotated[str, Key("EngineData")] = ""
    engine_folder: Annotated[str, Key("EngineData", at=1)] = ""
    wagon_stem: Annotated[str, Key("WagonData")] = ""
    wagon_folder: Annotated[str, Key("WagonData", at=1)] = ""

    @property
    def is_engine(self) -> bool:
        return bool(self.engine_stem)

    @property
    def file_name(self) -> str:
        """Relative to TRAINS/TRAINSET."""
        if self.is_engine:
            return f"{self.engine_folder}/{self.engine_stem}.eng"
        return f"{self.wagon_folder}/{self.wagon_stem}.wag"


class Consist(Block):
    identifier: Annotated[str, At(0)] = ""
    name: Annotated[str, Key("Name")] = ""
    max_velocity: Annotated[tuple[float, float], Key("MaxVelocity"), SPEED, NUMBER] = (0.0, 0.0)
    vehicles: Annotated[list[ConsistEntry], Key("Engine|Wagon")] = []

    @property
    def top_speed_mps(self) -> float | None:
        speed = self.max_velocity[0]
        return None if speed in _UNSET_SPEEDS or speed < 0 else speed


def read_consist(path: Path, problems: Problems) -> Consist:
    tree, block = _open(path, problems)
    return read_block(Consist, tree, block.tolist())


def read_consist_name(path: Path, problems: Problems) -> str:
    """Much quicker than reading the vehicles too."""
    tree, block = _open(path, problems)
    return tree.texts(tree.child(block, "Name"))[0] or tree.texts(block)[0]


def _open(path: Path, problems: Problems) -> tuple[Tree, Ints]:
    tree = parse(path, problems)
    found = tree.descendants(tree.require("Train", "a consist"), "TrainCfg")
    if not len(found):
        raise UnusableFile(path, "is not a consist: it has no TrainCfg block")
    return tree, found[:1]


def write_consist(path: Path, consist: Consist) -> None:
    write_text(path, "D0", Node("Train", declared_node("TrainCfg", consist)))
