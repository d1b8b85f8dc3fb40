"""Fills the land: buildings along the streets, farms, woods, hedgerow trees and boats."""

import math

import numpy as np
from numpy.typing import NDArray

from assets.mesh import stacked
from assets.railway.alignment import Line, bearing_and_pitch
from assets.railway.world_objects import WorldObjects
from assets.route.buildings import FOOTINGS_M
from assets.route.geography import WATER_M, Geography, Town, along
from assets.route.landscape import Landscape
from assets.route.lines import TUNNEL_M, AldValley
from assets.route.terrain_tiles import MOOR_FROM_M, field_at
from assets.route.trees import SPECIES
from runactivity.formats.coordinates import TILE_M
from runactivity.jit import Floats

WOODS_WITHIN_M, WOOD_CELL_M = 1900.0, 64.0
TREE_SCALES = (0.75, 1.1)
_STYLES = {
    "city": (
        "tenement_rose",
        "tenement_white",
        "terrace_yellow",
        "flats",
        "offices",
        "warehouse",
        "tenement_white",
        "terrace_yellow",
        "factory",
    ),
    "town": (
        "terrace_red",
        "house_red",
        "house_white",
        "house_rose",
        "villa",
        "house_red",
        "house_white",
        "terrace_yellow",
        "house_rose",
    ),
    "village": ("cottage_stone", "cottage_white", "farmhouse", "house_white", "house_rose", "cottage_stone"),
}
_PLOT_M = 6.0  # The grid on which taken ground is noted.


def tree_shape(name: str, scale: float) -> str:
    return f"{name}_{scale * 100:.0f}"


class Settlement:
    def __init__(
        self,
        valley: AldValley,
        geography: Geography,
        landscape: Landscape,
        world: WorldObjects,
        footprints: dict[str, Floats],
    ) -> None:
        """`footprints` are each building's least and greatest (x, z)."""
        self._valley, self._geography, self._landscape = valley, geography, landscape
        self._world, self._footprints = world, footprints
        self._floor_plans = {shape: _points_over(*bounds) for shape, bounds in footprints.items()}
        self._random = np.random.default_rng(1851)
        self._taken: set[tuple[int, int]] = set()

    def fill(self) -> None:
        self._railway_buildings()
        for town in self._geography.towns:
            self._town(town)
        self._farms()
        self._woods()
        self._single_trees()
        self._boats()

    def _build(self, sites: list[tuple[str, Floats, float]], from_track_m: float = 13.0) -> int:
        """Each is a shape, a point and a bearing. Returns how many stand, since unfit or taken ground is left."""
        grids = [point + self._floor_plans[shape] @ _turned(yaw) for shape, point, yaw in sites]
        built = 0
        points, firsts = np.concatenate(grids), np.cumsum([0, *map(len, grids)])[:-1]
        heights_m, track_m, road_m = (
            self._landscape.sample(field, points) for field in ("heights_m", "track_m", "road_m")
        )
        lowest_m, highest_m = np.minimum.reduceat(heights_m, firsts), np.maximum.reduceat(heights_m, firsts)
        fit = (highest_m - lowest_m < FOOTINGS_M - 0.7) & (lowest_m > WATER_M + 1.2)
        fit &= (np.minimum.reduceat(track_m, firsts) > from_track_m) & (np.minimum.reduceat(road_m, firsts) > 4.5)
        for index in np.flatnonzero(fit).tolist():
            (shape, point, yaw), plots = sites[index], _plots(grids[index])
            if self._taken.isdisjoint(plots):
                self._taken.update(plots)
                self._world.place(shape, np.array([point[0], highest_m[index], point[2]]), yaw)
                built += 1
        return built

    def _railway_buildings(self) -> None:
        valley = self._valley
        main, fell = valley.main, valley.fell

        def beside(shape: str, line: Line, at_m: float, offset_m: float) -> tuple[str, Floats, float]:
            return shape, line.point(at_m, offset_m), line.pose(at_m).heading - math.copysign(math.pi / 2, offset_m)

        sites = [
            ("terminus", main.point(-16), main.pose(0).heading + math.pi),
            beside("water_tower", main, 16_090, 32),
            beside("crusher", fell, 12_600, 31),
        ]
        sites += [
            beside("signal_box", *place)
            for place in (
                (main, 520, -11),
                (main, 17_380, 11),
                (main, 16_780, -11),
                (main, 26_560, -11),
                (fell, 8020, -9),
            )
        ]
        for berth in (
            berth for berth in valley.berths if berth.name.endswith(" 1") and berth.station not in ("", "Saltmouth")
        ):
            shape, offset_m = ("station_large", -15.0) if berth.track.line is main else ("station_small", -11.0)
            sites.append(beside(shape, berth.track.line, (berth.start_m + berth.end_m) / 2, offset_m))
        if (built := self._build(sites, from_track_m=4.0)) < len(sites):
            raise ValueError(f"Only {built} of the railway's {len(sites)} buildings fit their sites")

    def _town(self, town: Town) -> None:
        random, streets = self._random, self._geography.streets[town]
        at = len(streets[0]) // 2 + 5
        facing = bearing_and_pitch(*streets[0][at : at + 2])[0] + math.pi / 2
        sites = [("church", streets[0][at] - (20, 0, 0), facing)]
        for offset_m, side in ((offset_m, side) for offset_m in town.offsets_m for side in (-1, 1)):
            at_m = town.start_m + 8
            while at_m < town.end_m - 15:
                shape = _STYLES[town.style][random.integers(len(_STYLES[town.style]))]
                low, high = self._footprints[shape]
                at_m += (high[0] - low[0]) / 2
                point = town.line.point(at_m, offset_m + side * (high[1] + random.uniform(6.0, 8.0)))
                sites.append((shape, point, town.line.pose(at_m).heading - side * math.pi / 2))
                at_m += (high[0] - low[0]) / 2 + 5 + random.exponential(12.0 if town.style == "village" else 2.5)
        self._build(sites)

    def _scatter(self, per_km: int, nearest_m: float, furthest_m: float) -> Floats:
        """Points on both sides of both lines, thinning with distance, with the ground's height."""
        points = []
        for line in (self._valley.main, self._valley.fell):
            marks_m = np.arange(0, line.length_m, 25.0)
            centres, rights = (
                along(line, np.column_stack([marks_m, np.full(len(marks_m), offset_m)])) for offset_m in (0.0, 1.0)
            )
            rows = self._random.integers(len(marks_m), size=int(per_km * line.length_m / 1000))
            offsets_m = (
                nearest_m + (furthest_m - nearest_m) * self._random.random(len(rows)) ** 1.6
            ) * self._random.choice((-1, 1), len(rows))
            points.append(
                centres[rows]
                + (rights - centres)[rows] * offsets_m[:, None]
                + self._random.uniform(-12, 12, (len(rows), 3))
            )
        scattered = np.concatenate(points)
        scattered[:, 1] = self._landscape.sample("heights_m", scattered)
        return scattered

    def _farms(self) -> None:
        points = self._scatter(9, 70, 700)
        points = points[
            (self._landscape.sample("woods", points) < -0.5) & (self._landscape.sample("town", points) < 0.05)
        ]
        yaws = self._random.uniform(0, math.tau, len(points)).tolist()
        yard = (("farmhouse", np.zeros(3), 0.0), ("barn", np.array([30.0, 0, 12.0]), math.pi / 2))
        self._build(
            [
                (shape, point + shift, yaw + turn)
                for point, yaw in zip(points, yaws, strict=True)
                for shape, shift, turn in yard
            ],
            30.0,
        )

    def _is_free(self, points: Floats, from_track_m: float, from_road_m: float) -> NDArray[np.bool_]:
        sample, main = self._landscape.sample, self._valley.main
        free = (
            (sample("track_m", points) > from_track_m)
            & (sample("road_m", points) > from_road_m)
            & (sample("heights_m", points) > WATER_M + 1.0)
        )
        for at_m in TUNNEL_M:
            free &= np.linalg.norm(points[:, ::2] - main.point(at_m)[::2], axis=1) > 45 + from_track_m
        return free & np.array([plot not in self._taken for plot in _plots(points)], bool)

    def _woods(self) -> None:
        marks_m = np.arange(WOOD_CELL_M / 2 - TILE_M / 2, TILE_M / 2, WOOD_CELL_M)
        east_m, north_m = (grid.ravel() for grid in np.meshgrid(marks_m, marks_m))
        for tile in self._landscape.tiles_within(WOODS_WITHIN_M):
            points = np.column_stack([east_m + tile[0] * TILE_M, 0 * east_m, north_m + tile[1] * TILE_M])
            away_m = self._landscape.from_line_m(points)
            wooded = (self._landscape.sample("woods", points) > 0.05) & (away_m < WOODS_WITHIN_M)
            points, away_m = points[wooded], away_m[wooded]
            corners = [points + 0.49 * WOOD_CELL_M * np.array([x, 0, z]) for x in (-1, 0, 1) for z in (-1, 0, 1)]
            free = self._is_free(np.concatenate(corners), 26.0, 24.0).reshape(len(corners), -1).all(axis=0)
            points[:, 1] = self._landscape.sample("heights_m", points)
            for point, distance_m in zip(points[free], away_m[free].tolist(), strict=True):
                name = self._woodland_tree(point[1])
                count = 26 if distance_m < 350 else 13 if distance_m < 900 else 8
                tallest = 1.3 + distance_m / 4000
                self._world.plant(f"{name}.ace", point, WOOD_CELL_M, SPECIES[name].size_m, tallest, count)

    def _woodland_tree(self, height_m: float) -> str:
        if height_m > self._random.normal(110, 35):
            return "spruce"
        return "oak" if self._random.random() < 0.75 else "birch"

    def _single_trees(self) -> None:
        sample = self._landscape.sample
        hedges, gardens, verges = self._scatter(9000, 25, 800), self._scatter(500, 20, 400), self._scatter(110, 14, 40)
        hedges = hedges[field_at(hedges[:, 0], hedges[:, 2])[1] < 1.6]
        hedges = hedges[(hedges[:, 1] < MOOR_FROM_M) & (sample("town", hedges) + sample("paved", hedges) < 0.3)]
        for points, names in (
            (hedges, ("bush", "bush", "bush", "oak", "oak", "birch")),
            (gardens[sample("town", gardens) > 0.3], ("birch", "oak", "bush", "bush")),
            (verges[sample("paved", verges) < 0.3], ("bush", "bush", "bush", "birch")),
        ):
            for point in points[self._is_free(points, 13.0, 7.0)]:
                name = names[self._random.integers(len(names))]
                name = "spruce" if name == "oak" and point[1] > 120 else name
                self._world.place(
                    tree_shape(name, TREE_SCALES[self._random.integers(2)]), point, self._random.uniform(0, math.tau)
                )

    def _boats(self) -> None:
        points = self._scatter(14, 90, 600)
        for point in points[points[:, 1] < WATER_M - 2]:
            shape = "yacht" if self._random.random() < 0.6 else "launch"
            self._world.place(shape, np.array([point[0], WATER_M, point[2]]), self._random.uniform(0, math.tau))


def _points_over(low: Floats, high: Floats) -> Floats:
    x, z = (np.linspace(start, end, int((end - start) / 5) + 2) for start, end in zip(low, high, strict=True))
    return stacked(x, z[:, None]).reshape(-1, 2)


def _turned(yaw: float) -> Floats:
    """From a plan's (x, z) to the world's axes."""
    return np.array([(math.cos(yaw), 0, -math.sin(yaw)), (math.sin(yaw), 0, math.cos(yaw))])


def _plots(points: Floats) -> list[tuple[int, int]]:
    return list(zip(*np.floor(points[:, ::2] / _PLOT_M).astype(np.int64).T.tolist(), strict=True))
