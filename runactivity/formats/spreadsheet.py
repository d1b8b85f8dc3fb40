"""Tables as people type them and spreadsheets save them: any separator, a title above the header, empty rows."""

import csv
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from unicodedata import category, normalize

from runactivity.formats.cells import Habits, habits_of
from runactivity.formats.plain_text import read_text
from runactivity.formats.problems import Problems, UnusableFile, Where

T = TypeVar("T")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 200


def read_lines(path: Path) -> list[str]:
    return re.split(r"\r*\n|\r", re.sub("[\ufeff\u200b\x00\x1a]", "", normalize("NFC", read_text(path))))


def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(normalize("NFKC", name).casefold().split())


def same_names(name: str, known: Collection[str]) -> set[str]:
    """Those spelt like it or else the one that differs only in letters that a code page may have garbled."""

    def outline(text: str) -> str:
        return name_key(re.sub(r"[^\x00-\x7f]+", "?", " ".join(text.split())))

    exact = {each for each in known if name_key(each) == name_key(name)}
    alike = {each for each in known if outline(each) == outline(name)}
    return exact or (alike if len(alike) == 1 and re.search("[a-z]{2}", outline(name)) else set())


def nearest_names(name: str, known: Collection[str]) -> str:
    """The end of a message about an unknown name."""
    by_key = {name_key(each): each for each in known if each}
    nearest = [f"'{by_key[key]}'" for key in get_close_matches(name_key(name)[:200], by_key, cutoff=0.3)]
    return f"; the nearest {'is' if len(nearest) == 1 else 'are'} {', '.join(nearest)}" if nearest else ""


@dataclass
class Row:
    """A cell that cannot be read counts as blank, and leaves its cause in `fault`."""

    cells: dict[str, str]
    where: Where
    sheet: "Sheet"
    fault: str = ""

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def value(self, column: str, read: Callable[[str, Habits], T]) -> T | None:
        if not (text := self.text(column)):
            return None
        try:
            return read(normalize("NFKC", text), self.sheet.habits)
        except ValueError as error:
            self.reject(f"{column} '{text[:80]}' {error}")
            return None

    def reject(self, cause: str) -> None:
        self.fault = self.fault or cause
        self.sheet.problems.warn(self.where, f"{cause}; the row is not used")


class Sheet:
    def __init__(self, path: Path, columns: Collection[str], problems: Problems) -> None:
        self.problems, self._path, self._columns = problems, path, {_heading_key(name): name for name in columns}
        lines = read_lines(path)
        self.rows = list(self._rows(lines)) if any(line.strip(_SEPARATORS + " ") for line in lines) else []

    @cached_property
    def habits(self) -> Habits:
        return habits_of(cell for row in self.rows for cell in row.cells.values())

    def _rows(self, lines: list[str]) -> Iterator[Row]:
        first, separator = self._find_header(lines)
        reader = csv.reader((line + "\n" for line in lines[first:]), delimiter=separator, skipinitialspace=True)
        try:
            header = _tidy(next(reader))
            names = self._names(header, Where(self._path, first + 1))
            number = first + reader.line_num + 1
            for written in reader:
                cells, where, number = _tidy(written), Where(self._path, number), first + reader.line_num + 1
                if cells and cells != header and not cells[0].startswith("# "):
                    row = Row({name: cell for name, cell in zip(names, cells, strict=False) if name}, where, self)
                    if len(cells) > len(header):
                        row.reject("it has more cells than the header (a decimal comma needs quotes here)")
                    yield row
        except csv.Error as error:
            raise UnusableFile(Where(self._path, first + reader.line_num), f"cannot be split: {error}") from error

    def _find_header(self, lines: list[str]) -> tuple[int, str]:
        def matches(line: str, separator: str) -> int:
            return len({_heading_key(cell) for cell in line[:10_000].split(separator)} & self._columns.keys())

        most, up, separator = max(
            (matches(line, separator), -index, separator)
            for index, line in enumerate(lines[:_HEADER_WITHIN_LINES])
            for separator in _SEPARATORS
        )
        if most < 2:
            raise UnusableFile(self._path, f"has no header row with columns among {', '.join(self._columns.values())}")
        return -up, separator

    def _names(self, header: list[str], where: Where) -> list[str | None]:
        names = [self._columns.get(_heading_key(heading)) for heading in header]
        for heading, name in zip(header, names, strict=True):
            if name and names.count(name) > 1:
                raise UnusableFile(where, f"has two columns called {name}")
            if heading and not name:
                nearest = nearest_names(heading, self._columns.values())
                self.problems.warn(where, f"the column '{heading}' is not known, and is ignored{nearest}")
        return names


def _heading_key(heading: str) -> str:
    """So that "Track position (m)" is TrackPosition."""
    return "".join(sign for sign in re.sub(r"[(\[].*", "", name_key(heading)) if category(sign)[0] in "LN")


def _tidy(cells: list[str]) -> list[str]:
    tidied = [" ".join(cell.split()) for cell in cells]
    while tidied and not tidied[-1]:
        tidied.pop()
    return tidied
