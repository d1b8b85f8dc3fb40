"""The steps that write what every route may need: the built-in trains, and shapes and textures to fall back on."""

from collections.abc import Callable
from pathlib import Path

from assets import nature, overhead, permanent_way, speed_boards
from assets.mesh import PALETTE, palette_texture
from assets.trains.fleet import fleet_steps
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace, write_aces


def build_steps(install: Path) -> list[Callable[[], None]]:
    textures = install / "GLOBAL/TEXTURES"
    return [
        *fleet_steps(install),
        lambda: write_ace(textures / nature.GRASS, nature.grass_texture()),
        lambda: write_ace(textures / "Snow" / nature.GRASS, nature.snow_texture()),
        lambda: write_ace(textures / nature.MICROTEXTURE, nature.microtexture()),
        lambda: write_ace(textures / nature.CLOUDS, nature.cloud_texture()),
        lambda: write_aces(textures, permanent_way.track_textures()),
        lambda: write_ace(textures / permanent_way.ROAD, permanent_way.road_texture()),
        lambda: write_ace(textures / PALETTE, palette_texture()),
        lambda: _write_shapes(install / "GLOBAL/SHAPES"),
    ]


def _write_shapes(folder: Path) -> None:
    for name, model in (overhead.SHAPES | speed_boards.SHAPES).items():
        write_shape(folder / name, model().shape())
