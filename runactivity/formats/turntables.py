"""OpenRails/turntables.dat: which pieces of track are turntables and transfer tables."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_block
from runactivity.formats.declared import Block, Key, Keyword, PositiveFloat
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems
from runactivity.formats.tree import ROOT
from runactivity.formats.writer import declared_node, write_text


class TableEntry(Block):
    keyword: Annotated[str, Keyword()] = "turntable"
    world_file: Annotated[str, Key("WFile")] = ""
    uid: Annotated[int, Key("UiD")] = -1
    x_m: Annotated[float, Key("XOffset")] = 0.0
    y_m: Annotated[float, Key("YOffset")] = 0.0
    z_m: Annotated[float, Key("ZOffset")] = 0.0
    animation: Annotated[str, Key("Animation")] = ""
    length_m: Annotated[PositiveFloat, Key("Diameter|Length")] = 20.0
    is_lift: Annotated[bool, Key("VerticalTransfer")] = False


class _Tables(Block):
    entries: Annotated[list[TableEntry], Key("Turntable|Transfertable")] = []


def read_turntables(path: Path, problems: Problems) -> list[TableEntry]:
    return read_block(_Tables, parse(path, problems), [ROOT]).entries


def write_turntables(path: Path, entries: list[TableEntry]) -> None:
    write_text(path, "a0", len(entries), *(declared_node("", entry) for entry in entries))
