"""The Viewer: picture, sound and keys around a started Simulator."""

import math
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from runactivity.formats.coordinates import world_positions
from runactivity.request import RunRequest
from runactivity.session import Session
from runactivity.settings.keys import DRIVING_KEYS
from runactivity.simulator.commands import SetAutopilot
from runactivity.viewer.cab.cabs import Cabs
from runactivity.viewer.cameras import FREE_HEIGHT_M, UP, Cameras, Steering, View
from runactivity.viewer.display import Display
from runactivity.viewer.frame import Frame
from runactivity.viewer.hud.hud import Hud
from runactivity.viewer.hud.loading_screen import LoadingScreen
from runactivity.viewer.hud.overlay import Overlay
from runactivity.viewer.input.bindings import Bindings, driving_command
from runactivity.viewer.input.keyboard import Keyboard
from runactivity.viewer.opengl import OpenGL
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.processes.render import RenderProcess
from runactivity.viewer.processes.updater import UpdaterProcess
from runactivity.viewer.sound.soundscape import Soundscape
from runactivity.viewer.trains.train_models import TrainModels
from runactivity.viewer.world import World

FIRST_SCENERY_M = 500.0
FASTEST = 32
# The render thread waits this long for the global lock, at most, each time that it needs it back.
SWITCH_INTERVAL_S = 0.0002


class Viewer:
    def __init__(self, session: Session, request: RunRequest, display: Display, overlay: Overlay) -> None:
        self._session, self._simulator, self._display = session, session.simulator, display
        self._apply_settings(request, overlay)
        self._gl, self._loader = OpenGL(display.uses_egl), LoaderProcess()
        self._sound = Soundscape(self._simulator, self._loader, wanted=not request.headless)
        self.world = World(display, self._gl, self._simulator, self._loader)
        self._sound.read_track_types()
        self.trains = TrainModels(self._simulator, self.world, self._loader)
        self._make_processes(counts_draw_calls=bool(request.reports))
        self.cabs = Cabs(display, self.world, self._simulator, self._loader, self.updater.send)
        self.cameras = Cameras(
            self.world.ground, request.camera or ("free" if request.at else "cab"), self._first_view(request.at)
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
            self._sound.close()

    def wait_for_scenery(self, within_m: float, loading: LoadingScreen | None = None) -> None:
        """The train comes first, since the camera cannot be placed without it."""
        self.world.scene.show(False)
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
        self.world.scene.show(True)

    def _apply_settings(self, request: RunRequest, overlay: Overlay) -> None:
        settings = self._simulator.settings
        self._bindings = Bindings(settings.keys, self._simulator.problems)
        self._keyboard = Keyboard(self._display.output) if self._display.is_window else None
        self._hud = Hud(overlay, self._simulator, self._bindings.keys, greets=self._display.is_window)
        self._field_of_view_deg = settings.field_of_view_deg
        self._quitting = False

    def _make_processes(self, counts_draw_calls: bool) -> None:
        choice = self._simulator.settings.updater_thread
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._loader.find_jobs = self._find_jobs
        self.updater = UpdaterProcess(self._session, threaded=choice == "on" or (choice == "auto" and cores > 1))
        counter = self.world.scene.draw_calls if counts_draw_calls else None
        self.render = RenderProcess(self._display, self._gl, self._loader, self.updater, self._compose, counter)

    def _first_view(self, at: tuple[float, float, float, float] | None) -> View:
        if at is None:
            train = self._simulator.player
            (point,), (tangent,) = train.way.points_at(np.array([train.high_m]))
            return View(point + 30 * tangent + FREE_HEIGHT_M * UP, -0.95 * tangent - 0.3 * UP)
        eye = world_positions(np.array([*at[:3], 0.0, at[3]]))
        return View(eye + (self.world.ground.height_at(eye[0], eye[2]) + FREE_HEIGHT_M) * UP, np.array([0.0, 0.0, 1.0]))

    def _find_jobs(self) -> list[Job]:
        eye, snapshot = self.cameras.view.eye, self.updater.interval.after
        return (
            self.trains.jobs(eye, snapshot)
            + self.cabs.jobs(snapshot)
            + self.world.jobs(eye)
            + self._sound.jobs(eye, snapshot)
        )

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
        updater, interval = self.updater, self.updater.interval
        self.trains.pose(interval.before, interval.after, interval.share(time.perf_counter()))
        player = interval.after.player
        if player and (model := self.trains.shown.get(player.spec)):
            self.cameras.update(player, model, self._keyboard.steering(elapsed_s) if self._keyboard else Steering())
        speed = 0 if updater.paused else updater.speed
        frame = Frame(interval.after, self.cameras.view, self._field_of_view_deg, self.trains.shown, elapsed_s, speed)
        for part in (self.trains, self.world, self.cabs, self._sound):
            part.update(frame)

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
