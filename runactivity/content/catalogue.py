"""What there is to drive. Titles are remembered by each file's size and time, so a second look reads nothing."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runactivity.content.built_in import common_install, route_install
from runactivity.content.installs import RouteFolder, full_path, install_of, routes_in
from runactivity.fingerprint import source_fingerprint
from runactivity.folders import cache_folder, write_atomically
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.problems import Problem, Problems


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    file: Path
    description: str = ""


@dataclass(frozen=True, slots=True)
class RouteEntry:
    name: str
    folder: Path
    description: str
    builtin: bool
    activities: list[Entry]
    paths: list[Entry]


@dataclass(frozen=True, slots=True)
class Catalogue:
    routes: list[RouteEntry]
    consists: list[Entry]


def scan(folders: Iterable[Path], problems: Problems) -> Catalogue:
    """The built-in install comes first. A file that cannot be read is a problem, and is left out."""
    built_in, titles = route_install(), _Titles(problems)
    routes: dict[Path, RouteEntry] = {}
    consist_folders: list[Path | None] = []
    for folder in (built_in, common_install(), *map(full_path, folders)):
        found = routes_in(folder)
        consist_folders += [
            locate(install_of(folder), "TRAINS/CONSISTS"),
            *(locate(route, "CONSISTS") for route in found),
        ]
        if not found and not locate(install_of(folder), "TRAINS"):
            problems.warn(folder, "holds no routes or trains" if folder.is_dir() else "there is no such folder")
        for route in found:
            for title in titles.of([RouteFolder(route, ()).route_file()]):
                activities, paths = (
                    titles.of(files_in(locate(route, place), suffix))
                    for place, suffix in (("ACTIVITIES", ".act"), ("PATHS", ".pat"))
                )
                routes.setdefault(
                    route.resolve(),
                    RouteEntry(title.name, route, title.description, folder == built_in, activities, paths),
                )
    consists = titles.of(path for folder in dict.fromkeys(consist_folders) for path in files_in(folder, ".con"))
    titles.save()
    return Catalogue(list(routes.values()), consists)


class _Titles:
    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._file = cache_folder() / "titles" / f"{source_fingerprint('runactivity.content.titles')}.json"
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            self._known = {
                name: (version, title, text) for name, version, title, text in json.loads(self._file.read_bytes())
            }
        self._changed = False

    def of(self, files: Iterable[Path]) -> list[Entry]:
        entries = []
        for file in files:
            try:
                status = file.stat()
            except OSError as error:
                self._problems.warn(file, f"cannot be read: {error.strerror}")
                continue
            version = f"{status.st_size} {status.st_mtime_ns}"
            if self._known.get(str(file), [None])[0] != version:
                from runactivity.content.titles import title_of

                self._known[str(file)], self._changed = (version, *title_of(file)), True
            _, title, text = self._known[str(file)]
            if title is None:
                self._problems.add(Problem(str(file), None, "error", text))
            else:
                entries.append(Entry(title, file, text))
        return entries

    def save(self) -> None:
        if self._changed:
            with suppress(OSError):
                write_atomically(self._file, json.dumps([(name, *known) for name, known in self._known.items()]))
