"""What a run starts from: an activity and the files that it names, or a path and a consist to explore with."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from runactivity.content.built_in import STAND_IN_CONSIST, common_install
from runactivity.content.installs import RouteFolder, find_file, install_of, override_of
from runactivity.content.textures import Season, Weather
from runactivity.formats.activity import (
    Activity,
    ActivityHeader,
    RestrictedZone,
    StaticConsist,
    overlaid,
    read_activity,
)
from runactivity.formats.consist import Consist, read_consist
from runactivity.formats.events import Event
from runactivity.formats.path import PathFile, read_path
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.service import BookedStop, Traffic, read_service, read_traffic
from runactivity.formats.units import hours_and_minutes

if TYPE_CHECKING:
    from runactivity.content.day_plan import DayPlan


@dataclass(frozen=True)
class Working:
    """One train's duty."""

    name: str
    path: PathFile
    consist: Consist
    stops: list[BookedStop] = field(default_factory=list)
    starting_speed_mps: float = 0.0
    start_s: int = 0
    service: str = ""  # The stem of its file.
    efficiency: float = 1.0  # The share of the consist's top speed at which the computer drives it.
    efficiencies: dict[int, float] = field(default_factory=dict)  # On the way to each platform item.


@dataclass(frozen=True)
class Scenario:
    route: RouteFolder
    header: ActivityHeader
    player: Working | None  # Nobody drives in a run that is only watched.
    static_consists: list[StaticConsist] = field(default_factory=list)
    traffic: list[Working] = field(default_factory=list)
    passengers: dict[int, int] = field(default_factory=dict)  # By platform item.
    unusable_traffic: list[tuple[str, str]] = field(default_factory=list)  # Each train's name, and why.
    failed_signals: frozenset[int] = frozenset()  # Track items.
    restricted_zones: list[RestrictedZone] = field(default_factory=list)
    horn_at_crossings: str = ""  # The pattern that other trains sound, if any.
    day_plan: "DayPlan | None" = None
    events: list[Event] = field(default_factory=list)

    @property
    def season(self) -> Season:
        return Season(self.header.season)

    @property
    def weather(self) -> Weather:
        return Weather(self.header.weather)


def load_activity(path: Path, problems: Problems) -> Activity:
    activity = read_activity(path, problems)
    if (overlay := override_of(path)) != path:
        with problems.recovering():
            return overlaid(activity, read_activity(overlay, problems), problems)
    return activity


def activity_scenario(path: Path, installs: Iterable[Path], problems: Problems) -> Scenario:
    route, activity = RouteFolder.holding(path, installs), load_activity(path, problems)
    if activity.player is None:
        raise UnusableFile(path, "the activity has no Player_Service_Definition")
    player = load_working(
        route, activity.player.service, activity.player.timetable.stops, activity.player.where, problems
    )
    traffic, unusable = _traffic(route, activity.traffic or Traffic(), problems)
    return Scenario(
        route,
        activity.header if activity.header.name else activity.header.replace(name=path.stem),
        replace(player, start_s=activity.header.start_s),
        [static for static in activity.static_consists if static.object_type.lower() == "wagonslist"],
        traffic,
        {waiting.platform_item: waiting.count for waiting in activity.passengers},
        unusable,
        frozenset(failed.item for failed in activity.failed_signals),
        activity.restricted_zones,
        activity.horn_pattern if activity.horn_at_crossings else "",
        events=activity.events,
    )


def explore_scenario(
    path: Path, consist: Path, header: ActivityHeader, installs: Iterable[Path], problems: Problems
) -> Scenario:
    route = RouteFolder.holding(path, [install_of(consist), *installs])
    plan = read_path(path, problems)
    player = Working(consist.stem, plan, read_consist(consist, problems))
    return Scenario(route, header.replace(name=plan.name), player)


def load_working(route: RouteFolder, name: str, stops: list[BookedStop], where: Where, problems: Problems) -> Working:
    service = read_service(required_file(route, "SERVICES", f"{name}.srv", where), problems)
    path = read_path(required_file(route, "PATHS", f"{service.path}.pat", service.where), problems)
    consist = load_consist(route, service.consist, service.where, problems)
    return Working(service.name or name, path, consist, stops, service.starting_speed_mps, 0, name, service.efficiency)


def required_file(route: RouteFolder, folder: str, name: str, where: Where) -> Path:
    if path := route.find(folder, name):
        return path
    raise UnusableFile(where, f"it needs {route.folder / folder / name}, which is missing")


def load_consist(route: RouteFolder, stem: str, where: Where, problems: Problems) -> Consist:
    built_in = common_install() / "TRAINS/CONSISTS"
    if path := route.consist(stem) or find_file([built_in], f"{stem}.con"):
        with problems.recovering():
            if (consist := read_consist(path, problems)).vehicles:
                return consist
    problems.warn(where, f"the consist {stem}.con is missing or empty; using the built-in {STAND_IN_CONSIST}")
    return read_consist(built_in / f"{STAND_IN_CONSIST}.con", problems)


def _traffic(route: RouteFolder, listed: Traffic, problems: Problems) -> tuple[list[Working], list[tuple[str, str]]]:
    """The activity says which runs there are. A run that cannot be read costs only itself."""
    booked, services = _booked_stops(route, listed, problems), dict[str, Working]()
    workings, unusable = [], []
    for run in listed.runs:
        time = hours_and_minutes(run.start_s) + f":{run.start_s % 60:02}".removeprefix(":00")
        try:
            if (key := run.service.lower()) not in services:
                services[key] = load_working(route, run.service, [], run.where, problems)
        except UnusableFile as error:
            problems.add(error.problem)
            unusable.append((f"{run.service} {time}", error.problem.message))
            continue
        workings.append(
            replace(
                services[key],
                name=f"{services[key].name} {time}",
                start_s=run.start_s,
                stops=booked.get((key, run.start_s), []),
                efficiencies={stop.platform_item: stop.efficiency for stop in run.stops},
            )
        )
    return workings, unusable


def _booked_stops(route: RouteFolder, listed: Traffic, problems: Problems) -> dict[tuple[str, int], list[BookedStop]]:
    if listed.runs:
        with problems.recovering():
            traffic = read_traffic(required_file(route, "TRAFFIC", f"{listed.name}.trf", listed.where), problems)
            return {(run.service.lower(), run.start_s): run.stops for run in traffic.runs}
    return {}
