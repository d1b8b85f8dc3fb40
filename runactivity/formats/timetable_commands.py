"""The commands in a timetable's cells: `$name=value /qualifier=value`. What each row accepts is declared here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from runactivity.formats.cells import Habits, clock_time, number
from runactivity.formats.problems import NOWHERE, Problems, Where
from runactivity.formats.spreadsheet import nearest_names

Reader = Callable[[str], Any]


@dataclass(frozen=True)
class TimetableCommand:
    """Values are already numbers, seconds after midnight or names. A qualifier without one is True."""

    name: str
    value: Any = True
    qualifiers: Mapping[str, Any] = field(default_factory=dict)
    where: Where = NOWHERE

    def __getitem__(self, qualifier: str) -> Any:
        return self.qualifiers.get(qualifier)

    def __contains__(self, qualifier: str) -> bool:
        return qualifier in self.qualifiers


class Commands(tuple[TimetableCommand, ...]):
    def named(self, *names: str) -> list[TimetableCommand]:
        return [command for command in self if command.name in names]

    def last(self, *names: str) -> TimetableCommand | None:
        """Of commands that contradict each other, the later one counts."""
        return next(reversed(self.named(*names)), None)

    def value(self, name: str, default: Any = None) -> Any:
        return command.value if (command := self.last(name)) else default


NO_COMMANDS = Commands()


def _nothing(text: str) -> bool:
    if text:
        raise ValueError("takes no value")
    return True


def _name(text: str) -> str:
    if not text:
        raise ValueError("needs a name")
    return text


def _names(text: str) -> tuple[str, ...]:
    return tuple(_name(name.strip()) for name in text.split("+"))


def _amount(text: str) -> float:
    if not 0 <= (value := number(text, Habits(decimal_mark="," if "," in text else "."))) <= 1e6:
        raise ValueError("must be from 0 to a million")
    return value


def _positive(text: str) -> float:
    if not (value := _amount(text)):
        raise ValueError("must be above 0")
    return value


def _count(text: str) -> int:
    if not text.removeprefix("-").isdecimal() or len(text) > 6 or not int(text):
        raise ValueError("is not a number of vehicles")
    return int(text)


def _one_of(*words: str) -> Reader:
    def read(text: str) -> str:
        if text.lower() not in words:
            raise ValueError(f"must be {' or '.join(words)}")
        return text.lower()

    return read


def _optional(read: Reader) -> Reader:
    return lambda text: read(text) if text else None


class Form:
    """A command's value and qualifiers. Of each group in `needs`, one must be there; "value" is its own."""

    def __init__(self, value: Reader = _nothing, flags: str = "", needs: str = "", **qualifiers: Reader) -> None:
        self.value, self.needs = value, [group.split("|") for group in needs.split()]
        self.qualifiers = dict.fromkeys(flags.split(), _nothing) | qualifiers


Grammar = Mapping[str, Form]
DETACHED_UNITS = ("power", "leadingpower", "trailingpower", "allleadingpower", "alltrailingpower", "nonpower")
TRANSFERRED_UNITS, TRANSFER_MODES = ("onepower", "allpower", "nonpower"), ("give", "take", "keep", "leave")
_WAITING: dict[str, Any] = {"maxdelay": _amount, "owndelay": _amount, "trigger": clock_time, "endtrigger": clock_time}
_RUNNING_ROUND: dict[str, Any] = {"runround": _name, "rrtime": clock_time, "speed": _positive}
_DIRECTION = _one_of("forward", "backward")

STATION: Grammar = {
    **dict.fromkeys(("hold", "nohold", "forcehold", "nowaitsignal", "waitsignal", "forcewait", "terminal"), Form()),
    **dict.fromkeys(("closeupsignal", "extendplatformtosignal", "restrictplatformtosignal"), Form()),
    **dict.fromkeys(("closeup", "endstop"), Form()),
    "stoptime": Form(_amount),
    "keepclear": Form(flags="force", needs="front|rear", front=_amount, rear=_amount),
}
_COUPLING: Grammar = {
    "activate": Form(_name),
    "attach": Form(_name, "firstin setback"),
    "pickup": Form(_optional(_name), "static", "value|static"),
    "detach": Form(
        flags=f"static {' '.join(DETACHED_UNITS)}",
        needs=f"forms|static {'|'.join(DETACHED_UNITS)}|units|consist",
        forms=_name,
        units=_count,
        consist=_names,
    ),
    "transfer": Form(
        _optional(_name),
        " ".join(("static", *TRANSFER_MODES, *TRANSFERRED_UNITS)),
        f"value|static {'|'.join(TRANSFER_MODES)} {'|'.join(TRANSFERRED_UNITS)}|units|consist",
        units=_count,
        consist=_names,
    ),
}
_TRAIN: Grammar = {
    **_COUPLING,
    "wait": Form(_names, "notstarted atstart", **_WAITING),
    "follow": Form(_names, "notstarted", **_WAITING),
    "waitany": Form(_name, "both opposite"),
    "connect": Form(_names, needs="maxdelay hold", maxdelay=_amount, hold=_amount),
    "callon": Form(),
    "noclaim": Form(),
}
CALL: Grammar = {**STATION, **_TRAIN}
NOTE: Grammar = {**_TRAIN, "acc": Form(_positive), "dec": Form(_positive), "doo": Form(), "forcereversal": Form()}
START: Grammar = {
    "create": Form(_optional(clock_time), ahead=_name),
    "static": Form(pool=_name, ahead=_name),
    "pool": Form(_name, direction=_DIRECTION),
    "next": Form(),
    "activated": Form(),
}
DISPOSE: Grammar = {
    **_COUPLING,
    **dict.fromkeys(("forms", "triggers"), Form(_name, "setstop atstation closeup", **_RUNNING_ROUND)),
    "static": Form(flags="closeup"),
    "pool": Form(_name, direction=_DIRECTION),
    "stable": Form(
        flags="static closeup callon setstop",
        needs="out_path static|in_path static|forms|triggers",
        **dict.fromkeys(("out_path", "in_path", "forms", "triggers", "name"), _name),
        **dict.fromkeys(("out_time", "in_time"), clock_time),
        rrpos=_one_of("out", "stable", "in"),
        **_RUNNING_ROUND,
    ),
}
SPEED: Grammar = {
    **dict.fromkeys(("max", "cruise", "creep", "attach", "detach", "movingtable"), Form(_positive)),
    "maxdelay": Form(_amount),
}
RESTART_DELAY: Grammar = {
    **dict.fromkeys(
        ("new", "path", "station", "follow", "attach", "detach", "movingtable"), Form(fix=_amount, var=_amount)
    ),
    "reverse": Form(needs="additional", additional=_amount),
}


def parse_commands(text: str, grammar: Grammar, where: Where, problems: Problems) -> Commands:
    before, *pieces = text.split("$")
    if before.strip():
        problems.warn(where, f"'{before.strip()}' is not a command, since it does not start with $; it is ignored")
    commands = []
    for piece in pieces:
        try:
            commands.append(_parse(piece, grammar, where))
        except ValueError as error:
            problems.warn(where, f"${piece.strip()[:120]} is ignored: {error}")
    return Commands(commands)


def _parse(text: str, grammar: Grammar, where: Where) -> TimetableCommand:
    (name, written), *qualifiers = (
        (key.strip().lower(), value.strip()) for key, _, value in (piece.partition("=") for piece in text.split("/"))
    )
    if name not in grammar:
        raise ValueError(f"there is no such command in this row{nearest_names(name, grammar)}")
    form = grammar[name]
    value, found = _read(form.value, name, written), {}
    for key, given in qualifiers:
        if key not in form.qualifiers:
            raise ValueError(f"it has no qualifier /{key}{nearest_names(key, form.qualifiers)}")
        found[key] = _read(form.qualifiers[key], f"/{key}", given)
    for group in form.needs:
        if not any(key in found or (key == "value" and value) for key in group):
            raise ValueError(f"it needs {' or '.join('a name' if key == 'value' else f'/{key}' for key in group)}")
    return TimetableCommand(name, value, found, where)


def _read(read: Reader, name: str, text: str) -> Any:
    try:
        return read(text)
    except ValueError as error:
        raise ValueError(f"{name}{f'={text[:40]}' if text else ''} {error}") from error
