"""The catalogue as `highball list` prints it."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Any

from runactivity.content.catalogue import Catalogue, Entry

_WIDEST_NAME = 44


def as_json(catalogue: Catalogue) -> dict[str, Any]:
    routes = [
        {
            "name": route.name,
            "folder": str(route.folder),
            "builtin": route.builtin,
            "activities": list(map(_named, route.activities)),
            "paths": list(map(_named, route.paths)),
            "timetables": [
                _named(timetable) | {"trains": [train.name for train in timetable.trains]}
                for timetable in route.timetables
            ],
        }
        for route in catalogue.routes
    ]
    return {"routes": routes, "consists": list(map(_named, catalogue.consists))}


def as_lines(catalogue: Catalogue) -> Iterator[str]:
    for route in catalogue.routes:
        yield f"{route.name}{' (built in)' * route.builtin}, in {route.folder}"
        yield from _section("  Activities", route.activities)
        yield from _section("  Paths", route.paths)
        yield from _section("  Timetables", route.timetables)
        yield ""
    yield from _section("Consists", catalogue.consists)


def _named(entry: Entry) -> dict[str, Any]:
    return {"name": entry.name, "file": str(entry.file)}


def _section(title: str, entries: Sequence[Entry]) -> Iterator[str]:
    if entries:
        yield title
    width = min(max((len(entry.name) for entry in entries), default=0), _WIDEST_NAME)
    for entry in entries:
        yield f"    {entry.name:<{width}}  {entry.file}"
        trains = ", ".join(train.name for train in entry.trains)
        yield from wrap(
            trains, 110, initial_indent="      Trains: ", subsequent_indent=" " * 14, break_on_hyphens=False
        )
