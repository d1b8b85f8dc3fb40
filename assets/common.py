"""The steps that write what every route may need: the built-in trains, and shapes and textures to fall back on."""

import json
from collections.abc import Callable
from pathlib import Path

from assets import nature, overhead, permanent_way, speed_boards
from assets.cabs import files as cabs
from assets.mesh import PALETTE, palette_texture
from assets.trains import looks
from assets.trains.effects import fitted_with_effects
from assets.trains.figures import vehicle_files
from assets.trains.fleet import CONSISTS, FOLDER, consist_of
from runactivity.formats.consist import write_consist
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace, write_aces
from runactivity.formats.vehicle import write_vehicle


def build_steps(install: Path) -> list[Callable[[], None]]:
    textures = install / "GLOBAL/TEXTURES"
    return [
        lambda: _write_trains(install),
        lambda: write_ace(textures / nature.GRASS, nature.grass_texture()),
        lambda: write_ace(textures / "Snow" / nature.GRASS, nature.snow_texture()),
        lambda: write_ace(textures / nature.MICROTEXTURE, nature.microtexture()),
        lambda: write_ace(textures / nature.CLOUDS, nature.cloud_texture()),
        lambda: write_aces(textures, permanent_way.track_textures()),
        lambda: write_ace(textures / permanent_way.ROAD, permanent_way.road_texture()),
        lambda: write_ace(textures / PALETTE, palette_texture()),
        lambda: _write_shapes(install / "GLOBAL/SHAPES"),
    ]


def _write_trains(install: Path) -> None:
    """Their shapes and cabs take far longer, and most runs show few of them. A table says how to make each one."""
    folder = install / "TRAINS/TRAINSET" / FOLDER
    for name, file in vehicle_files().items():
        fitted = cabs.fitted_inside(name, fitted_with_effects(name, file))
        write_vehicle(folder / f"{name}.{'eng' if file.engine else 'wag'}", fitted)
        if file.engine and file.engine.cab_view:
            cabs.write_empty_views(folder, name)
    write_ace(folder / PALETTE, palette_texture())
    for name, (top_kph, vehicles) in CONSISTS.items():
        write_consist(install / f"TRAINS/CONSISTS/{name}.con", consist_of(name, top_kph, vehicles))
    later = {name: (builder.__name__, part) for builder in (looks, cabs) for name, part in builder.PARTS.items()}
    (install / ".on-demand.json").write_text(json.dumps(later))


def _write_shapes(folder: Path) -> None:
    for name, model in (overhead.SHAPES | speed_boards.SHAPES).items():
        write_shape(folder / name, model().shape())
