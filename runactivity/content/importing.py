"""Copies a package into an install: works out where each file belongs, and puts in all of them or none."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from runactivity.content.installs import OVERRIDES, full_path, install_of, is_route, routes_in
from runactivity.content.packages import Member, members_of
from runactivity.failures import Refusal
from runactivity.folders import data_folder
from runactivity.formats.filenames import locate
from runactivity.formats.pools import POOL_SUFFIXES, TURNTABLE_SUFFIXES
from runactivity.formats.timetable import LIST_SUFFIXES, TABLE_SUFFIXES
from runactivity.formats.weather_programme import WEATHER_SUFFIXES

Parts = tuple[str, ...]
_INSTALL_FOLDERS = {"routes": (), "trainset": ("TRAINS",)}
_SHARED_FOLDERS = ("global", "sound")
_BY_SUFFIX = {
    ".con": ("TRAINS", "CONSISTS"),
    ".act": ("ROUTES", "", "ACTIVITIES"),
    ".pat": ("ROUTES", "", "PATHS"),
    ".srv": ("ROUTES", "", "SERVICES"),
    ".trf": ("ROUTES", "", "TRAFFIC"),
    **dict.fromkeys(
        (*TABLE_SUFFIXES, *LIST_SUFFIXES, *POOL_SUFFIXES, *TURNTABLE_SUFFIXES), ("ROUTES", "", "ACTIVITIES", OVERRIDES)
    ),
    **dict.fromkeys(WEATHER_SUFFIXES, ("ROUTES", "", "WeatherFiles")),
}


class NeedsRoute(Refusal):
    """The package adds to a route that is not there by that name."""

    def __init__(self, fact: str) -> None:
        super().__init__(f"{fact}; --route says which to use")
        self.fact = fact


class WouldReplace(Refusal):
    status = 1

    def __init__(self, files: list[Path]) -> None:
        others = f" and {len(files) - 1} more" * (len(files) > 1)
        super().__init__(f"This would replace {files[0]}{others}; --replace or --keep says what to do")
        self.files = files


@dataclass(frozen=True)
class Imported:
    install: Path
    written: list[Path]
    left_out: int  # Files that were there already, or that belong nowhere, as a read-me does.

    def __str__(self) -> str:
        others = f" {self.left_out} more were there already, or are not content." * bool(self.left_out)
        return f"Added {len(self.written)} files to {self.install}.{others}"


def own_install() -> Path:
    """Where imports go unless the user chooses another install."""
    return data_folder() / "content"


def is_install(folder: Path) -> bool:
    """Whether it can be used where it lies."""
    return bool(routes_in(folder) or locate(folder, "TRAINS"))


def import_package(
    source: Path,
    install: Path | None,
    installs: Sequence[Path],
    route: Path | None = None,
    replace: bool | None = None,
) -> Imported:
    """An add-on goes to `route`, or else to its namesake in the installs. `replace` is None until the user says."""
    source = full_path(source)
    with members_of(source) as members:
        placed = _place(source, members)
        if not placed:
            raise Refusal(f"{source} holds no routes, trains or activities")
        if (wanted := _route_wanted(placed)) is not None:
            route = _route_for(source, wanted, route, [install] if install else installs)
            install = install or install_of(route)
        top = install_of(install) if install and install.is_dir() else full_path(install or own_install())
        targets = _targets(placed, top, route if wanted is not None else None)
        differing = [file for file, member in targets.items() if file.exists() and not _holds(file, member)]
        if differing and replace is None:
            raise WouldReplace(differing)
        due = {file: member for file, member in targets.items() if not file.exists()}
        due |= {file: targets[file] for file in differing if replace}
        _write_all(due, top)
    return Imported(top, list(due), len(members) - len(due))


def _place(source: Path, members: list[Member]) -> dict[Parts, Member]:
    """Each member by its place in an install. A route whose name is not known is called ""."""
    homes: dict[Parts, Parts] = {}
    for suffixes, top in (((".eng", ".wag"), ("TRAINS", "TRAINSET")), ((".trk",), ("ROUTES",))):
        for *folder, name in (member.parts for member in members):
            if name.lower().endswith(suffixes) and [part.lower() for part in folder[-1:]] != [OVERRIDES.lower()]:
                homes[tuple(folder)] = (*top, folder[-1] if folder else source.stem.strip(". ") or "Imported")
    kept = [member for member in members if not any(part.startswith((".", "__MACOSX")) for part in member.parts)]
    placed = {place: member for member in kept if (place := _place_of(member.parts, homes))}
    return _tables_beside(placed, kept) | placed


def _tables_beside(placed: dict[Parts, Member], members: list[Member]) -> dict[Parts, Member]:
    """A folder of tables goes wherever its activity or timetable does."""
    folders = {
        (member.parts[:-1], name.lower()): (*place[:-1], name)
        for place, member in placed.items()
        if place[-1].lower().endswith((".act", *TABLE_SUFFIXES, *LIST_SUFFIXES))
        for name in [f"{Path(place[-1]).stem}.tables"]
    }
    return {
        (*folder, member.parts[-1]): member
        for member in members
        if (folder := folders.get((member.parts[:-2], "".join(member.parts[-2:-1]).lower())))
    }


def _place_of(parts: Parts, homes: dict[Parts, Parts]) -> Parts | None:
    lower = [part.lower() for part in parts[:-1]]
    home_at = next((at for at in range(len(parts)) if parts[:at] in homes), len(parts))
    for at in reversed(range(min(home_at, len(lower)))):
        if lower[at] in _INSTALL_FOLDERS and at + 1 < len(lower):
            return (*_INSTALL_FOLDERS[lower[at]], parts[at].upper(), *parts[at + 1 :])
        if lower[at].startswith("common.") and home_at == len(parts):  # Cabs and sounds that vehicles share.
            return ("TRAINS", "TRAINSET", *parts[at:])
    if home_at < len(parts):
        return (*homes[parts[:home_at]], *parts[home_at:])
    if (suffix := Path(parts[-1]).suffix.lower()) in _BY_SUFFIX:
        overriding = (OVERRIDES,) * (suffix == ".act" and lower[-1:] == [OVERRIDES.lower()])
        return (*_BY_SUFFIX[suffix], *overriding, parts[-1])
    return next(((name.upper(), *parts[at + 1 :]) for at, name in enumerate(lower) if name in _SHARED_FOLDERS), None)


def _route_wanted(placed: dict[Parts, Member]) -> str | None:
    """The route that the package adds to without bringing it, if there is one."""
    named = {parts[1].lower(): parts[1] for parts in placed if parts[0] == "ROUTES"}
    whole = {parts[1].lower() for parts in placed if parts[0] == "ROUTES" and parts[-1].lower().endswith(".trk")}
    wanted = sorted(named.keys() - whole)
    return named[wanted[-1]] if wanted else None


def _route_for(source: Path, name: str, chosen: Path | None, installs: Sequence[Path]) -> Path:
    if chosen and not is_route(chosen):
        raise Refusal(f"{chosen} is not a route: it has no .trk file")
    namesakes = (route for folder in installs for route in routes_in(folder) if route.name.lower() == name.lower())
    if route := chosen or next(namesakes, None):
        return full_path(route)
    which = f"the route {name}, which is not installed" if name else "a route that it does not name"
    raise NeedsRoute(f"{source.name} adds to {which}")


def _targets(placed: dict[Parts, Member], install: Path, route: Path | None) -> dict[Path, Member]:
    """Names take the letter case of what is there already, as they would on Windows."""
    spellings: dict[tuple[Path, str], Path] = {}
    targets = {}
    redirected = {"", (_route_wanted(placed) or "").lower()}
    for parts, member in placed.items():
        top, rest = (
            (route, parts[2:])
            if route and parts[0] == "ROUTES" and parts[1].lower() in redirected
            else (install, parts)
        )
        path = top
        for part in rest:
            if (key := (path, part.lower())) not in spellings:
                spellings[key] = locate(path, part) or path / part
            path = spellings[key]
        if not path.resolve().is_relative_to(top.resolve()):
            raise Refusal(f"{path} is reached by a link that leads outside {top}")
        targets[path] = member
    for folder, _ in spellings:
        if folder in targets or folder.is_file():
            raise Refusal(f"{folder} would have to be both a file and a folder")
    if folders := [path for path in targets if path.is_dir()]:
        raise Refusal(f"{folders[0]} would have to be both a file and a folder")
    return targets


def _holds(file: Path, member: Member) -> bool:
    return file.stat().st_size == member.size and file.read_bytes() == member.read()


def _write_all(files: dict[Path, Member], install: Path) -> None:
    """Everything is unpacked first, so a damaged package or a full disk changes nothing."""
    install.mkdir(parents=True, exist_ok=True)
    size = sum(member.size for member in files.values())
    if size > shutil.disk_usage(install).free:
        raise Refusal(f"There is no room for {size / 1e6:,.0f} MB in {install}")
    with tempfile.TemporaryDirectory(dir=install, prefix=".import") as staging:
        for number, member in enumerate(files.values()):
            Path(staging, str(number)).write_bytes(member.read())
        for number, file in enumerate(files):
            file.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(Path(staging, str(number)), file)
