"""Keeps each train's way true: on its path while it follows one, and otherwise as the switches lie."""

import math

import numpy as np

from runactivity.simulator.physics.records import GRAVITY
from runactivity.simulator.signalling.interlocking import UNSIGNALLED_REACH_M, Interlocking
from runactivity.simulator.signalling.tracking import Tracking
from runactivity.simulator.signalling.views import Mode
from runactivity.simulator.track.way import Way
from runactivity.simulator.traffic.calls import Call, moved_calls
from runactivity.simulator.traffic.course import Course, Stage, plan_course
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.train import Train

COMFORTABLE_MPS2 = 0.65
BRAKE_RESERVE = 0.55  # The share of the brakes that the driver plans to use.
SETTING_BACK_MPS = 0.4
EXPLORES_FROM_M = 1500.0  # Before the end of a path with no more stops on it.


class Wayfinding:
    def __init__(self, interlocking: Interlocking, tracking: Tracking) -> None:
        self._railway, self._interlocking, self._tracking = interlocking.railway, interlocking, tracking

    def stage_front_m(self, train: Train, stage: Stage) -> float | None:
        """Where the train is in that stage's distances, if it is on that stage's track."""
        found = _find_on(train, stage)
        return None if found is None else (train.end_m(stage.direction) + found[2]) * stage.direction

    def take_up(self, train: Train, journey: Journey) -> bool:
        """Puts a train on the present stage of a journey, whichever way round it stands. False if it is not there."""
        if _find_on(train, journey.stage) is None:
            course = journey.course
            turned = plan_course(self._railway, course.path, course.length_m, -course.stages[0].direction, course.loops)
            if _find_on(train, turned.stages[journey.progress.stage]) is None:
                return False
            journey.course = turned
        train.journey = journey
        return self.join(train, journey.stage)

    def join(self, train: Train, stage: Stage) -> bool:
        if (found := _find_on(train, stage)) is None:
            return False
        train.way = _spliced(train, stage, *found)
        train.state.bodies["position_m"] += found[2]
        train.authority.mode = "auto"
        self.restart(train, stage.direction)
        return True

    def turn(self, train: Train) -> bool:
        """Begins the journey's next stage. False if the train does not stand clear of the switch that it needs."""
        journey = train.journey
        assert journey
        following = journey.course.stages[journey.progress.stage + 1]
        if _find_on(train, following) is None:
            return False
        journey.turn()
        return train.authority.mode == "manual" or self.join(train, following)

    def replan(self, train: Train, loops: tuple[int, ...] | None = None) -> bool:
        """For the train's present length, and by those passing loops. False if that would lose it a stop."""
        journey = train.journey
        assert journey
        old = journey.course
        loops = old.loops if loops is None else loops
        course = plan_course(self._railway, old.path, train.spec.length_m, old.stages[0].direction, loops)
        if (calls := moved_calls(self._railway, journey.calls, course)) is None:
            return False
        self.adopt(train, course, calls)
        return True

    def adopt(self, train: Train, course: Course, calls: list[Call]) -> None:
        """A course that differs from the present one only beyond the train's authority."""
        journey = train.journey
        assert journey
        journey.course, journey.calls = course, calls
        if train.follows_path and (found := _find_on(train, journey.stage)):
            train.way = _spliced(train, journey.stage, *found)

    def restart(self, train: Train, direction: int) -> None:
        self._tracking.enter(train, direction)
        train.now.planned_mps2 = _planned_deceleration(train, direction)
        train.now.stop_m = -math.inf

    def leave_path(self, train: Train, mode: Mode) -> None:
        train.authority.mode = mode
        self._interlocking.cut_back(train, math.inf if mode == "explorer" else -math.inf)

    def follow(self, train: Train) -> None:
        """For a train that may go anywhere: a person's, or one that is rolling away."""
        authority, journey = train.authority, train.journey
        if (direction := _chosen_direction(train)) != authority.direction:
            if not (journey and authority.mode == "explorer" and self._is_heading_for(train, journey, direction)):
                authority.mode = "explorer" if authority.mode == "auto" else authority.mode
                self.restart(train, direction)
        elif journey and authority.mode == "auto" and _has_run_out(train, journey):
            self.leave_path(train, "explorer")
        reach_m = 10.0 + 2 * abs(train.now.speed_mps)
        ahead_m = UNSIGNALLED_REACH_M if train.has_driver and not train.follows_path else reach_m
        self.obey_switches(train, train.rear_m - reach_m, max(train.front_m + ahead_m, authority.end_m))

    def obey_switches(self, train: Train, from_m: float, to_m: float) -> None:
        """Lays the way again if, in that stretch, it ends too soon or a switch leads elsewhere."""
        way, line, switches = train.way, self._interlocking.line_of(train), self._interlocking.state.switches
        front_m, rear_m, graph = train.front_m, train.rear_m, way.graph
        astray = [
            points
            for points in line.points_between(from_m, to_m)
            if switches[points.junction] != points.leg
            if (points.facing and points.at_m > front_m) or (not points.facing and points.at_m < rear_m)
        ]
        low_m, high_m = sorted(at_m * train.authority.direction for at_m in (from_m, to_m))
        runs_on = (high_m > way.bounds_m[-1] and graph.step_after(way.steps[-1], switches)) or (
            low_m < way.bounds_m[0] and graph.step_after(way.steps[0].reversed(), switches)
        )
        if not astray and not runs_on:
            return
        if train.follows_path and all(points.at_m < rear_m for points in astray) and not runs_on:
            end_m = line.bounds_m[-1]
        else:
            end_m = front_m
            train.authority.mode = "explorer" if train.authority.mode == "auto" else train.authority.mode
        kept = way.indices_between(rear_m * train.authority.direction, end_m * train.authority.direction)
        train.way = Way.through(graph, way.steps[kept.start : kept.stop], way.bounds_m[kept.start], switches)
        if ahead_m := [points.at_m for points in astray if points.at_m > front_m]:
            self._interlocking.cut_back(train, line.bounds_m[line.cells(ahead_m[0] - 0.01, ahead_m[0])[0]])

    def _is_heading_for(self, train: Train, journey: Journey, direction: int) -> bool:
        """Back on its path and going its way, it is given that path again."""
        return direction == journey.stage.direction and not journey.progress.at_end and self.join(train, journey.stage)


def _find_on(train: Train, stage: Stage) -> tuple[int, int, float] | None:
    """The step under the leading end, in the train's way and in the stage's, and how their distances differ."""
    ours = train.way.index_at(train.end_m(stage.direction))
    start_m = train.way.bounds_m[ours]
    matches = [(stage.way.bounds_m[theirs] - start_m, theirs) for theirs in stage.way.indices_of(train.way.steps[ours])]
    if not matches:
        return None
    shift_m, theirs = min(matches, key=lambda match: abs(match[0]))
    return ours, theirs, shift_m if abs(shift_m) > 1e-6 else 0.0


def _spliced(train: Train, stage: Stage, ours: int, theirs: int, shift_m: float) -> Way:
    """The stage's way, but for the track that the train stands on."""
    under, steps = train.way.indices_between(train.low_m, train.high_m), train.way.steps
    first = theirs - (ours - under.start)
    if first >= 0 and stage.way.steps[first : first + len(under)] == steps[under.start : under.stop]:
        return stage.way
    if stage.direction > 0:
        return Way(stage.way.graph, steps[:ours] + stage.way.steps[theirs:], train.way.bounds_m[0] + shift_m)
    return Way(stage.way.graph, stage.way.steps[:theirs] + steps[ours:], stage.way.bounds_m[0])


def _chosen_direction(train: Train) -> int:
    now, direction = train.now, train.authority.direction
    if abs(now.speed_mps) > (SETTING_BACK_MPS if train.follows_path else SETTING_BACK_MPS / 4):
        return int(math.copysign(1, now.speed_mps))
    wanted = now.controls.reverser * train.spec.whole["facing"][0]
    return int(math.copysign(1, wanted)) if wanted and train.has_driver and not train.follows_path else direction


def _has_run_out(train: Train, journey: Journey) -> bool:
    """In a timetable the line beyond its end is not offered to it, since others are booked to use it."""
    is_timetabled = journey.orders.couples_by_command
    if journey.is_on_last_stage and journey.next_call is None and journey.next_wait is None and not is_timetabled:
        return journey.stage.end_m - train.front_m < EXPLORES_FROM_M and train.authority.end_m >= journey.stage.end_m
    return train.front_m + 2 * abs(train.now.speed_mps) > train.authority.end_m >= journey.stage.end_m


def _planned_deceleration(train: Train, direction: int) -> float:
    fixed, pieces = train.spec.whole[0], train.way.pieces
    heights_m = np.append(0, np.cumsum(pieces["gradient"] * (pieces["end_m"] - pieces["start_m"])))
    span_m = max(train.spec.length_m, 300.0)
    marks_m = np.append(pieces["start_m"], pieces["end_m"][-1])
    fall = (heights_m - np.interp(marks_m + direction * span_m, marks_m, heights_m)).max() / span_m
    available_mps2 = min(fixed.brake_n / fixed.mass_kg, 1.3) - GRAVITY * max(fall, 0.0)
    braking = train.journey.orders.braking if train.journey else 1.0
    planned_mps2 = np.clip(BRAKE_RESERVE * available_mps2, 0.05, COMFORTABLE_MPS2)
    return float(min(planned_mps2 * braking, max(0.8 * available_mps2, planned_mps2)))
