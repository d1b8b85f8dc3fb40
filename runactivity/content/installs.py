"""Where routes and trains lie: the layout of an MSTS install, and the order in which it is searched."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from runactivity.formats.filenames import files_in, locate
from runactivity.formats.problems import UnusableFile

OVERRIDES = "OpenRails"


@dataclass(frozen=True)
class RouteFolder:
    folder: Path
    installs: tuple[Path, ...]  # Its own first.

    @classmethod
    def holding(cls, path: Path, other_installs: Iterable[Path] = ()) -> "RouteFolder":
        """The route that this file or folder belongs to."""
        if not path.exists():
            raise UnusableFile(path, "there is no such file")
        for folder in (full_path(path), *full_path(path).parents):
            if is_route(folder):
                return cls(folder, tuple(dict.fromkeys(map(install_of, (folder, *other_installs)))))
        raise UnusableFile(path, "belongs to no route: no folder above it has a .trk file")

    def find(self, *names: str) -> Path | None:
        return find_file([self.folder], *names)

    def find_installed(self, *names: str) -> Path | None:
        return find_file(self.installs, *names)

    def route_file(self) -> Path:
        return override_of(files_in(self.folder, ".trk")[0])

    def database(self, stem: str, suffix: str) -> Path | None:
        """A renamed route may keep its databases under the .trk's own name."""
        return self.find(stem + suffix) or self.find(self.route_file().stem + suffix)

    def global_tsection(self) -> Path | None:
        own = self.find(OVERRIDES, "tsection.dat") or self.find("GLOBAL", "tsection.dat")
        return own or self.find_installed("GLOBAL", "tsection.dat")

    def consist(self, stem: str) -> Path | None:
        name = f"{stem}.con"
        own = find_file(self.installs[:1], "TRAINS/CONSISTS", name) or self.find("CONSISTS", name)
        return own or self.find_installed("TRAINS/CONSISTS", name)

    def shape(self, name: str, is_global: bool) -> Path | None:
        own, shared = self.find("SHAPES", name), self.find_installed("GLOBAL/SHAPES", name)
        return (shared or own) if is_global else (own or shared)

    def texture_folders(self) -> tuple[Path, ...]:
        folders = [locate(self.folder, "TEXTURES"), *(locate(root, "GLOBAL/TEXTURES") for root in self.installs)]
        return tuple(folder for folder in folders if folder)


def full_path(path: Path) -> Path:
    """Without "..", but with links left as they are: a linked route belongs to the install that links it."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def find_file(folders: Iterable[Path], *names: str) -> Path | None:
    return next((path for folder in folders if (path := locate(folder, *names)) and path.is_file()), None)


def override_of(path: Path) -> Path:
    """The file of the same name in an OpenRails folder beside it, or else the file itself."""
    return find_file([path.parent], OVERRIDES, path.name) or path


def tables_beside(file: Path) -> Path | None:
    """The folder of tables that goes with an activity or a timetable."""
    return locate(file.parent, f"{file.stem}.tables")


def is_route(folder: Path) -> bool:
    return folder.name.lower() != OVERRIDES.lower() and bool(files_in(folder, ".trk"))


def install_of(path: Path) -> Path:
    """The top of the install that holds this route, vehicle or consist; or the folder itself."""
    path = full_path(path)
    if not (locate(path, "ROUTES") or locate(path, "TRAINS")):
        for folder in (path, *path.parents[:4]):
            if folder.name.lower() in ("routes", "trains"):
                return folder.parent
    return path if path.is_dir() else path.parent


def routes_in(folder: Path) -> list[Path]:
    """People point at an install, at its ROUTES folder or at one route. All three work."""
    if is_route(folder):
        return [folder]
    return [route for route in files_in(locate(folder, "ROUTES") or folder) if is_route(route)]


def consist_folders(folder: Path) -> list[Path]:
    """The install's own, then those that some routes keep."""
    found = [locate(install_of(folder), "TRAINS/CONSISTS"), *(locate(route, "CONSISTS") for route in routes_in(folder))]
    return [place for place in found if place]


def find_consist(installs: Iterable[Path], stem: str) -> Path | None:
    folders = (folder for install in installs for folder in consist_folders(full_path(install)))
    return find_file(folders, f"{stem}.con")
