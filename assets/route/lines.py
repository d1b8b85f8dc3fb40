"""Ald Valley's track: a double main line from the coast to a lake, and a branch into the fells."""

from assets.railway.alignment import Line, Pose, left, right, straight
from assets.railway.layout import Post, Railway, slew_length

DESCRIPTION = (
    "From the port of Saltmouth an electrified main line follows the River Ald inland, strides across it on "
    "twenty arches, and burrows under Raven Hill to reach the lake at Aldwater. At Aldmoor a single track "
    "turns away and climbs at 1 in 50 to the quarry at High Fell. Trains keep to the left."
)
TRACK_OFFSET_M = 2.25
ISLAND_OFFSET_M = 13.55  # Of a track on the far side of an island platform.
VIADUCT_M, TUNNEL_M, JUNCTION_M = (11_280.0, 11_760.0), (13_200.0, 14_000.0), 17_450.0
DEPOT_SHED_M, TURNTABLE_M, COAL_STAGE_M = 16_010.0, 16_055.0, 16_095.0
TURNTABLE_LENGTH_M = 26.0

_MAIN_PLAN = (
    *(straight(1000), right(600, 1200), straight(400), left(800, 1000), straight(1000)),  # To 3.8 km.
    *(left(700, 1400), straight(700), right(1200, 1300), straight(500), left(800, 1500), straight(1100)),  # 8.8
    *(right(900, 1400), straight(400), left(900, 1100), straight(1000)),  # 12.0
    *(right(800, 1300), straight(1400), left(700, 1500), straight(2900)),  # 17.8
    *(right(1100, 1400), straight(900), left(1300, 1600), straight(1400)),  # 22.5
    *(left(900, 1300), straight(600), right(1500, 1200), straight(1500)),  # 27.0
)
_MAIN_HEIGHTS = (
    *((0, 15), (1200, 15), (2900, 19), (3700, 19), (6000, 16), (7800, 20), (8500, 20), (11_000, 40), (12_000, 40)),
    *((15_000, 32), (18_200, 32), (21_400, 15), (22_600, 15), (24_400, 20), (26_000, 14.5)),
)
_BRANCH_PLAN = (
    *(left(300, 500), straight(500), left(400, 600), straight(600), right(600, 500), straight(400)),  # To 2.8 km.
    *(left(700, 450), straight(1200), right(700, 400), straight(400), left(600, 400), straight(300)),  # 6.7
    *(right(500, 450), straight(1500), left(700, 400), straight(400), right(900, 450), straight(400)),  # 11.1
    *(left(700, 500), straight(1200)),  # 13.0
)
_BRANCH_HEIGHTS = ((0, 32), (700, 32), (3900, 96), (4400, 96), (7400, 156), (8500, 156), (11_900, 224))


class AldValley(Railway):
    def __init__(self) -> None:
        super().__init__("Ald Valley", DESCRIPTION)
        self.main = Line(_MAIN_PLAN, _MAIN_HEIGHTS, Pose(0, 0, 0.1))
        self.down, self.up = (self.track(self.main, 0, self.main.length_m, side * TRACK_OFFSET_M) for side in (-1, 1))
        self.down.tunnels = self.up.tunnels = [TUNNEL_M]
        self.fell = Line(_BRANCH_PLAN, _BRANCH_HEIGHTS, self.down.pose(JUNCTION_M))
        self.single = self.branch(self.down, JUNCTION_M, self.fell)
        self._lay_saltmouth()
        for station, start_m, length_m in (
            ("Tanners Green", 3200, 160),
            ("Withy Mead", 8100, 160),
            ("Aldmoor Junction", 16_900, 220),
            ("Heron Quay", 21_900, 160),
        ):
            self._platform_pair(station, start_m, start_m + length_m)
        self._lay_aldmoor()
        self._lay_aldwater()
        self._lay_branch()
        self._set_limits()
        self.road_crossings = [(self.main, at_m) for at_m in (3080, 5000, 8380, 19_400, 22_200)] + [
            (self.fell, at_m) for at_m in (4270, 8380)
        ]
        for line, at_m in self.road_crossings:
            self.crossings += [
                (track, at_m) for track in ((self.down, self.up) if line is self.main else (self.single,))
            ]

    def _platform_pair(self, station: str, start_m: float, end_m: float) -> None:
        self.platform(self.down, start_m, end_m, station, -1)
        self.platform(self.up, start_m, end_m, station, 1)

    def _lay_saltmouth(self) -> None:
        self._platform_pair("Saltmouth", 8, 248)
        for side, host in ((-1, self.down), (1, self.up)):
            outer = self.track(self.main, 0, 420, side * ISLAND_OFFSET_M, joins=host)
            self.platform(outer, 8, 248, "Saltmouth", -side)
        self.leaving_saltmouth = self.crossover(460, self.up, self.down)
        self.entering_saltmouth = self.crossover(570, self.down, self.up)

    def _lay_aldmoor(self) -> None:
        """The yard is left of the main line and the depot right. Each road is a ladder off the one before."""
        self.yard = [self.track(self.main, 15_300, 16_700, -9.0, self.down, self.down)]
        for road in range(1, 4):
            self.yard.append(
                self.track(
                    self.main, 15_320 + 85 * road, 16_680 - 85 * road, -9.0 - 5 * road, self.yard[-1], self.yard[-1]
                )
            )
        for road, track in enumerate(self.yard):
            self.siding(track, 15_680, 16_320, f"Aldmoor Yard {road + 1}")
        self.depot = [self.track(self.main, 15_940, 16_600, 12.0, joins=self.up)]
        for road in range(1, 3):
            self.depot.append(self.track(self.main, 15_940, 16_560 - 90 * road, 12.0 + 5 * road, joins=self.depot[-1]))
        for road, track in enumerate(self.depot):
            self.siding(track, 15_950, 16_250, f"Aldmoor Depot {road + 1}")
        self.table_road = self.track(self.main, 16_010, 16_290, 50.0, joins=self.depot[-1])
        self.spurs = self.turntable(self.table_road, TURNTABLE_M, TURNTABLE_LENGTH_M, dict.fromkeys((155, 130), 34.0))
        for number, spur in enumerate(self.spurs, 1):
            self.siding(spur, TURNTABLE_LENGTH_M + 1, spur.end_m - 1, f"Turntable Spur {number}")
        self.from_depot = self.crossover(16_750, self.up, self.down)
        self.from_branch = self.crossover(17_250, self.up, self.down)

    def _lay_aldwater(self) -> None:
        self.entering_aldwater = self.crossover(26_350, self.down, self.up)
        self.leaving_aldwater = self.crossover(26_500, self.up, self.down)
        self._platform_pair("Aldwater", 26_752, 26_992)

    def _lay_branch(self) -> None:
        self.platform(self.single, 4080, 4200, "Scar Foot", -1)
        self.loop = self.track(self.fell, 7620, 8240, 4.5, self.single, self.single)
        self.platform(self.single, 7860, 7980, "Windy Nick", -1)
        self.platform(self.loop, 7860, 7980, "Windy Nick", 1)
        self.platform(self.single, 12_850, 12_990, "High Fell", -1)
        self.quarry = [self.track(self.fell, 12_150, 12_800, 7.0, leaves=self.single)]
        self.quarry.append(self.track(self.fell, 12_170 + slew_length(7.0), 12_800, 12.0, leaves=self.quarry[0]))
        for road, track in enumerate(self.quarry):
            self.siding(track, 12_400, 12_790, f"High Fell Quarry {road + 1}")

    def _set_limits(self) -> None:
        """Each pair is a chainage, and the limit from there to the next."""
        main = (
            (0, 40),
            (700, 100),
            (2900, 120),
            (5200, 140),
            (10_000, 120),
            (12_100, 140),
            (17_900, 160),
            (22_400, 130),
            (26_200, 40),
        )
        fell = ((0, 50), (800, 70), (4600, 60), (7560, 40), (8300, 60), (12_050, 30))
        for outward, inward, zones in ((self.down, self.up, main), (self.single, self.single, fell)):
            ends_m = [*(start_m for start_m, _ in zones[1:]), inward.end_m - 280]
            for (start_m, kph), end_m in zip(zones, ends_m, strict=True):
                self.limit(outward, start_m or (60 if outward is self.single else 5), kph, 1)
                self.limit(inward, end_m, kph, -1)
            self.posts += [Post(outward, 1000.0 * km + 12, km) for km in range(1, int(outward.end_m // 1000))]
        self.limit(self.yard[0], 15_400, 25, 1)
        self.limit(self.down, 16_830, 100, 1)
        self.limit(self.down, 26_700, 40, -1)
        self.limit(self.up, 17_200, 140, -1)
