"""Where Ald Valley's towns, roads and waters are, all told from the railway."""

from dataclasses import dataclass

import numpy as np

from assets.railway.alignment import Line
from assets.route.lines import AldValley
from runactivity.jit import Floats

WATER_M = 10.0
ROAD_STEP_M = 10.0
BLOCK_M = 64.0  # Between parallel streets.
# The river, as (chainage, offset) from the main line.
_RIVER = (
    *(
        (-900, 330),
        (0, 330),
        (1500, 260),
        (3000, 380),
        (4200, 250),
        (4900, 520),
        (5700, 130),
        (6600, 90),
        (7400, 150),
        (8300, 480),
    ),
    *((9500, 620), (10_600, 760), (11_300, 520), (11_520, 0), (11_700, -520), (12_700, -1050), (13_900, -1500)),
)
_LAKE = ((20_900, 900), (21_900, 610), (23_000, 600), (24_200, 700), (25_400, 640), (26_300, 620), (27_000, 640))
LAKE_HALF_WIDTH_M, RIVER_HALF_WIDTH_M, SHORE_Z = 520.0, 32.0, -420.0


@dataclass(frozen=True)
class Town:
    line: Line
    start_m: float
    end_m: float
    left_streets: int
    right_streets: int
    style: str  # "city", "town" or "village".
    first_street_m: float = 46.0

    @property
    def offsets_m(self) -> list[float]:
        sides = ((-1, self.left_streets), (1, self.right_streets))
        return [side * (self.first_street_m + BLOCK_M * street) for side, count in sides for street in range(count)]


def along(line: Line, places: Floats) -> Floats:
    """From rows of (chainage, offset)."""
    return np.array([line.point(at_m, offset_m) for at_m, offset_m in places.tolist()])


def _smooth(points: Floats, rounds: int) -> Floats:
    """Cuts the corners off a line, again and again."""
    for _ in range(rounds):
        cut = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.vstack([points[0], cut.reshape(-1, 3), points[-1]])
    return points


def _road(line: Line, start: tuple[float, float], end: tuple[float, float], wander_m: float = 0.0) -> Floats:
    places = np.linspace(start, end, int(np.hypot(*np.subtract(end, start)) / ROAD_STEP_M) + 2)
    if wander_m:  # Straight where it meets the railway, and winding further off.
        places[:, 0] += wander_m * np.sin(places[:, 1] / 170) * (np.abs(places[:, 1]) / 300 - 1).clip(0, 1)
    return along(line, places)


class Geography:
    def __init__(self, valley: AldValley) -> None:
        main, fell = valley.main, valley.fell
        self.river, self.lake = (_smooth(along(main, np.array(places, float)), 4) for places in (_RIVER, _LAKE))
        self.towns = [
            Town(main, -150, 1000, 7, 3, "city", 52.0),
            Town(main, 1070, 2000, 3, 2, "town"),
            Town(main, 2760, 3720, 4, 3, "town"),
            Town(main, 7900, 8700, 2, 3, "village"),
            Town(main, 16_600, 17_240, 3, 4, "town"),
            Town(main, 21_560, 22_520, 3, 1, "village"),
            Town(main, 26_200, 27_160, 4, 1, "town"),
            Town(fell, 3950, 4430, 1, 1, "village"),
            Town(fell, 7900, 8380, 1, 0, "village"),
            Town(fell, 12_680, 13_160, 2, 0, "village"),
        ]
        self.streets = {
            town: [_road(town.line, (town.start_m, at), (town.end_m, at)) for at in town.offsets_m]
            for town in self.towns
        }
        self.roads = [street for streets in self.streets.values() for street in streets]
        for town in self.towns:
            for side in (sorted(at for at in town.offsets_m if at * way > 0) for way in (-1, 1)):
                joints_m = np.linspace(town.start_m, town.end_m, round((town.end_m - town.start_m) / 160) + 1)
                self.roads += [
                    _road(town.line, (at_m, side[0]), (at_m, side[-1])) for at_m in joints_m.tolist() if len(side) > 1
                ]
        self.roads += [_road(main, (at_m, -out_m), (at_m, out_m)) for at_m, out_m in ((-150, 52), (27_160, 46))]
        reaches_m = ((-900, 174), (-900, 380), (-800, 174), (-900, 500), (-800, 46), (-500, 500), (-400, 400))
        self.crossing_roads = [
            _road(line, (at_m, near_m), (at_m, far_m), 45.0)
            for (line, at_m), (near_m, far_m) in zip(valley.road_crossings, reaches_m, strict=True)
        ]
        self.roads += self.crossing_roads
