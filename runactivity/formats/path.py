"""Paths (.pat): places to pass, by position. Fitting them to the track is the simulator's work."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from runactivity.formats.coordinates import tile_rows, world_positions
from runactivity.formats.parse import parse
from runactivity.formats.problems import NOWHERE, Problems, UnusableFile, Where
from runactivity.formats.tree import ROOT
from runactivity.formats.writer import HexWord, Node, counted, write_text

MAX_POINTS, MAX_REVERSALS = 20_000, 500
_NONE = 0xFFFFFFFF
_REVERSAL, _WAIT, _NOT_FOR_PLAYER = 1, 2, 0x20
_ON_PLAIN_TRACK, _AT_JUNCTION = 1, 2


@dataclass(frozen=True, slots=True)
class PathPoint:
    position: tuple[float, float, float]
    at_junction: bool = False
    reverses: bool = False
    wait: int | None = None  # Seconds, or one of Open Rails' codes.
    where: Where = NOWHERE


@dataclass(frozen=True, slots=True)
class PassingPath:
    """Another way between two points of the main path."""

    leaves: int
    rejoins: int
    points: list[PathPoint]  # Those in between.


@dataclass(frozen=True)
class PathFile:
    name: str
    start_name: str
    end_name: str
    points: list[PathPoint]  # The main path, in the order travelled.
    for_player: bool = True
    where: Where = NOWHERE
    passing: list[PassingPath] = field(default_factory=list)

    def __hash__(self) -> int:
        return hash((self.name, len(self.points), self.points[0]))


def read_path(path: Path, problems: Problems) -> PathFile:
    tree = parse(path, problems)
    root = np.array([tree.require("TrackPath", "a path")])
    places = tree.numbers(tree.descendants(ROOT, "TrackPDP"), 6)
    positions = world_positions(places).tolist()
    nodes = tree.descendants(ROOT, "TrPathNode")
    flags, links = tree.hex_words(nodes).tolist(), tree.numbers(nodes, 3, first=1).astype(np.int64).tolist()

    if len(nodes) > MAX_POINTS or sum(flag & _REVERSAL for flag in flags) > MAX_REVERSALS:
        limits = f"{MAX_POINTS:,} points or {MAX_REVERSALS} reversals"
        raise UnusableFile(path, f"the path has more than the limit of {limits}")

    def point(node: int) -> PathPoint:
        place = links[node][2]
        if not 0 <= place < len(places):
            raise UnusableFile(tree.where(nodes[node]), f"the path names point {place}, which does not exist")
        reverses = bool(flags[node] & _REVERSAL)
        wait = flags[node] >> 16 if flags[node] & _WAIT and not reverses else None
        at_junction = bool(places[place, 5] == _AT_JUNCTION)
        return PathPoint(tuple(positions[place]), at_junction, reverses, wait, tree.where(nodes[node]))

    points: dict[int, PathPoint] = {}
    node = 0
    while 0 <= node < len(nodes) and node not in points:
        points[node], node = point(node), links[node][0]
    if len(points) < 2:
        raise UnusableFile(path, "the path has fewer than two points")
    if node not in (_NONE, -1):
        last = points[next(reversed(points))]
        problems.warn(last.where, "the path does not lead on to a new point; ending it here")

    name, identifier, start, end = (
        tree.texts(tree.child(root, key))[0] for key in ("Name", "TrPathName", "TrPathStart", "TrPathEnd")
    )
    for_player = not tree.hex_words(tree.child(root, "TrPathFlags"))[0] & _NOT_FOR_PLAYER
    passing = [
        PassingPath(leaves, rejoins, list(map(point, between)))
        for leaves, rejoins, between in _passing_chains(list(points), [link[1] for link in links])
    ]
    return PathFile(
        name or identifier or path.stem, start, end, list(points.values()), for_player, Where(path), passing
    )


def _passing_chains(main: list[int], sidings: list[int]) -> Iterator[tuple[int, int, list[int]]]:
    """Where each leaves the main path and rejoins it, and its nodes in between."""
    order, seen = {node: index for index, node in enumerate(main)}, set(main)
    for leaves, first in enumerate(main):
        node, between = sidings[first], []
        while 0 <= node < len(sidings) and node not in seen:
            seen.add(node)
            between.append(node)
            node = sidings[node]
        if order.get(node, -1) > leaves:
            yield leaves, order[node], between


def write_path(path: Path, content: PathFile) -> None:
    points, sidings = list(content.points), dict[int, int]()
    for passing in content.passing:
        chain = [passing.leaves, *range(len(points), len(points) + len(passing.points)), passing.rejoins]
        sidings.update(pairwise(chain))
        points += passing.points
    places, nodes = [], []
    for index, point in enumerate(points):
        kind = (_AT_JUNCTION, 0) if point.at_junction else (_ON_PLAIN_TRACK, 1)
        places.append(Node("TrackPDP", *tile_rows(np.array(point.position)).tolist(), *kind))
        flags = _REVERSAL if point.reverses else 0 if point.wait is None else point.wait << 16 | _WAIT
        following = index + 1 if index + 1 < len(content.points) else _NONE
        nodes.append(Node("TrPathNode", HexWord(flags), following, sidings.get(index, _NONE), index))
    description = Node(
        "TrackPath",
        Node("TrPathName", path.stem),
        Node("TrPathFlags", HexWord(0 if content.for_player else _NOT_FOR_PLAYER)),
        Node("Name", content.name),
        Node("TrPathStart", content.start_name),
        Node("TrPathEnd", content.end_name),
        counted("TrPathNodes", nodes),
    )
    write_text(path, "P0", Node("Serial", 1), Node("TrackPDPs", *places), description)
