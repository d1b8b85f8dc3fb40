"""The dome of the sky, with its sun, moon, stars and clouds."""

from typing import Any

import numpy as np
import panda3d.core as p3d

from assets.nature import CLOUDS
from runactivity.content.built_in import common_install
from runactivity.formats.texture import read_texture
from runactivity.viewer.environment import Light
from runactivity.viewer.merging import AT_ORIGIN, Stamp, merged_node
from runactivity.viewer.passes import SUN_MASK, Pass, never_cull
from runactivity.viewer.scattering import HEIGHTS
from runactivity.viewer.shaders import shader
from runactivity.viewer.surfaces import grid_triangles, surface
from runactivity.viewer.texture_pages import NEUTRAL
from runactivity.viewer.uniforms import shared_rows

_SECTORS = 32


class Sky:
    def __init__(self, root: Any, plain: bool) -> None:
        self._defines = ("PLAIN",) * plain
        self._node = root.attach_new_node(_dome())
        never_cull(self._node)
        self._node.set_bin(Pass.SKY.name, 0)
        self._node.set_attrib(p3d.DepthTestAttrib.make(p3d.RenderAttrib.M_less_equal))
        self._node.set_two_sided(True)
        self._node.set_depth_write(False)
        self._node.hide(SUN_MASK)
        self._air, self._heavens = shared_rows(self._node, "air", 16), shared_rows(self._node, "heavens", 6)

    def show(self, light: Light) -> None:
        self._air[:, :3] = light.air.reshape(16, 3)
        self._heavens[:, :3] = light.sun, light.moon, light.sun_colour, *light.star_axes.T
        self._heavens[0, 3] = light.night**6
        self._node.set_shader(
            shader("sky", "sky", *self._defines, *("STARS",) * (light.night > 0 or not self._defines))
        )


def _dome() -> Any:
    heights = np.interp(np.linspace(0, 7, 22), np.arange(8), HEIGHTS)
    up, turn = np.meshgrid(np.append([-1.0, -0.2], heights), np.linspace(0, 2 * np.pi, _SECTORS + 1), indexing="ij")
    level = np.sqrt(1 - up**2)
    points = np.stack([level * np.sin(turn), up, level * np.cos(turn)], axis=-1)
    mesh = surface(points, (0, 1, 0), (0, 0), grid_triangles(*up.shape), NEUTRAL)
    return merged_node([Stamp(mesh, AT_ORIGIN, 0)], _clouds())


def _clouds() -> Any:
    thickness = read_texture(common_install() / "GLOBAL/TEXTURES" / CLOUDS).rgba[..., 0]
    clouds = p3d.Texture("clouds")
    clouds.setup_2d_texture(*thickness.shape, p3d.Texture.T_unsigned_byte, p3d.Texture.F_red)
    clouds.set_ram_image(thickness.tobytes())
    clouds.set_minfilter(p3d.SamplerState.FT_linear)
    return clouds
