"""Checks a run that is being repeated against the record of the first time."""

from dataclasses import dataclass, field

from runactivity.reports.journal import Journal, Sheet
from runactivity.reports.units import lapse
from runactivity.simulator.physics.records import TICKS_PER_S


@dataclass
class Replay:
    journal: Journal
    end_tick: int
    release: str  # That made the save.
    difference: str = ""
    _agreed: dict[str, int] = field(default_factory=dict)  # How many numbers of each sheet are known to match.

    def check(self, journal: Journal, tick: int) -> bool:
        """True at the first second that differs."""
        if self.difference or tick > self.end_tick:
            return False
        sheets = (
            ("the player's train", journal.driving, self.journal.driving),
            ("the traffic", journal.traffic, self.journal.traffic),
        )
        for what, now, then in sheets:
            if not self._agree(what, now, then):
                self.difference = (
                    f"{lapse(tick / TICKS_PER_S)} into the replay, {what} is not where it was when Highball "
                    f"{self.release} made the save: the simulation or the content has changed since. "
                    "The save can still be resumed."
                )
                return True
        return False

    def _agree(self, what: str, now: Sheet, then: Sheet) -> bool:
        first, self._agreed[what] = self._agreed.get(what, 0), len(now.numbers)
        return now.numbers[first:] == then.numbers[first : len(now.numbers)]
