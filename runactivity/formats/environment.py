"""Environments (.env): the layers of water."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_file
from runactivity.formats.declared import At, Block, Key
from runactivity.formats.problems import Problems
from runactivity.formats.writer import declared_node, write_text

_SHADER = "world_anim_shader/world_shader"


class WaterLayer(Block):
    height_m: Annotated[float, Key("world_water_layer_height")] = 0.0
    shader: Annotated[str, Key(_SHADER)] = "TexDiff"
    texture: Annotated[str, Key(f"{_SHADER}/terrain_texslots/terrain_texslot")] = ""


class WaterLayers(Block):
    count: Annotated[int, At(0)] = 0  # Authors lower it to switch off the last layers.
    layers: Annotated[list[WaterLayer], Key("world_water_layer")] = []


class EnvironmentFile(Block):
    water: Annotated[WaterLayers | None, Key("world_water/world_water_layers")] = None

    @property
    def water_layers(self) -> list[WaterLayer]:
        """Lowest first."""
        return self.water.layers[: self.water.count] if self.water else []


def read_environment(path: Path, problems: Problems) -> EnvironmentFile:
    return read_file(EnvironmentFile, path, "world", "an environment", problems)


def write_environment(path: Path, environment: EnvironmentFile) -> None:
    write_text(path, "w0", declared_node("world", environment))
