"""The 3D picture: the camera, the light, and the roots that scenery and trains hang from.

The camera stays at the origin and the world moves past it, so the GPU only sees small numbers.
"""

import math
from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.formats.coordinates import Tile, tile_centre, tile_of
from runactivity.jit import Floats
from runactivity.settings.model import Settings
from runactivity.simulator.activity.weather import Conditions
from runactivity.viewer.display import Display
from runactivity.viewer.environment import Environment
from runactivity.viewer.passes import CAMERA_MASK, Passes
from runactivity.viewer.scenery.tunnels import MOST_BORES, TUNNEL_LIGHT, Tunnels
from runactivity.viewer.shadows import Shadows
from runactivity.viewer.sky import Sky
from runactivity.viewer.uniforms import shared_rows

NEAR_M, LENS_FAR_M = 0.4, 1e6
TERRAIN_REACH_M = 6000.0
MOST_BEAMS = 4
# The sun moves in steps, or the edges of shadows would crawl. Changing weather is followed more closely.
_SUN_STEP_S, _WEATHER_STEP_S = 20.0, 0.5
_CYCLE_S = 10_000  # Whatever a shader moves with time is back where it began after this long.
_FAINTEST_SHADOW = 0.05
_THICK_HAZE_M = 800.0


class Scene:
    def __init__(
        self, display: Display, settings: Settings, environment: Environment, tunnels: Tunnels, far_m: float
    ) -> None:
        """`far_m` is where the land ends."""
        self._display, self._environment, self._tunnels = display, environment, tunnels
        self._far_m, self._view_distance_m = far_m, settings.view_distance_m
        self.root = p3d.NodePath("scene")
        self.root.set_antialias(
            p3d.AntialiasAttrib.M_multisample if display.quality.samples else p3d.AntialiasAttrib.M_none
        )
        self.root.set_attrib(p3d.CullFaceAttrib.make(p3d.CullFaceAttrib.M_cull_counter_clockwise))
        self._world = self.root.attach_new_node("world")
        self._origin: Tile = (0, 0)
        self._origin_m = tile_centre(self._origin)
        self._tiles: dict[Any, Tile] = {}
        self._camera = self.root.attach_new_node(p3d.Camera("camera"))
        self._camera.node().set_camera_mask(CAMERA_MASK)
        self._camera.node().get_lens().set_near_far(NEAR_M, LENS_FAR_M)
        self._region = display.output.make_display_region()
        self._region.set_camera(self._camera)
        self._shadows = Shadows(display, self.root, settings.shadows)
        self.passes = Passes(display.quality, self._shadows.defines)
        self._shadows.set_up(self._camera, self.passes)
        if not display.is_software:  # A software renderer compiles when it draws, whatever it is told.
            self.passes.compile_all(display.context)
        self._sky = Sky(self.root, plain=not display.quality.soft)
        self._rows = shared_rows(self.root, "environment", 7)
        self._beams = shared_rows(self.root, "beams", 3 * MOST_BEAMS).reshape(MOST_BEAMS, 12)
        self._bores = shared_rows(self.root, "bores", 2 * MOST_BORES)
        self._counts = shared_rows(self.root, "local_counts", 1)[0]
        self._framing: tuple[float, tuple[int, int]] | None = None
        self._economy: tuple[bool, bool] | None = None
        self._lit_at_s, self._daylight = -math.inf, 1.0
        self.weather, self.wind_mps = Conditions(), np.zeros(3)
        self.light = environment.light(0.0, self.weather)
        self.show(False)

    @property
    def is_night(self) -> bool:
        return self.light.night > 0.4

    @property
    def in_tunnel(self) -> bool:
        return self._daylight < 0.5

    @property
    def light_at_eye(self) -> tuple[float, ...]:
        return tuple(TUNNEL_LIGHT + (level - TUNNEL_LIGHT) * self._daylight for level in self._outdoors)

    def show(self, shown: bool) -> None:
        self._region.set_active(shown)
        self._shadows.show(shown and self._has_shadows)

    def add_tile(self, node: Any, tile: Tile) -> None:
        node.reparent_to(self._world)
        node.set_pos(*(tile_centre(tile) - self._origin_m))
        self._tiles[node] = tile

    def remove_tile(self, node: Any) -> None:
        del self._tiles[node]
        node.detach_node()

    def set_headlights(self, beams: Floats) -> None:
        """Rows as `beams` in local_light.glsl, the most important first."""
        count = self._counts[0] = min(len(beams), MOST_BEAMS if self._display.quality.soft else 1)
        self._beams[:count] = beams[:count]

    def set_time(self, clock_s: float, weather: Conditions) -> None:
        since_s = abs(clock_s - self._lit_at_s)
        if since_s > _SUN_STEP_S or (since_s > _WEATHER_STEP_S and weather != self.weather):
            self._lit_at_s, self.weather = clock_s, weather
            self._relight(clock_s - clock_s % _SUN_STEP_S)
        self._rows[1, 3] = clock_s % _CYCLE_S

    def look(self, eye: Floats, forward: Floats, up: Floats, field_of_view_deg: float) -> None:
        if (tile := tile_of(eye[0], eye[2])) != self._origin:
            self._origin, self._origin_m = tile, tile_centre(tile)
            for node, home in self._tiles.items():
                self.add_tile(node, home)
        self._world.set_pos(*(self._origin_m - eye).tolist())
        self._camera.look_at(p3d.LPoint3(*forward.tolist()), p3d.LVector3(*up.tolist()))
        self._frame(field_of_view_deg)
        self._shadows.follow(eye, forward)
        self._counts[1], self._daylight = self._tunnels.around(eye, self._bores)
        if not self._display.quality.soft:
            self._economise()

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

    @property
    def _has_shadows(self) -> bool:
        return float(self.light.sunlight[1]) > _FAINTEST_SHADOW * (1 if self._display.quality.soft else 2)

    def _frame(self, field_of_view_deg: float) -> None:
        if self._framing != (framing := (field_of_view_deg, self._display.size)):
            self._framing, (width, height) = framing, framing[1]
            half = math.tan(math.radians(field_of_view_deg) / 2)
            across_deg = math.degrees(2 * math.atan(half * width / height))
            self._camera.node().get_lens().set_fov(across_deg, field_of_view_deg)
            self._rows[6, 2:] = 2 * half / height, self._view_distance_m

    def _relight(self, clock_s: float) -> None:
        """The rows are laid out as `environment` in light.glsl."""
        weather = self.weather
        light = self.light = self._environment.light(clock_s, weather)
        away, toward = light.air[:, 0]
        wetness = min(4 * weather.precipitation, 1.0) * (weather.liquidity > 0.3)
        self._rows[:6, :3] = (
            light.to_sun,
            light.sunlight,
            light.skylight,
            (toward + away) / 2,
            light.air[0, -2],
            (toward - away) / 2,
        )
        self._rows[:6, 3] = weather.overcast, 0.0, light.night, light.haze_m, self._far_m, wetness
        self._rows[6, :2] = light.sun[::2] / max(math.hypot(*light.sun[::2]), 1e-6)
        self._outdoors = np.minimum(1.1 * light.skylight + 0.7 * light.sunlight, 1.0).tolist()
        self.wind_mps = np.array([1.0, 0.0, 0.5]) * (1.0 + 2.0 * weather.overcast * weather.liquidity)
        self._sky.show(light)
        self._shadows.turn_to(light.to_sun)
        self.show(self._region.is_active())

    def _economise(self) -> None:
        beams_show = self._counts[0] > 0 and self.light.night > 0
        plain = not (beams_show or self._counts[1] > 0 or self.light.haze_m < _THICK_HAZE_M)
        if self._economy != (economy := (plain, self._has_shadows)):
            self._economy = economy
            self.passes.economise(self._camera.node(), *economy)
