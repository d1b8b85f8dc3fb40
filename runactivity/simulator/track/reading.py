"""A route's track, for those who need no trains on it."""

from runactivity.content.installs import RouteFolder
from runactivity.content.route_data import load_catalogue, load_track
from runactivity.formats.problems import Problems
from runactivity.formats.route import RouteFile, read_route
from runactivity.simulator.track.graph import TrackGraph


def read_graph(route: RouteFolder, problems: Problems) -> tuple[RouteFile, TrackGraph]:
    route_file = read_route(route.route_file(), problems)
    return route_file, TrackGraph(load_track(route, route_file, problems), load_catalogue(route, problems), problems)
