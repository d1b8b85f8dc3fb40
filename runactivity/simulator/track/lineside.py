"""Platforms, sidings, posts, restrictions and level crossings, by the node that they stand on."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from runactivity.formats.problems import Problems
from runactivity.formats.signal_objects import LevelCrossing
from runactivity.formats.track_items import LIMIT, MILEPOST, RESUME, PlatformEnd, SidingEnd, SpeedPost
from runactivity.simulator.track.graph import Place, Step, TrackGraph
from runactivity.simulator.track.restrictions import Restriction
from runactivity.simulator.track.way import Way

Thing = TypeVar("Thing")


@dataclass(frozen=True, slots=True)
class Platform:
    station: str
    name: str
    items: tuple[int, int]
    start: Place
    length_m: float  # From `start`, toward the end of its node.
    passengers: int
    least_wait_s: float = 0.0


@dataclass(frozen=True, slots=True)
class Siding:
    name: str
    items: tuple[int, int]
    start: Place
    length_m: float


class Lineside:
    """The `_along` methods give distances as a driver going that way counts them, in order."""

    def __init__(
        self,
        graph: TrackGraph,
        problems: Problems,
        crossings: Iterable[LevelCrossing] = (),
        restrictions: Sequence[Restriction] = (),
    ) -> None:
        self._graph, self._problems, self.restrictions = graph, problems, restrictions
        items = graph.database.items
        self._places = list(map(Place, items.node.tolist(), items.distance_m.tolist()))
        self._faces_forward = cache(self._post_faces_forward)
        self._posts = self._by_node(
            (post.item, post)
            for post in items.speed_posts
            if post.kind in (RESUME, MILEPOST) or (post.kind == LIMIT and post.value > 0)
        )
        described = {item: crossing for crossing in crossings for item in crossing.items}
        self._crossings = self._by_node((item, described.get(item, LevelCrossing((item,)))) for item in items.crossings)

        ends = {end.item: end for end in items.platforms}
        self.platforms: dict[int, Platform] = {}  # By the item at either end, as are the sidings.
        for end in items.platforms:
            other = ends.get(end.other_end, end)
            passengers = max(end.passengers, other.passengers)
            extent = self._extent("platform", end, other)
            self.platforms[end.item] = Platform(end.station or end.name, end.name, *extent, passengers, end.min_wait_s)
        markers = {end.item: end for end in items.sidings}
        self.sidings = {
            end.item: Siding(end.name, *self._extent("siding", end, markers.get(end.other_end, end)))
            for end in items.sidings
        }
        self._platforms: dict[int, list[Platform]] = defaultdict(list)
        for platform in {min(platform.items): platform for platform in self.platforms.values()}.values():
            self._platforms[platform.start.node].append(platform)

    def posts_along(self, way: Way, direction: int) -> list[tuple[float, SpeedPost]]:
        """Mileposts, and the speed posts that face that way."""
        found = [
            (way.distance_of(index, self._places[post.item].distance_m) * direction, post)
            for index, step, (_, post) in _along(way, direction, self._posts)
            if post.kind == MILEPOST or self._faces_forward(post) == step.forward
        ]
        return sorted(found, key=lambda passing: passing[0])

    def crossings_along(self, way: Way, direction: int) -> list[tuple[float, LevelCrossing]]:
        found = [
            (way.distance_of(index, self._places[item].distance_m) * direction, crossing)
            for index, _, (item, crossing) in _along(way, direction, self._crossings)
        ]
        return sorted(found, key=lambda passing: passing[0])

    def platforms_along(self, way: Way, direction: int) -> list[tuple[float, Platform]]:
        """By their near ends."""
        found = [
            (
                way.distance_of(index, platform.start.distance_m) * direction - platform.length_m * (not step.forward),
                platform,
            )
            for index, step, platform in _along(way, direction, self._platforms)
        ]
        return sorted(found, key=lambda passing: passing[0])

    def restrictions_along(self, way: Way, direction: int) -> list[tuple[float, float, float]]:
        """From, to and speed."""
        return [
            (way.distance_of(index, from_m) * direction, way.distance_of(index, to_m) * direction, zone.speed_mps)
            for zone in self.restrictions
            for index, step, (governed, from_m, to_m) in _along(
                way, direction, {at[0].node: [at] for at in zone.stretches}
            )
            if step == governed
        ]

    def _by_node(self, things: Iterable[tuple[int, Thing]]) -> dict[int, list[tuple[int, Thing]]]:
        found = defaultdict(list)
        for item, thing in things:
            found[self._places[item].node].append((item, thing))
        return found

    def _extent(
        self, kind: str, end: PlatformEnd | SidingEnd, other: PlatformEnd | SidingEnd
    ) -> tuple[tuple[int, int], Place, float]:
        near, far = self._places[end.item], self._places[other.item]
        if other is end or near.node != far.node:
            message = f"{kind} {end.name} has no other end on the same track; using this end alone"
            self._problems.warn(self._graph.database.where_item(end.item), message)
            far = near
        return (end.item, other.item), min(near, far), abs(far.distance_m - near.distance_m)

    def _post_faces_forward(self, post: SpeedPost) -> bool:
        _, (east, _, north) = self._graph.point_at(self._places[post.item])
        return bool(east * math.cos(post.angle) + north * math.sin(post.angle) > 0)


def _along(way: Way, direction: int, by_node: Mapping[int, list[Thing]]) -> Iterator[tuple[int, Step, Thing]]:
    """Each thing on the way, with its step's index and that step as it is run."""
    for index, step in enumerate(way.steps):
        for thing in by_node.get(step.node, ()):
            yield index, step if direction > 0 else step.reversed(), thing
