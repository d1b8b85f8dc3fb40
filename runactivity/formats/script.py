"""Lever scripts: tables of time, control and value, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

from runactivity.formats.container import read_bytes
from runactivity.formats.problems import UnusableFile, Where

COLUMNS = ("time_s", "control", "value")
_SEPARATORS = ",;\t|"
_WORDS = {"true": "1", "on": "1", "yes": "1", "false": "0", "off": "0", "no": "0"}


@dataclass(frozen=True, slots=True)
class ScriptLine:
    time_s: float
    control: str
    value: float


def read_script(path: Path, controls: Collection[str]) -> list[ScriptLine]:
    """In order of time. Lines with one time keep the file's order."""
    from charset_normalizer import from_bytes

    lines = normalize("NFKC", str(from_bytes(read_bytes(path)).best() or "")).lstrip("\ufeff").splitlines()
    first, separator, header = _find_header(path, lines)
    script = []
    for number, line in enumerate(lines[first:], start=first + 1):
        where, cells = Where(path, number), _cells(line, separator)
        if not any(cells) or cells == header or cells[0].startswith("#"):
            continue
        if any(cells[len(header) :]):
            raise UnusableFile(
                where, "this row has more cells than the header; if a number has a decimal comma, quote it"
            )
        time, control, value = (dict(zip(header, cells, strict=False)).get(name, "") for name in COLUMNS)
        if control not in controls:
            nearest = "".join(f"; the nearest is {name}" for name in get_close_matches(control, controls, n=1))
            raise UnusableFile(where, f"there is no control '{control}'{nearest}")
        script.append(ScriptLine(_seconds(time, where), control, _number(_WORDS.get(value, value), "value", where)))
    return sorted(script, key=lambda line: line.time_s)


def _cells(line: str, separator: str) -> list[str]:
    """In lower case, with underscores between words, so that "Time (s)" is time_s."""
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
    return [re.sub(r"[\s()]+|(?<=[a-z]{2})-", "_", cell.lower().replace("\u2212", "-")).strip("_") for cell in cells]


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, start=1):
        for separator in _SEPARATORS:
            if set(COLUMNS) <= set(header := _cells(line, separator)):
                return number, separator, header
    raise UnusableFile(path, f"has no header row with the columns {', '.join(COLUMNS)}")


def _seconds(text: str, where: Where) -> float:
    if re.fullmatch(r"[1-9]\d{0,2}[,.]\d{3}", text) and "," in text:
        raise UnusableFile(
            where, f"the time '{text}' could have a decimal or a thousands comma; write it without either"
        )
    seconds = _number(re.sub(r"(?<=\d)_?s$", "", text), "time", where)
    if seconds < 0:
        raise UnusableFile(where, f"the time {text} is before the start")
    return seconds


def _number(text: str, what: str, where: Where) -> float:
    if not re.fullmatch(r"[-+]?(\d{1,12}[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?_?%?", text):
        raise UnusableFile(where, f"the {what} '{text}' is not a number")
    return float(text.rstrip("_%").replace(",", ".")) / (100 if text.endswith("%") else 1)
