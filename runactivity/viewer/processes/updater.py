"""The updater: keeps the simulator in step with the wall clock."""

import queue
import time
from dataclasses import dataclass

from runactivity.session import Session
from runactivity.simulator.commands import Command
from runactivity.simulator.physics.records import TICK_S
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.processes.worker import Worker

LONGEST_CATCH_UP_S = 0.5  # After a longer stall the lost time is let go.


@dataclass(frozen=True, slots=True)
class Interval:
    """The last two snapshots, and the wall-clock times between which to show one turning into the other."""

    before: Snapshot
    after: Snapshot
    from_s: float
    lasts_s: float

    def share(self, now_s: float) -> float:
        return min(max((now_s - self.from_s) / self.lasts_s, 0.0), 1.0)


class UpdaterProcess:
    """Without a thread of its own, the render loop calls `update`."""

    def __init__(self, session: Session, threaded: bool) -> None:
        self._session, self._threaded = session, threaded
        self._commands: queue.SimpleQueue[Command] = queue.SimpleQueue()
        self._worker = Worker("updater", self.update)
        self._due_s = 0.0
        self.paused, self.speed = False, 1
        self.refresh()

    def refresh(self) -> None:
        """Shows the simulator as it is now. Not for use while the thread runs."""
        snapshot = self._session.simulator.snapshot()
        self.interval = Interval(snapshot, snapshot, 0.0, TICK_S)

    def start(self) -> None:
        self._due_s = time.perf_counter()
        if self._threaded:
            self._worker.start()

    def stop(self) -> None:
        self._worker.stop()

    def send(self, command: Command) -> None:
        self._commands.put(command)

    def before_frame(self) -> None:
        self._worker.check()
        if not self._threaded:
            self.update()

    def update(self) -> float:
        """Runs the ticks that are due, and returns the time until the next."""
        now_s = time.perf_counter()
        self._due_s = max(self._due_s, now_s - LONGEST_CATCH_UP_S)
        if now_s >= self._due_s:
            periods = int((now_s - self._due_s) / TICK_S) + 1
            self._due_s += periods * TICK_S
            if not self.paused and not self._session.is_over:
                commands = [self._commands.get() for _ in range(self._commands.qsize())]
                before = self.interval.after
                if periods > 1:
                    self._session.advance((periods - 1) * self.speed, commands)
                    before, commands = self._session.simulator.snapshot(), []
                self._session.advance(self.speed, commands)
                self.interval = Interval(before, self._session.simulator.snapshot(), self._due_s - TICK_S, TICK_S)
        return max(self._due_s - time.perf_counter(), 0.0)
