"""Platforms and speed limits, by the node that they stand on."""

import math
from collections import defaultdict
from dataclasses import dataclass

from runactivity.formats.problems import Problems
from runactivity.formats.track_items import LIMIT, RESUME, SpeedPost
from runactivity.simulator.track.graph import Place, Step, TrackGraph
from runactivity.simulator.track.way import Way


@dataclass(frozen=True, slots=True)
class Platform:
    station: str
    name: str
    items: tuple[int, int]
    start: Place
    length_m: float  # From `start`, toward the end of its node.
    passengers: int


class Lineside:
    def __init__(self, graph: TrackGraph, problems: Problems) -> None:
        self._graph = graph
        items = graph.database.items
        self._places = list(map(Place, items.node.tolist(), items.distance_m.tolist()))
        self._posts: dict[int, list[SpeedPost]] = defaultdict(list)
        for post in items.speed_posts:
            if post.kind == RESUME or (post.kind == LIMIT and post.value > 0):
                self._posts[self._places[post.item].node].append(post)

        self.platforms: dict[int, Platform] = {}  # By the item at either end.
        ends = {end.item: end for end in items.platforms}
        for end in items.platforms:
            other = ends.get(end.other_end, end)
            near, far = self._places[end.item], self._places[other.item]
            if other is end or near.node != far.node:
                problems.warn(
                    graph.database.where(near.node),
                    f"platform {end.name} has no other end on the same track; using this end alone",
                )
                far = near
            self.platforms[end.item] = Platform(
                end.station or end.name,
                end.name,
                (end.item, other.item),
                min(near, far),
                abs(far.distance_m - near.distance_m),
                max(end.passengers, other.passengers),
            )

    def limits_along(self, way: Way, direction: int, freight: bool) -> list[tuple[float, float]]:
        """(Distance on the way, speed) of each post that faces a train moving in that direction."""
        limits = []
        for index, step in enumerate(way.steps):
            for post in self._posts.get(step.node, ()):
                if post.applies_to(freight) and self._faces(post, step if direction > 0 else step.reversed()):
                    distance_m = way.distance_of(index, self._places[post.item].distance_m)
                    limits.append((distance_m, post.speed_mps if post.kind == LIMIT else math.inf))
        return limits

    def _faces(self, post: SpeedPost, step: Step) -> bool:
        _, (east, _, north) = self._graph.point_at(self._places[post.item])
        return bool(east * math.cos(post.angle) + north * math.sin(post.angle) > 0) == step.forward
