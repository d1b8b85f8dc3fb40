"""Sends trains through their passing loops when the main line is needed by another."""

from functools import reduce
from operator import or_

from runactivity.simulator.signalling.deadlock import both_ways, lane_set
from runactivity.simulator.signalling.interlocking import Interlocking
from runactivity.simulator.track.graph import Step
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.traffic.wayfinding import Wayfinding
from runactivity.simulator.train import Train

DECIDED_WITHIN_M = 3000.0  # Of the end of its authority. Until then a loop is kept for any train still to come.
MEETS_WITHIN_M = 15_000.0


class Passing:
    def __init__(self, interlocking: Interlocking, wayfinding: Wayfinding, trains: dict[int, Train]) -> None:
        self._interlocking, self._wayfinding, self._trains = interlocking, wayfinding, trains
        self._railway, self._prospects = interlocking.railway, interlocking.prospects

    def choose_loops(self, train: Train, is_near: bool) -> None:
        """A change is undone if it would strand a train. `is_near` also gives up a loop that no train is near."""
        journey = train.journey
        if journey is None or not train.follows_path or not journey.course.path.loops:
            return
        for number, fork_m in self._open_loops(train, journey):
            is_next = fork_m < train.authority.end_m + DECIDED_WITHIN_M
            if is_near and not is_next:
                break
            course, calls = journey.course, journey.calls
            if self._wants(train, journey, number, fork_m if is_near else None) != (number in course.loops):
                stuck = self._prospects.stuck(train)
                loops = tuple(sorted(set(course.loops) ^ {number}))
                if self._wayfinding.replan(train, loops) and not self._prospects.stuck(train) <= stuck:
                    self._wayfinding.adopt(train, course, calls)
                elif journey.course.loops == loops:
                    self._interlocking.cut_back(train, train.authority.end_m)

    def _open_loops(self, train: Train, journey: Journey) -> list[tuple[int, float]]:
        """Those whose first switch is not yet set for the train, and how far along it lies."""
        course, graph, found = journey.course, self._railway.graph, []
        for number, loop in enumerate(course.path.loops):
            if loop.leg == journey.progress.stage:
                leg = course.path.legs_by(graph, [taken for taken in course.loops if taken < number])[loop.leg]
                before = len(leg.steps) - len(course.path.legs[loop.leg].steps) + loop.first
                fork_m = journey.stage.start_m - leg.start_m + graph.length_of(leg.steps[:before])
                found += [(number, fork_m)] * (fork_m > train.authority.end_m)
        return found

    def _wants(self, train: Train, journey: Journey, number: int, fork_m: float | None) -> bool:
        path = journey.course.path
        loop = path.loops[number]
        main, passing = (
            self._lanes_against(path.legs[loop.leg].steps[loop.first : loop.end]),
            self._lanes_against(loop.steps),
        )
        parked = lane_set(
            2 * section
            for other in self._trains.values()
            if not other.follows_path
            for section in other.authority.occupied
        )
        if both_ways(main) & parked or both_ways(passing) & parked:
            return not both_ways(passing) & parked
        others = [other for other in self._prospects.all() if other.train != train.id]
        if fork_m is not None:
            line = self._interlocking.line_of(train)
            near = both_ways(
                lane_set(2 * section for section in line.sections_between(fork_m, fork_m + MEETS_WITHIN_M))
            )
            others = [other for other in others if other.covers & (near | both_ways(main | passing))]
        # A train that stands there now is on its way through as well.
        wanted = reduce(or_, (other.rest | other.covers & ~other.against for other in others), 0)
        return bool(main & wanted) and not passing & wanted

    def _lanes_against(self, steps: list[Step]) -> int:
        sections = self._railway.sections
        return lane_set(
            2 * piece.section + (not step.forward)
            for step in steps
            for piece in sections.pieces[step.node]
            if piece.section >= sections.first_plain
        )
