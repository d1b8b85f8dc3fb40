"""The land, the sky and all that stands beside the track."""

import numpy as np

from runactivity.content.built_in import common_install
from runactivity.content.ground import Ground
from runactivity.content.textures import TextureResolver
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.tsection import FIRST_ROUTE_ID
from runactivity.jit import Floats, Records
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.track.geometry import points_along
from runactivity.viewer.display import Display
from runactivity.viewer.environment import Environment
from runactivity.viewer.frame import Frame
from runactivity.viewer.opengl import OpenGL
from runactivity.viewer.overlap import overlap_drawing
from runactivity.viewer.precipitation import Precipitation
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.scene import TERRAIN_REACH_M, Scene
from runactivity.viewer.scenery import mountains
from runactivity.viewer.scenery.cant import cant_table
from runactivity.viewer.scenery.catenary.overhead_line import wire_height
from runactivity.viewer.scenery.motion import JUMP_S, MOMENT
from runactivity.viewer.scenery.states import States
from runactivity.viewer.scenery.tile_buffer import TileBuffer
from runactivity.viewer.scenery.tile_builder import Materials, TileBuilder
from runactivity.viewer.scenery.tunnels import Tunnels
from runactivity.viewer.texture_pages import TexturePages

_DRIFT_S = 0.25  # Between the world's clock and the railway's, at the most.
_LONGEST_STEP_S = 20.0


class World:
    def __init__(self, display: Display, gl: OpenGL, simulator: Simulator, loader: LoaderProcess) -> None:
        scenario, problems, settings = simulator.scenario, simulator.problems, simulator.settings
        graph, snapshot, route = simulator.railway.graph, simulator.snapshot(), scenario.route
        self.environment = Environment.of(route, simulator.route_file, scenario.season, scenario.weather, problems)
        self.ground = Ground(route.folder, lambda: points_along(graph.sections, 25.0), problems)
        self.cants = _cants(simulator)
        self.wire_height_m = wire_height(simulator.route_file, settings.catenary)
        self._clock_s, self._moments = snapshot.clock_s, np.zeros(1, MOMENT)
        self.resolver = TextureResolver(scenario.season, scenario.weather, self.environment.is_night(self._clock_s))
        self.pages = TexturePages(display, gl, loader, problems)

        ranges = mountains.Mountains(route.folder)
        far_m = mountains.REACH_M if ranges.folder else TERRAIN_REACH_M
        self.scene = Scene(display, settings, self.environment, Tunnels(graph.sections), far_m)
        self.scene.set_time(self._clock_s, snapshot.weather)
        if display.is_software:
            overlap_drawing(display, gl)
        self._precipitation = Precipitation(self.scene.root, self.scene.passes, display.quality.drops)
        self._states = States(len(graph.database.items.node), len(graph.nodes), snapshot)
        materials = Materials(
            self.ground, ranges, self.environment.file, self.pages, self.scene.passes, self._states, self.cants
        )
        builder = TileBuilder(simulator, materials, self.resolver)
        self.tiles = TileBuffer(builder, ranges, self.scene, settings.view_distance_m, loader.hand_over)

    def jobs(self, eye: Floats) -> list[Job]:
        return self.tiles.jobs(eye, self.environment.is_night(self._clock_s))

    def update(self, frame: Frame) -> None:
        view, snapshot, scene = frame.view, frame.snapshot, self.scene
        step_s = self._advance_clock(frame)
        scene.set_time(self._clock_s, snapshot.weather)
        scene.look(view.eye, view.forward, view.up, frame.field_of_view_deg)
        self._precipitation.update(snapshot.weather, scene.wind_mps, view.eye, step_s, view.inside is not None)
        self._states.follow(snapshot)
        self._moments[0] = self._clock_s, step_s, scene.is_night, view.eye[0], view.eye[2]
        for movers in self.tiles.movers:
            movers.update(self._states.values, self._moments)

    def census(self) -> dict[str, int]:
        """What is loaded, for the run report."""
        return {"objects": self.tiles.object_count, "masts": self.tiles.mast_count}

    def _advance_clock(self, frame: Frame) -> float:
        """The railway's clock goes in ticks, and this one goes smoothly along with it. Returns its step."""
        before_s, true_s = self._clock_s, frame.snapshot.clock_s
        self._clock_s += frame.elapsed_s * frame.speed
        if abs(self._clock_s - true_s) > _DRIFT_S * max(frame.speed, 1):
            self._clock_s = true_s
        step_s = self._clock_s - before_s
        return max(step_s, 0.0) if -_LONGEST_STEP_S < step_s < _LONGEST_STEP_S else JUMP_S


def _cants(simulator: Simulator) -> Records:
    """Track that is drawn by a shape cannot lean. Dynamic track never is, nor any in an install that has no shapes."""
    graph, installs = simulator.railway.graph, simulator.scenario.route.installs
    has_shapes = any(
        files_in(locate(install, "GLOBAL/SHAPES"), ".s") for install in installs if install != common_install()
    )
    is_swept = (graph.database.sections["id"] >= FIRST_ROUTE_ID) | (not has_shapes)
    return cant_table(graph.sections, is_swept & simulator.settings.cant)
