"""Carries out `run`: loads, runs with or without a picture, and writes what was asked for."""

import gc
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from runactivity.clock import PROCESS_START_S
from runactivity.folders import write_atomically
from runactivity.formats.problems import Problems
from runactivity.reports.summary import problem_lines
from runactivity.request import RunRequest
from runactivity.settings.model import Settings
from runactivity.settings.store import load_settings, with_overrides
from runactivity.warm_up import helper_process

if TYPE_CHECKING:
    from runactivity.session import Session


class Run:
    def __init__(self, request: RunRequest) -> None:
        self._request, self._problems, self._files = request, Problems(), ExitStack()
        self._settings: Settings = with_overrides(load_settings(self._problems), request.overrides)
        self._stage = "Starting", 0.0
        self._timing: dict[str, Any] = {}
        self._scenery: dict[str, int] | None = None

    def carry_out(self) -> int:
        """Returns the exit status."""
        with self._files, helper_process(drawing=not self._request.headless) as self._wait_for_helper:
            session = self._load() if self._request.headless else None
            with suppress(KeyboardInterrupt):
                if session:
                    session.run_to_end()
            if session is None or self._request.screenshot:
                session = self._show(session)
        if session is None:
            return 0
        session.finish()
        self._write_reports(session)
        recording = session.simulator.state.recording
        print(*problem_lines(self._problems), recording.reason, sep="\n", file=sys.stderr)
        return int(recording.outcome == "failed")

    def _load(self) -> "Session":
        # Start-up makes some 200,000 objects that last, and collecting among them takes a tenth of its time.
        gc.disable()
        from runactivity.loading import load_session
        from runactivity.reports.log import RunLog

        log = RunLog(self._files.enter_context(self._request.log.open("w", newline=""))) if self._request.log else None
        session = load_session(
            self._request, self._settings, log, self._problems, lambda *stage: setattr(self, "_stage", stage)
        )
        if self._request.headless:
            self._start_physics(session)
        gc.freeze()
        gc.enable()
        self._timing["load_s"] = round(time.perf_counter() - PROCESS_START_S, 3)
        return session

    def _start_physics(self, session: "Session") -> None:
        """The first call loads the kernel, or compiles it. That should not count as simulating."""
        self._wait_for_helper()
        session.simulator.player.advance(0)

    def _show(self, session: "Session | None") -> "Session | None":
        """The simulator loads on another thread while the window opens and shows how far it has come."""
        from runactivity.viewer.display import Display
        from runactivity.viewer.heap import fence_heap
        from runactivity.viewer.hud.loading_screen import Closed, LoadingScreen
        from runactivity.viewer.hud.overlay import Overlay

        fence_heap()
        request, in_motion = self._request, session is None
        with ThreadPoolExecutor(1) as pool, suppress(Closed, KeyboardInterrupt):
            loaded = pool.submit(lambda: session or self._load())
            display = Display(self._settings, request.offscreen or request.headless, in_motion)
            self._files.callback(display.close)
            overlay = Overlay(display)
            loading = LoadingScreen(display, overlay)
            while wait([loaded], timeout=0.1).not_done:
                loading.show("Highball", *self._stage)
            session = loaded.result()

            from runactivity.reports.run_report import frame_timing
            from runactivity.viewer.viewer import FIRST_SCENERY_M, Viewer

            viewer = Viewer(session, request, display, overlay)
            with viewer.running():
                viewer.wait_for_scenery(FIRST_SCENERY_M, loading)
                self._start_physics(session)
                loading.close()
                viewer.play(request.screenshot, in_motion)
            frames = viewer.render.log
            if request.reports and frames.first_frame_at_s:
                self._timing |= frame_timing(
                    round(frames.first_frame_at_s - PROCESS_START_S, 3), frames.frame_s, frames.draw_calls
                )
                self._scenery = viewer.world.census()
        return session

    def _write_reports(self, session: "Session") -> None:
        from runactivity.reports.run_report import run_report

        for path in self._request.reports:
            report = run_report(
                session.simulator, self._timing | {"simulate_s": round(session.simulate_s, 4)}, self._scenery
            )
            write_atomically(path, json.dumps(report, indent=1, allow_nan=False) + "\n")
