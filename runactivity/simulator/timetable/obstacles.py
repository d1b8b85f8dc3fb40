"""Where standing trains are, as the search for a way needs to know it."""

from collections import defaultdict
from collections.abc import Iterable

from runactivity.simulator.timetable.routing import Start
from runactivity.simulator.track.graph import Step
from runactivity.simulator.traffic.contacts import stretches
from runactivity.simulator.train import Train


class Obstacles:
    """The trains that will not get out of the way."""

    def __init__(self, trains: Iterable[Train], mover: Train, also: Train | None = None) -> None:
        self._lengths_m = mover.way.graph.length_m
        self._on_node: dict[int, list[tuple[list[float], Train]]] = defaultdict(list)
        for train in trains:
            if train is also or (train is not mover and not train.is_at_work):
                for node, ends_m in stretches(train.way, train.low_m, train.high_m).items():
                    self._on_node[node].append((ends_m, train))

    def first(self, step: Step, from_m: float) -> tuple[float, Train | None]:
        """How far into the step the track is free, and what ends it."""
        length_m = self._lengths_m[step.node]
        found = [
            (near_m, train)
            for (low_m, high_m), train in self._on_node.get(step.node, ())
            for near_m, far_m in [(low_m, high_m) if step.forward else (length_m - high_m, length_m - low_m)]
            if (near_m + far_m) / 2 > from_m
        ]
        return min(found, key=lambda each: each[0], default=(length_m, None))

    def free_m(self, step: Step, from_m: float) -> float:
        return self.first(step, from_m)[0]


def start_of(train: Train, direction: int) -> Start:
    way = train.way
    under = way.indices_between(train.low_m, train.high_m)
    first_m, last_m = way.bounds_m[under[0]], way.bounds_m[under[-1] + 1]
    steps = way.steps[under.start : under.stop]
    if direction > 0:
        return Start(steps, train.low_m - first_m, train.high_m - way.bounds_m[under[-1]])
    return Start(
        [step.reversed() for step in steps[::-1]], last_m - train.high_m, way.bounds_m[under[0] + 1] - train.low_m
    )
