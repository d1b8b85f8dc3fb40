"""The Viewer: picture, sound and keys around a started Simulator."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from runactivity.request import RunRequest
from runactivity.session import Session
from runactivity.viewer.cab.cabs import Cabs
from runactivity.viewer.cameras.camera import Steering
from runactivity.viewer.cameras.director import Cameras
from runactivity.viewer.display import Display
from runactivity.viewer.frame import Frame
from runactivity.viewer.game import Game
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.hud import Hud
from runactivity.viewer.hud.loading_screen import LoadingScreen
from runactivity.viewer.hud.overlay import Overlay
from runactivity.viewer.input.controls import Controls
from runactivity.viewer.input.orders import order_actions
from runactivity.viewer.opengl import OpenGL
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.processes.render import RenderProcess
from runactivity.viewer.processes.updater import UpdaterProcess
from runactivity.viewer.sound.soundscape import Soundscape
from runactivity.viewer.trains.train_models import TrainModels
from runactivity.viewer.world import World
from runactivity.warm_up import usable_cores

FIRST_SCENERY_M = 500.0
_LOOK_EVERY_S, _SHOW_EVERY_S = 0.005, 0.1  # While loading.
# The render thread waits this long for the global lock, at most, each time that it needs it back.
SWITCH_INTERVAL_S = 0.00005


class Viewer:
    def __init__(self, session: Session, request: RunRequest, display: Display, overlay: Overlay) -> None:
        self._session, self._simulator, self._display = session, session.simulator, display
        self._gl, self._loader = OpenGL(display.uses_egl), LoaderProcess()
        self._sound = Soundscape(self._simulator, self._loader, wanted=not request.headless)
        self.world = World(display, self._gl, self._simulator, self._loader)
        self._sound.read_track_types()
        self.trains = TrainModels(self._simulator, self.world, self._loader)
        self._make_processes(counts_draw_calls=bool(request.reports))
        self.cabs = Cabs(display, self.world, self._simulator, self._loader, self.updater.send)
        self._make_cameras(request)
        self._make_controls(overlay)

    def play(self, screenshot: Path | None, in_motion: bool) -> None:
        if self._controls:
            self._controls.begin()
        self.render.draw_frame(0.0)
        if in_motion:
            self.updater.start()
            self.render.run(lambda: self._game.is_quitting or self._session.is_over)
            self.updater.stop()
        if screenshot and not self._display.is_closed:
            self.wait_for_scenery(math.inf)
            for _ in range(1 + self._display.is_window):  # A window shows the frame before the last.
                self.render.draw_frame(0.0)
            self._display.picture().save(screenshot, None if screenshot.suffix else "PNG")
        if screenshot or self._session.attended:
            self._game.take_thumbnail()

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
            self._wait_for_loader(reach_m, loading)
            self.world.update(self.frame(Steering()))
        self.world.scene.show(True)

    def _wait_for_loader(self, within_m: float, loading: LoadingScreen | None) -> None:
        most, shown_at_s, title = 1, 0.0, self._simulator.scenario.header.name
        while not self._loader.has_loaded(within_m) and not self._display.is_closed:
            self._loader.attach_finished(_LOOK_EVERY_S, wait=True)
            left = sum(away_m < within_m for away_m in self._loader.outstanding or ())
            most = max(most, left)
            if loading and time.perf_counter() > shown_at_s + _SHOW_EVERY_S:
                shown_at_s = time.perf_counter()
                if within_m > 0:
                    loading.show(title, "Loading the scenery", 1 - 0.3 * left / most if left else 0.7)
                else:
                    loading.show(title, "Loading the train", 0.6)

    def _make_cameras(self, request: RunRequest) -> None:
        graph, field_of_view_deg = self._simulator.railway.graph, self._simulator.settings.field_of_view_deg
        self.cameras = Cameras(self.world.ground, graph, self.cabs, self.updater.interval.after, field_of_view_deg)
        if request.at:
            self.cameras.stand_at(request.at)
        if request.camera and request.camera != self.cameras.name:
            self.cameras.choose(request.camera)

    def _make_controls(self, overlay: Overlay) -> None:
        desk = self.desk = Desk(self._session, self.updater, self.cameras, overlay)
        self.hud = Hud(desk)
        self._game = Game(self._display, desk, self.hud)
        self._controls = Controls(self._display, desk, self.hud, self.cabs) if self._display.is_window else None
        desk.actions = self.cameras.actions() | self.hud.actions() | self._game.actions() | order_actions(desk)
        desk.on_change.append(lambda: self._sound.set_volume(desk.settings.volume))

    def _make_processes(self, counts_draw_calls: bool) -> None:
        choice = self._simulator.settings.updater_thread
        self._loader.find_jobs = self._find_jobs
        self.updater = UpdaterProcess(
            self._session, threaded=choice == "on" or (choice == "auto" and usable_cores() > 1)
        )
        counter = self.world.scene.draw_calls if counts_draw_calls else None
        self.render = RenderProcess(self._display, self._gl, self._loader, self.updater, self._compose, counter)

    def _find_jobs(self) -> list[Job]:
        eye, snapshot = self.cameras.view.eye, self.updater.interval.after
        return (
            self.trains.jobs(eye, snapshot)
            + self.cabs.jobs(snapshot)
            + self.world.jobs(eye)
            + self._sound.jobs(eye, snapshot)
        )

    def _compose(self, elapsed_s: float) -> None:
        steering = self._controls.read(elapsed_s) if self._controls else Steering(elapsed_s=elapsed_s)
        self.updater.obey()
        self._game.update(elapsed_s)
        frame = self.frame(steering)
        for part in (self.trains, self.world, self.cabs, self._sound):
            part.update(frame)
        self.hud.update(frame, bool(self._controls and self._controls.is_holding))

    def frame(self, steering: Steering) -> Frame:
        """Poses the trains for this moment, and places the camera."""
        updater, interval = self.updater, self.updater.interval
        self.trains.pose(interval.before, interval.after, interval.share(time.perf_counter()))
        view = self.cameras.update(interval.after, self.trains.shown, steering)
        speed = 0 if updater.paused else updater.speed
        return Frame(interval.after, view, view.field_of_view_deg, self.trains.shown, steering.elapsed_s, speed)
