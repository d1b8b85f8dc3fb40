"""The updater: keeps the simulator in step with the wall clock."""

import threading
import time
from dataclasses import dataclass, replace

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
        self._commands: list[Command] = []
        self.lock = threading.Lock()  # Whoever holds it may use the session.
        self._worker = Worker("updater", self.update)
        self._due_s = 0.0
        self.paused, self.speed = False, 1
        self.refresh()

    def refresh(self) -> None:
        """Shows the simulator as it is now, with no motion from what was shown before."""
        with self.lock:
            snapshot = self._session.simulator.snapshot()
            self.interval = Interval(snapshot, snapshot, 0.0, TICK_S)

    def start(self) -> None:
        self._due_s = time.perf_counter()
        if self._threaded:
            self._worker.start()

    def stop(self) -> None:
        self._worker.stop()

    def send(self, command: Command) -> None:
        self._commands.append(command)

    def obey(self) -> list[Command]:
        """Carries out what was sent without waiting for a tick, so that this very frame shows it."""
        commands, self._commands = self._commands, []
        if commands:
            with self.lock:
                self._session.advance(0, commands)
                self.interval = replace(self.interval, after=self._session.simulator.snapshot())
        return commands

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
            with self.lock:
                if not self.paused and not self._session.is_over:
                    self._run(periods)
        return max(self._due_s - time.perf_counter(), 0.0)

    def _run(self, periods: int) -> None:
        session, before = self._session, self.interval.after
        if periods > 1:
            session.advance((periods - 1) * self.speed)
            before = session.simulator.snapshot()
        session.advance(self.speed)
        self.interval = Interval(before, session.simulator.snapshot(), self._due_s - TICK_S, TICK_S)
