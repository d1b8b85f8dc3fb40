"""The render process: the main thread's loop. It reads input, attaches finished things and draws."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from runactivity.viewer.display import Display
from runactivity.viewer.opengl import OpenGL
from runactivity.viewer.processes.loader import LoaderProcess
from runactivity.viewer.processes.updater import UpdaterProcess
from runactivity.viewer.shaders import check_shaders

ATTACH_BUDGET_S = 0.002
ATTACH_SHARE = 0.15  # Where frames are slow anyway, loading may take this share of each.
COUNT_EVERY_S = 1.0


@dataclass
class FrameLog:
    first_frame_at_s: float | None = None  # On time.perf_counter's clock.
    frame_s: list[float] = field(default_factory=list)
    draw_calls: list[int] = field(default_factory=list)


class RenderProcess:
    def __init__(
        self,
        display: Display,
        gl: OpenGL,
        loader: LoaderProcess,
        updater: UpdaterProcess,
        compose: Callable[[float], None],
        count_draw_calls: Callable[[], int] | None,
    ) -> None:
        """`compose` sets up a frame, given the seconds since the last. Counting is done only for a report."""
        self._display, self._gl, self._loader, self._updater = display, gl, loader, updater
        self._compose, self._count_draw_calls = compose, count_draw_calls
        self._counted_at_s = 0.0
        self.log = FrameLog()

    def run(self, should_stop: Callable[[], bool]) -> None:
        elapsed_s, started_s = 0.0, time.perf_counter()
        while not should_stop() and not self._display.is_closed:
            self._updater.before_frame()
            self._loader.attach_finished(max(ATTACH_BUDGET_S, ATTACH_SHARE * min(elapsed_s, 0.1)))
            self.draw_frame(elapsed_s)
            now_s = time.perf_counter()
            elapsed_s, started_s = now_s - started_s, now_s
            if self._count_draw_calls:
                self.log.frame_s.append(elapsed_s)

    def draw_frame(self, elapsed_s: float) -> None:
        if self._display.is_closed:
            return
        self._compose(elapsed_s)
        self._display.draw()
        if not self._display.is_window:
            self._gl.wait_for_last_frame()  # Nothing else waits for a hidden buffer to be drawn.
        now_s = time.perf_counter()
        self.log.first_frame_at_s = self.log.first_frame_at_s or now_s
        if now_s - self._counted_at_s > COUNT_EVERY_S or elapsed_s == 0:
            self._counted_at_s = now_s
            check_shaders()
            if self._count_draw_calls:
                self.log.draw_calls.append(self._count_draw_calls())
