"""Movements that are no service: along a named path, to a named track, or up to another train."""

import math
from collections.abc import Callable
from dataclasses import replace

from runactivity.formats.problems import UnusableFile
from runactivity.simulator.timetable import legs
from runactivity.simulator.timetable.obstacles import Obstacles, start_of
from runactivity.simulator.timetable.pace import CLOSE_GAP_M, drive_off, orders_for, train_ahead
from runactivity.simulator.timetable.routing import Goal, Router
from runactivity.simulator.timetable.shift import PATIENCE_S, Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.timetable.tasks import Follow, GoTo, Reach
from runactivity.simulator.track.graph import Step
from runactivity.simulator.track.paths import TrackPath
from runactivity.simulator.traffic.contacts import stretches
from runactivity.simulator.traffic.course import SIGNAL_GAPS_M, plan_course
from runactivity.simulator.traffic.journey import NEAR_M, Journey, Progress
from runactivity.simulator.train import Train

BEFORE_PATH_M = 500.0  # A train that stands this far short of a path's first point may still take it.
LOOK_AGAIN_S = 30.0
WRONG_WAY_COST = 3.0
ARRIVED_WITHIN_M = 3.0


def find_way(shift: Shift, train: Train, job: Job, obstacles: Obstacles, goal: Goal) -> TrackPath | None:
    graph, signals = shift.railway.graph, shift.railway.signals.on_node

    def cost_m(step: Step) -> float:
        facing = [signal.forward == step.forward for signal in signals.get(step.node, ()) if signal.is_normal]
        return graph.length_m[step.node] * (WRONG_WAY_COST if facing and not any(facing) else 1.0)

    router, ahead = Router(graph, train.spec.length_m, obstacles.free_m, cost_m), train.authority.direction
    found = router.find([start_of(train, job.heading)], goal) if job.heading else None
    found = found or router.find([start_of(train, ahead), start_of(train, -ahead)], goal)
    return TrackPath("", found) if found else None


def take_up(shift: Shift, train: Train, journey: Journey) -> bool:
    """Only if the train stands on the journey's first stage. Otherwise nothing changes."""
    course, wayfinding = journey.course, shift.control.wayfinding
    for direction in (1, -1):
        turned = plan_course(shift.railway, course.path, course.length_m, direction)
        front_m = wayfinding.stage_front_m(train, stage := turned.stages[0])
        if front_m is not None and stage.start_m - BEFORE_PATH_M < front_m < stage.end_m + course.length_m:
            journey.course = turned
            return wayfinding.take_up(train, journey)
    return False


def set_off(shift: Shift, train: Train, job: Job, path: TrackPath, top_mps: float = math.inf) -> Journey | None:
    """A service that the train is working is put aside meanwhile."""
    before, stops = train.journey, train.stops
    journey = Journey.begun(
        plan_course(shift.railway, path, train.spec.length_m), [], orders_for(shift, job, is_shunting=True)
    )
    if not take_up(shift, train, journey):
        return None
    if before and not before.orders.is_shunting:
        job.paused, train.served = before, stops
    drive_off(shift, train, job, journey, top_mps)
    job.phase = 1
    return journey


def set_off_for(shift: Shift, train: Train, job: Job, obstacles: Obstacles, goal: Goal, what: str) -> Journey | None:
    """It keeps looking for a while if there is no way."""
    if path := find_way(shift, train, job, obstacles, goal):
        shift.tell(train, f"Next, drive to {what}")
        return set_off(shift, train, job, path)
    if shift.waited_s(job) > PATIENCE_S:
        raise UnusableFile(shift.where(job), f"it finds no free way to {what}")
    job.wake_s = shift.clock_s + LOOK_AGAIN_S
    return None


def has_arrived(shift: Shift, train: Train) -> bool:
    """At the end of its journey, or behind a train that stands at that end and is going nowhere."""
    journey = train.journey
    if journey is None:
        return True
    if not train.is_standing or not journey.is_on_last_stage or journey.next_call:
        return False
    if journey.progress.at_end and (
        not train.is_driven_by_computer or train.front_m > journey.stage.end_m - ARRIVED_WITHIN_M
    ):
        return True
    if (train.authority.waited_s or not train.is_driven_by_computer) and (other := train_ahead(shift, train)):
        line, end_m = shift.control.interlocking.line_of(train), journey.stage.end_m
        is_near = (
            line.plain_end_m(train.front_m) >= end_m or end_m < train.front_m + other.spec.length_m + BEFORE_PATH_M
        )
        return is_near and (not other.is_at_work or journey.orders.calls_on)
    return journey.progress.at_end and bool(train.authority.waited_s)


def come_to_rest(shift: Shift, train: Train, job: Job) -> None:
    """After a move it takes up its service again, if it has one."""
    journey, job.paused, wayfinding = job.paused, None, shift.control.wayfinding
    if journey:
        train.served = train.served[: len(train.served) - len(journey.calls)]
    if journey and wayfinding.take_up(train, journey):
        wayfinding.replan(train)
        drive_off(shift, train, job, journey)
    elif journey:
        train.journey = journey
        raise UnusableFile(shift.where(job), "it has left its path to couple, and cannot go on")
    elif train.journey and train.journey.orders.is_shunting:
        rest(shift, train)


def rest(shift: Shift, train: Train) -> None:
    """Between journeys. The player's train keeps its last one, held, so that no route is set for it."""
    train.served, journey = train.stops, train.journey
    if train.kind == "player" and journey:
        orders = replace(journey.orders, held=True, is_shunting=True, couples_to=None)
        train.journey = Journey(journey.course, [], Progress([], journey.progress.stage), orders)
        shift.control.interlocking.cut_back(train, -math.inf)
    else:
        shift.control.register.lay_up(train)


def moving(begin: Callable[[], object], shift: Shift, train: Train, job: Job) -> bool:
    """One second of a move that `begin` sets off on. Returns whether it is over."""
    if not job.phase:
        begin()
    elif has_arrived(shift, train):
        come_to_rest(shift, train, job)
        return True
    return False


def reach(shift: Shift, train: Train, job: Job, task: Reach) -> bool:
    def begin() -> None:
        graph, path = shift.railway.graph, shift.services.own_path(shift.services[task.service])
        leg = legs.cut_short(graph, path, 0, train.spec.length_m).legs[0]

        def goal(step: Step) -> float | None:
            return legs.end_within_m(graph, leg) if step == leg.steps[-1] else None

        set_off_for(
            shift, train, job, Obstacles(shift.trains.values(), train), goal, f"the start of the path {path.name}"
        )

    return moving(begin, shift, train, job)


def follow(shift: Shift, train: Train, job: Job, task: Follow) -> bool:
    def begin() -> None:
        path = shift.services.path(task.path, shift.where(job))
        path = legs.backward(shift.railway.graph, path) if task.backward else path
        path = legs.to_the_buffers(shift.railway.graph, path) if task.closes_up else path
        if (journey := set_off(shift, train, job, path, task.top_mps)) is None:
            raise UnusableFile(shift.where(job), f"it does not stand on the path {task.path}")
        shift.tell(train, f"Next, follow the path {path.name}")
        journey.orders.calls_on = task.calls_on
        journey.orders.gap_m = CLOSE_GAP_M if task.closes_up else journey.orders.gap_m

    return moving(begin, shift, train, job)


def go_to(shift: Shift, train: Train, job: Job, task: GoTo) -> bool:
    """To the middle of a track, or as near to that as other vehicles allow; or up to a signal."""
    lengths_m, length_m = shift.railway.graph.length_m, train.spec.length_m
    if not job.phase and _stands_at(shift, train, job, task):
        return True

    def begin() -> None:
        places, obstacles = (
            shift.services.places.stretches(task.place, shift.where(job)),
            Obstacles(shift.trains.values(), train),
        )

        def goal(step: Step) -> float | None:
            for near_m, far_m in filter(None, (place.within(step, lengths_m[step.node]) for place in places)):
                if near_m == far_m:
                    return max(near_m - SIGNAL_GAPS_M[True], 0.0)
                free_m = min(obstacles.free_m(step, near_m - length_m) - NEAR_M, far_m)
                if free_m - near_m >= min(length_m, far_m - near_m - NEAR_M):
                    return min((near_m + far_m + length_m) / 2, free_m)
            return None

        set_off_for(shift, train, job, obstacles, goal, task.place)

    return moving(begin, shift, train, job)


def _stands_at(shift: Shift, train: Train, job: Job, task: GoTo) -> bool:
    """On that track, or on the approach to that signal."""
    under = stretches(train.way, train.low_m, train.high_m)
    return any(
        not place.length_m or 0 <= sum(ends_m) / 2 - place.start.distance_m <= place.length_m
        for place in shift.services.places.stretches(task.place, shift.where(job))
        if (ends_m := under.get(place.start.node))
    )
