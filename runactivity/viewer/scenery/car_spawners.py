"""Turns a world file's car spawners into lanes of traffic."""

import numpy as np

from runactivity.content.installs import OVERRIDES
from runactivity.formats.coordinates import world_file_name
from runactivity.formats.scenery_lists import CarList, read_car_lists
from runactivity.formats.world import ROADS, WorldFile, read_world
from runactivity.jit import Floats, Ints
from runactivity.viewer.scenery.library import Library
from runactivity.viewer.scenery.permanent_way import Network
from runactivity.viewer.scenery.road_traffic import STEP_M, Lane
from runactivity.viewer.scenery.site import Site

LONGEST_LANE_M = 6000.0
SAME_CROSSING_M = 25.0  # From a road's item to those of the tracks that it crosses.


def _measure(network: Network, items: Ints) -> Floats:
    return network.ruler.along(network.items.node[items], network.items.distance_m[items])


def _list_names(world: WorldFile) -> dict[int, str]:
    """By UiD."""
    rows = world.of_kind("CarSpawner").tolist()
    return {int(world.objects["uid"][row]): world.text(row, "ORTSListName").lower() for row in rows}


class CarSpawners:
    def __init__(self, library: Library, roads: Network, track: Network) -> None:
        files = library.route.find("carspawn.dat"), library.route.find(OVERRIDES, "carspawn.dat")
        lists = [cars for file in files for cars in library.read(read_car_lists, file) or ()]
        self._lists: dict[str, CarList] = {cars.name.lower(): cars for cars in lists}
        self._roads = roads
        self._rail_items = np.array(track.items.crossings, np.int64)
        self._rail_points = track.ruler.points_at(_measure(track, self._rail_items))[0]
        self._crossings_m = _measure(roads, np.array(roads.items.crossings, np.int64))

    def open_lanes(self, site: Site, world: WorldFile) -> None:
        nodes, names = self._roads.items.node, _list_names(world)
        if len(self._lists) > 1:
            overrides = site.library.route.find("WORLD", OVERRIDES, world_file_name(site.tile))
            names |= _list_names(other) if (other := site.library.read(read_world, overrides)) else {}
        for row in world.of_kind("CarSpawner").tolist():
            ends = np.array([item for item in world.items(row, ROADS)[:2] if 0 <= item < len(nodes)], np.int64)
            if len(ends) < 2 or not nodes[ends[0]] == nodes[ends[1]] > 0:
                site.library.problems.warn(world.where(row), "the car spawner's ends are not on one road; left out")
            elif cars := self._lists.get(names[world.objects["uid"][row]]) or self._lists.get(""):
                self._open_lane(site, world, row, _measure(self._roads, ends), cars)

    def _open_lane(self, site: Site, world: WorldFile, row: int, ends_m: Floats, cars: CarList) -> None:
        way, length_m = np.sign(ends_m[1] - ends_m[0]), min(abs(ends_m[1] - ends_m[0]), LONGEST_LANE_M)
        found = [(site.model(car.shape, car.where), car.spacing_m) for car in cars.cars]
        models = [(model.surfaces, spacing_m) for model, spacing_m in found if model]
        if models and length_m > 2 * STEP_M:
            points = self._roads.ruler.points_at(ends_m[0] + way * np.arange(0, length_m, STEP_M))[0]
            speed_mps, interval_s = (world.numbers(row, key, 1, 15.0)[0] for key in ("CarAvSpeed", "CarFrequency"))
            stops = self._stops(site, (self._crossings_m - ends_m[0]) * way, points)
            seed = abs(int(world.objects["uid"][row]))
            site.moving.lanes.append(Lane(points - site.centre, speed_mps, interval_s, stops, models, seed))

    def _stops(self, site: Site, crossings_m: Floats, points: Floats) -> list[tuple[float, int]]:
        """Crossings that follow closely share the first one's line, so that nobody waits between the tracks."""
        stops: list[tuple[float, int]] = []
        for at_m in sorted(crossings_m[(crossings_m >= 0) & (crossings_m < len(points) * STEP_M)].tolist()):
            near = np.linalg.norm(self._rail_points - points[int(at_m / STEP_M)], axis=1) < SAME_CROSSING_M
            line_m = stops[-1][0] if stops and at_m - stops[-1][0] < SAME_CROSSING_M else at_m
            stops += [(line_m, site.states.crossing(item)) for item in self._rail_items[near].tolist()]
        return stops
