"""Scripts: tables of time, control and value, as people and spreadsheets save them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from runactivity.formats.cells import Habits, number
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.spreadsheet import Row, Sheet, nearest_names

COLUMNS = ("time_s", "time", "control", "value")
LATEST_S = 1e9
_REMARK = re.compile(r"#(?![A-Z/0]+[!?]$|N/A$)")  # But not a spreadsheet's error, such as #DIV/0!.
_WORDS = {"true": "1", "on": "1", "yes": "1", "false": "0", "off": "0", "no": "0"}


@dataclass(frozen=True, slots=True)
class ScriptLine:
    time_s: float
    control: str
    value: float


def read_script(path: Path, controls: Collection[str]) -> list[ScriptLine]:
    """In order of time. Lines with one time keep the file's order. Any bad row makes the script unusable."""
    rows = Sheet(path, COLUMNS, Problems()).rows
    script = [_line(row, controls) for row in rows if not _REMARK.match(next(iter(row.cells.values()), "#"))]
    return sorted(script, key=lambda line: line.time_s)


def _line(row: Row, controls: Collection[str]) -> ScriptLine:
    control = re.sub(r"[ -]", "_", row.text("control").lower())
    if not control:
        row.reject("this row needs a control")
    elif control not in controls:
        row.reject(f"there is no control '{control[:80]}'{nearest_names(control, controls)}")
    time_s = row.value("time_s" if "time_s" in row.cells else "time", _seconds)
    value = row.value("value", _value)
    if row.fault or time_s is None or value is None:
        raise UnusableFile(row.where, row.fault or "this row needs a time and a value")
    return ScriptLine(time_s, control, value)


def _seconds(text: str, habits: Habits) -> float:
    seconds = _number(text.removesuffix("s"), habits)
    if not 0 <= seconds <= LATEST_S:
        raise ValueError("is before the start, or too long after it")
    return seconds


def _value(text: str, habits: Habits) -> float:
    return _number(_WORDS.get(text.lower(), text.removesuffix("%")), habits) / (100 if text.endswith("%") else 1)


def _number(text: str, habits: Habits) -> float:
    """Programs write most scripts, so a point is a decimal point unless the file has decimal commas."""
    return number(text, habits if habits.decimal_mark or "," in text else Habits(decimal_mark="."))
