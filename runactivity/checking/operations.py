"""Checks of the railway and of what runs on it: track, signals, paths, services, activities and timetables."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import lru_cache

from runactivity.checking.findings import Findings, Kind
from runactivity.checking.scenery import need_texture
from runactivity.checking.stock import SOUND, need_vehicles
from runactivity.content.built_in import STAND_IN_CONSIST, common_install
from runactivity.content.day_plan import timetable_scenario, with_tables
from runactivity.content.installs import RouteFolder, find_consist, tables_beside
from runactivity.content.route_data import load_roads
from runactivity.content.scenario import Scenario, activity_scenario, load_activity, required_file
from runactivity.content.sounds import find_route_sound
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.coordinates import terrain_name, tile_of
from runactivity.formats.path import read_path
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.route import read_route
from runactivity.formats.service import BookedStop, ServiceRun, read_service, read_traffic
from runactivity.formats.timetable import read_timetable
from runactivity.simulator.activity.event_checks import check_events
from runactivity.simulator.building import build_railway
from runactivity.simulator.infrastructure import infrastructure_of, read_infrastructure
from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.aspects import compile_scripts
from runactivity.simulator.timetable.checking import check_day
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.paths import fit_path
from runactivity.simulator.track.reading import read_graph

CONSIST = Kind("consist", f"the built-in {STAND_IN_CONSIST} stands in")
ENVIRONMENT = Kind("environment", "the default is used")
TERRAIN = Kind("terrain tile", "the ground is level there")
SERVICE = Kind("service", "its train is left out")
TRAFFIC = Kind("traffic file", "its trains run without stops")
PLATFORM = Kind("platform item", "the stop is left out")


def check_route(found: Findings) -> None:
    route_file, route = read_route(found.file, found.problems), found.route
    for choice in route_file.environments:
        found.need(ENVIRONMENT, choice.file, route.find("ENVFILES", choice.file), choice.where)
    for name in (name for key, name in route_file.given.items() if key.endswith("_sound")):
        found.need(SOUND, name, find_route_sound(route, name), route_file.where)
    if found.file == route.route_file():
        load_roads(route, route_file, found.problems)
        railway = build_railway(route, read_infrastructure(route, found.problems), found.problems)
        graph = railway.graph
        compile_scripts(railway)
        for texture in railway.signals.config.lamp_textures:
            need_texture(found, route.texture_folders(), texture.file, texture.where)
        for tile in sorted({tile_of(x, z) for x, _, z in graph.sections["start"].tolist()}):
            if not any(route.find("TILES", f"{terrain_name(tile, span)}.t") for span in (1, 2)):
                found.need(TERRAIN, f"{terrain_name(tile)}.t", None, Where(graph.database.file))


def check_with_route(found: Findings) -> None:
    """For a file that makes sense only with the rest of the track and its signals."""
    found.follow(found.route.route_file())


def check_path(found: Findings) -> None:
    path = read_path(found.file, found.problems)
    if graph := _graph(found.route):
        fit_path(graph, path)


def check_service(found: Findings) -> None:
    service = read_service(found.file, found.problems)
    _need_consist(found, service.consist, service.where)
    found.follow(required_file(found.route, "PATHS", f"{service.path}.pat", service.where))


def check_traffic(found: Findings) -> None:
    for run in read_traffic(found.file, found.problems).runs:
        _need_service(found, run)
        _need_platforms(found, run.stops)


def check_activity(found: Findings) -> None:
    activity, route = load_activity(found.file, found.problems), found.route
    for sound in filter(None, (event.sound or event.older_sound for event in activity.events)):
        found.need(SOUND, sound.name, find_route_sound(route, sound.name), sound.where)
    for static in activity.static_consists:
        need_vehicles(found, static.consist)
    if (traffic := activity.traffic) and traffic.runs:
        found.need(TRAFFIC, f"{traffic.name}.trf", route.find("TRAFFIC", f"{traffic.name}.trf"), traffic.where)
        for run in traffic.runs:
            _need_service(found, run)
    if (player := activity.player) is None:
        raise UnusableFile(found.file, "the activity has no Player_Service_Definition")
    _need_platforms(found, player.timetable.stops)
    found.follow(required_file(route, "SERVICES", f"{player.service}.srv", player.where))
    if activity.events or tables_beside(found.file):
        _check_day(found, activity_scenario(found.file, found.job.installs, Problems()))


def check_timetable(found: Findings) -> None:
    for train in read_timetable(found.file, found.problems).trains:
        found.follow(found.route.find("PATHS", f"{train.path}.pat"))
        for part in train.consist:
            _need_consist(found, part.stem, train.consist_where)
    _check_day(
        found, timetable_scenario(found.file, None, date.today(), ActivityHeader(), [*found.job.installs], Problems())
    )


def _check_day(found: Findings, scenario: Scenario) -> None:
    if folder := tables_beside(found.file):
        scenario = with_tables(scenario, folder, date.today(), found.problems)
    if _graph(found.route):
        railway = replace(_railway(found.route), problems=found.problems)
        check_events(scenario, railway)
        if scenario.day_plan:
            check_day(scenario, railway)


def _need_service(found: Findings, run: ServiceRun) -> None:
    found.need(SERVICE, f"{run.service}.srv", found.route.find("SERVICES", f"{run.service}.srv"), run.where)


def _need_consist(found: Findings, stem: str, where: Where) -> None:
    found.need(CONSIST, f"{stem}.con", found.route.consist(stem) or find_consist([common_install()], stem), where)


def _need_platforms(found: Findings, stops: Iterable[BookedStop]) -> None:
    if graph := _graph(found.route):
        platforms = {end.item for end in graph.database.items.platforms}
        for stop in stops:
            if stop.platform_item not in platforms:
                found.need(PLATFORM, str(stop.platform_item), None, stop.where)


@lru_cache(4)
def _graph(route: RouteFolder) -> TrackGraph | None:
    """Its own problems are found with the route file."""
    try:
        return read_graph(route, Problems())[1]
    except UnusableFile:
        return None


@lru_cache(1)
def _railway(route: RouteFolder) -> Railway:
    return build_railway(route, infrastructure_of(route, Problems()), Problems())


def forget_track() -> None:
    _railway.cache_clear()
    _graph.cache_clear()
