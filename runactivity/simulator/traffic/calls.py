"""Booked stops, found on a train's course."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from runactivity.formats.cells import DAY_S
from runactivity.formats.service import BookedStop
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.line import Line
from runactivity.simulator.traffic.course import Course, stopping_place_m
from runactivity.simulator.traffic.stopping import USUAL_STOP, StopRule

LEAST_BOARDING_S = 20.0
BOARDING_S_EACH = 10.0  # For each passenger, at each carriage.
UNTIMED_BEYOND_S, UNTIMED_MIDNIGHT_BEYOND_S = 4 * 3600, 3600
EXIT_SIGNAL_WITHIN_M = 150.0  # One further on counts only if it protects a junction.
LEAST_SHARE_ALONGSIDE = 0.6


@dataclass(frozen=True, slots=True)
class Call:
    station: str
    stage: int
    platform_from_m: float
    platform_to_m: float
    stop_m: float  # For the leading end.
    booked_arrival_s: int
    booked_departure_s: int
    boarding_s: float
    platform_item: int = -1
    exit_signal_m: float | None = None
    holds_signal: bool = True
    waits_for_signal: bool = True
    top_mps: float = math.inf  # On the way to it.
    rule: StopRule = USUAL_STOP
    has_guard: bool = True  # Whose whistle sends the train off.
    passengers: int = 0  # Waiting to board.
    has_times: bool = True  # An editor gives every stop the start time until the timetable is worked out.

    def is_timed(self, arrival_s: float) -> bool:
        """Authors leave both times at 0, or at anything that is hours out, for a stop that has none."""
        out_s = UNTIMED_BEYOND_S if self.booked_arrival_s % DAY_S else UNTIMED_MIDNIGHT_BEYOND_S
        is_near = abs(self.booked_arrival_s - arrival_s) < out_s
        return self.has_times and (is_near or self.booked_arrival_s != self.booked_departure_s)

    def is_alongside(self, front_m: float, length_m: float) -> bool:
        """Whether a train standing there counts as having arrived."""
        rear_m = front_m - length_m
        if front_m <= self.platform_to_m:
            return front_m - self.platform_from_m > min(length_m, self.platform_to_m - self.platform_from_m) / 2
        return rear_m <= self.platform_to_m

    def boarding_time_s(self, spec: TrainSpec, front_m: float, direction: int) -> float:
        """It is longer if only some of the carriages have at least a third of their length at the platform."""
        middles_m = front_m - (spec.offsets_m if direction > 0 else spec.length_m - spec.offsets_m)
        spare_m = spec.bodies["length_m"] / 6
        alongside = (middles_m + spare_m >= self.platform_from_m) & (middles_m - spare_m <= self.platform_to_m)
        carriages = int(np.count_nonzero(alongside & _carriages(spec)))
        return max(self.boarding_s, BOARDING_S_EACH * self.passengers / max(carriages, 1))


def plan_calls(
    railway: Railway,
    booked: Sequence[BookedStop],
    course: Course,
    spec: TrainSpec,
    passengers: dict[int, int],
    start_s: float,
) -> list[Call]:
    carriages = sum(_carriages(spec))
    has_times = len(booked) < 3 or len({time_s for at in booked for time_s in (at.arrival_s, at.departure_s)}) > 1
    calls: list[Call] = []
    for stop in booked:
        platform = railway.lineside.platforms.get(stop.platform_item)
        if platform is None:
            railway.problems.warn(stop.where, f"item {stop.platform_item} is not a platform; leaving this stop out")
            continue
        waiting = next((passengers[item] for item in platform.items if item in passengers), platform.passengers)
        waiting *= carriages > 0
        boarding_s = max(LEAST_BOARDING_S, BOARDING_S_EACH * waiting / max(carriages, 1))
        times_s = on_the_day(stop.arrival_s, start_s), on_the_day(stop.departure_s, start_s)
        wanted = Call(
            platform.station,
            0,
            0.0,
            0.0,
            0.0,
            *times_s,
            boarding_s,
            stop.platform_item,
            passengers=waiting,
            has_times=has_times,
        )
        if call := located(railway, wanted, course, calls, any_platform=False):
            calls.append(call)
        else:
            after = f" beyond {calls[-1].station}" if located(railway, wanted, course, [], any_platform=False) else ""
            message = f"platform {platform.name} is not on the path{after}; leaving this stop out"
            railway.problems.warn(stop.where, message)
    return calls


def moved_calls(railway: Railway, calls: Sequence[Call], course: Course) -> list[Call] | None:
    """The same calls on another course, each at whichever platform of its station that passes; or None."""
    moved: list[Call] = []
    for call in calls:
        if (found := located(railway, call, course, moved, any_platform=True)) is None:
            return None
        moved.append(found)
    return moved


def on_the_day(time_s: int, start_s: float) -> int:
    """An early hour in a run that starts late in the day is tomorrow's."""
    return time_s + DAY_S if time_s < 8 * 3600 and start_s % DAY_S > 16 * 3600 else time_s


def located(railway: Railway, call: Call, course: Course, earlier: list[Call], any_platform: bool) -> Call | None:
    previous = (earlier[-1].stage, earlier[-1].platform_from_m) if earlier else (0, -math.inf)
    passings = [
        (call.platform_item not in platform.items, number, from_m, platform.length_m)
        for number, stage in enumerate(course.stages)
        for from_m, platform in railway.line(stage.way, stage.direction).platforms
        if call.platform_item in platform.items or (any_platform and platform.station == call.station)
        if (number, from_m) > previous and from_m < stage.end_m
        if from_m + platform.length_m > stage.start_m - course.length_m * (number > 0)
    ]
    if not passings:
        return None
    _, number, from_m, length_m = min(passings)
    stage, rule = course.stages[number], call.rule
    line = railway.line(stage.way, stage.direction)
    to_m = rule.platform_end_m(line, from_m, from_m + length_m)
    stop_m = min((from_m + to_m + course.length_m) / 2, max(stage.end_m, from_m + course.length_m / 2 + 5))
    if (signal_m := _exit_signal_m(line, from_m, to_m)) is not None:
        short_m = stopping_place_m(line, signal_m, course.length_m)
        if short_m >= stop_m or short_m - from_m > LEAST_SHARE_ALONGSIDE * min(course.length_m, length_m):
            stop_m = min(stop_m, short_m)
        else:
            signal_m = None
    if (ruled_m := rule.stop_m(line, stage, course.length_m, (from_m, to_m), signal_m)) is not None:
        stop_m = ruled_m
    if rule.holds_any_signal and (following := line.normal_signal_after(stop_m)):
        signal_m = following[0]
    return replace(
        call, stage=number, platform_from_m=from_m, platform_to_m=to_m, stop_m=stop_m, exit_signal_m=signal_m
    )


def _carriages(spec: TrainSpec) -> list[bool]:
    wagons = (vehicle.type.file.wagon for vehicle in spec.vehicles)
    return [wagon.type.lower() == "carriage" or wagon.passenger_capacity is not None for wagon in wagons]


def _exit_signal_m(line: Line, from_m: float, to_m: float) -> float | None:
    middle_m = (from_m + to_m) / 2
    if (following := line.normal_signal_after(middle_m)) is None or following[0] > line.plain_end_m(middle_m):
        return None
    signal_m = following[0]
    protects_junction = line.plain_end_m(signal_m) < line.block_end_m(signal_m)
    return signal_m if signal_m - to_m < EXIT_SIGNAL_WITHIN_M or protects_junction else None
