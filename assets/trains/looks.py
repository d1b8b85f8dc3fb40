"""Writes the shapes and paint of the built-in vehicles, each when it is first seen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from assets.mesh import FULL_BRIGHT, Mesh
from assets.trains import wagons
from assets.trains.body import Shell, paint_skin
from assets.trains.effects import COAL
from assets.trains.figures import vehicle_files
from assets.trains.locomotives import diesel_locomotive, electric_locomotive
from assets.trains.passenger import BRANCH, EXPRESS, HERITAGE, REGIONAL, SUBURBAN, passenger_car
from assets.trains.steam import coal, steam_engine, tender
from runactivity.formats.shape import ShapeDescriptor
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace
from runactivity.formats.writer import declared_node, write_text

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
_STEAM = {"steam": steam_engine, "tender": tender}
_WAGONS = {
    model.__name__: model
    for model in (wagons.van, wagons.open_wagon, wagons.hopper, wagons.tank_wagon, wagons.container_flat)
}
# The part that holds each file. The wagons are one part because they share a texture.
PARTS = {
    **{f"{name}.s": name for name in _SKINNED},
    **{f"{name}.s": "steam" for name in _STEAM},
    **{f"{name}.s": "wagons" for name in _WAGONS},
    COAL.shape: "steam",
}


def build_steps(folder: Path, part: str) -> list[Callable[[], None]]:
    lengths_m = {name: file.wagon.size_m[2] for name, file in vehicle_files().items()}

    def write_plain(name: str) -> None:
        _write_body(folder / f"{name}.s", (_STEAM | _WAGONS)[name](lengths_m[name]))

    if part == "steam":
        heap = coal(lengths_m["tender"]).shape(RAIL_TOP_M)
        return [*(partial(write_plain, name) for name in _STEAM), partial(write_shape, folder / COAL.shape, heap)]
    if part == "wagons":
        bodies = (partial(write_plain, name) for name in _WAGONS)
        return [lambda: write_ace(folder / wagons.SHEETS, wagons.wagon_sheets()), *bodies]
    mesh, shell = _SKINNED[part](f"{part}.ace", length_m=lengths_m[part])
    return [
        lambda: write_ace(folder / f"{part}.ace", paint_skin(shell, len(part))),
        partial(_write_body, folder / f"{part}.s", mesh),
    ]


def _write_body(path: Path, mesh: Mesh) -> None:
    """What shines by itself, as the windows do, becomes the sub-object that is drawn only at night."""
    shape = mesh.shape(RAIL_TOP_M)
    parted = [
        replace(each, sub_object=int(shape.materials[each.material].lighting == FULL_BRIGHT))
        for each in shape.primitives
    ]
    write_shape(path, replace(shape, primitives=sorted(parted, key=lambda each: each.sub_object)))
    write_text(
        path.with_suffix(".sd"), "t1", declared_node("shape", ShapeDescriptor(shape=path.name, has_night_part=True))
    )
