"""One run of the simulator, with its script, log, saves and time limit. Drawn and headless runs share it."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from runactivity.reports.debrief import Debrief, debrief
from runactivity.reports.journal import Journal
from runactivity.reports.log import RunLog
from runactivity.saving.origin import Origin
from runactivity.saving.replay import Replay
from runactivity.saving.rewind import Copies, Rewinder
from runactivity.saving.saved_run import Moment, TimedCommands
from runactivity.saving.saver import Saver
from runactivity.simulator.activity.recording import Outcome
from runactivity.simulator.cab import letting_go
from runactivity.simulator.commands import Command, SetAutopilot
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.state_tree import copy_tree

if TYPE_CHECKING:
    from PIL.Image import Image

UNATTENDED_S = 600  # How long a train that nobody drives may stand before the run is given up.


@dataclass(frozen=True)
class Programme:
    """What a session is to do with its simulator."""

    origin: Origin
    script: TimedCommands = field(default_factory=list)  # In order of tick.
    duration_s: float | None = None
    attended: bool = False  # By a person, who may drive on after the activity has ended.
    journal: Journal | None = None  # Of the run so far, if it is resumed.
    earlier: Copies = field(default_factory=dict)  # Likewise, to rewind to.
    replay: Replay | None = None


class Session:
    """Only one thread at a time may call it."""

    def __init__(self, simulator: Simulator, programme: Programme, log: RunLog | None = None) -> None:
        self.simulator, self.origin, self.attended = simulator, programme.origin, programme.attended
        self.journal, self.replay = programme.journal or Journal(), programme.replay
        self.news: deque[str] = deque()  # For the player, about saves and replays.
        self.thumbnail: Image | None = None
        self.saver, self._log = Saver(simulator, self.news), log
        self.is_replaying, self.first_tick, self.simulate_s = self.replay is not None, self.tick, 0.0
        self._script, self._obeyed = programme.script, 0
        self.end_tick = None if programme.duration_s is None else self.tick + round(programme.duration_s * TICKS_PER_S)
        if self.replay and self.end_tick is None and not self.attended:
            self.end_tick = self.replay.end_tick
        self._ending: tuple[Outcome, str] | None = None  # It is no part of the state, so a save can go on.
        self._standing_s = 0
        self._rewinder = Rewinder(simulator, programme.earlier) if self.attended else None
        if programme.journal is None:
            self.journal.note(simulator)
        elif self.attended:
            self._let_go()
        self._log_row()
        self._follow_script()

    @property
    def tick(self) -> int:
        return self.simulator.state.recording.tick

    @property
    def is_over(self) -> bool:
        if self._ending or self.tick == self.end_tick:
            return True
        outcome = self.simulator.state.recording.outcome
        goes_on = self.attended or self.is_replaying or (outcome == "waiting" and self._obeyed < len(self._script))
        return outcome is not None and self.tick % TICKS_PER_S == 0 and not goes_on

    def advance(self, ticks: int, commands: Iterable[Command] = ()) -> None:
        """The commands are obeyed at once, even with no ticks, but not during a replay."""
        started_s = time.perf_counter()
        if (commands := list(commands)) and not self.is_replaying:
            self.simulator.advance(0, commands)
        end = self.tick + ticks if self.end_tick is None else min(self.tick + ticks, self.end_tick)
        while (tick := self.tick) < end and not self.is_over:
            stop = min(end, (tick // TICKS_PER_S + 1) * TICKS_PER_S, self._next_cue(end))
            self.simulator.advance(stop - tick)
            if stop % TICKS_PER_S == 0:
                self._each_second()
            self._follow_script()
        self.simulate_s += time.perf_counter() - started_s

    def stop(self) -> None:
        """Ends the run between two ticks. A signal handler may call it."""
        self._ending = "quit", "The run was ended by hand."

    def finish(self) -> None:
        if self.tick == self.end_tick:
            self._ending = "duration", "The time asked for has run out."
        elif self._ending is None:
            self.stop()
        if self.attended and self.tick > self.first_tick:
            self._autosave()
        self.saver.wait()

    def debrief(self) -> Debrief:
        recording = self.simulator.state.recording
        ending = self._ending if self._ending and not recording.outcome else (recording.outcome, recording.reason)
        return debrief(self.simulator, self.journal, *ending)

    def moment(self) -> Moment:
        state, earlier = copy_tree(self.simulator.state), self._rewinder.worth_saving() if self._rewinder else {}
        return Moment(self.origin, state, self.journal.until(self.tick), self._script[self._obeyed :], earlier)

    def save(self, thumbnail: "Image | None" = None) -> Path:
        """Returns at once. `news` will say how it went."""
        return self.saver.save(self.moment(), thumbnail or self.thumbnail)

    def rewind(self) -> bool:
        if not (self._rewinder and self._rewinder.rewind()):
            return False
        self.journal, self.first_tick = self.journal.until(self.tick), min(self.first_tick, self.tick)
        self._obeyed = bisect_right(self._script, self.tick, key=lambda line: line[0])
        if not self.is_replaying:
            self._let_go()
        return True

    def take_over(self) -> None:
        if self.is_replaying:
            self._script, self._obeyed, self.is_replaying = [], 0, False
            player = self.simulator.player
            self.advance(0, [SetAutopilot(False)] if player and player.now.autopilot else [])
            self._let_go()

    def _autosave(self) -> None:
        """A failed run does not replace the last save from before it failed."""
        if not self.is_replaying and self.simulator.state.recording.outcome != "failed":
            self.saver.autosave(self.moment(), self.thumbnail)

    def _let_go(self) -> None:
        """The keys that were down at that moment of the run are not down now."""
        if player := self.simulator.player:
            self.advance(0, letting_go(player))

    def _next_cue(self, at_latest: int) -> int:
        if self.is_replaying and self.replay:
            at_latest = min(at_latest, self.replay.end_tick)
        return min(self._script[self._obeyed][0], at_latest) if self._obeyed < len(self._script) else at_latest

    def _follow_script(self) -> None:
        while self._obeyed < len(self._script) and self._script[self._obeyed][0] <= self.tick:
            self.simulator.advance(0, [self._script[self._obeyed][1]])
            self._obeyed += 1
        if self.is_replaying and self.replay and self.tick >= self.replay.end_tick:
            if self.replay.check_end(self.simulator):
                self.news.append(self.replay.difference)
            if self.attended:
                self.take_over()
                self.news.append("The replay is over. You have the controls.")
            self.is_replaying = False

    def _each_second(self) -> None:
        self.journal.note(self.simulator)
        self._log_row()
        if self.is_replaying and self.replay and self.replay.check(self.journal, self.tick):
            self.news.append(self.replay.difference)
        if self._rewinder:
            self._rewinder.note()
            if self.saver.autosave_is_due:
                self._autosave()
        elif self.end_tick is None and self._obeyed == len(self._script) and (player := self.simulator.player):
            now = player.now
            self._standing_s = 0 if now.autopilot or abs(now.speed_mps) > 0.01 else self._standing_s + 1
            if self._standing_s > UNATTENDED_S:
                self._ending = "waiting", "Nobody is driving: use --autopilot or --script."

    def _log_row(self) -> None:
        if self._log and (player := self.simulator.player):
            self._log.add_row(self.tick // TICKS_PER_S, player)
