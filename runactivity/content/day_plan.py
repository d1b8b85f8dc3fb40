"""What a run has besides its activity: a date, a timetable, and the tables of stabled trains."""

from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from runactivity.content.installs import RouteFolder
from runactivity.content.scenario import Scenario, Working, load_consist, required_file
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.consist import Consist
from runactivity.formats.consist_expression import ConsistPart
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.path import PathFile, read_path
from runactivity.formats.pools import POOL_SUFFIXES, TURNTABLE_SUFFIXES, Pool, read_pools
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.spreadsheet import nearest_names
from runactivity.formats.tables import Tables, read_tables
from runactivity.formats.timetable import Timetable, TimetableTrain, read_timetable
from runactivity.formats.weather_programme import WEATHER_SUFFIXES, WeatherPeriod, read_weather_programme


class TrainFiles:
    """A route's paths and consists by name. Each is read once."""

    def __init__(self, route: RouteFolder, problems: Problems) -> None:
        self.route, self._problems = route, problems
        self._paths: dict[str, PathFile] = {}
        self._consists: dict[str, Consist] = {}

    def path(self, stem: str, where: Where) -> PathFile:
        if stem not in self._paths:
            self._paths[stem] = read_path(required_file(self.route, "PATHS", f"{stem}.pat", where), self._problems)
        return self._paths[stem]

    def consist(self, stem: str, where: Where) -> Consist:
        if stem not in self._consists:
            self._consists[stem] = load_consist(self.route, stem, where, self._problems)
        return self._consists[stem]

    def joined(self, parts: tuple[ConsistPart, ...], where: Where) -> Consist:
        """One consist for a whole expression. Its top speed is that of its slowest part."""
        vehicles, speeds = [], []
        for part in parts:
            consist = self.consist(part.stem, where)
            turned = [entry.replace(flipped=not entry.flipped) for entry in consist.vehicles[::-1]]
            vehicles += turned if part.reversed else consist.vehicles
            speeds += [consist.top_speed_mps] if consist.top_speed_mps else []
        name = " + ".join(part.stem for part in parts)
        return Consist(name=name, max_velocity=(min(speeds, default=0.0), 1.0), vehicles=vehicles, where=where)


@dataclass(frozen=True)
class DayPlan:
    day: date
    files: TrainFiles
    tables: Tables = field(default_factory=Tables)
    timetable: Timetable | None = None
    player: TimetableTrain | None = None
    pools: list[Pool] = field(default_factory=list)
    seed: int = 0


def weather_files(route: Path) -> list[Path]:
    return _files_of_kind(locate(route, "WeatherFiles"), WEATHER_SUFFIXES)


def _files_of_kind(folder: Path | None, suffixes: tuple[str, ...]) -> list[Path]:
    return [file for file in files_in(folder) if file.suffix.lower() in suffixes]


def load_weather(route: RouteFolder, name: str, problems: Problems) -> list[WeatherPeriod]:
    """`name` is a file, or the name of one in the route's WeatherFiles."""
    known = {file.stem.lower(): file for file in weather_files(route.folder)}
    file = Path(name) if Path(name).is_file() else known.get(name.lower()) or known.get(Path(name).stem.lower())
    with problems.recovering():
        if file is None:
            nearest = nearest_names(name, [file.stem for file in known.values()])
            raise UnusableFile(route.folder / "WeatherFiles", f"has no weather file '{name}'{nearest}")
        return read_weather_programme(file, problems)
    return []


def timetable_scenario(
    path: Path,
    train: str | None,
    day: date,
    header: ActivityHeader,
    installs: list[Path],
    problems: Problems,
    seed: int = 0,
) -> Scenario:
    """`header` gives the season and the weather. With no train, the player watches from midnight."""
    route = RouteFolder.holding(path, installs)
    timetable, files = read_timetable(path, problems), TrainFiles(route, problems)
    player = None if train is None else _chosen(timetable, train, path)
    start_s = player.start_s or 0 if player else 0
    briefing = "\n\n".join(filter(None, (player.briefing if player else "", timetable.briefing)))
    header = header.replace(
        name=f"{timetable.name}: {player.name}" if player else timetable.name,
        briefing=briefing,
        description=briefing,
        start_time=(start_s // 3600, start_s // 60 % 60, start_s % 60),
    )
    working = _working(player, files) if player else None
    plan = DayPlan(day, files, Tables(), timetable, player, _pools(path.parent, problems), seed)
    return Scenario(route, header, working, day_plan=plan)


def with_tables(scenario: Scenario, folder: Path, day: date, problems: Problems, seed: int = 0) -> Scenario:
    plan = scenario.day_plan or DayPlan(day, TrainFiles(scenario.route, problems), seed=seed)
    return replace(scenario, day_plan=replace(plan, tables=read_tables(folder, problems)))


def _working(train: TimetableTrain, files: TrainFiles) -> Working:
    return Working(
        train.name, files.path(train.path, train.path_where), files.joined(train.consist, train.consist_where)
    )


def _chosen(timetable: Timetable, name: str, path: Path) -> TimetableTrain:
    train = timetable.find(name)
    if train is None:
        nearest = nearest_names(name, [train.name for train in timetable.trains])
        raise UnusableFile(path, f"has no train '{name}'{nearest}")
    if train.start_s is None:
        raise UnusableFile(path, f"'{train.name}' is a static train, which cannot be driven")
    return train


def _pools(folder: Path, problems: Problems) -> list[Pool]:
    pools = []
    for file in _files_of_kind(folder, (*POOL_SUFFIXES, *TURNTABLE_SUFFIXES)):
        with problems.recovering():
            pools += read_pools(file, problems)
    return pools
