"""Puts up what belongs to the railway: stations, the viaduct and tunnel, posts, fences and crossings."""

import math
from itertools import groupby

import numpy as np

from assets.railway.alignment import Line, bearing_and_pitch
from assets.railway.layout import Berth, Track
from assets.railway.network import Network
from assets.route.landscape import Landscape
from assets.route.lines import DEPOT_SHED_M, TUNNEL_M, VIADUCT_M, AldValley
from assets.route.signs import name_shape, post_shape
from assets.route.structures import ARCH_M, UNIT_M
from runactivity.formats.writer import HexWord, Node
from runactivity.jit import Floats

CLEARANCE_M = 2.7  # From the middle of any track to a post.
FENCE_ASIDE_M = 6.0
_SHED_END_M = 168.0


class Lineside:
    def __init__(self, valley: AldValley, network: Network, landscape: Landscape) -> None:
        self._valley, self._network, self._world, self._landscape = valley, network, network.world, landscape

    def put_up(self) -> None:
        self._stations()
        self._engineering()
        self._posts()
        self._fences()

    def _along(self, shape: str, track: Track | Line, at_m: float, aside_m: float = 0.0, turned: bool = False) -> None:
        yaw, pitch = bearing_and_pitch(
            *(track.point(at_m + step, aside_m) for step in ((5, -5) if turned else (-5, 5)))
        )
        self._world.place(shape, track.point(at_m, aside_m), yaw, pitch)

    def _is_clear(self, track: Track, at_m: float, aside_m: float) -> bool:
        """Of every other track, the branch near its junction included."""
        valley, point = self._valley, track.point(at_m, aside_m)
        near = [
            (other, at_m)
            for other in valley.tracks
            if other.line is track.line and other.start_m <= at_m <= other.end_m
        ]
        shift_m = valley.single.leaves_at_m * (1 if track.line is valley.fell else -1)
        near += [
            (other, at_m + shift_m)
            for other in (valley.single, valley.down, valley.up)
            if other.line is not track.line and at_m + shift_m >= 0
        ]
        return all(math.dist(other.point(there_m)[::2], point[::2]) > CLEARANCE_M for other, there_m in near)

    def _stations(self) -> None:
        valley = self._valley
        platforms = sorted((berth for berth in valley.berths if berth.station), key=lambda berth: berth.station)
        for station, group in groupby(platforms, lambda berth: berth.station):
            berths = list(group)
            for berth in berths:
                self._platform(berth, under_shed=station == "Saltmouth")
            first = berths[0]
            if len(berths) == 2:
                self._along(
                    "footbridge", first.track, first.start_m + 14, (berths[1].track.offset_m - first.track.offset_m) / 2
                )
        for at_m in np.arange(8 + UNIT_M / 2, _SHED_END_M, UNIT_M).tolist():
            self._along("train_shed", valley.main, at_m)
        self._along("engine_shed", valley.depot[1], DEPOT_SHED_M)
        for track in valley.tracks:
            for at_m, host in ((track.start_m, track.leaves), (track.end_m, track.joins)):
                if host is None and not valley.table_at(track, at_m):
                    self._along("buffer_stop", track, at_m, turned=at_m == track.start_m)

    def _platform(self, berth: Berth, under_shed: bool) -> None:
        units_m = np.arange(berth.start_m + UNIT_M / 2, berth.end_m, UNIT_M).tolist()
        for at_m, way in ((berth.start_m, -1), (berth.end_m, 1)):
            self._along("ramp_right" if berth.side == way else "ramp_left", berth.track, at_m, turned=way < 0)
        for number, at_m in enumerate(units_m):
            pieces = ["island_platform" if under_shed else "platform"]
            if not under_shed and 0 <= number - len(units_m) // 2 + 1 < 2 + len(units_m) // 9:
                pieces.append("canopy")
            elif number > 1 or under_shed:
                pieces.append("platform_lamp")
            for shape in pieces:
                self._along(shape, berth.track, at_m, turned=berth.side < 0)
            if number % 3 == 2:
                self._along(name_shape(berth.station), berth.track, at_m - 5, turned=berth.side < 0)

    def _engineering(self) -> None:
        main = self._valley.main
        for shape, (start_m, end_m), unit_m in (
            ("viaduct_arch", VIADUCT_M, ARCH_M),
            ("tunnel_lining", TUNNEL_M, UNIT_M),
        ):
            for at_m in np.arange(start_m + unit_m / 2, end_m, unit_m).tolist():
                self._along(shape, main, at_m)
        for at_m in TUNNEL_M:
            self._along("tunnel_portal", main, at_m, turned=at_m == TUNNEL_M[1])

    def _posts(self) -> None:
        for post, item in self._network.post_items.items():
            outward = (-post.direction or -1) if post.track.offset_m == 0 else math.copysign(1, post.track.offset_m)
            aside_m = next(
                outward * metres
                for metres in (2.9, 4.2, 10.0, 30.0)
                if self._is_clear(post.track, post.at_m, outward * metres)
            )
            yaw = post.track.pose(post.at_m).heading + math.pi * (post.direction < 0)
            self._world.place(
                post_shape(post),
                post.track.point(post.at_m, aside_m),
                yaw,
                0.0,
                Node("TrItemId", 0, item),
                kind="Speedpost",
            )

    def _fences(self) -> None:
        valley = self._valley
        for track, side in ((valley.down, -1), (valley.up, 1), (valley.single, -1), (valley.single, 1)):
            skipped = [
                (berth.start_m - 5, berth.end_m + 5)
                for berth in valley.berths
                if berth.station and berth.track.line is track.line
            ]
            skipped += [VIADUCT_M, TUNNEL_M] if track.line is valley.main else []
            # Each panel is as long as a unit, so on a curve they are spaced by their own radius.
            marks_m = [0.0]
            while marks_m[-1] < track.end_m - UNIT_M:
                marks_m.append(
                    marks_m[-1]
                    + UNIT_M / (1 - (track.offset_m + side * FENCE_ASIDE_M) * track.line.curvature(marks_m[-1] + 10))
                )
            ends = np.array([track.point(at_m, side * FENCE_ASIDE_M) for at_m in marks_m])
            middles = (ends[:-1] + ends[1:]) / 2
            clear = self._landscape.sample("track_m", ends) > FENCE_ASIDE_M - 1
            clear = clear[:-1] & clear[1:] & (self._landscape.sample("road_m", middles) > 15)
            for points in (ends[:-1], middles, ends[1:]):
                clear &= np.abs(self._landscape.sample("heights_m", points) - points[:, 1]) < 0.15
            for index in np.flatnonzero(clear).tolist():
                if not any(start_m - UNIT_M < marks_m[index] < end_m for start_m, end_m in skipped):
                    self._world.place("fence", middles[index], *bearing_and_pitch(ends[index], ends[index + 1]))
                    if track is valley.single and side > 0 and index % 3 == 0:
                        self._along("telegraph_pole", track, marks_m[index], FENCE_ASIDE_M - 1.2)

    def level_crossing(self, line: Line, at_m: float, road_items: list[int]) -> None:
        items = [
            item
            for (track, there_m), item in self._network.crossing_items.items()
            if track.line is line and there_m == at_m
        ]
        self._along("double_deck" if len(items) > 1 else "single_deck", line, at_m)
        fields = (
            *(
                Node("LevelCrParameters", 25, 40),
                Node("CrashProbability", 0),
                Node("LevelCrData", HexWord(0), len(items)),
            ),
            Node("LevelCrTiming", 60, 60, 6),
            *(
                Node("TrItemId", database, item)
                for database, listed in enumerate((items, road_items))
                for item in listed
            ),
        )
        for side in (-1, 1):
            point: Floats = line.point(at_m - side * 3.4, side * (3.2 + 2.25 * len(items)))
            self._world.place(
                "crossing_barrier", point, line.pose(at_m).heading + math.pi * (side < 0), 0.0, *fields, kind="LevelCr"
            )
