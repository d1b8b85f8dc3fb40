"""One run of the simulator, with its script, its log and its time limit. Drawn and headless runs share it."""

import time
from collections import deque
from collections.abc import Iterable

from runactivity.formats.script import ScriptLine
from runactivity.reports.log import RunLog
from runactivity.simulator.commands import Command, SetControl
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator

UNATTENDED_S = 600  # How long a train that nobody drives may stand before the run is given up.


class Session:
    def __init__(
        self,
        simulator: Simulator,
        script: list[ScriptLine],
        duration_s: float | None,
        log: RunLog | None,
        attended: bool,
    ) -> None:
        """If it is `attended`, a person may drive on after the activity has ended."""
        self.simulator, self._log, self._attended = simulator, log, attended
        self._recording = simulator.state.recording
        self._script = deque(
            (round(line.time_s * TICKS_PER_S), SetControl(line.control, line.value)) for line in script
        )
        self._end_tick = None if duration_s is None else round(duration_s * TICKS_PER_S)
        self._standing_s = 0
        self.simulate_s = 0.0
        self._each_second()

    @property
    def is_over(self) -> bool:
        return self._recording.tick == self._end_tick or (self._recording.outcome is not None and not self._attended)

    def advance(self, ticks: int, commands: Iterable[Command] = ()) -> None:
        started_s, recording, due = time.perf_counter(), self._recording, list(commands)
        end = recording.tick + ticks if self._end_tick is None else min(recording.tick + ticks, self._end_tick)
        while recording.tick < end and not self.is_over:
            while self._script and self._script[0][0] <= recording.tick:
                due.append(self._script.popleft()[1])
            stop = min(
                end, (recording.tick // TICKS_PER_S + 1) * TICKS_PER_S, self._script[0][0] if self._script else end
            )
            self.simulator.advance(stop - recording.tick, due)
            due = []
            if stop % TICKS_PER_S == 0:
                self._each_second()
        self.simulate_s += time.perf_counter() - started_s

    def run_to_end(self) -> None:
        while not self.is_over:
            self.advance(60 * TICKS_PER_S)

    def finish(self) -> None:
        if self._recording.tick == self._end_tick:
            self._recording.end("duration", "The time asked for has run out.")
        self._recording.end("quit", "The run was ended by hand.")

    def _each_second(self) -> None:
        if self._log:
            self._log.add_row(self._recording.tick // TICKS_PER_S, self.simulator.player)
        if not self._attended and self._end_tick is None and not self._script:
            now = self.simulator.player.now
            self._standing_s = 0 if now.autopilot or abs(now.speed_mps) > 0.01 else self._standing_s + 1
            if self._standing_s > UNATTENDED_S:
                self._recording.end("waiting", "Nobody is driving: use --autopilot or --script.")
