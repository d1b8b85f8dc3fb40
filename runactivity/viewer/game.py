"""The actions on the run as a whole: saving, rewinding, its speed, and the window that it is shown in."""

import threading
import time
from functools import partial
from pathlib import Path

import panda3d.core as p3d
import platformdirs
from PIL.Image import Image

from runactivity.reports.units import clock
from runactivity.viewer.display import Display
from runactivity.viewer.hud.desk import Actions, Desk
from runactivity.viewer.hud.hud import Hud

FASTEST, FASTEST_WATCHING = 32, 256
THUMBNAIL_EVERY_S = 280.0  # A little more often than autosaves are made.


def screenshots_folder() -> Path:
    return platformdirs.user_pictures_path() / "Highball"


class Game:
    def __init__(self, display: Display, desk: Desk, hud: Hud) -> None:
        self._display, self._desk, self._hud = display, desk, hud
        self._session, self._updater = desk.session, desk.updater
        self._is_full_screen = desk.settings.fullscreen
        self._thumbnail_age_s = 0.0
        self.is_quitting = False
        desk.on_change.append(self._fit_window)

    def actions(self) -> Actions:
        return {
            "save": self._save,
            "rewind": self._rewind,
            "take_over": self._take_over,
            "faster": lambda: self._set_speed(2 * self._updater.speed),
            "slower": lambda: self._set_speed(self._updater.speed // 2),
            "normal_speed": partial(self._set_speed, 1),
            "screenshot": self._take_screenshot,
            "full_screen": lambda: self._desk.change(fullscreen=not self._is_full_screen),
            "quit": partial(setattr, self, "is_quitting", True),
        }

    def update(self, elapsed_s: float) -> None:
        self._updater.paused = self._hud.pauses
        self._set_speed(self._updater.speed)  # A watcher may have taken a train.
        self._thumbnail_age_s += elapsed_s * (not self._updater.paused)
        if self._thumbnail_age_s > THUMBNAIL_EVERY_S and self._session.attended:
            self.take_thumbnail()

    def take_thumbnail(self) -> None:
        self._thumbnail_age_s = 0.0
        if not self._display.is_closed:
            self._session.thumbnail = self._display.picture()

    def _save(self) -> None:
        if self._hud.manager.dialog is None or self._session.thumbnail is None:
            self.take_thumbnail()
        with self._updater.lock:
            self._session.save()

    def _rewind(self) -> str:
        with self._updater.lock:
            has_rewound = self._session.rewind()
        self._updater.refresh()
        if not has_rewound:
            return "There is nothing earlier to go back to"
        self._hud.windows["report"].close()
        return f"Back to {clock(self._desk.snapshot.clock_s)}"

    def _take_over(self) -> str:
        if not self._session.is_replaying:
            return "This is no replay"
        with self._updater.lock:
            self._session.take_over()
        self._set_speed(1)
        return "You have the controls"

    def _set_speed(self, speed: int) -> None:
        self._updater.speed = min(max(speed, 1), FASTEST if self._desk.snapshot.player else FASTEST_WATCHING)

    def _take_screenshot(self) -> None:
        name = time.strftime("%Y-%m-%d %H.%M.%S") + f".{time.time_ns() // 10**6 % 1000:03}.png"
        threading.Thread(target=self._write, args=(self._display.picture(), screenshots_folder() / name)).start()

    def _write(self, picture: Image, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            picture.save(path, compress_level=3)
            self._desk.said.append(f"The picture is in {path}")
        except OSError as error:
            self._desk.said.append(f"The picture cannot be saved: {error.strerror}")

    def _fit_window(self) -> None:
        settings, window = self._desk.settings, self._display.output
        if settings.fullscreen != self._is_full_screen and self._display.is_window:
            self._is_full_screen, pipe = settings.fullscreen, window.get_pipe()
            whole = pipe.get_display_width(), pipe.get_display_height()
            size = whole if settings.fullscreen else (settings.window_width, settings.window_height)
            window.request_properties(p3d.WindowProperties(fullscreen=settings.fullscreen, size=size))
