"""The land, the sky and all that stands beside the track."""

from runactivity.content.ground import Ground
from runactivity.content.textures import TextureResolver
from runactivity.jit import Floats
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.track.geometry import points_along
from runactivity.viewer.display import Display
from runactivity.viewer.environment import Environment
from runactivity.viewer.frame import Frame
from runactivity.viewer.opengl import OpenGL
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.scene import Scene
from runactivity.viewer.scenery.tile_buffer import TileBuffer
from runactivity.viewer.scenery.tile_builder import TileBuilder
from runactivity.viewer.texture_pages import TexturePages


class World:
    def __init__(self, display: Display, gl: OpenGL, simulator: Simulator, loader: LoaderProcess) -> None:
        scenario, problems, settings = simulator.scenario, simulator.problems, simulator.settings
        self.environment = Environment.of(
            scenario.route, simulator.route_file, scenario.season, scenario.weather, problems
        )
        self.scene = Scene(display, settings, self.environment)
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
        view = frame.view
        self.scene.look(view.eye, view.forward, view.up, frame.field_of_view_deg, frame.snapshot.clock_s)

    def census(self) -> dict[str, int]:
        """What is loaded, for the run report."""
        return {"objects": self.tiles.object_count, "masts": 0}
