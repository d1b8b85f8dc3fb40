"""Carries out `run`: loads, runs with or without a picture, and writes what was asked for."""

import gc
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from runactivity.clock import PROCESS_START_S
from runactivity.content.cache_limit import trim_cache_daily
from runactivity.content.progress import progress_bar
from runactivity.failures import is_expected
from runactivity.formats.problems import Problems
from runactivity.request import RunRequest
from runactivity.settings.model import Settings
from runactivity.settings.store import load_settings, with_overrides
from runactivity.warm_up import PHYSICS, compiling_alongside

if TYPE_CHECKING:
    from runactivity.session import Session

BAR_FROM = 0.4  # Before that share of the loading, the built-in content may be showing a bar of its own.


def _resume_collecting() -> None:
    """What has been loaded is left out, or a frame would wait while all of it is searched for garbage."""
    gc.freeze()
    gc.enable()


class Run:
    def __init__(self, request: RunRequest) -> None:
        self._request, self._problems, self._files = request, Problems(), ExitStack()
        self._settings: Settings = with_overrides(load_settings(self._problems), request.overrides)
        self._stage = "Starting", 0.0
        self._session: Session | None = None
        self._timing: dict[str, Any] = {}
        self._scenery: dict[str, int] | None = None

    def carry_out(self) -> int:
        """Returns the exit status."""
        request = self._request
        # Start-up makes some 200,000 objects that last, and collecting among them takes a tenth of its time.
        gc.disable()
        with self._files, compiling_alongside(drawing=not request.headless), self._guarded():
            if request.headless:
                self._run_headless()
            if not request.headless or request.screenshot:
                self._show(self._session)
            if self._session is None:
                return 0
            from runactivity.ending import end_run

            status = end_run(self._session, request, self._timing, self._scenery)
        trim_cache_daily()
        return status

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Ctrl+C or a request to terminate ends the run between two ticks. An error saves what would be lost."""

        def stop(number: int, _: object) -> None:
            if self._session is None or self._session.is_over:
                raise KeyboardInterrupt
            self._session.stop()

        for number in (signal.SIGINT, signal.SIGTERM):
            self._files.callback(signal.signal, number, signal.signal(number, stop))
        try:
            yield
        except Exception as error:
            if self._session and self._session.tick and (self._session.attended or not is_expected(error)):
                with suppress(Exception):
                    path = self._session.saver.new_file(" recovered.save")
                    self._session.moment().write(path, self._session.simulator)
                    error.add_note(f"the run was saved as {path}")
            raise

    def _run_headless(self) -> None:
        with progress_bar(BAR_FROM) as show:
            session = self._load(show)
            from runactivity.headless import run_to_end

            run_to_end(session, show)

    def _load(self, tell: Callable[[str, float], None]) -> "Session":
        from runactivity.compiling import load_kernels
        from runactivity.loading import load_session
        from runactivity.reports.log import RunLog

        log = RunLog(self._files.enter_context(self._request.log.open("w", newline=""))) if self._request.log else None
        session = self._session = load_session(self._request, self._settings, log, self._problems, tell)
        if self._request.headless:
            tell("Preparing the physics", 0.6)
            load_kernels(PHYSICS)
            _resume_collecting()
        self._timing["load_s"] = round(time.perf_counter() - PROCESS_START_S, 3)
        return session

    def _show(self, session: "Session | None") -> None:
        """The simulator loads on another thread while the window opens and shows how far it has come."""
        from runactivity.viewer.display import Display
        from runactivity.viewer.heap import fence_heap
        from runactivity.viewer.hud.loading_screen import Closed, LoadingScreen
        from runactivity.viewer.hud.overlay import Overlay

        fence_heap()
        request, in_motion = self._request, session is None
        with ThreadPoolExecutor(1) as pool, suppress(Closed, KeyboardInterrupt):
            loaded = pool.submit(lambda: session or self._load(lambda *stage: setattr(self, "_stage", stage)))
            display = Display(self._settings, request.offscreen or request.headless, in_motion)
            self._files.callback(display.close)
            overlay = Overlay(display)
            loading = LoadingScreen(display, overlay)

            def result_of(work: Future[Any]) -> Any:
                while wait([work], timeout=0.1).not_done:
                    loading.show("Highball", *self._stage)
                return work.result()

            session = result_of(loaded)

            from runactivity.compiling import load_kernels
            from runactivity.reports.run_report import frame_timing
            from runactivity.viewer.viewer import FIRST_SCENERY_M, Viewer

            viewer = Viewer(session, request, display, overlay)
            with viewer.running():
                viewer.wait_for_scenery(FIRST_SCENERY_M, loading)
                self._stage = "Preparing the physics", 0.95
                result_of(pool.submit(load_kernels, PHYSICS))
                _resume_collecting()
                loading.close()
                viewer.play(request.screenshot, in_motion)
            frames = viewer.render.log
            if request.reports and frames.first_frame_at_s:
                self._timing |= frame_timing(
                    round(frames.first_frame_at_s - PROCESS_START_S, 3), frames.frame_s, frames.draw_calls
                )
                self._scenery = viewer.world.census()
