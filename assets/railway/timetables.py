"""Writes timetables, and the tables beside them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

Column = dict[str, str]  # A train's cells, by the name of their row.


def clock(minutes: float) -> str:
    hours, seconds = divmod(round(60 * minutes) % 86_400, 3600)
    return f"{hours:02}:{seconds // 60:02}:{seconds % 60:02}".removesuffix(":00")


def write_timetable(route: Path, name: str, trains: Mapping[str, Column], briefing: str = "") -> Path:
    titles = list(dict.fromkeys(title for column in trains.values() for title in column if title != "#briefing"))
    rows = [
        ["", "#comment", *trains],
        ["#comment", name, *[""] * len(trains)],
        *(
            [title, briefing * (title == "#briefing"), *(column.get(title, "") for column in trains.values())]
            for title in (*sorted(titles, key=lambda title: not title.startswith("#")), "#briefing")
        ),
    ]
    path = route / "ACTIVITIES/OpenRails" / f"{name}.timetable-or"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(";".join(row) + "\r\n" for row in rows), "utf-16", newline="")
    return path


def write_tables(beside: Path, tables: Mapping[str, Sequence[Mapping[str, object]]]) -> None:
    """Each table is a list of rows, by its name without .csv."""
    folder = beside.with_suffix(".tables")
    folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        header = list(dict.fromkeys(column for row in rows for column in row))
        lines = [header, *([str(row.get(column, "")) for column in header] for row in rows)]
        (folder / f"{name}.csv").write_text("".join(",".join(line) + "\r\n" for line in lines), "utf-8", newline="")
