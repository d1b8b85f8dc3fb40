"""The land, the sky and all that stands beside the track."""

import math

import numpy as np

from runactivity.content.ground import Ground
from runactivity.content.textures import TextureResolver
from runactivity.jit import Floats
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.track.geometry import points_along
from runactivity.viewer.display import Display
from runactivity.viewer.environment import Environment
from runactivity.viewer.frame import Frame
from runactivity.viewer.opengl import OpenGL
from runactivity.viewer.precipitation import Precipitation
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.scene import TERRAIN_REACH_M, Scene
from runactivity.viewer.scenery.cant import cant_table
from runactivity.viewer.scenery.tile_buffer import TileBuffer
from runactivity.viewer.scenery.tile_builder import TileBuilder
from runactivity.viewer.scenery.tunnels import Tunnels
from runactivity.viewer.texture_pages import TexturePages

_DRIFT_S = 0.25


class World:
    def __init__(self, display: Display, gl: OpenGL, simulator: Simulator, loader: LoaderProcess) -> None:
        scenario, problems, settings = simulator.scenario, simulator.problems, simulator.settings
        self.environment = Environment.of(
            scenario.route, simulator.route_file, scenario.season, scenario.weather, problems
        )
        sections = simulator.railway.graph.sections
        self.cants = cant_table(sections, np.zeros(len(sections), bool))
        self.wire_height_m: float | None = None
        self.scene = Scene(display, settings, self.environment, Tunnels(sections), TERRAIN_REACH_M)
        self._precipitation = Precipitation(self.scene.root, self.scene.passes, display.quality.drops)
        self._clock_s = -math.inf
        self.ground = Ground(
            scenario.route.folder, lambda: points_along(simulator.railway.graph.sections, 25.0), problems
        )
        self.resolver = TextureResolver(
            scenario.season, scenario.weather, self.environment.is_night(simulator.state.recording.clock_s)
        )
        self.pages = TexturePages(display, gl, loader.hand_over, problems)
        builder = TileBuilder(
            simulator, self.ground, self.environment.file, self.resolver, self.pages, self.scene.passes
        )
        self.tiles = TileBuffer(builder, self.scene, settings.view_distance_m, loader.hand_over)

    def jobs(self, eye: Floats) -> list[Job]:
        return self.tiles.jobs(eye)

    def update(self, frame: Frame) -> None:
        view, snapshot = frame.view, frame.snapshot
        step_s = self._advance_clock(frame)
        self.scene.set_time(self._clock_s, snapshot.weather)
        self.scene.look(view.eye, view.forward, view.up, frame.field_of_view_deg)
        self._precipitation.update(snapshot.weather, self.scene.wind_mps, view.eye, step_s, view.inside is not None)

    def _advance_clock(self, frame: Frame) -> float:
        """The railway's clock goes in ticks, and this one goes smoothly along with it. Returns its step."""
        step_s = frame.elapsed_s * frame.speed
        self._clock_s += step_s
        if abs(self._clock_s - frame.snapshot.clock_s) > _DRIFT_S * max(frame.speed, 1):
            self._clock_s = frame.snapshot.clock_s
        return step_s

    def census(self) -> dict[str, int]:
        """What is loaded, for the run report."""
        return {"objects": self.tiles.object_count, "masts": 0}
