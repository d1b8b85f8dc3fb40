"""The 3D picture: the camera, the sky, the sun's shadows, and the roots that scenery and trains hang from.

The camera stays at the origin and the world moves past it, so the GPU only sees small numbers.
"""

import math
from typing import Any

import numpy as np
import panda3d.core as p3d

from assets.nature import CLOUDS
from runactivity.content.built_in import common_install
from runactivity.formats.coordinates import Tile, tile_centre, tile_of
from runactivity.formats.texture import read_texture
from runactivity.jit import Floats
from runactivity.settings.model import Settings
from runactivity.viewer.display import Display
from runactivity.viewer.environment import Environment
from runactivity.viewer.passes import CAMERA_MASK, SUN_MASK, Pass, Passes
from runactivity.viewer.shaders import shader
from runactivity.viewer.shadows import Shadows

NEAR_M = 0.4
TERRAIN_REACH_M = 6000.0


class Scene:
    def __init__(self, display: Display, settings: Settings, environment: Environment) -> None:
        self._display, self._environment = display, environment
        self.root = p3d.NodePath("scene")
        self.root.set_antialias(
            p3d.AntialiasAttrib.M_multisample if display.quality.samples else p3d.AntialiasAttrib.M_none
        )
        self.root.set_attrib(p3d.CullFaceAttrib.make(p3d.CullFaceAttrib.M_cull_counter_clockwise))
        self._world = self.root.attach_new_node("world")
        self._origin: Tile = (0, 0)
        self._tiles: dict[Any, Tile] = {}
        self._camera = self.root.attach_new_node(p3d.Camera("camera"))
        self._camera.node().set_camera_mask(CAMERA_MASK)
        self._lens = self._camera.node().get_lens()
        self._lens.set_near_far(NEAR_M, 2 * TERRAIN_REACH_M)
        self._region = display.output.make_display_region()
        self._region.set_camera(self._camera)
        self._shadows = Shadows(display, self.root, self._camera, settings.shadows)
        self.passes = Passes(self._shadows.defines)
        self._light = p3d.PTA_LVecBase4f.empty_array(5)
        self._light_rows = np.frombuffer(memoryview(self._light).cast("B"), np.float32).reshape(5, 4)
        self._lit_at_s = -math.inf
        self.root.set_shader_inputs(environment=self._light, view_distance_m=settings.view_distance_m)
        self._add_sky()
        self.show(False)

    def show(self, shown: bool) -> None:
        self._region.set_active(shown)
        self._shadows.show(shown)

    def add_tile(self, node: Any, tile: Tile) -> None:
        node.reparent_to(self._world)
        node.set_pos(*(tile_centre(tile) - tile_centre(self._origin)))
        self._tiles[node] = tile

    def remove_tile(self, node: Any) -> None:
        del self._tiles[node]
        node.detach_node()

    def look(self, eye: Floats, forward: Floats, up: Floats, field_of_view_deg: float, clock_s: float) -> None:
        if (tile := tile_of(eye[0], eye[2])) != self._origin:
            self._origin = tile
            for node, home in self._tiles.items():
                self.add_tile(node, home)
        self._world.set_pos(*(tile_centre(tile) - eye))
        self._camera.look_at(p3d.LPoint3(*forward), p3d.LVector3(*up))
        width, height = self._display.size
        across = 2 * math.atan(math.tan(math.radians(field_of_view_deg) / 2) * width / height)
        self._lens.set_fov(math.degrees(across), field_of_view_deg)
        # The sun moves in steps, or the edges of shadows would crawl.
        if abs(clock_s - self._lit_at_s) > 20:
            self._light_rows[:], self._lit_at_s = self._environment.shader_rows(clock_s, TERRAIN_REACH_M), clock_s
        self._light_rows[1, 3] = clock_s % 5000
        self._shadows.aim(eye, forward, self._light_rows[0, :3].astype(float))

    def draw_calls(self) -> int:
        """Counts what the last frame drew, in every pass. Slow."""
        graphs = [
            region.make_cull_result_graph()
            for output in self._display.engine.windows
            if output.is_active()
            for region in output.active_display_regions
        ]
        nodes = (node for graph in graphs if graph for node in p3d.NodePath(graph).find_all_matches("**/+GeomNode"))
        return sum(node.node().get_num_geoms() for node in nodes)

    def _add_sky(self) -> None:
        card = p3d.CardMaker("sky")
        card.set_frame(-1, 1, -1, 1)
        sky = self.root.attach_new_node(card.generate())
        sky.node().set_bounds(p3d.OmniBoundingVolume())
        sky.node().set_final(True)
        sky.set_shader(shader("sky", "sky"))
        sky.set_bin(Pass.SKY.name, 0)
        sky.set_attrib(p3d.DepthTestAttrib.make(p3d.RenderAttrib.M_less_equal))
        sky.set_two_sided(True)
        sky.set_depth_write(False)
        sky.hide(SUN_MASK)
        thickness = read_texture(common_install() / "GLOBAL/TEXTURES" / CLOUDS).rgba[..., 0]
        clouds = p3d.Texture("clouds")
        clouds.setup_2d_texture(*thickness.shape, p3d.Texture.T_unsigned_byte, p3d.Texture.F_red)
        clouds.set_ram_image(thickness.tobytes())
        clouds.set_minfilter(p3d.SamplerState.FT_linear)
        sky.set_texture(clouds)
