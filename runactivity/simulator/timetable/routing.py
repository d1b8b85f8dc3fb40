"""Finds a way for a train that has been told only where to go. It may have to reverse to get there."""

import heapq
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from runactivity.simulator.track.graph import TRUNK, Step, TrackGraph
from runactivity.simulator.track.paths import Leg

REVERSAL_COST_M = 400.0
PAST_THE_SWITCH_M = 25.0
MAX_HEADSHUNT_STEPS = 12

Goal = Callable[[Step], float | None]  # How far into that step the front is to stop, if it is the one.


@dataclass(frozen=True)
class Start:
    """The steps under a train, from its rear to its front as it would set off."""

    steps: Sequence[Step]
    rear_m: float  # Into the first.
    front_m: float  # Into the last.


@dataclass(frozen=True)
class _Trail:
    """The steps since the last reversal, linked backward so that trails share them."""

    step: Step
    before: "_Trail | None"
    legs: tuple[Leg, ...]  # Those that are finished.
    start_m: float

    def leg(self, graph: TrackGraph, end_m: float) -> Leg:
        """Ending that far into its last step."""
        steps, trail = [self.step], self.before
        while trail:
            steps.append(trail.step)
            trail = trail.before
        return Leg(steps[::-1], self.start_m, graph.length_of(steps[1:]) + end_m - self.start_m)

    def on(self, steps: Sequence[Step]) -> "_Trail":
        trail = self
        for step in steps:
            trail = replace(trail, step=step, before=trail)
        return trail


@dataclass(frozen=True)
class Router:
    graph: TrackGraph
    length_m: float  # Of the train.
    free_m: Callable[[Step, float], float]  # From that far into a step, how far into it the track is free.
    cost_m: Callable[[Step], float]

    def find(self, starts: Sequence[Start], goal: Goal) -> list[Leg] | None:
        order, seen = itertools.count(), set()
        waiting = [
            (0.0, next(order), _Trail(start.steps[0], None, (), start.rear_m).on(start.steps[1:]), start.front_m, False)
            for start in starts
        ]
        while waiting:
            cost_m, _, trail, at_m, has_arrived = heapq.heappop(waiting)
            if has_arrived:
                return [*trail.legs, trail.leg(self.graph, at_m)]
            if (trail.step, at_m) in seen:
                continue
            seen.add((trail.step, at_m))
            free_m, end_m = self.free_m(trail.step, at_m), goal(trail.step)
            if end_m is not None and at_m - 1 <= end_m <= free_m + 1:
                heapq.heappush(waiting, (cost_m + end_m - at_m, next(order), trail, end_m, True))
            elif free_m >= self.graph.length_m[trail.step.node]:
                for more_m, following in self._onward(trail):
                    total_m = cost_m + max(self.cost_m(trail.step) - at_m, 0.0) + more_m
                    heapq.heappush(waiting, (total_m, next(order), following, 0.0, False))
        return None

    def _onward(self, trail: _Trail) -> Iterator[tuple[float, _Trail]]:
        graph, ahead = self.graph, self.graph.junction_ahead(trail.step)
        for step in graph.choices_after(trail.step):
            yield 0.0, trail.on([step])
            if ahead and ahead[1] != TRUNK and (room := self._headshunt(step, self.length_m + PAST_THE_SWITCH_M)):
                steps, end_m = room
                legs = (*trail.legs, trail.on(steps).leg(graph, end_m))
                back = [each.reversed() for each in steps[::-1]]
                turned = _Trail(back[0], None, legs, graph.length_m[back[0].node] - end_m).on(back[1:])
                for other in graph.choices_after(back[-1]):
                    if other != trail.step.reversed():
                        yield REVERSAL_COST_M + 2 * self.length_m, turned.on([other])

    def _headshunt(self, step: Step, needed_m: float, depth: int = 0) -> tuple[list[Step], float] | None:
        """Free track of that length from the start of the step, and how far into its last step it ends."""
        length_m, free_m = self.graph.length_m[step.node], self.free_m(step, 0.0)
        if needed_m <= free_m:
            return [step], needed_m
        if free_m >= length_m and depth < MAX_HEADSHUNT_STEPS:
            for following in self.graph.choices_after(step):
                if room := self._headshunt(following, needed_m - length_m, depth + 1):
                    return [step, *room[0]], room[1]
        return None
