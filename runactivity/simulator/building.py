"""Reads a route's files into a Railway."""

from collections.abc import Sequence

from runactivity.content.installs import RouteFolder
from runactivity.content.rolling_stock import RollingStock
from runactivity.content.signalling import SignalObjects, load_signal_files
from runactivity.content.textures import Weather
from runactivity.formats.activity import RestrictedZone
from runactivity.formats.problems import Problems
from runactivity.formats.route import RouteFile
from runactivity.settings.model import Settings
from runactivity.simulator.railway import Railway
from runactivity.simulator.rules import rules_from
from runactivity.simulator.signalling.sections import Sections
from runactivity.simulator.signalling.signals import Signals
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.lineside import Lineside
from runactivity.simulator.track.restrictions import find_restrictions


def build_railway(
    route: RouteFolder,
    route_file: RouteFile,
    graph: TrackGraph,
    problems: Problems,
    settings: Settings | None = None,
    weather: Weather = Weather.CLEAR,
    zones: Sequence[RestrictedZone] = (),
    known: SignalObjects | None = None,
) -> Railway:
    files, electrified = load_signal_files(route, graph.database.items, problems, known), bool(route_file.electrified)
    signals = Signals(graph, files, problems)
    restrictions = find_restrictions(graph, zones, route_file.restricted_speed_mps, problems)
    return Railway(
        graph,
        Lineside(graph, problems, files.objects.crossings, restrictions),
        signals,
        Sections(graph, signals),
        RollingStock(route.installs, electrified, problems),
        rules_from(settings or Settings(), weather, electrified),
        route_file.speed_limit_mps,
        problems,
    )
