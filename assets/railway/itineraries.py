"""Ways through a railway, and the path files that describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from assets.railway.layout import Track
from assets.railway.network import Network
from runactivity.formats.path import PassingPath, PathFile, PathPoint, write_path


@dataclass(frozen=True)
class Move:
    """A run in one direction, through those tracks in turn."""

    tracks: Sequence[Track]
    start_m: float
    end_m: float
    direction: int = 1
    waits: Sequence[tuple[Track, float, int]] = ()  # With the chainage, and the seconds or one of Open Rails' codes.
    passing: Sequence[Track] = ()  # Loops that it may take instead of the track that they leave and join.


@dataclass(frozen=True)
class Itinerary:
    """Between one move and the next the train reverses."""

    name: str
    moves: Sequence[Move]
    start_name: str = "Start"
    end_name: str = "End"


class _Mark(NamedTuple):
    at_m: float
    at_junction: bool = False
    wait: int | None = None


def write_itinerary(folder: Path, network: Network, itinerary: Itinerary) -> None:
    first = itinerary.moves[0]
    points, passing = [_point(network, first.tracks[0], _Mark(first.start_m))], []
    for move in itinerary.moves:
        points[-1] = replace(points[-1], reverses=move is not first)
        before = len(points)
        points += _points(network, move)
        passing += [_passing_path(network, points, before, loop, move.direction) for loop in move.passing]
    content = PathFile(itinerary.name, itinerary.start_name, itinerary.end_name, points, passing=passing)
    write_path(folder / "PATHS" / f"{itinerary.name}.pat", content)


def _point(network: Network, track: Track, mark: _Mark) -> PathPoint:
    x, y, z = (track.point(mark.at_m) + network.world.origin).tolist()
    return PathPoint((x, y, z), mark.at_junction, wait=mark.wait)


def _points(network: Network, move: Move) -> list[PathPoint]:
    """All but its start."""
    changes = [_change(one, other, move.direction) for one, other in pairwise(move.tracks)]
    entries = [_Mark(move.start_m), *(_Mark(entry_m, True) for _, entry_m in changes)]
    exits = [*(_Mark(exit_m, True) for exit_m, _ in changes), _Mark(move.end_m)]
    points = []
    for track, entry, leaving in zip(move.tracks, entries, exits, strict=True):
        marks = [_Mark(at_m, True) for at_m in network.railway.switches_on(track)]
        marks += [_Mark(at_m, wait=value) for there, at_m, value in move.waits if there is track]
        low_m, high_m = sorted((entry.at_m, leaving.at_m))
        passed = sorted((mark for mark in marks if low_m < mark.at_m < high_m), key=lambda mark: mark.at_m)
        for before, mark in pairwise([entry, *passed[:: move.direction], leaving]):
            # A point on plain track says which of two parallel tracks between the same switches is meant.
            if before.at_junction and mark.at_junction:
                points.append(_point(network, track, _Mark((before.at_m + mark.at_m) / 2)))
            points.append(_point(network, track, mark))
    return points


def _passing_path(network: Network, points: list[PathPoint], first: int, loop: Track, direction: int) -> PassingPath:
    assert loop.leaves
    assert loop.joins
    ends = [
        _point(network, host, _Mark(at_m, True))
        for host, at_m in ((loop.leaves, loop.start_m), (loop.joins, loop.end_m))
    ]
    leaves, rejoins = sorted(points.index(end, first) for end in ends)
    hosts, (start_m, end_m) = (loop.leaves, loop.joins)[::direction], (loop.start_m, loop.end_m)[::direction]
    through = _points(network, Move([hosts[0], loop, hosts[1]], start_m - direction, end_m + direction, direction))
    return PassingPath(leaves, rejoins, through[1:-2])


def _change(one: Track, other: Track, direction: int) -> tuple[float, float]:
    """The chainage on each of the switch that leads from one to the other."""
    first, second = (one, other)[::direction]
    chainages_m = (second.leaves_at_m, second.start_m) if second.leaves is first else (first.end_m, first.end_m)
    return (chainages_m[0], chainages_m[1]) if direction > 0 else (chainages_m[1], chainages_m[0])
