"""The shape of a 3D cab as a few draw calls: one for each size of texture, and as many for what is blended."""

from collections import defaultdict
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core as p3d
from PIL import Image

from runactivity.content.cabs import find_picture
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.shape import Material, Shape
from runactivity.formats.texture import read_texture
from runactivity.jit import Bytes
from runactivity.viewer.cab.sprites import AFTER_WORLD, blend, resized
from runactivity.viewer.quads import placed_by_shader
from runactivity.viewer.shaders import shader

_SIDES = (256, 512, 1024, 2048)
_TAG = "cab shader"
_GREY = 0.5, 0.5, 0.5
_MATT, _GLOSSY, _SELF_LIT = range(3)  # The same numbers are in cab_light.glsl.
_FINISHES = {-6: _GLOSSY, -7: _GLOSSY, -8: _SELF_LIT}


@cache
def _layout() -> Any:
    columns = p3d.GeomVertexArrayFormat()
    for name, count in (("vertex", 3), ("facing", 3), ("uv", 2), ("layers", 2), ("traits", 3)):
        columns.add_column(name, count, p3d.Geom.NT_float32, p3d.Geom.C_point if name == "vertex" else p3d.Geom.C_other)
    return p3d.GeomVertexFormat.register_format(columns)


def light_by_vertex(camera: Any) -> None:
    """Makes a Camera draw cabs with shaders that take a software renderer half the time."""
    camera.set_tag_state_key(_TAG)
    for defines in ((), ("BLENDED",), ("CUT_OUT",)):
        state = p3d.ShaderAttrib.make(shader("cab", "cab", *defines, "PLAIN"), 1)
        camera.set_tag_state(" ".join(("cab", *defines)), p3d.RenderState.make(state))


class SolidMesh:
    def __init__(self, shape: Shape, path: Path, problems: Problems) -> None:
        self._path, self._problems = path, problems
        self._layers: dict[int, list[Bytes]] = defaultdict(list)
        layers_of = cache(self._add_layers)
        batches: dict[tuple[bool, int], list[Any]] = defaultdict(list)
        for primitive in (each for each in shape.primitives if each.level in shape.finest_levels):
            material = shape.materials[primitive.material]
            side, day, night, alpha_bits = layers_of(material.image, material.colour)
            used, indices = np.unique(primitive.triangles.ravel(), return_inverse=True)
            points, normals, uvs = shape.vertices[used].T
            for blended, cutoff in _passes(material, alpha_bits):
                traits = day, night, material.matrix, _FINISHES.get(material.lighting, _MATT), cutoff
                columns = shape.points[points], shape.normals[normals], shape.uvs[uvs], np.tile(traits, (len(uvs), 1))
                batches[blended, side].append((np.hstack(columns, dtype=np.float32), indices))
        arrays = {side: _texture_array(layers) for side, layers in self._layers.items()}
        self.textures, self.node = list(arrays.values()), p3d.NodePath("cab shape")
        self.node.set_attrib(p3d.CullFaceAttrib.make(p3d.CullFaceAttrib.M_cull_counter_clockwise))
        for (blended, side), pieces in batches.items():
            vertices, firsts = (
                np.concatenate([own for own, _ in pieces]),
                accumulate((len(own) for own, _ in pieces), initial=0),
            )
            indices = np.concatenate([own + first for (_, own), first in zip(pieces, firsts, strict=False)])
            node = placed_by_shader(vertices, indices, _layout())
            node.reparent_to(self.node)
            node.set_texture(arrays[side])
            defines = ("BLENDED",) if blended else ("CUT_OUT",) * bool(vertices[:, -1].any())
            node.set_shader(shader("cab", "cab", *defines))
            node.set_tag(_TAG, " ".join(("cab", *defines)))
            node.set_bin("fixed", int(blended))
            if blended:
                blend(node)
            else:
                node.hide(AFTER_WORLD)

    def _add_layers(self, name: str, colour: tuple[float, ...]) -> tuple[int, int, int, int]:
        """The side of its array, its layers by day and by night, and its bits of alpha."""
        plain = (255 * np.clip([[(*(_GREY if name else colour), 1)]], 0, 1)).astype(np.uint8)
        day, night = (self._read(name, variant) for variant in ("", "NIGHT"))
        if name and not day:
            self._problems.warn(self._path, f"the texture {name} is missing; using plain grey")
        versions = [day.rgba if day else plain, *([night.rgba] if night else [])]
        side = next((side for side in _SIDES if side >= max(versions[0].shape[:2])), _SIDES[-1])
        layers = self._layers[side]
        layers += [resized(version, side, side) for version in versions]
        return side, len(layers) - len(versions), len(layers) - 1, day.alpha_bits if day else 0

    def _read(self, name: str, variant: str) -> Any:
        try:
            path = find_picture(self._path.parent, name, variant)
            return read_texture(path) if path else None
        except UnusableFile as error:
            self._problems.add(error.problem)
            return None


def _passes(material: Material, alpha_bits: int) -> list[tuple[bool, float]]:
    """Whether each is blended, and the alpha below which it draws nothing."""
    if alpha_bits == 8 and material.shader.lower().startswith(("blend", "add")):
        return [(False, 0.98), (True, 0.0)]
    return [(False, 0.5 * (alpha_bits > 0 and (material.alpha_test or material.shader.lower().startswith("blend"))))]


def _texture_array(layers: list[Bytes]) -> Any:
    side, array = len(layers[0]), p3d.Texture("cab")
    array.setup_2d_texture_array(side, side, len(layers), p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgba8)
    array.set_ram_image(b"".join(Image.fromarray(layer).tobytes("raw", "BGRA") for layer in layers))
    array.minfilter, array.magfilter = p3d.SamplerState.FT_linear_mipmap_nearest, p3d.SamplerState.FT_linear
    return array
