"""The shape of the land: broad relief on a coarse map, then rivers, roads and earthworks tile by tile."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from assets.mesh import stacked
from assets.nature import rough
from assets.painting import noise
from assets.railway.layout import Track
from assets.route.distances import Grid, ease, nearest, segments_of
from assets.route.geography import LAKE_HALF_WIDTH_M, RIVER_HALF_WIDTH_M, SHORE_Z, WATER_M, Geography, along
from assets.route.lines import TUNNEL_M, VIADUCT_M, AldValley
from runactivity.formats.coordinates import TILE_M, Tile
from runactivity.formats.terrain import on_triangles, sample_tiles
from runactivity.jit import Floats

CELLS = 256
CELL_M = TILE_M / CELLS
MAP_CELL_M, MAP_SIDE = 64.0, 768
SEEN_WITHIN_M = 6200.0
# Terrain has a point only every 8 m, so the level strip must reach well beyond the ballast.
FORMATION_M, VERGE_M, SIDE_SLOPE = 12.0, 10.0, 0.65
_EARTHWORKS_M, _VERGE_REACH_M = 130.0, 60.0
PORTAL_TOP_M, PORTAL_STEP_M = 10.2, 12.0


@dataclass(frozen=True)
class Land:
    """One tile, with its neighbours' first row and column."""

    heights_m: Grid
    holes: NDArray[np.bool_]
    track_m: Grid  # How far it is to open track, up to a limit.
    road_m: Grid
    woods: Grid  # Positive in a wood.
    town: Grid  # 1 in a town, 0 in the country.
    paved: Grid  # 1 in the city, the yard and the quarry.


def _track_points(track: Track, start_m: float, end_m: float) -> Floats:
    return np.array(
        [track.point(at_m) for at_m in np.linspace(start_m, end_m, int((end_m - start_m) / 16) + 2).tolist()]
    )


def _blur(grid: Grid, metres: float) -> Grid:
    down, across = np.fft.fftfreq(len(grid), MAP_CELL_M)[:, None], np.fft.rfftfreq(len(grid), MAP_CELL_M)
    return np.fft.irfft2(np.fft.rfft2(grid) * np.exp(-2 * (np.pi * metres) ** 2 * (down**2 + across**2))).astype(
        np.float32
    )


def _grade(heights_m: Grid, away_m: Grid, level_m: Grid, flat_m: float, reach_m: float, fills: bool = True) -> None:
    """Makes the cuttings and banks that bring the ground to the level of a road or a track."""
    near = away_m < reach_m
    allowed_m = (away_m[near] - flat_m).clip(0) * SIDE_SLOPE
    heights_m[near] = heights_m[near].clip(level_m[near] - allowed_m if fills else None, level_m[near] + allowed_m)


@cache
def _spline(samples: int) -> Grid:
    """Weights that turn a tile's points on the map, and one more all round, into a smooth finer grid."""
    points = int(TILE_M / MAP_CELL_M)
    apart = np.abs(np.linspace(0, points, samples)[:, None] - np.arange(-1, points + 2))
    return (((2 - apart).clip(0) ** 3 - 4 * (1 - apart).clip(0) ** 3) / 6).astype(np.float32)


class Landscape:
    def __init__(self, valley: AldValley, geography: Geography) -> None:
        self._valley, self._geography = valley, geography
        grounded: list[Floats] = []
        unroofed: list[Floats] = []
        for track in valley.tracks:
            through = track in (valley.down, valley.up)
            tunnel_m = (TUNNEL_M[0], TUNNEL_M[1]) * through
            for pieces, gaps_m in ((grounded, (*VIADUCT_M * through, *tunnel_m)), (unroofed, tunnel_m)):
                pieces += [
                    segments_of(_track_points(track, *span))
                    for span in list(pairwise((track.start_m, *gaps_m, track.end_m)))[::2]
                ]
        self._grounded, self._unroofed = np.concatenate(grounded), np.concatenate(unroofed)
        middle = (self._grounded.min(axis=(0, 1)) + self._grounded.max(axis=(0, 1))) / 2
        self._corner_m = (np.round(middle[::2] / TILE_M) + 0.5) * TILE_M + np.array([-1, 1]) * MAP_SIDE * MAP_CELL_M / 2
        self._draw_map()
        self._roads = np.concatenate([segments_of(self._at_map_height(road)) for road in geography.roads])
        self.land = cache(self._land)

    def tiles_within(self, reach_m: float) -> list[Tile]:
        per_tile = int(TILE_M / MAP_CELL_M)
        near = self._from_track_m.reshape(-1, per_tile, MAP_SIDE // per_tile, per_tile).min(axis=(1, 3)) < reach_m
        west, north = (round(value) for value in self._corner_m / TILE_M + np.array([0.5, -0.5]))
        return [(west + column, north - row) for row, column in np.argwhere(near).tolist()]

    def sample(self, field: str, points: Floats) -> Floats:
        """One of Land's grids, at rows of (x, y, z)."""
        return sample_tiles(lambda tile: getattr(self.land(tile), field), points[:, 0], points[:, 2])

    def from_line_m(self, points: Floats) -> Floats:
        """Roughly, but at any distance."""
        return self._read_map(self._from_track_m, points)

    def broad_view(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Anywhere, even off the map: the height, how wooded it is, and roughly how far it is from the line."""
        on_map = points.copy()
        side_m = (MAP_SIDE - 1) * MAP_CELL_M
        on_map[:, ::2] = points[:, ::2].clip(self._corner_m - (0, side_m), self._corner_m + np.array([side_m, 0]))
        line = self._grounded[:: len(self._grounded) // 24, 0]
        x, z = points[:, ::2].T.astype(np.float32)
        away_m = np.sqrt(np.min([(x - east) ** 2 + (z - north) ** 2 for east, _, north in line.tolist()], axis=0))
        return self._read_map(self._relief_m, on_map), self._read_map(self._woods, on_map), away_m

    def _on_map(self, lines: Iterable[Floats], reach_m: float) -> tuple[Grid, Grid]:
        segments = np.concatenate([segments_of(points) for points in lines])
        return nearest(segments, self._corner_m[0], self._corner_m[1], MAP_CELL_M, (MAP_SIDE, MAP_SIDE), reach_m)

    def _away_m(self, lines: Iterable[Floats], reach_m: float) -> Grid:
        """How far each point of the map is from the nearest of those lines."""
        return self._on_map(lines, reach_m)[0]

    def _draw_map(self) -> None:
        self._north_m = self._corner_m[1] - MAP_CELL_M * np.arange(MAP_SIDE, dtype=np.float32)[:, None]
        level_m, rural = self._rail_level_m(), self._draw_settled_ground()
        upland = ease(self._north_m, 500, 11_000) * 0.75 + 0.25 + ease(level_m, 50, 200) * 0.6
        roughness = (1.15 + 0.5 * rough(MAP_SIDE, 34, 3, 0.42)).clip(0.1)
        hills_m = roughness * 125 * upland * ease(self._from_track_m, -150, 2100)
        swells_m = 3.2 * noise(MAP_SIDE, 4.5, 9) * (0.6 + 0.9 * upland)
        ridge = along(self._valley.main, np.array([(np.mean(TUNNEL_M), at_m) for at_m in (-250, 2500)]))
        scar = along(self._valley.fell, np.array([(12_350, 340), (13_300, 340)], float))
        raven_m = 75 * (1 - ease(self._away_m([ridge], 900.0), 0, 640))
        scar_m = 70 * (1 - ease(self._away_m([scar], 400.0), 120, 270))
        land_m = level_m + (hills_m + swells_m) * rural + raven_m + scar_m
        self._relief_m = self._sunk_to_the_water(land_m, 90 + 5 * (hills_m * rural), rural)
        woods = rough(MAP_SIDE, 9, 17) - 0.62 + 0.9 * ease(hills_m, 15, 90)
        self._woods = (woods - 3 * ease(self._relief_m, 270, 380) - 5 * (1 - rural)).astype(np.float32)

    def _rail_level_m(self) -> Grid:
        """The height of the nearest line, which is ever more blurred away from it."""
        lines = [
            along(line, stacked(np.linspace(0, line.length_m, int(line.length_m / 150)), 0))
            for line in (self._valley.main, self._valley.fell)
        ]
        self._from_track_m, rail_m = self._on_map(lines, 9000.0)
        rail_m[self._from_track_m >= 9000] = 30
        close_m, broad_m = _blur(rail_m, 120), _blur(rail_m, 900)
        return close_m + (broad_m - close_m) * ease(self._from_track_m, 200, 1500)

    def _draw_settled_ground(self) -> Grid:
        """Returns how rural it is: 0 where streets, crossings and yards need level ground."""
        valley, towns = self._valley, self._geography.streets
        streets = [street[::4] for town in towns for street in towns[town]]
        city = [street[::4] for town in towns if town.style == "city" for street in towns[town]]
        workings = along(valley.fell, np.array([(12_450, 110), (12_800, 110)], float))
        sidings = along(valley.main, np.array([(15_650, -10), (16_050, 15), (16_400, -5)], float))
        self._town = 1 - ease(self._away_m(streets, 400.0), 30, 110)
        paved = ((city, 50), ([workings], 110), ([sidings], 25))
        self._paved = np.max([1 - ease(self._away_m(lines, 300.0), out_m, out_m + 50) for lines, out_m in paved], 0)
        crossings = [
            road[np.abs(np.arange(len(road)) - self._crossing_index(road)) < 7]
            for road in self._geography.crossing_roads
        ]
        outermost = valley.yard[-1], valley.depot[-1], valley.quarry[-1]
        yards = [_track_points(track, track.start_m, track.end_m) for track in outermost]
        return ease(self._away_m([*streets, *crossings, *yards], 600.0), 70, 420)

    def _sunk_to_the_water(self, land_m: Grid, slope_width_m: Grid, rural: Grid) -> Grid:
        """Toward any water the land sinks to a bank just above it, and then to the bed."""
        wobble_m = 28 * noise(MAP_SIDE, 7, 11)
        lake_m = self._away_m([self._geography.lake], 3000.0) - LAKE_HALF_WIDTH_M + wobble_m * rural
        sea_m = self._north_m - SHORE_Z + wobble_m * (1 + 4 * ease(self._from_track_m, 600, 2500))
        shore_m, river_m = np.minimum(lake_m, sea_m), self._away_m([self._geography.river], 3000.0)
        rise = ease(shore_m / slope_width_m, 0, 1) * ease((river_m - 50) / (slope_width_m + 110), 0, 1)
        return WATER_M + 2 + (land_m - WATER_M - 2).clip(0) * rise - 7 * (1 - ease(shore_m, -110, 25))

    def _crossing_index(self, road: Floats) -> int:
        return int(np.linalg.norm(road[:, None, ::2] - self._grounded[::2, 0, ::2], axis=2).min(axis=1).argmin())

    def _read_map(self, grid: Grid, points: Floats) -> Floats:
        return on_triangles(grid, *((points[:, ::2] - self._corner_m) * np.array([1, -1]) / MAP_CELL_M).T)

    def _at_map_height(self, points: Floats) -> Floats:
        return np.column_stack(
            [points[:, 0], np.maximum(self._read_map(self._relief_m, points), WATER_M + 1.5), points[:, 2]]
        )

    def _from_map(self, grid: Grid, west_m: float, north_m: float) -> Grid:
        column, row = (
            round((west_m - self._corner_m[0]) / MAP_CELL_M),
            round((self._corner_m[1] - north_m) / MAP_CELL_M),
        )
        weights = _spline(CELLS + 1)
        coarse = grid[row - 1 :, column - 1 :][: weights.shape[1], : weights.shape[1]].astype(np.float32)
        if not coarse.any():
            return np.zeros((CELLS + 1, CELLS + 1), np.float32)
        # Not `@`: BLAS rounds differently with the number of threads, and the route must be the same everywhere.
        return np.einsum("ik,kj->ij", np.einsum("ik,kj->ij", weights, coarse), weights.T.copy())

    def _land(self, tile: Tile) -> Land:
        west_m, north_m = (tile[0] - 0.5) * TILE_M, (tile[1] + 0.5) * TILE_M

        def distances(segments: Floats, reach_m: float) -> tuple[Grid, Grid]:
            return nearest(segments, west_m, north_m, CELL_M, (CELLS + 1, CELLS + 1), reach_m)

        heights_m = self._from_map(self._relief_m, west_m, north_m)
        river_m = distances(segments_of(self._geography.river), 100.0)[0]
        heights_m += (np.minimum(heights_m, WATER_M - 2.5) - heights_m) * (
            1 - ease(river_m, RIVER_HALF_WIDTH_M - 16, RIVER_HALF_WIDTH_M + 22)
        )
        road_m, road_height_m = distances(self._roads, _VERGE_REACH_M)
        _grade(heights_m, road_m, road_height_m, VERGE_M, _VERGE_REACH_M)
        _grade(heights_m, *distances(self._grounded, _EARTHWORKS_M), FORMATION_M, _EARTHWORKS_M)
        under_m, deck_m = distances(self._unroofed, _EARTHWORKS_M)
        _grade(heights_m, under_m, deck_m, FORMATION_M, _EARTHWORKS_M, fills=False)
        holes = self._open_tunnel(heights_m, west_m, north_m)
        cover = (self._from_map(grid, west_m, north_m) for grid in (self._woods, self._town, self._paved))
        return Land(heights_m.astype(np.float32), holes, under_m, road_m, *cover)

    def _open_tunnel(self, heights_m: Grid, west_m: float, north_m: float) -> NDArray[np.bool_]:
        """The ground steps up inside each portal's masonry, and the step is cut out where the bore passes."""
        line, marks_m = self._valley.main, CELL_M * np.arange(CELLS + 1)
        holes = np.zeros(heights_m.shape, bool)
        for at_m, inward in zip(TUNNEL_M, (1, -1), strict=True):
            pose, top_m = line.pose(at_m), line.height(at_m) + PORTAL_TOP_M
            if max(abs(west_m + TILE_M / 2 - pose.x), abs(north_m - TILE_M / 2 - pose.z)) > 0.7 * TILE_M:
                continue
            east_m, ahead_m = west_m + marks_m - pose.x, north_m - marks_m[:, None] - pose.z
            depth_m = inward * (east_m * np.sin(pose.heading) + ahead_m * np.cos(pose.heading))
            aside_m = np.abs(east_m * np.cos(pose.heading) - ahead_m * np.sin(pose.heading))
            inside = (depth_m >= PORTAL_STEP_M) & (depth_m < 300) & (aside_m < 200)
            highest_m = top_m + SIDE_SLOPE * np.hypot((depth_m - 44).clip(0), (aside_m - 22).clip(0))
            heights_m[inside] = heights_m.clip(np.where(aside_m < 22, top_m, -np.inf), highest_m)[inside]
            holes |= inside & (depth_m < PORTAL_STEP_M + 1.5 * CELL_M) & (aside_m < 11)
        return holes
