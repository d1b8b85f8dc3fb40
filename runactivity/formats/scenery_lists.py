"""A route's small scenery files: carspawn.dat, speedpost.dat, telepole.dat and hazards."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_block, read_file
from runactivity.formats.declared import At, Block, Key
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems
from runactivity.formats.tree import ROOT
from runactivity.formats.writer import Node, write_text


class Car(Block):
    shape: Annotated[str, At(0)] = ""
    spacing_m: Annotated[float, At(1)] = 8.0


class CarList(Block):
    name: Annotated[str, Key("ListName")] = ""
    cars: Annotated[list[Car], Key("CarSpawnerItem")] = []


class _CarFile(CarList):
    lists: Annotated[list[CarList], Key("CarSpawnerList")] = []


class BoardShapes(Block):
    warning: Annotated[str, Key("Speed_Warning_Sign_Shape")] = ""
    start: Annotated[str, Key("Restricted_Shape")] = ""
    end: Annotated[str, Key("End_Restricted_Shape")] = ""


class Hazard(Block):
    shape: Annotated[str, Key("FileName")] = ""
    distance_m: Annotated[float, Key("Distance")] = 10.0
    speed_mps: Annotated[float, Key("Speed")] = 3.0
    idle_frames: Annotated[tuple[float, float], Key("Idle_Key")] = (0.0, 0.0)
    running_frames: Annotated[tuple[float, float], Key("Success_Scarper_Key")] = (0.0, 0.0)


class Wire(Block):
    offset_m: Annotated[tuple[float, float, float], At(0)] = (0.0, 0.0, 0.0)


class PoleKind(Block):
    shape: Annotated[str, Key("FileName")] = ""
    wires: Annotated[list[Wire], Key("Wire")] = []


class _PoleFile(Block):
    kinds: Annotated[list[PoleKind], Key("TPoleConfig")] = []


def read_pole_kinds(path: Path, problems: Problems) -> list[PoleKind]:
    """World files name them by their place in this list."""
    return read_file(_PoleFile, path, "TPoleConfigData", "a list of telegraph poles", problems).kinds


def read_car_lists(path: Path, problems: Problems) -> list[CarList]:
    """MSTS's one list has no name."""
    file = read_block(_CarFile, parse(path, problems), [ROOT])
    return [cars for cars in (file, *file.lists) if cars.cars]


def write_cars(path: Path, cars: list[Car]) -> None:
    write_text(path, "v1", len(cars), *(Node("CarSpawnerItem", car.shape, car.spacing_m) for car in cars))


def read_board_shapes(path: Path, problems: Problems) -> BoardShapes:
    return read_block(BoardShapes, parse(path, problems), [ROOT])


def read_hazard(path: Path, problems: Problems) -> Hazard:
    return read_file(Hazard, path, "Tr_Worldfile", "a hazard", problems)
