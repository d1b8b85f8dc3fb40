"""A train's progress along its course: calls, waiting points, reversals and the end."""

import math
from dataclasses import dataclass, field

from runactivity.jit import Ints
from runactivity.simulator.traffic.calls import DAY_S, Call
from runactivity.simulator.traffic.course import Stage
from runactivity.simulator.train import Train

STANDING_MPS = 0.2
MISSED_BEYOND_M = 200.0
NEAR_M = 6.0
SAME_LIMIT_MPS = 0.2  # A route's top speed is often a rounded copy of a post's.


@dataclass
class Visit:
    arrival_s: float | None = None
    departure_s: float | None = None
    missed: bool = False


@dataclass
class Progress:
    visits: list[Visit]
    stage: int = 0
    call: int = 0
    wait: int = 0  # The next waiting point of this stage.
    leave_at_s: float | None = None  # Set while it stands at a call.
    wait_until_s: float | None = None
    at_end: bool = False
    stalled_s: int = 0


@dataclass(eq=False)
class Journey:
    train: Train
    stages: list[Stage]
    calls: list[Call]
    progress: Progress = field(init=False)

    def __post_init__(self) -> None:
        self.progress = Progress([Visit() for _ in self.calls])

    @property
    def stage(self) -> Stage:
        return self.stages[self.progress.stage]

    @property
    def next_call(self) -> Call | None:
        return self.calls[self.progress.call] if self.progress.call < len(self.calls) else None

    @property
    def front_m(self) -> float:
        return self.train.end_m(self.stage.direction) * self.stage.direction

    @property
    def next_limit(self) -> tuple[float, float] | None:
        """How far ahead the speed limit next changes, and to what."""
        now = self.train.now
        for from_m, speed_mps in self.stage.limits[now.limit_row + 1 :].tolist():
            if from_m < self.stage.end_m and abs(speed_mps - now.limit_mps) > SAME_LIMIT_MPS:
                return from_m - self.front_m, speed_mps
        return None

    def begin_stage(self, switches: Ints) -> None:
        train, stage = self.train, self.stage
        switches[list(stage.switches)] = list(stage.switches.values())
        train.way, train.limits = stage.way, stage.limits
        train.now.direction, train.now.planned_mps2, train.now.limit_row = stage.direction, stage.planned_mps2, 0

    def update(self, clock_s: float, switches: Ints) -> float:
        """Returns how far the train's leading end may now go."""
        progress, front_m = self.progress, self.front_m
        speed_mps = self.train.now.speed_mps * self.stage.direction
        standing = abs(speed_mps) < STANDING_MPS
        stop_m = min(self._serve_call(clock_s, front_m, standing), self._keep_wait(clock_s, front_m, standing))
        if stop_m == math.inf and front_m >= self.stage.turn_from_m:
            if progress.stage + 1 < len(self.stages) and speed_mps < STANDING_MPS / 4:
                progress.stage, progress.wait = progress.stage + 1, 0
                self.begin_stage(switches)
                return self.update(clock_s, switches)
            if progress.stage + 1 == len(self.stages) and (standing or front_m > self.stage.end_m):
                progress.at_end = True
        return self.stage.end_m if stop_m == math.inf else stop_m

    def _serve_call(self, clock_s: float, front_m: float, standing: bool) -> float:
        progress, call, length_m = self.progress, self.next_call, self.train.spec.length_m
        if call is None or call.stage != progress.stage:
            return math.inf
        visit = progress.visits[progress.call]
        if visit.arrival_s is None:
            if standing and (call.is_alongside(front_m, length_m) or abs(front_m - call.stop_m) < NEAR_M):
                visit.arrival_s = clock_s
                is_last = progress.call + 1 == len(self.calls)
                progress.leave_at_s = max(clock_s + call.boarding_s, 0 if is_last else call.booked_departure_s)
                return -math.inf
            if front_m - length_m < call.platform_to_m + MISSED_BEYOND_M * (not standing):
                return call.stop_m
            visit.missed = True
        elif clock_s >= (progress.leave_at_s or 0):
            visit.departure_s = clock_s
        elif front_m - length_m > call.platform_to_m:
            visit.departure_s, visit.missed = clock_s, True
        else:
            return -math.inf
        progress.call, progress.leave_at_s = progress.call + 1, None
        return self._serve_call(clock_s, front_m, standing)

    def _keep_wait(self, clock_s: float, front_m: float, standing: bool) -> float:
        progress = self.progress
        if progress.wait >= len(self.stage.waits):
            return math.inf
        at_m, value = self.stage.waits[progress.wait]
        at_m = min(at_m, self.stage.end_m)
        if progress.wait_until_s is None and standing and front_m > at_m - NEAR_M:
            progress.wait_until_s = _end_of_wait(value, clock_s)
        # A waiting point does not bind a person: it only holds a signal.
        if front_m > at_m + NEAR_M or clock_s >= (progress.wait_until_s or math.inf):
            progress.wait, progress.wait_until_s = progress.wait + 1, None
            return self._keep_wait(clock_s, front_m, standing)
        return at_m


def _end_of_wait(value: int, clock_s: float) -> float:
    if value < 30_000:
        return clock_s + value
    if value < 32_400:
        return clock_s // DAY_S * DAY_S + (value - 30_000) // 100 * 3600 + value % 100 * 60
    return clock_s + (value % 100 if value < 60_000 else 0)
