"""Vehicle files: a .wag has a Wagon block, and an .eng an Engine block too."""

from dataclasses import dataclass
from pathlib import Path

from runactivity.formats.block_reader import read_block
from runactivity.formats.engine import INSTEAD_OF_SCRIPTS, Engine, Scripts
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems
from runactivity.formats.tree import ROOT
from runactivity.formats.wagon import VacuumBrake, Wagon
from runactivity.formats.writer import declared_node, write_text

_BUILT_IN_CHOICES = ("", "automatic", "manual", "default", "msts")


@dataclass(frozen=True)
class VehicleFile:
    wagon: Wagon
    engine: Engine | None = None
    vacuum: VacuumBrake | None = None


def read_vehicle(path: Path, problems: Problems) -> VehicleFile:
    tree = parse(path, problems)
    tree.require("Wagon", "a vehicle")
    wagons = tree.children(ROOT, "Wagon").tolist()
    # A Wagon block that lacks its closing bracket swallows the Engine block.
    engines = tree.descendants(ROOT, "Engine").tolist()
    wagon = read_block(Wagon, tree, wagons)
    _refuse_scripts(read_block(Scripts, tree, wagons + engines), problems)
    return VehicleFile(
        wagon,
        read_block(Engine, tree, engines) if engines else None,
        read_block(VacuumBrake, tree, wagons) if "vacuum" in wagon.brake_system.lower() else None,
    )


def _refuse_scripts(scripts: Scripts, problems: Problems) -> None:
    for device in scripts.devices:
        if device.choice.lower() not in _BUILT_IN_CHOICES:
            key = next(key for key in INSTEAD_OF_SCRIPTS if key.lower() == device.key)
            problems.warn(
                device.where, f"{key}: the script {device.choice} is not run; using {INSTEAD_OF_SCRIPTS[key]}"
            )


def write_vehicle(path: Path, vehicle: VehicleFile) -> None:
    blocks = [declared_node("Wagon", vehicle.wagon)]
    if vehicle.vacuum:
        blocks[0].items += declared_node("Wagon", vehicle.vacuum).items
    if vehicle.engine:
        blocks.append(declared_node("Engine", vehicle.engine))
    write_text(path, "D0", *blocks)
