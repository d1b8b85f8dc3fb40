"""Timetables (.timetable-or), in which each column is a train, and lists of them (.timetablelist-or)."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from runactivity.formats import timetable_commands as grammars
from runactivity.formats.cells import DAY_S, clock_time
from runactivity.formats.consist_expression import ConsistPart, parse_consist_expression
from runactivity.formats.filenames import locate
from runactivity.formats.problems import NOWHERE, Problems, UnusableFile, Where
from runactivity.formats.spreadsheet import name_key, nearest_names, read_lines
from runactivity.formats.timetable_commands import NO_COMMANDS, Commands, Grammar, parse_commands
from runactivity.formats.units import KPH, MPH

TABLE_SUFFIXES, LIST_SUFFIXES = (".timetable-or", ".timetable_or"), (".timetablelist-or", ".timetablelist_or")
MAX_CELLS = 4_000_000
_SPEED_UNITS = {"#speed": 1.0, "#speedkph": KPH, "#speedmph": MPH}
_KEYWORDS = ("#path", "#consist", "#start", "#note", "#dispose", "#restartdelay", "#briefing", *_SPEED_UNITS)
_COMMENT = "#comment"
_LONGEST_QUOTED = 20_000


@dataclass(frozen=True)
class TimetableCall:
    """Times run on past midnight. They are None where the train passes without stopping."""

    station: str
    arrival_s: int | None
    departure_s: int | None
    commands: Commands  # The station's, then the train's own.
    where: Where = NOWHERE


@dataclass(frozen=True)
class TimetableTrain:
    name: str
    table: str  # Its table's description.
    path: str
    consist: tuple[ConsistPart, ...]
    start_s: int | None  # None for one that never starts.
    calls: tuple[TimetableCall, ...] = ()  # In no particular order.
    start: Commands = NO_COMMANDS
    note: Commands = NO_COMMANDS
    dispose: Commands = NO_COMMANDS
    speeds: Commands = NO_COMMANDS  # In m/s.
    delays: Commands = NO_COMMANDS
    briefing: str = ""
    path_where: Where = NOWHERE
    consist_where: Where = NOWHERE


@dataclass(frozen=True)
class Timetable:
    name: str
    briefing: str
    trains: list[TimetableTrain]

    def find(self, name: str, table: str = "") -> TimetableTrain | None:
        """By `name` or `name:description`. A bare name means the one in `table`, if there is one."""
        return self._by_name.get(name_key(f"{name}:{table}")) or self._by_name.get(name_key(name))

    @cached_property
    def _by_name(self) -> dict[str, TimetableTrain]:
        return {name_key(name): train for train in self.trains for name in (train.name, f"{train.name}:{train.table}")}


@dataclass(frozen=True)
class GridRow:
    cells: list[str]
    where: Where


def read_grid(path: Path) -> list[GridRow]:
    """From the first row whose first cell is empty, which shows the separator. Empty rows are left out."""
    lines = read_lines(path)
    starts = ((at, re.match(r' *("")? *([;,\t|])', line)) for at, line in enumerate(lines) if line.strip(' ;,\t|"'))
    first, found = next(((at, found) for at, found in starts if found), (0, None))
    if found is None:
        raise UnusableFile(path, "is not a table: no row starts with an empty cell and a separator")
    rows = []
    for number, line in _whole_rows(lines[first:], first + 1, re.escape(found[2])):
        # The format has no quoting, but a spreadsheet quotes all the same.
        quoted = '"' in line and len(line) < csv.field_size_limit() and line.count('"') % 2 == 0
        try:
            cells = next(csv.reader([line], delimiter=found[2])) if quoted else line.split(found[2])
        except csv.Error as error:
            raise UnusableFile(Where(path, number), f"cannot be split: {error}") from error
        if any(cells := [cell.strip() for cell in cells]):
            rows.append(GridRow(cells, Where(path, number)))
    return rows


def _whole_rows(lines: list[str], number: int, separator: str) -> Iterator[tuple[int, str]]:
    """With the number of its first line. A row goes on where a spreadsheet has quoted a cell that holds line breaks."""
    cell = rf'"(?:[^"]|""){{0,{_LONGEST_QUOTED}}}+"(?=[{separator}\n])|[^{separator}\n]*+'
    for row in re.finditer(rf"(?:{cell})(?:{separator}(?:{cell}))*+\n", "\n".join([*lines, ""])):
        yield number, row[0][:-1]
        number += row[0].count("\n")


def read_timetable(path: Path, problems: Problems) -> Timetable:
    """A table or a list. Where tables share a train's name, the later ones are called `name:description`."""
    timetable = _read_list(path, problems) if path.suffix.lower() in LIST_SUFFIXES else _read_table(path, problems)
    if not timetable.trains:
        raise UnusableFile(path, "has no train with a #path, a #consist and a #start")
    return timetable


def _read_list(path: Path, problems: Problems) -> Timetable:
    title, tables = "", {}
    for number, line in enumerate(map(str.strip, read_lines(path)), start=1):
        if line.startswith("#"):
            title = title or line[1:].strip()
        elif line and (file := locate(path.parent, line)) is None:
            problems.warn(Where(path, number), f"the timetable '{line}' is missing; running without it")
        elif line and file and file not in tables:
            problems.included.add(file)
            with problems.recovering():
                tables[file] = _read_table(file, problems)
    trains: dict[str, TimetableTrain] = {}
    for train in (train for table in tables.values() for train in table.trains):
        name = f"{train.name}:{train.table}" if name_key(train.name) in trains else train.name
        trains.setdefault(name_key(name), replace(train, name=name))
    briefing = "\n\n".join(table.briefing for table in tables.values() if table.briefing)
    return Timetable(title or path.stem, briefing, list(trains.values()))


def _read_table(path: Path, problems: Problems) -> Timetable:
    header, *rows = _joined(read_grid(path), problems)
    comments = [column for column, name in enumerate(header.cells) if name.lower() == _COMMENT][:1]
    table = _Table(rows, comments[0] if comments else None, path.stem, problems)
    trains: dict[str, TimetableTrain] = {}
    for column, name in enumerate(header.cells[1:], start=1):
        is_static = "$static" in name.lower()
        name = f"Static {column} of {table.name}" if is_static else " ".join(name.split())
        try:
            if name_key(name) in trains:
                raise UnusableFile(header.where, "another train has that name")
            if name.lower() != _COMMENT:
                trains[name_key(name)] = table.train(name, column, is_static)
        except UnusableFile as error:
            where = Where(path, error.problem.line or header.where.line)
            problems.warn(where, f"the train '{name}' is left out: {error.problem.message}")
    return Timetable(table.name, table.briefing, list(trains.values()))


def _joined(rows: list[GridRow], problems: Problems) -> list[GridRow]:
    """With each continuation row and column added to the one that it continues."""
    names = rows[0].cells
    if len(names) * len(rows) > MAX_CELLS:
        raise UnusableFile(rows[0].where, f"has more than the limit of {MAX_CELLS} cells")
    starts = [0, *(column for column, name in enumerate(names) if name)]
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    joined: list[GridRow] = []
    for row in rows:
        cells = [" ".join(filter(None, row.cells[start:end])) for start, end in spans]
        if row.cells[0] or not joined:
            joined.append(GridRow(cells, row.where))
        elif len(joined) > 1:
            joined[-1].cells[:] = [" ".join(filter(None, pair)) for pair in zip(joined[-1].cells, cells, strict=True)]
        else:
            problems.warn(row.where, "this row has no name, and no row above it to continue; it is ignored")
    return joined


class _Table:
    def __init__(self, rows: list[GridRow], comment_column: int | None, stem: str, problems: Problems) -> None:
        self._problems, self._special = problems, dict[str, GridRow]()
        self._stations: dict[str, tuple[str, Commands, GridRow]] = {}
        for row in rows:
            self._sort(row)
        description, briefing = (
            self._special[key].cells[comment_column] if comment_column and key in self._special else ""
            for key in (_COMMENT, "#briefing")
        )
        self.name, self.briefing = description or stem, _prose(briefing)

    def _sort(self, row: GridRow) -> None:
        title, dollar, commands = row.cells[0].partition("$")
        keyword = re.split(r"[\s/]", title.lower())[0]
        if not keyword.startswith("#"):
            if name_key(title) in self._stations:
                self._problems.warn(row.where, f"the station '{title.strip()}' has a row already; this one is ignored")
            parsed = parse_commands(dollar + commands, grammars.STATION, row.where, self._problems)
            self._stations.setdefault(name_key(title), (title.strip(), parsed, row))
        elif keyword not in (*_KEYWORDS, _COMMENT):
            self._problems.warn(row.where, f"the row '{keyword}' is ignored{nearest_names(keyword, _KEYWORDS)}")
        elif keyword != _COMMENT and self._special.keys() & (_SPEED_UNITS if keyword in _SPEED_UNITS else {keyword}):
            self._problems.warn(row.where, f"the table has such a row already; this {keyword} is ignored")
        else:
            self._special.setdefault(keyword, row)

    def _cell(self, keyword: str, column: int, required: bool = False) -> tuple[str, Where]:
        row = self._special.get(keyword)
        if required and not (row and row.cells[column]):
            raise UnusableFile(row.where if row else NOWHERE, f"it has no {keyword}")
        return (row.cells[column], row.where) if row else ("", NOWHERE)

    def _commands(self, keyword: str, column: int, grammar: Grammar) -> Commands:
        text, where = self._cell(keyword, column)
        return parse_commands(text, grammar, where, self._problems)

    def train(self, name: str, column: int, is_static: bool) -> TimetableTrain:
        (path, path_where), (consist, consist_where) = (self._cell(key, column, True) for key in ("#path", "#consist"))
        try:
            parts = parse_consist_expression(consist)
        except ValueError as error:
            raise UnusableFile(consist_where, f"'{consist[:80]}' {error}") from error
        start_s, start = self._start(column, is_static)
        return TimetableTrain(
            name,
            self.name,
            re.sub(r"(?i)\.pat$", "", path),
            parts,
            start_s,
            () if start_s is None else tuple(self._calls(column, start_s)),
            start,
            self._commands("#note", column, grammars.NOTE),
            self._commands("#dispose", column, grammars.DISPOSE),
            Commands(
                command if command.name == "maxdelay" else replace(command, value=command.value * unit)
                for keyword, unit in _SPEED_UNITS.items()
                for command in self._commands(keyword, column, grammars.SPEED)
            ),
            self._commands("#restartdelay", column, grammars.RESTART_DELAY),
            _prose(self._cell("#briefing", column)[0]),
            path_where,
            consist_where,
        )

    def _start(self, column: int, is_static: bool) -> tuple[int | None, Commands]:
        text, where = self._cell("#start", column, required=not is_static)
        time, dollar, rest = text.partition("$")
        commands = parse_commands(dollar + rest, grammars.START, where, self._problems)
        if is_static or commands.last("static"):
            return None, commands
        try:
            return clock_time(time.strip()) + DAY_S * bool(commands.last("next")), commands
        except ValueError as error:
            raise UnusableFile(where, f"its start '{time.strip()[:40]}' {error}") from error

    def _calls(self, column: int, start_s: int) -> list[TimetableCall]:
        calls = []
        for station, shared, row in self._stations.values():
            if row.cells[column]:
                written, dollar, rest = row.cells[column].partition("$")
                own = parse_commands(dollar + rest, grammars.CALL, row.where, self._problems)
                times = self._times(written.strip(), start_s, row.where)
                calls.append(TimetableCall(station, times[0], times[-1], Commands(shared + own), row.where))
        return calls

    def _times(self, text: str, start_s: int, where: Where) -> list[int] | list[None]:
        try:
            if text:
                return [
                    on_the_day(clock_time(time.strip()), start_s) for time in re.split("[-\u2013]", text, maxsplit=1)
                ]
        except ValueError as error:
            self._problems.warn(where, f"'{text[:40]}' {error}; the train does not stop here")
        return [None]


def on_the_day(time_s: int, start_s: int) -> int:
    """A time of day, for a train that starts then and may run past midnight."""
    earliest_s = start_s - DAY_S // 6
    return time_s + DAY_S * max(0, -((time_s - earliest_s) // DAY_S))


def _prose(text: str) -> str:
    return re.sub(r"(?i) *<br */?> *", "\n", text)
