"""Which vehicles a `$detach` or a `$transfer` means. A train is given here from one end, as a list of Units."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from runactivity.formats.spreadsheet import name_key
from runactivity.formats.timetable_commands import TimetableCommand


class Unit(NamedTuple):
    powered: bool
    is_tender: bool = False
    part: str = ""  # The consist that it first came in.


def detached(train: Sequence[Unit], command: TimetableCommand) -> int:
    """So many from the front or, if negative, from the rear. At least one always stays; 0 means nothing matches."""
    if "units" in command:
        return max(min(int(command["units"]), len(train) - 1), 1 - len(train))
    rear_first = train[::-1]
    if "consist" in command:
        choices = [_of_parts(train, command["consist"]), -_of_parts(rear_first, command["consist"])]
    elif "nonpower" in command:
        choices = [-_unpowered(rear_first), _unpowered(train)]
    else:
        count = all_power if "allleadingpower" in command or "alltrailingpower" in command else _one_power
        front, rear = count(train), -count(rear_first)
        trailing = "trailingpower" in command or "alltrailingpower" in command
        choices = [front, rear] if "power" in command else [rear if trailing else front]
    return next((count for count in choices if 0 < abs(count) < len(train)), 0)


def handed_over(mine: Sequence[Unit], theirs: Sequence[Unit], command: TimetableCommand) -> int:
    """Both are listed from where they touch. So many go to the other train or, if negative, come from it."""
    giving = "give" in command or "keep" in command
    source = mine if giving else theirs
    if "give" in command or "take" in command:
        count = _chosen(source, command)
    else:
        kept = _chosen(source[::-1], command)
        count = len(source) - kept if kept else 0
    count = min(count, len(source) - 1)
    if giving and not any(unit.powered for unit in mine[count:]):
        return 0
    return count if giving else -count


def _chosen(train: Sequence[Unit], command: TimetableCommand) -> int:
    if "units" in command:
        return abs(int(command["units"]))
    if "consist" in command:
        return _of_parts(train, command["consist"])
    return (_one_power if "onepower" in command else all_power if "allpower" in command else _unpowered)(train)


def _run_of(train: Sequence[Unit], belongs: Callable[[Unit], bool]) -> int:
    return len(list(takewhile(belongs, train)))


def all_power(train: Sequence[Unit]) -> int:
    return _run_of(train, lambda unit: unit.powered or unit.is_tender)


def _one_power(train: Sequence[Unit]) -> int:
    """A tender goes with its engine."""
    power = train[: all_power(train)]
    return min(len(power), 1 + any(unit.is_tender for unit in power[:2]))


def _unpowered(train: Sequence[Unit]) -> int:
    return _run_of(train, lambda unit: not (unit.powered or unit.is_tender))


def _of_parts(train: Sequence[Unit], names: Sequence[str]) -> int:
    """The parts are named from this end inward."""
    count = 0
    for key in map(name_key, names):
        count += len(list(takewhile(key.__eq__, (name_key(unit.part) for unit in train[count:]))))
    return count
