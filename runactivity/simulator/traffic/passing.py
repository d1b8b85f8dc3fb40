"""Sends trains through their passing loops when the main line is needed by another."""

import math
from functools import reduce
from operator import or_

from runactivity.simulator.signalling.deadlock import both_ways, lane_set, section_set
from runactivity.simulator.signalling.interlocking import Interlocking
from runactivity.simulator.track.graph import Step
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.traffic.wayfinding import Wayfinding
from runactivity.simulator.train import Train

DECIDED_WITHIN_M = 3000.0  # Of the end of its authority. Until then a loop is kept for any train still to come.
MEETS_WITHIN_M = 15_000.0
MOST_TRIED_SINGLY = 20


class Passing:
    def __init__(self, interlocking: Interlocking, wayfinding: Wayfinding, trains: dict[int, Train]) -> None:
        self._interlocking, self._wayfinding, self._trains = interlocking, wayfinding, trains
        self._railway, self._prospects = interlocking.railway, interlocking.prospects

    def choose_loops(self, train: Train, is_near: bool) -> None:
        """`is_near` looks only at the next loops, and gives one up if no train is near it."""
        journey = train.journey
        if journey is None or not train.follows_path or not journey.course.path.loops:
            return
        forks_m = self._open_loops(train, journey, DECIDED_WITHIN_M if is_near else math.inf)
        changes = self._wanted(train, journey, forks_m, is_near) ^ forks_m.keys() & set(journey.course.loops)
        if changes and not self._change(train, journey, changes) and len(changes) > 1:
            for number in sorted(changes)[:MOST_TRIED_SINGLY]:
                self._change(train, journey, {number})

    def _change(self, train: Train, journey: Journey, loops: set[int]) -> bool:
        """It is undone if it would strand a train."""
        course, calls, stuck = journey.course, journey.calls, self._prospects.stuck(train)
        if not self._wayfinding.replan(train, tuple(sorted(set(course.loops) ^ loops))):
            return False
        if not self._prospects.stuck(train) <= stuck:
            self._wayfinding.adopt(train, course, calls)
            return False
        self._interlocking.cut_back(train, train.authority.end_m)
        return True

    def _open_loops(self, train: Train, journey: Journey, within_m: float) -> dict[int, float]:
        """Those whose first switch is not yet set for the train, and how far along it lies."""
        path, stage, end_m = journey.course.path, journey.progress.stage, train.authority.end_m
        ends_m = self._interlocking.line_of(train).node_ends_m
        forks_m = {
            number: ends_m.get(path.legs[stage].steps[loop.first - 1].node, end_m)
            for number, loop in enumerate(path.loops)
            if loop.leg == stage
        }
        return {number: fork_m for number, fork_m in forks_m.items() if end_m < fork_m < end_m + within_m}

    def _wanted(self, train: Train, journey: Journey, forks_m: dict[int, float], is_near: bool) -> set[int]:
        if not forks_m:
            return set()
        path, line, wanted = journey.course.path, self._interlocking.line_of(train), set()
        off_path = (other for other in self._trains.values() if not other.follows_path)
        parked = section_set(section for other in off_path for section in other.authority.occupied)
        others = [other for other in self._prospects.all() if other.train != train.id]
        for number, fork_m in forks_m.items():
            loop = path.loops[number]
            main, passing = map(self._lanes_against, (path.legs[loop.leg].steps[loop.first : loop.end], loop.steps))
            near = -1
            if is_near:
                near = section_set(line.sections_between(fork_m, fork_m + MEETS_WITHIN_M)) | both_ways(main | passing)
            # A train that stands there now is on its way through as well.
            coming = (other.rest | other.covers & ~other.against for other in others if other.covers & near)
            needed = parked if (main | passing) & parked else reduce(or_, coming, 0)
            if main & needed and not passing & needed:
                wanted.add(number)
        return wanted

    def _lanes_against(self, steps: list[Step]) -> int:
        sections = self._railway.sections
        return lane_set(
            2 * piece.section + (not step.forward)
            for step in steps
            for piece in sections.pieces[step.node]
            if piece.section >= sections.first_plain
        )
