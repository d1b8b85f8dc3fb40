"""Tracks beside a line, the switches between them, and what stands along them.

railway = Railway("Loop")
line = Line([straight(3000)])
main = railway.track(line, 0, 3000)
loop = railway.track(line, 1000, 1600, offset_m=4.5, leaves=main, joins=main)
railway.platform(loop, 1200, 1400, "Halt")
"""

import math
from dataclasses import dataclass, field

import numpy as np

from assets.railway.alignment import Line, Pose, straight
from runactivity.formats.coordinates import Tile
from runactivity.jit import Floats

SWITCH_RADIUS_M = 300.0
BRIDGE = "BRIDGE"  # The part of a table's shape that moves.
SIGNAL_ASIDE_M = 2.4


def slew_length(sideways_m: float) -> float:
    """The chainage that two reverse curves need to move a track sideways."""
    return math.sqrt(abs(sideways_m) * (4 * SWITCH_RADIUS_M - abs(sideways_m)))


@dataclass(eq=False)
class Track:
    """It runs the way its line does. Where it leaves or joins another track, the line must be straight."""

    line: Line
    start_m: float
    end_m: float
    offset_m: float = 0.0
    leaves: "Track | None" = None
    joins: "Track | None" = None
    leaves_at_m: float = 0.0  # On that track's line, which for a branch is another one.
    tunnels: list[tuple[float, float]] = field(default_factory=list)

    def slews(self) -> list[tuple[float, float, float]]:
        """(First chainage, offset before, offset after) of each sideways move."""
        moves = []
        if self.leaves and self.leaves.line is self.line:
            moves.append((self.start_m, self.leaves.offset_m, self.offset_m))
        if self.joins:
            moves.append(
                (self.end_m - slew_length(self.joins.offset_m - self.offset_m), self.offset_m, self.joins.offset_m)
            )
        return [move for move in moves if move[1] != move[2]]

    def bends_m(self) -> list[float]:
        """Every chainage at which its curvature changes."""
        slewing = [
            at_m + share * slew_length(after - before) for at_m, before, after in self.slews() for share in (0, 0.5, 1)
        ]
        return [*slewing, *self.line.joints_m]

    def pose(self, at_m: float) -> Pose:
        for first_m, before, after in self.slews():
            length_m, way = slew_length(after - before), math.copysign(1, after - before)
            if first_m <= at_m <= first_m + length_m:
                from_end_m = min(at_m - first_m, first_m + length_m - at_m)
                turn = math.asin(from_end_m / SWITCH_RADIUS_M)
                aside_m = way * SWITCH_RADIUS_M * (1 - math.cos(turn))
                pose = self.line.pose(at_m, before + aside_m if at_m - first_m < length_m / 2 else after - aside_m)
                return Pose(pose.x, pose.z, pose.heading + way * turn)
        return self.line.pose(at_m, self.offset_m)

    def point(self, at_m: float, aside_m: float = 0.0) -> Floats:
        pose = self.pose(at_m).aside(aside_m)
        return np.array([pose.x, self.line.height(at_m), pose.z])


@dataclass(frozen=True)
class Berth:
    """A platform or a named siding."""

    track: Track
    start_m: float
    end_m: float
    name: str
    station: str = ""  # Empty for a siding.
    side: int = -1  # Of the track: -1 left, +1 right.


@dataclass(frozen=True)
class Post:
    track: Track
    at_m: float
    value: float  # In km/h, or kilometres on a milepost.
    direction: int = 0  # Of the trains that a limit governs; 0 for a milepost.


@dataclass(frozen=True)
class Head:
    """With a `switch`, which is a side track, it is linked to the way into that track or the way past it."""

    type_name: str
    switch: Track | None = None
    diverging: bool = False
    back_facing: bool = False


@dataclass(frozen=True)
class Signal:
    track: Track
    at_m: float
    heads: tuple[Head, ...]
    direction: int  # Of the trains that it governs.
    shape: str
    features: tuple[str, ...]  # Such as USER1 and NUMBER_PLATE.
    aside_m: float  # To the right, as its trains see it.


@dataclass(frozen=True)
class Diamond:
    """Where two tracks cross on the level, with the chainage on each."""

    one: Track
    one_m: float
    other: Track
    other_m: float


@dataclass(frozen=True, eq=False)
class MovingTable:
    """A turntable or a transfer table. Its bridge starts on the first track."""

    kind: str  # "turntable" or "transfertable", which is also its shape's name.
    length_m: float
    middles_m: dict[Track, float]  # The chainage of the bridge's middle on each track that crosses the pit.


@dataclass
class Railway:
    name: str
    description: str = ""
    origin: Tile = (-6100, 14900)
    electrified: bool = True
    top_kph: float = 160.0
    tracks: list[Track] = field(default_factory=list)
    berths: list[Berth] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    crossings: list[tuple[Track, float]] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)
    diamonds: list[Diamond] = field(default_factory=list)
    signal_types: str | None = None  # The text of a sigcfg.dat, and of its scripts, in place of the built-in ones.
    signal_scripts: str | None = None
    tables: list[MovingTable] = field(default_factory=list)

    def track(
        self,
        line: Line,
        start_m: float,
        end_m: float,
        offset_m: float = 0.0,
        leaves: Track | None = None,
        joins: Track | None = None,
    ) -> Track:
        track = Track(line, start_m, end_m, offset_m, leaves, joins, start_m)
        for first_m, before, after in track.slews():
            if any(line.curvature(first_m + share * slew_length(after - before)) for share in (0.01, 0.5, 0.99)):
                raise ValueError(f"The switch at {first_m:.0f} m is not on straight line")
        self.tracks.append(track)
        return track

    def crossover(self, start_m: float, leaves: Track, joins: Track) -> Track:
        return self.track(
            leaves.line, start_m, start_m + slew_length(joins.offset_m - leaves.offset_m), joins.offset_m, leaves, joins
        )

    def branch(self, host: Track, at_m: float, line: Line) -> Track:
        """The line must start at `host.pose(at_m)`, and at its height."""
        self.tracks.append(Track(line, 0.0, line.length_m, leaves=host, leaves_at_m=at_m))
        return self.tracks[-1]

    def platform(self, track: Track, start_m: float, end_m: float, station: str, side: int = -1) -> Berth:
        number = 1 + sum(berth.station == station for berth in self.berths)
        self.berths.append(Berth(track, start_m, end_m, f"{station} {number}", station, side))
        return self.berths[-1]

    def siding(self, track: Track, start_m: float, end_m: float, name: str) -> Berth:
        self.berths.append(Berth(track, start_m, end_m, name))
        return self.berths[-1]

    def limit(self, track: Track, at_m: float, kph: float, direction: int = 1) -> None:
        self.posts.append(Post(track, at_m, kph, direction))

    def signal(
        self,
        track: Track,
        at_m: float,
        *heads: Head | str,
        direction: int = 1,
        shape: str = "",
        features: tuple[str, ...] = (),
        aside_m: float = -SIGNAL_ASIDE_M,
    ) -> Signal:
        """A head may be just its type's name. With none, it is a three-aspect colour light."""
        fitted = tuple(Head(head) if isinstance(head, str) else head for head in heads or ("Controlled",))
        shape = shape or "_".join(head.type_name.lower() + "_back" * head.back_facing for head in fitted)
        self.signals.append(Signal(track, at_m, fitted, direction, shape, features, aside_m))
        return self.signals[-1]

    def diamond(self, one: Track, one_m: float, other: Track, other_m: float) -> None:
        if math.dist(one.point(one_m), other.point(other_m)) > 1:
            raise ValueError(f"The tracks do not meet at {one_m:.0f} m and {other_m:.0f} m")
        self.diamonds.append(Diamond(one, one_m, other, other_m))

    def berth(self, name: str) -> Berth:
        return next(berth for berth in self.berths if berth.name == name)

    def turntable(self, track: Track, at_m: float, length_m: float, roads: dict[float, float]) -> list[Track]:
        """Returns new roads that radiate from it. Each is given by degrees clockwise from the track, and a length."""
        middle, heights_m, laid = track.pose(at_m), ((0.0, track.line.height(at_m)),), []
        for degrees, road_m in roads.items():
            start = Pose(middle.x, middle.z, middle.heading + math.radians(degrees)).after(-length_m / 2, 0.0)
            laid.append(self.track(Line([straight(length_m + road_m)], heights_m, start), 0.0, length_m + road_m))
        self.tables.append(MovingTable("turntable", length_m, {track: at_m} | dict.fromkeys(laid, length_m / 2)))
        return laid

    def transfer_table(self, tracks: list[Track], at_m: float, length_m: float) -> None:
        """Across parallel tracks, from left to right."""
        self.tables.append(MovingTable("transfertable", length_m, dict.fromkeys(tracks, at_m)))

    def table_at(self, track: Track, at_m: float) -> MovingTable | None:
        crossed = (table for table in self.tables if track in table.middles_m)
        return next((table for table in crossed if abs(at_m - table.middles_m[track]) <= table.length_m / 2), None)

    def switches_on(self, host: Track) -> dict[float, tuple[Track, bool]]:
        """By chainage: the other track, and whether it leaves here rather than joins."""
        leaving = {track.leaves_at_m: (track, True) for track in self.tracks if track.leaves is host}
        return leaving | {track.end_m: (track, False) for track in self.tracks if track.joins is host}
