"""Writes each built-in cab when it is first entered. All are in 3D, and the diesel locomotive's has a 2D twin."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from assets.cabs.artwork import SHADOW, shadow_texture
from assets.cabs.desks import STYLES, desk_cab, desk_seat
from assets.cabs.flat import FlatTwin
from assets.cabs.footplate import FOOTPLATE_SEAT, footplate
from assets.cabs.saloon import SALOON, saloon
from assets.trains.figures import vehicle_files
from runactivity.formats.cab_view import CabView, Viewpoint, write_cab_view
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace
from runactivity.formats.vehicle import VehicleFile

_IN_2D = "diesel"
_DOUBLE_ENDED = ("electric", "diesel", "railcar")
# The part that holds each file.
PARTS = {
    **{f"CABVIEW3D/{name}.s": name for name in (*STYLES, "steam", "saloon")},
    **{f"CABVIEW/{_IN_2D}{end}.cvf": _IN_2D for end in ("", "_rv")},
}


def fitted_inside(name: str, file: VehicleFile) -> VehicleFile:
    keys: dict[str, object] = {"insides": [SALOON]} if file.wagon.passenger_capacity else {}
    if file.engine and file.engine.cab_view:
        keys["cabs_3d"] = [desk_seat(name, file) if name in STYLES else FOOTPLATE_SEAT]
    return replace(file, wagon=file.wagon.replace(**keys))


def write_empty_views(folder: Path, name: str) -> None:
    """An engine with no 2D cab still needs these files: they say at which ends it can be driven."""
    if name != _IN_2D:
        _write_views(folder, name, CabView())


def build_steps(folder: Path, part: str) -> list[Callable[[], None]]:
    model = saloon() if part == "saloon" else (desk_cab if part in STYLES else footplate)(part, vehicle_files()[part])
    shape, artwork, solid = model.shape(), model.art.texture(), folder / "CABVIEW3D"
    steps: list[Callable[[], None]] = [
        partial(write_shape, solid / f"{part}.s", shape),
        partial(write_ace, solid / model.art.image, artwork),
        partial(write_ace, solid / SHADOW.image, shadow_texture()),
        partial(write_cab_view, solid / f"{part}.cvf", CabView(controls=model.controls)),
    ]
    if part == _IN_2D:
        steps.insert(0, lambda: _write_views(folder, part, FlatTwin(model, shape, artwork, folder / "CABVIEW").write()))
    return steps


def _write_views(folder: Path, name: str, front: CabView) -> None:
    write_cab_view(folder / "CABVIEW" / f"{name}.cvf", front)
    if name in _DOUBLE_ENDED:
        rear = front.replace(viewpoints=[_turned_round(view) for view in front.viewpoints])
        write_cab_view(folder / "CABVIEW" / f"{name}_rv.cvf", rear)


def _turned_round(view: Viewpoint) -> Viewpoint:
    (x, y, z), (pitch, yaw, roll) = view.eye_m, view.direction_deg
    return Viewpoint(picture=view.picture, eye_m=(-x, y, -z), direction_deg=(pitch, yaw + 180, roll))
