"""The Viewer: picture, sound and keys around a started Simulator."""

import math
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from runactivity.content.ground import Ground
from runactivity.content.textures import TextureResolver
from runactivity.formats.coordinates import world_positions
from runactivity.formats.problems import UnusableFile
from runactivity.formats.track_types import read_track_types
from runactivity.request import RunRequest
from runactivity.session import Session
from runactivity.settings.keys import DRIVING_KEYS
from runactivity.simulator.commands import SetAutopilot
from runactivity.simulator.track.geometry import points_along
from runactivity.viewer.cameras import FREE_HEIGHT_M, UP, Cameras, Steering, View
from runactivity.viewer.display import Display
from runactivity.viewer.environment import Environment
from runactivity.viewer.hud.hud import Hud
from runactivity.viewer.hud.loading_screen import LoadingScreen
from runactivity.viewer.hud.overlay import Overlay
from runactivity.viewer.input.bindings import Bindings, driving_command
from runactivity.viewer.input.keyboard import Keyboard
from runactivity.viewer.opengl import OpenGL
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.processes.render import RenderProcess
from runactivity.viewer.processes.updater import UpdaterProcess
from runactivity.viewer.scene import Scene
from runactivity.viewer.scenery.tile_buffer import TileBuffer
from runactivity.viewer.scenery.tile_builder import TileBuilder
from runactivity.viewer.sound.engine import NoSoundDevice, NoSoundLibrary, SoundEngine
from runactivity.viewer.sound.train_sounds import TrainSounds
from runactivity.viewer.texture_pages import TexturePages
from runactivity.viewer.trains.train_models import TrainModels

FIRST_SCENERY_M = 500.0
FASTEST = 32
# The render thread waits this long for the global lock, at most, each time that it needs it back.
SWITCH_INTERVAL_S = 0.0002


class Viewer:
    def __init__(self, session: Session, request: RunRequest, display: Display, overlay: Overlay) -> None:
        self._session, self._simulator, self._display = session, session.simulator, display
        self._apply_settings(request, overlay)
        self._start_sound(wanted=not request.headless)
        self._set_environment()
        self._read_track_types()
        self._make_tile_buffer()
        self._make_processes(counts_draw_calls=bool(request.reports))
        self.cameras = Cameras(
            self._ground, request.camera or ("free" if request.at else "cab"), self._first_view(request.at)
        )

    def play(self, screenshot: Path | None, in_motion: bool) -> None:
        self.render.draw_frame(0.0)
        if in_motion:
            self.updater.start()
            self.render.run(lambda: self._quitting or self._session.is_over)
            self.updater.stop()
        if screenshot and not self._display.is_closed:
            self.wait_for_scenery(math.inf)
            for _ in range(1 + self._display.is_window):  # A window shows the frame before the last.
                self.render.draw_frame(0.0)
            self._display.picture().save(screenshot, None if screenshot.suffix else "PNG")

    @contextmanager
    def running(self) -> Iterator[None]:
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        self._loader.start()
        try:
            yield
        finally:
            self.updater.stop()
            self._loader.stop()
            if self._sound_engine:
                self._sound_engine.close()

    def wait_for_scenery(self, within_m: float, loading: LoadingScreen | None = None) -> None:
        """The train comes first, since the camera cannot be placed without it."""
        self._scene.show(False)
        for reach_m in (-1.0, within_m):
            self._loader.look_again()
            most = 1
            while not self._loader.has_loaded(reach_m) and not self._display.is_closed:
                self._loader.attach_finished(0.03, wait=True)
                left = sum(away_m < within_m for away_m in self._loader.outstanding or ())
                most = max(most, left)
                if loading:
                    share = 0.7 + 0.3 * (1 - left / most) if reach_m > 0 and self._loader.outstanding else 0.6
                    loading.show(
                        self._simulator.scenario.header.name,
                        "Loading the scenery" if reach_m > 0 else "Loading the train",
                        share,
                    )
            self._place_camera(0.0)
        self._scene.show(True)

    def _apply_settings(self, request: RunRequest, overlay: Overlay) -> None:
        settings = self._simulator.settings
        self._bindings = Bindings(settings.keys, self._simulator.problems)
        self._keyboard = Keyboard(self._display.output) if self._display.is_window else None
        self._hud = Hud(overlay, self._simulator, self._bindings.keys, greets=self._display.is_window)
        self._field_of_view_deg = settings.field_of_view_deg
        self._quitting = False

    def _start_sound(self, wanted: bool) -> None:
        self._sound_engine = None
        try:
            self._sound_engine = SoundEngine(self._simulator.settings.volume) if wanted else None
        except (NoSoundDevice, NoSoundLibrary):
            print("Sound cannot be started, so the game will be silent.", file=sys.stderr)
        self._sounds = self._sound_engine and TrainSounds(self._sound_engine)

    def _set_environment(self) -> None:
        simulator, scenario = self._simulator, self._simulator.scenario
        self._environment = Environment.of(
            scenario.route, simulator.route_file, scenario.season, scenario.weather, simulator.problems
        )
        self._scene = Scene(self._display, simulator.settings, self._environment)

    def _read_track_types(self) -> None:
        route, problems = self._simulator.scenario.route, self._simulator.problems
        path = route.find("ttype.dat")
        try:
            self.track_types = read_track_types(path, problems) if path else []
        except UnusableFile as error:
            self.track_types = []
            problems.add(error.problem)
        for name in (name for kind in self.track_types for name in (kind.inside_sound, kind.outside_sound)):
            if path and not (route.find("SOUND", name) or route.find_installed("SOUND", name)):
                problems.warn(path, f"the track sound {name} is missing; using the built-in one")

    def _make_tile_buffer(self) -> None:
        simulator, scenario = self._simulator, self._simulator.scenario
        problems, view_distance_m = simulator.problems, simulator.settings.view_distance_m
        self._gl, self._loader = OpenGL(self._display.uses_egl), LoaderProcess()
        self._ground = Ground(
            scenario.route.folder, lambda: points_along(simulator.railway.graph.sections, 25.0), problems
        )
        resolver = TextureResolver(
            scenario.season, scenario.weather, self._environment.is_night(simulator.state.recording.clock_s)
        )
        pages = TexturePages(self._display, self._gl, self._loader.hand_over, problems)
        builder = TileBuilder(simulator, self._ground, self._environment.file, resolver, pages, self._scene.passes)
        self.tiles = TileBuffer(builder, self._scene, view_distance_m, self._loader.hand_over)
        self.trains = TrainModels(
            simulator.railway.stock, resolver, pages, self._scene, view_distance_m, self._loader.hand_over, problems
        )

    def _make_processes(self, counts_draw_calls: bool) -> None:
        choice = self._simulator.settings.updater_thread
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._loader.find_jobs = self._find_jobs
        self.updater = UpdaterProcess(self._session, threaded=choice == "on" or (choice == "auto" and cores > 1))
        counter = self._scene.draw_calls if counts_draw_calls else None
        self.render = RenderProcess(self._display, self._gl, self._loader, self.updater, self._compose, counter)

    def _first_view(self, at: tuple[float, float, float, float] | None) -> View:
        if at is None:
            train = self._simulator.player
            (point,), (tangent,) = train.way.points_at(np.array([train.high_m]))
            return View(point + 30 * tangent + FREE_HEIGHT_M * UP, -0.95 * tangent - 0.3 * UP)
        eye = world_positions(np.array([*at[:3], 0.0, at[3]]))
        return View(eye + (self._ground.height_at(eye[0], eye[2]) + FREE_HEIGHT_M) * UP, np.array([0.0, 0.0, 1.0]))

    def _find_jobs(self) -> list[Job]:
        eye = self.cameras.view.eye
        return self.trains.jobs(eye, self.updater.interval.after) + self.tiles.jobs(eye)

    def _compose(self, elapsed_s: float) -> None:
        if self._keyboard:
            for key, pressed in self._keyboard.changes():
                for action in self._bindings.actions.get(key, ()):
                    self._act(action, pressed)
            self._field_of_view_deg = min(max(self._field_of_view_deg * 1.1**self._keyboard.wheel_clicks, 5.0), 100.0)
            self._keyboard.wheel_clicks = 0
        self._place_camera(elapsed_s)
        self._hud.update(self.updater.interval.after, elapsed_s, self.updater.paused, self.updater.speed)

    def _place_camera(self, elapsed_s: float) -> None:
        interval, shown = self.updater.interval, self.trains.shown
        share, before = interval.share(time.perf_counter()), {view.spec: view.state for view in interval.before.trains}
        for train in interval.after.trains:
            if train.spec in shown:
                earlier_m, later_m = (
                    state.bodies["position_m"] for state in (before.get(train.spec, train.state), train.state)
                )
                shown[train.spec].pose(train, earlier_m + share * (later_m - earlier_m))
        player = interval.after.player
        if model := shown.get(player.spec):
            self.cameras.update(player, model, self._keyboard.steering(elapsed_s) if self._keyboard else Steering())
            if self._sounds:
                self._sounds.update(player, model, self.cameras.view, elapsed_s, self.updater.paused)
        view = self.cameras.view
        for train_model in shown.values():
            train_model.send_poses(view.eye, view.inside if train_model is model else None)
        self._scene.look(view.eye, view.forward, view.up, self._field_of_view_deg, interval.after.clock_s)

    def _act(self, action: str, pressed: bool) -> None:
        updater = self.updater
        if action in DRIVING_KEYS:
            if command := driving_command(action, pressed):
                updater.send(command)
        elif not pressed:
            return
        elif action.startswith("camera_"):
            self.cameras.choose(action.removeprefix("camera_"))
        elif action in ("pause", "pause_menu"):
            updater.paused = not updater.paused
        elif action in ("faster", "slower", "normal_speed"):
            updater.speed = {"faster": min(2 * updater.speed, FASTEST), "slower": max(updater.speed // 2, 1)}.get(
                action, 1
            )
        elif action == "autopilot":
            updater.send(SetAutopilot(not updater.interval.after.player.state.whole[0].autopilot))
        elif action == "driving_display":
            self._hud.shows_driving = not self._hud.shows_driving
        elif action == "help":
            self._hud.toggle_help()
        elif action == "quit":
            self._quitting = True
