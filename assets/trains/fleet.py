"""Writes the built-in vehicles and consists into an install."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from assets.cabs.files import cab_steps, fitted_inside
from assets.mesh import FULL_BRIGHT, PALETTE, Mesh, palette_texture
from assets.trains import wagons
from assets.trains.body import Shell, paint_skin
from assets.trains.effects import COAL, fitted_with_effects
from assets.trains.figures import vehicle_files
from assets.trains.locomotives import diesel_locomotive, electric_locomotive
from assets.trains.passenger import BRANCH, EXPRESS, HERITAGE, REGIONAL, SUBURBAN, passenger_car
from assets.trains.steam import coal, steam_engine, tender
from runactivity.formats.consist import Consist, ConsistEntry, write_consist
from runactivity.formats.shape import Shape, ShapeDescriptor
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace
from runactivity.formats.units import KPH
from runactivity.formats.vehicle import VehicleFile, write_vehicle
from runactivity.formats.writer import declared_node, write_text

FOLDER = "Highball"
RAIL_TOP_M = 0.05  # Above a vehicle's origin.

_SKINNED: dict[str, Callable[..., tuple[Mesh, Shell]]] = {
    "emu_cab": partial(passenger_car, livery=SUBURBAN, cabs=(1,), number="340 021", power="electric"),
    "emu_middle": partial(passenger_car, livery=SUBURBAN, cabs=(), power="electric"),
    "dmu_cab": partial(passenger_car, livery=REGIONAL, cabs=(1,), number="170 114", power="diesel"),
    "dmu_middle": partial(passenger_car, livery=REGIONAL, cabs=(), power="diesel"),
    "railcar": partial(passenger_car, livery=BRANCH, cabs=(1, -1), number="120 007", power="diesel"),
    "coach": partial(passenger_car, livery=EXPRESS, cabs=()),
    "old_coach": partial(passenger_car, livery=HERITAGE, cabs=()),
    "electric": electric_locomotive,
    "diesel": diesel_locomotive,
}
_PLAIN: dict[str, Callable[[float], Mesh]] = {
    "steam": steam_engine,
    "tender": tender,
    **{
        model.__name__: model
        for model in (wagons.van, wagons.open_wagon, wagons.hopper, wagons.tank_wagon, wagons.container_flat)
    },
}

# Each consist's top speed in km/h, and its vehicles. A minus turns one round.
CONSISTS = {
    "Electric unit": (140, ["emu_cab", "emu_middle", "emu_middle", "-emu_cab"]),
    "Diesel unit": (120, ["dmu_cab", "dmu_middle", "-dmu_cab"]),
    "Railcar": (110, ["railcar"]),
    "Express": (160, ["electric", *["coach"] * 7]),
    "Steam special": (100, ["steam", "tender", *["old_coach"] * 5]),
    "Stone train": (80, ["diesel", *["hopper"] * 11]),
    "Light engine": (100, ["diesel"]),
    "Pick-up goods": (90, ["diesel", "van", "van", "open_wagon", "tank_wagon"]),
    "Semi-fast": (140, ["diesel", *["coach"] * 4]),
    "Container train": (120, ["electric", *["container_flat"] * 12]),
    "Mixed goods": (90, ["diesel", *["van"] * 3, *["tank_wagon"] * 3, *["open_wagon"] * 3, *["container_flat"] * 3]),
}


def consist_of(name: str, top_kph: float, vehicles: list[str]) -> Consist:
    files, entries = vehicle_files(), []
    for uid, written in enumerate(vehicles):
        stem, flipped = written.lstrip("-"), written.startswith("-")
        if files[stem].engine:
            entries.append(
                ConsistEntry(keyword="engine", uid=uid, flipped=flipped, engine_stem=stem, engine_folder=FOLDER)
            )
        else:
            entries.append(
                ConsistEntry(keyword="wagon", uid=uid, flipped=flipped, wagon_stem=stem, wagon_folder=FOLDER)
            )
    return Consist(identifier=name, name=name, max_velocity=(top_kph * KPH, 1.0), vehicles=entries)


def fleet_steps(install: Path) -> list[Callable[[], None]]:
    folder = install / "TRAINS/TRAINSET" / FOLDER
    return [
        *cab_steps(folder, vehicle_files()),
        *(partial(_write_vehicle, folder, name, file) for name, file in vehicle_files().items()),
        lambda: write_shape(folder / COAL.shape, coal(vehicle_files()["tender"].wagon.size_m[2]).shape(RAIL_TOP_M)),
        lambda: write_ace(folder / PALETTE, palette_texture()),
        lambda: write_ace(folder / wagons.SHEETS, wagons.wagon_sheets()),
        partial(_write_consists, install / "TRAINS/CONSISTS"),
    ]


def _write_vehicle(folder: Path, name: str, file: VehicleFile) -> None:
    length_m = file.wagon.size_m[2]
    if name in _SKINNED:
        mesh, shell = _SKINNED[name](f"{name}.ace", length_m=length_m)
        write_ace(folder / f"{name}.ace", paint_skin(shell, len(name)))
    else:
        mesh = _PLAIN[name](length_m)
    _write_with_night_part(folder / f"{name}.s", mesh.shape(RAIL_TOP_M))
    write_vehicle(
        folder / (f"{name}.eng" if file.engine else f"{name}.wag"),
        fitted_inside(name, fitted_with_effects(name, file)),
    )


def _write_with_night_part(path: Path, shape: Shape) -> None:
    """What shines by itself, as the windows do, becomes the sub-object that is drawn only at night."""
    parted = [
        replace(each, sub_object=int(shape.materials[each.material].lighting == FULL_BRIGHT))
        for each in shape.primitives
    ]
    write_shape(path, replace(shape, primitives=sorted(parted, key=lambda each: each.sub_object)))
    write_text(
        path.with_suffix(".sd"), "t1", declared_node("shape", ShapeDescriptor(shape=path.name, has_night_part=True))
    )


def _write_consists(folder: Path) -> None:
    for name, (top_kph, vehicles) in CONSISTS.items():
        write_consist(folder / f"{name}.con", consist_of(name, top_kph, vehicles))
