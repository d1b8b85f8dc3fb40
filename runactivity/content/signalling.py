"""Finds and reads all that describes a route's signals and level crossings."""

from dataclasses import dataclass, field
from pathlib import Path

from runactivity.content.installs import OVERRIDES, RouteFolder, find_file
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.signal_config import SignalConfig, read_signal_config
from runactivity.formats.signal_objects import LevelCrossing, Mast, crossings_of, masts_of
from runactivity.formats.signal_script import Script, read_signal_scripts
from runactivity.formats.track_items import TrackItems
from runactivity.formats.world import read_world


@dataclass(frozen=True)
class SignalObjects:
    """What comes from the world files. A save carries it, since those may change."""

    masts: list[Mast] = field(default_factory=list)
    crossings: list[LevelCrossing] = field(default_factory=list)

    @property
    def listed(self) -> tuple[list[tuple[str, int, dict[int, int]]], list[LevelCrossing]]:
        """Each mast as its shape, the parts fitted and its heads; and the crossings."""
        return [(mast.shape, mast.fitted, mast.heads) for mast in self.masts], self.crossings


@dataclass
class SignalFiles:
    config: SignalConfig = field(default_factory=SignalConfig)
    is_for_open_rails: bool = False
    scripts: dict[str, Script] = field(default_factory=dict)
    objects: SignalObjects = field(default_factory=SignalObjects)


def load_signal_files(
    route: RouteFolder, items: TrackItems, problems: Problems, known: SignalObjects | None = None
) -> SignalFiles:
    files = SignalFiles()
    if path := route.find(OVERRIDES, "sigcfg.dat") or route.find("sigcfg.dat"):
        with problems.recovering():
            files.config, files.is_for_open_rails = read_signal_config(path, problems), path.parent != route.folder
            files.scripts = _scripts(files.config, [path.parent, route.folder], problems)
    for program in files_in(locate(route.folder, "Script/Signal"), ".cs"):
        instead = "its script from sigcfg.dat" if program.stem.upper() in files.scripts else "plain block working"
        problems.warn(program, f"C# scripts are never run; signals of type {program.stem} use {instead}")
    if items.signal_heads or items.crossings:
        files.objects = known or _signal_objects(route, problems)
    return files


def _signal_objects(route: RouteFolder, problems: Problems) -> SignalObjects:
    masts: list[Mast] = []
    crossings: list[LevelCrossing] = []
    for world_path in files_in(locate(route.folder, "WORLD"), ".w"):
        with problems.recovering():
            world = read_world(world_path, problems)
            masts += masts_of(world) if len(world.of_kind("Signal")) else []
            crossings += crossings_of(world) if len(world.of_kind("LevelCr")) else []
    return SignalObjects(masts, crossings)


def _scripts(config: SignalConfig, folders: list[Path], problems: Problems) -> dict[str, Script]:
    scripts: dict[str, Script] = {}
    for named in config.script_files:
        with problems.recovering():
            if (path := find_file(folders, named.name)) is None:
                raise UnusableFile(named.where, f"the script file {named.name} is missing")
            problems.included.add(path)
            scripts = read_signal_scripts(path, problems) | scripts
    return scripts
