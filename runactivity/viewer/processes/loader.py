"""The loader: builds what is nearest first, and hands it to the render thread to be attached."""

import contextlib
import math
import queue
import time
from collections.abc import Callable
from functools import partial
from operator import itemgetter

from runactivity.viewer.processes.worker import Worker

Job = tuple[float, Callable[[], None]]  # Its distance from the camera, and the work.
_QUEUED_AT_MOST = 48  # Decoded textures wait here, so this bounds their memory.
_IDLE_S = 0.1


class LoaderProcess:
    def __init__(self) -> None:
        self.find_jobs: Callable[[], list[Job]] = list
        self._finished: queue.Queue[Callable[[], None]] = queue.Queue(_QUEUED_AT_MOST)
        self._worker = Worker("loader", self._step)
        self._round = 0
        self._put_off: tuple[Callable[[], None], Callable[[], None]] | None = None
        # As far as the render thread has seen: the distances of the jobs not yet done.
        self.outstanding: list[float] | None = None

    def start(self) -> None:
        self._worker.start()

    def stop(self) -> None:
        self._worker.stop()

    def look_again(self) -> None:
        """Forget what was thought to be outstanding, since the camera has jumped."""
        self._round += 1
        self.outstanding = None
        self._worker.wake()

    def has_loaded(self, within_m: float = math.inf) -> bool:
        return self.outstanding is not None and min(self.outstanding, default=math.inf) >= within_m

    def hand_over(self, finish: Callable[[], None]) -> None:
        while not self._worker.stopping:
            with contextlib.suppress(queue.Full):
                return self._finished.put(finish, timeout=_IDLE_S)

    def attach_finished(self, budget_s: float, wait: bool = False) -> None:
        """On the render thread. With `wait`, it spends the whole budget, even if that means idling."""
        self._worker.check()
        end = time.perf_counter() + budget_s
        if self._put_off and not wait:
            self._resume()
        with contextlib.suppress(queue.Empty):
            while (left_s := end - time.perf_counter()) > 0 and (wait or not self._put_off):
                if self._put_off:
                    self._put_off[1]()
                    self._resume()
                else:
                    self._finished.get(wait, left_s)()

    def after_a_frame(self, finish: Callable[[], None], draw: Callable[[], None]) -> None:
        """For a step that cannot be finished yet. Those behind it wait too. `draw` is for when nobody else draws."""
        self._put_off = finish, draw

    def _resume(self) -> None:
        put_off, self._put_off = self._put_off, None
        if put_off:
            put_off[0]()

    def _step(self) -> float:
        begun, jobs = self._round, self.find_jobs()
        self.hand_over(partial(self._note_outstanding, begun, [away_m for away_m, _ in jobs]))
        if not jobs:
            return _IDLE_S
        min(jobs, key=itemgetter(0))[1]()
        return 0.0

    def _note_outstanding(self, begun: int, distances_m: list[float]) -> None:
        if begun == self._round:
            self.outstanding = distances_m
