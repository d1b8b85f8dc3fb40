"""Reads a route's files into a Railway."""

from collections.abc import Sequence

from runactivity.content.installs import RouteFolder
from runactivity.content.rolling_stock import RollingStock
from runactivity.content.textures import Weather
from runactivity.formats.activity import RestrictedZone
from runactivity.formats.problems import Problems
from runactivity.settings.model import Settings
from runactivity.simulator.infrastructure import Infrastructure
from runactivity.simulator.railway import Railway
from runactivity.simulator.rules import rules_from
from runactivity.simulator.track.lineside import Lineside
from runactivity.simulator.track.restrictions import find_restrictions


def build_railway(
    route: RouteFolder,
    built: Infrastructure,
    problems: Problems,
    settings: Settings | None = None,
    weather: Weather = Weather.CLEAR,
    zones: Sequence[RestrictedZone] = (),
) -> Railway:
    graph, route_file, electrified = built.graph, built.route_file, bool(built.route_file.electrified)
    restrictions = find_restrictions(graph, zones, route_file.restricted_speed_mps, problems)
    return Railway(
        graph,
        Lineside(graph, problems, built.signals.files.objects.crossings, restrictions),
        built.signals,
        built.sections,
        RollingStock(route.installs, electrified, problems),
        rules_from(settings or Settings(), weather, electrified),
        route_file.speed_limit_mps,
        problems,
    )
