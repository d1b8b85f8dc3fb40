"""What there is to drive. Titles are remembered by each file's size and time, so a second look reads nothing."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from runactivity.content.built_in import common_install, route_install
from runactivity.content.installs import OVERRIDES, RouteFolder, consist_folders, full_path, install_of, routes_in
from runactivity.fingerprint import source_fingerprint
from runactivity.folders import cache_folder, write_atomically
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.problems import Problem, Problems


class Entry(NamedTuple):
    name: str
    file: Path
    description: str = ""
    facts: str = ""
    trains: Sequence["Entry"] = ()  # Of a timetable.


class RouteEntry(NamedTuple):
    name: str
    folder: Path
    description: str
    builtin: bool
    activities: list[Entry]
    paths: list[Entry]
    timetables: list[Entry]


class Catalogue(NamedTuple):
    routes: list[RouteEntry]
    consists: list[Entry]


def scan(folders: Iterable[Path], problems: Problems) -> Catalogue:
    """The built-in install comes first. A file that cannot be read is a problem, and is left out."""
    built_in, titles = route_install(), _Titles(problems)
    routes: dict[Path, RouteEntry] = {}
    consist_places: list[Path] = []
    for folder in (built_in, common_install(), *map(full_path, folders)):
        found = routes_in(folder)
        consist_places += consist_folders(folder)
        if not found and not locate(install_of(folder), "TRAINS"):
            problems.warn(folder, "holds no routes or trains" if folder.is_dir() else "there is no such folder")
        for route in found:
            for title in titles.of([RouteFolder(route, ()).route_file()]):
                activities, paths = (
                    files_in(locate(route, "ACTIVITIES"), ".act"),
                    files_in(locate(route, "PATHS"), ".pat"),
                )
                offered = map(titles.of, (activities, paths, timetable_files(route)))
                routes.setdefault(
                    route.resolve(), RouteEntry(title.name, route, title.description, folder == built_in, *offered)
                )
    consists = titles.of(path for folder in dict.fromkeys(consist_places) for path in files_in(folder, ".con"))
    titles.save()
    return Catalogue(list(routes.values()), consists)


def timetable_files(route: Path) -> list[Path]:
    folder = locate(route, "ACTIVITIES", OVERRIDES)
    suffixes = (f".timetable{kind}{dash}or" for kind in ("list", "") for dash in "-_")
    return [file for suffix in suffixes for file in files_in(folder, suffix)]


class _Titles:
    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._file = cache_folder() / "titles" / f"{source_fingerprint('runactivity.content.titles')}.json"
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError, RecursionError):
            self._known = {name: (version, title) for name, version, title in json.loads(self._file.read_bytes())}
        self._changed = False

    def of(self, files: Iterable[Path]) -> list[Entry]:
        entries = []
        for file in files:
            try:
                name, *rest = self._title(file)
            except OSError as error:
                self._problems.warn(file, f"cannot be read: {error.strerror}")
                continue
            if name is None:
                self._problems.add(Problem(str(file), None, "error", rest[0]))
            elif len(rest) < 3:
                entries.append(Entry(name, file, *rest))
            else:
                entries.append(
                    Entry(name, file, rest[0], rest[1], [Entry(each[0], file, *each[1:]) for each in rest[2]])
                )
        return entries

    def save(self) -> None:
        if self._changed:
            with suppress(OSError):
                write_atomically(self._file, json.dumps([(name, *known) for name, known in self._known.items()]))

    def _title(self, file: Path) -> list[Any]:
        key = str(file)
        sources = files_in(file.parent) if ".timetablelist" in key.lower() else [file]  # A list names its neighbours.
        version = " ".join(f"{status.st_size} {status.st_mtime_ns}" for status in map(os.stat, sources))
        if self._known.get(key, [None])[0] != version:
            from runactivity.content.titles import title_of

            self._known[key], self._changed = (version, title_of(file)), True
        return self._known[key][1]
