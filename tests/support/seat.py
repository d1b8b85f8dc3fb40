"""A player at a real window, with real keys and a real mouse. The railway runs only when it is told to."""

import atexit
import multiprocessing
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from unittest import mock

import panda3d.core as p3d
import pytest

from runactivity.request import RunRequest
from runactivity.simulator.physics.records import TICKS_PER_S
from tests.support.desktop import Desktop, desktop
from tests.support.viewing import viewing

needs_screen = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("Xvfb"), reason="needs Xvfb")


@contextmanager
def theatre(home, **environment):
    """Yields a function that plays a scene in a process of its own, since one process cannot draw both into a window
    and offscreen. That process starts with the screen's name, as Panda3D reads it only when it is imported."""
    with desktop() as screen, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        environment |= {"DISPLAY": screen.name, "XDG_CONFIG_HOME": str(home), "XDG_DATA_HOME": str(home)}
        with mock.patch.dict(os.environ, environment):
            process.submit(_close_windows_at_exit).result()
        yield lambda scene, *arguments: process.submit(scene, *arguments).result()


def _close_windows_at_exit():
    assert p3d.ExecutionEnvironment.get_environment_variable("DISPLAY") == os.environ["DISPLAY"]
    atexit.register(lambda: p3d.GraphicsEngine.get_global_ptr().remove_all_windows())


@contextmanager
def seated(request, **settings):
    request = request if isinstance(request, RunRequest) else RunRequest(request)
    chosen = {"displays": True, "view_distance_m": 300, "shadows": False, "vsync": False} | settings
    with viewing(request, windowed=True, **chosen) as photographer:
        yield Seat(photographer)


class Seat:
    def __init__(self, photographer):
        self.photographer, self.viewer, self.session = photographer, photographer.viewer, photographer.session
        self._screen = Desktop(os.environ["DISPLAY"])
        self.settle()
        self._window = self._screen.focus("Highball")
        self.do("mousemove", "--window", self._window, 0, 0)

    @property
    def snapshot(self):
        return self.viewer.desk.snapshot

    @property
    def cab(self):
        return self.viewer.desk.footplate(self.snapshot)

    @property
    def messages(self):
        return " ".join(text for text, _ in self.viewer.hud.line.lines(self.snapshot))

    def settle(self):
        """Waits for the train and its cab. The scenery is left out, since drawing it is most of the work."""
        self.viewer.wait_for_scenery(-1.0)
        self.viewer.world.scene.show(False)
        self.viewer.render.draw_frame(0.0)

    def do(self, *arguments):
        self._screen.do(*arguments)
        self._screen.do("getmouselocation")  # By the time that the server answers, it has sent the events.
        self.photographer.display.draw()  # The frame during which it happened. The next one must show it.
        self.viewer.render.draw_frame(0.0)

    def run(self, seconds):
        self.session.advance(round(seconds * TICKS_PER_S))
        self.viewer.updater.refresh()

    def until(self, condition, most_s=600):
        for _ in range(most_s):
            if condition():
                return
            self.run(1)
        raise AssertionError(f"it never happened: {self.messages}")

    def press(self, *keys):
        self.do("key", "--delay", 10, *keys)  # Any quicker, and a key pressed twice is taken for one that repeats.

    def hold(self, key, seconds):
        self.do("keydown", key)
        self.run(seconds)
        self.do("keyup", key)

    def point(self, x, y):
        self.do("mousemove", "--window", self._window, round(x), round(y))

    def click_in(self, window_name, at):
        """`at` is a button's name, or a point of that window."""
        window, scale = self.viewer.hud.windows[window_name], self.viewer.desk.overlay.scale
        if isinstance(at, str):
            spot = next(spot for spot in window.hotspots if spot.name == at)
            at = spot.left + spot.width / 2, spot.top + spot.height / 2
        self.point((window.left + at[0]) * scale, (window.top + at[1]) * scale)
        self.do("click", 1)

    def drag(self, start, across, down, button=1):
        self.point(*start)
        self.do("mousedown", button)
        self.point(start[0] + across, start[1] + down)
        self.do("mouseup", button)
