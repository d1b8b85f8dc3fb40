"""What a run starts from: an activity and the files that it names, or a path and a consist to explore with."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from runactivity.content.built_in import common_install
from runactivity.content.installs import RouteFolder, find_file, install_of
from runactivity.content.textures import Season, Weather
from runactivity.formats.activity import ActivityHeader, StaticConsist, read_activity
from runactivity.formats.consist import Consist, read_consist
from runactivity.formats.path import PathFile, read_path
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.service import BookedStop, ServiceRun, Traffic, read_service, read_traffic

STAND_IN_CONSIST = "Diesel unit"


@dataclass(frozen=True)
class Working:
    """One train's duty."""

    name: str
    path: PathFile
    consist: Consist
    stops: list[BookedStop] = field(default_factory=list)
    starting_speed_mps: float = 0.0


@dataclass(frozen=True)
class Scenario:
    route: RouteFolder
    header: ActivityHeader
    player: Working
    static_consists: list[StaticConsist] = field(default_factory=list)
    traffic: list[ServiceRun] = field(default_factory=list)
    passengers: dict[int, int] = field(default_factory=dict)  # By platform item.

    @property
    def season(self) -> Season:
        return Season(self.header.season)

    @property
    def weather(self) -> Weather:
        return Weather(self.header.weather)


def activity_scenario(path: Path, installs: Iterable[Path], problems: Problems) -> Scenario:
    route = RouteFolder.holding(path, installs)
    activity = read_activity(path, problems)
    if activity.player is None:
        raise UnusableFile(path, "the activity has no Player_Service_Definition")
    player = load_working(
        route, activity.player.service, activity.player.timetable.stops, activity.player.where, problems
    )
    return Scenario(
        route,
        activity.header if activity.header.name else activity.header.model_copy(update={"name": path.stem}),
        player,
        [static for static in activity.static_consists if static.object_type.lower() == "wagonslist"],
        _booked_traffic(route, activity.traffic, problems) if activity.traffic else [],
        {waiting.platform_item: waiting.count for waiting in activity.passengers},
    )


def explore_scenario(
    path: Path, consist: Path, header: ActivityHeader, installs: Iterable[Path], problems: Problems
) -> Scenario:
    route = RouteFolder.holding(path, [install_of(consist), *installs])
    plan = read_path(path, problems)
    player = Working(consist.stem, plan, read_consist(consist, problems))
    return Scenario(route, header.model_copy(update={"name": plan.name}), player)


def load_working(route: RouteFolder, name: str, stops: list[BookedStop], where: Where, problems: Problems) -> Working:
    service = read_service(_required(route, "SERVICES", f"{name}.srv", where), problems)
    path = read_path(_required(route, "PATHS", f"{service.path}.pat", service.where), problems)
    consist = _consist(route, service.consist, service.where, problems)
    return Working(service.name or name, path, consist, stops, service.starting_speed_mps)


def _required(route: RouteFolder, folder: str, name: str, where: Where) -> Path:
    if path := route.find(folder, name):
        return path
    raise UnusableFile(where, f"it needs {route.folder / folder / name}, which is missing")


def _consist(route: RouteFolder, stem: str, where: Where, problems: Problems) -> Consist:
    built_in = common_install() / "TRAINS/CONSISTS"
    if path := route.consist(stem) or find_file([built_in], f"{stem}.con"):
        try:
            if (consist := read_consist(path, problems)).vehicles:
                return consist
        except UnusableFile as error:
            problems.add(error.problem)
    problems.warn(where, f"the consist {stem}.con is missing or empty; using the built-in {STAND_IN_CONSIST}")
    return read_consist(built_in / f"{STAND_IN_CONSIST}.con", problems)


def _booked_traffic(route: RouteFolder, listed: Traffic, problems: Problems) -> list[ServiceRun]:
    """The activity says which runs there are. Their times are in the traffic file."""
    booked: dict[tuple[str, int], ServiceRun] = {}
    if listed.runs:
        try:
            traffic = read_traffic(_required(route, "TRAFFIC", f"{listed.name}.trf", listed.where), problems)
            booked = {(run.service.lower(), run.start_s): run for run in traffic.runs}
        except UnusableFile as error:
            problems.add(error.problem)
    return [booked.get((run.service.lower(), run.start_s), run.model_copy(update={"stops": []})) for run in listed.runs]
