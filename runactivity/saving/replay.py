"""Checks a run that is being repeated against the record of the first time."""

from bisect import bisect_left
from typing import Any

from runactivity.formats.problems import UnusableFile
from runactivity.reports.journal import Journal, Sheet
from runactivity.reports.units import lapse
from runactivity.reports.witnesses import WITNESSES
from runactivity.saving.saved_run import SavedRun
from runactivity.saving.state_file import flat_contents
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator

_WORDING = ("notices", "messages", "reason", "wreckage")  # A release may put these differently.


class Replay:
    """Each check returns True if it has found the first difference."""

    def __init__(self, saved: SavedRun) -> None:
        self._saved, self._then, self.end_tick = saved, saved.journal(), saved.tick
        self._checksum_ticks = self._then.checksums.column("tick").tolist()
        self._agreed: dict[str, int] = {}  # How many numbers of each sheet are known to match.
        self.difference = ""

    def check(self, journal: Journal, tick: int) -> bool:
        """Once a second, against what was noted then."""
        if self.difference or tick > self.end_tick:
            return False
        return self._found(
            self._misplaced("the player's train", journal.driving, self._then.driving)
            or self._misplaced("the traffic", journal.traffic, self._then.traffic)
            or self._other_checksum(journal.checksums, tick),
            tick,
        )

    def check_end(self, simulator: Simulator) -> bool:
        """At the moment of the save: every field that it holds, and that this release still has."""
        if self.difference:
            return False
        try:
            then = self._saved.state(simulator)
        except UnusableFile:
            return self._found("the railway or its trains are not what they were", self.end_tick)
        fields = _differing(self._saved.stored_fields, flat_contents(then), flat_contents(simulator.state))
        return self._found(f"the state's {'.'.join(fields)} is not what it was" if fields else "", self.end_tick)

    def _found(self, what: str, tick: int) -> bool:
        if what:
            self.difference = (
                f"{lapse(tick / TICKS_PER_S)} into the replay, {what} when Highball {self._saved.header.release} "
                "made the save: the simulation or the content has changed since. The save can still be resumed."
            )
        return bool(what)

    def _misplaced(self, what: str, now: Sheet, then: Sheet) -> str:
        first, self._agreed[what] = self._agreed.get(what, 0), len(now.numbers)
        return f"{what} is not where it was" * (now.numbers[first:] != then.numbers[first : len(now.numbers)])

    def _other_checksum(self, now: Sheet, tick: int) -> str:
        """A run that began in an older release may have none for that tick."""
        index = bisect_left(self._checksum_ticks, tick)
        ours, theirs = now.row(-1), self._then.checksums.row(index)
        if not ours.get("tick") == theirs.get("tick") == tick:
            return ""
        return next((words for name, (words, _) in WITNESSES.items() if theirs[name] not in (0, ours[name])), "")


def _differing(stored: Any, then: Any, now: Any) -> list[str] | None:
    """The names that lead to the first difference. Only fields that `stored` has are looked at."""
    if all(isinstance(each, dict) for each in (stored, then, now)):
        for name in stored:
            if name not in _WORDING and (rest := _differing(stored[name], then.get(name), now.get(name))) is not None:
                return [name, *rest]
        return None
    if all(isinstance(each, list) for each in (stored, then, now)) and len(stored) == len(then) == len(now):
        return next((rest for rest in map(_differing, stored, then, now) if rest is not None), None)
    return None if then == now or repr(then) == repr(now) else []  # NaN equals nothing.
