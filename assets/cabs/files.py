"""Writes the built-in cabs. Every engine has one in 3D, and the diesel locomotive has its 2D twin too."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from assets.cabs.artwork import SHADOW, shadow_texture
from assets.cabs.desks import STYLES, desk_cab, desk_seat
from assets.cabs.flat import FlatTwin
from assets.cabs.footplate import FOOTPLATE_SEAT, footplate
from assets.cabs.model import CabModel
from assets.cabs.saloon import SALOON, saloon
from runactivity.formats.cab_view import CabView, Viewpoint, write_cab_view
from runactivity.formats.shape import Shape
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import Texture, write_ace
from runactivity.formats.vehicle import VehicleFile

_IN_2D = ("diesel",)
_DOUBLE_ENDED = ("electric", "diesel", "railcar")


def fitted_inside(name: str, file: VehicleFile) -> VehicleFile:
    keys: dict[str, object] = {"insides": [SALOON]} if file.wagon.passenger_capacity else {}
    if file.engine and file.engine.cab_view:
        keys["cabs_3d"] = [desk_seat(name, file) if name in STYLES else FOOTPLATE_SEAT]
    return replace(file, wagon=file.wagon.model_copy(update=keys))


def cab_steps(folder: Path, files: dict[str, VehicleFile]) -> list[Callable[[], None]]:
    names = [name for name, file in files.items() if file.engine and file.engine.cab_view]
    return [
        *(
            partial(_write_cab, folder, name, files[name])
            for name in sorted(names, key=lambda name: name not in _IN_2D)
        ),
        partial(_write_saloon, folder),
        lambda: write_ace(folder / "CABVIEW3D" / SHADOW.image, shadow_texture()),
    ]


def _write_solid(folder: Path, model: CabModel) -> tuple[Shape, Texture]:
    shape, artwork = model.shape(), model.art.texture()
    write_shape(folder / "CABVIEW3D" / f"{model.name}.s", shape)
    write_ace(folder / "CABVIEW3D" / model.art.image, artwork)
    return shape, artwork


def _write_saloon(folder: Path) -> None:
    _write_solid(folder, saloon())


def _write_cab(folder: Path, name: str, file: VehicleFile) -> None:
    model = (desk_cab if name in STYLES else footplate)(name, file)
    shape, artwork = _write_solid(folder, model)
    write_cab_view(folder / "CABVIEW3D" / f"{name}.cvf", CabView(controls=model.controls))
    flat = FlatTwin(model, shape, artwork, folder / "CABVIEW").write() if name in _IN_2D else CabView()
    write_cab_view(folder / "CABVIEW" / f"{name}.cvf", flat)
    if name in _DOUBLE_ENDED:
        rear = flat.model_copy(update={"viewpoints": [_turned_round(view) for view in flat.viewpoints]})
        write_cab_view(folder / "CABVIEW" / f"{name}_rv.cvf", rear)


def _turned_round(view: Viewpoint) -> Viewpoint:
    (x, y, z), (pitch, yaw, roll) = view.eye_m, view.direction_deg
    return Viewpoint(picture=view.picture, eye_m=(-x, y, -z), direction_deg=(pitch, yaw + 180, roll))
