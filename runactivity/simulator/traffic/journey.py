"""A train's progress along its course: calls, waiting points, reversals and the end."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from runactivity.formats.cells import DAY_S
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.traffic.calls import LEAST_BOARDING_S, Call, on_the_day
from runactivity.simulator.traffic.course import SIGNAL_GAPS_M, TURN_FROM_M, Course, Stage, Wait

ARRIVED_BELOW_MPS = 0.2  # A stop counts from here, as in Open Rails, a moment before the train stands.
TURNS_BELOW_MPS = 0.05
MISSED_BEYOND_M = 200.0
NEAR_M = 6.0
EARLY_BY_S = 5.0
WAITS_WITHIN_M = 200.0  # A person who stops this near a waiting point has reached it.
SIGNAL_CLEARS_BEFORE_S = 120.0
UNTIL, KEEP_FRONT, KEEP_REAR, NO_WAIT = 30_000, 40_000, 50_000, 60_000  # Where each kind of waiting code begins.


class Whereabouts(NamedTuple):
    front_m: float  # In its stage's distances.
    spec: TrainSpec
    speed_mps: float
    by_computer: bool
    is_players: bool  # Then the last stop is over when boarding is.
    signal_is_against: bool  # Within sight, it shows stop.


@dataclass(frozen=True, slots=True)
class Visit:
    arrival_s: float | None = None
    departure_s: float | None = None
    missed: bool = False
    stop_error_m: float = 0.0  # How far beyond the stopping point the front came to rest.


@dataclass
class Orders:
    """How a journey is to be worked. They may change at any time."""

    top_mps: float = math.inf
    braking: float = 1.0  # Times the deceleration that the driver would plan for.
    last_top_mps: float = math.inf  # After its last call; each call has its own.
    held: bool = False  # It stands where it is, and asks for no track.
    barred_m: float = math.inf  # No track beyond this may be reserved.
    couples_to: int | None = None  # A train that it is to draw up to and join.
    couples_on_path: bool = True  # It also couples to what stands where its path leads.
    calls_on: bool = False  # It may enter an occupied platform.
    stays: bool = False  # At the end it is left standing, instead of leaving the railway.
    posts_lift_signal_limits: bool = False
    rides_on: bool = False  # Coupled to another train, it takes up its journey again when it is left behind.
    couples_by_command: bool = False  # Touching another train only stops it.
    gives_way: bool = False  # It asks for track after all the others.
    is_shunting: bool = False  # Between one service and the next, so its end is no achievement.
    gap_m: float = 20.0  # Left to a train that it is not to join.
    creep_mps: float = 2.85  # On the way to one that it is to join, and for the last few metres.
    coupling_mps: float = 0.85


@dataclass
class Progress:
    visits: list[Visit]
    stage: int = 0
    call: int = 0
    wait: int = 0  # The next waiting point of this stage.
    leave_at_s: float | None = None  # Set while it stands at a call.
    moved_off_s: float | None = None  # Since when it has been moving, before it was time to leave.
    wait_until_s: float | None = None
    errand: int | None = None  # A waiting point's code that has yet to be carried out.
    horn_s: list[float] = field(default_factory=list)  # The times at which the horn goes on and off.
    has_done_stage: bool = False
    at_end: bool = False
    stalled_s: int = 0


@dataclass(eq=False)
class Journey:
    course: Course
    calls: list[Call]
    progress: Progress
    orders: Orders = field(default_factory=Orders)
    onward: Course | None = None  # What the same vehicles do next, for which the way must be kept open.

    @classmethod
    def begun(cls, course: Course, calls: list[Call], orders: Orders) -> "Journey":
        return cls(course, calls, Progress([Visit()] * len(calls)), orders)

    @property
    def stage(self) -> Stage:
        return self.course.stages[self.progress.stage]

    @property
    def is_on_last_stage(self) -> bool:
        return self.progress.stage + 1 == len(self.course.stages)

    @property
    def next_call(self) -> Call | None:
        return self.calls[self.progress.call] if self.progress.call < len(self.calls) else None

    @property
    def next_wait(self) -> Wait | None:
        waits = self.stage.waits
        return waits[self.progress.wait] if self.progress.wait < len(waits) else None

    def turn(self) -> None:
        progress = self.progress
        progress.stage += 1
        progress.wait, progress.wait_until_s, progress.has_done_stage = 0, None, False

    def update(self, clock_s: float, train: Whereabouts) -> float:
        """Returns how far the train's leading end may now go."""
        progress, stage = self.progress, self.stage
        if self.orders.held:
            return -math.inf
        stop_m = min(self._serve_call(clock_s, train), self._keep_wait(clock_s, train))
        is_there = stop_m == math.inf and train.front_m >= stage.turn_from_m
        if self.is_on_last_stage:
            progress.at_end |= is_there and (abs(train.speed_mps) < ARRIVED_BELOW_MPS or train.front_m > stage.end_m)
        else:
            progress.has_done_stage = is_there and train.speed_mps < TURNS_BELOW_MPS
        return stage.end_m if stop_m == math.inf else stop_m

    def pause_m(self, clock_s: float) -> float:
        """Where it will next stand for a while."""
        call, wait = self.next_call, self.next_wait
        pauses = call and call.stage == self.progress.stage and not self._is_about_to_leave(clock_s)
        return min(call.stop_m if call and pauses else math.inf, wait.at_m if wait and wait.signal_m else math.inf)

    def holds_signal(self, at_m: float, clock_s: float, at_calls: bool) -> bool:
        progress = self.progress
        for number in range(progress.call, len(self.calls) if at_calls else 0):
            call = self.calls[number]
            if call.stage != progress.stage or call.stop_m > at_m:
                break
            if call.holds_signal and call.exit_signal_m == at_m:
                return number > progress.call or not self._is_about_to_leave(clock_s)
        return any(wait.signal_m == at_m for wait in self.stage.waits[progress.wait :])

    def is_about_to_change(self, clock_s: float) -> bool:
        """Its exit signal is due to clear just now, or it is time to leave."""
        left_s = (self.progress.leave_at_s or math.inf) - clock_s
        return left_s <= 0 or 0 <= SIGNAL_CLEARS_BEFORE_S - left_s < 1

    def is_overstaying(self, clock_s: float) -> bool:
        """It is time to leave its call, but a signal keeps it there."""
        return not self.orders.held and clock_s > (self.progress.leave_at_s or math.inf)

    def _is_about_to_leave(self, clock_s: float) -> bool:
        return self.progress.leave_at_s is not None and clock_s >= self.progress.leave_at_s - SIGNAL_CLEARS_BEFORE_S

    def _serve_call(self, clock_s: float, train: Whereabouts) -> float:
        progress, call = self.progress, self.next_call
        if call is None or call.stage != progress.stage:
            return math.inf
        visit, rear_m = progress.visits[progress.call], train.front_m - train.spec.length_m
        is_last = train.is_players and progress.call + 1 == len(self.calls)
        standing = abs(train.speed_mps) < ARRIVED_BELOW_MPS
        if visit.arrival_s is None:
            error_m = train.front_m - call.stop_m
            if standing and (call.is_alongside(train.front_m, train.spec.length_m) or abs(error_m) < NEAR_M):
                progress.visits[progress.call] = Visit(clock_s, stop_error_m=error_m)
                boarding_s = call.boarding_time_s(train.spec, train.front_m, self.stage.direction)
                progress.leave_at_s = _leaving_time_s(call, clock_s, boarding_s, is_last, train.by_computer)
                return -math.inf
            if rear_m < call.platform_to_m + MISSED_BEYOND_M * (not standing):
                return call.stop_m
            visit = Visit(missed=True)
        elif self._has_left_early(clock_s, standing or train.by_computer, rear_m > call.platform_to_m):
            visit = replace(visit, departure_s=progress.moved_off_s or clock_s, missed=True)
        elif clock_s < (progress.leave_at_s or 0) or (
            standing and train.signal_is_against and call.waits_for_signal and not is_last
        ):
            return -math.inf
        else:
            visit = replace(visit, departure_s=clock_s)
        progress.visits[progress.call], progress.call, progress.leave_at_s = visit, progress.call + 1, None
        progress.moved_off_s = None
        return self._serve_call(clock_s, train)

    def _has_left_early(self, clock_s: float, standing: bool, is_clear_of_platform: bool) -> bool:
        """A driver may draw forward while waiting, but must be standing again when it is time to go."""
        progress, leave_at_s = self.progress, self.progress.leave_at_s or 0
        progress.moved_off_s = None if standing else progress.moved_off_s or clock_s
        if clock_s < leave_at_s:
            return is_clear_of_platform
        return (progress.moved_off_s or clock_s) < leave_at_s - EARLY_BY_S

    def _keep_wait(self, clock_s: float, train: Whereabouts) -> float:
        progress, wait = self.progress, self.next_wait
        if wait is None:
            return math.inf
        near_m = NEAR_M if train.by_computer else WAITS_WITHIN_M
        reached_m = min(wait.at_m, (wait.signal_m or math.inf) - SIGNAL_GAPS_M[False]) - near_m
        if wait.value > NO_WAIT:
            # Leave to pass a signal must be asked for before the train has stopped at it.
            if train.front_m < wait.at_m - (2 * TURN_FROM_M if wait.value == NO_WAIT + 2 else NEAR_M):
                return math.inf if wait.at_m < self.stage.turn_from_m else self.stage.end_m
            progress.errand, progress.wait_until_s = wait.value, clock_s
        elif progress.wait_until_s is None and abs(train.speed_mps) < ARRIVED_BELOW_MPS and train.front_m > reached_m:
            progress.wait_until_s = _end_of_wait(wait.value, clock_s)
            progress.errand = wait.value if wait.value >= KEEP_FRONT else None
        # A waiting point does not bind a person: it only holds a signal.
        is_past = progress.wait_until_s is None and train.front_m > (wait.signal_m or wait.at_m) + NEAR_M
        if not is_past and clock_s < (progress.wait_until_s or math.inf):
            return wait.at_m if progress.wait_until_s is None else -math.inf
        progress.wait, progress.wait_until_s = progress.wait + 1, None
        return -math.inf if progress.errand and wait.value < NO_WAIT else self._keep_wait(clock_s, train)


def _leaving_time_s(call: Call, arrival_s: float, boarding_s: float, is_last: bool, by_computer: bool) -> float:
    """The computer hurries passengers when it is late, and ignores times that are plainly not meant."""
    booked_s = call.booked_departure_s if call.is_timed(arrival_s) and not is_last else 0
    if by_computer and arrival_s + boarding_s > call.booked_departure_s:
        boarding_s = max(boarding_s / 2, min(boarding_s, LEAST_BOARDING_S))
    return max(arrival_s + boarding_s, booked_s)


def _end_of_wait(value: int, clock_s: float) -> float:
    if value < UNTIL:
        return clock_s + value
    if value < UNTIL + 2400:
        return clock_s // DAY_S * DAY_S + on_the_day((value - UNTIL) // 100 * 3600 + value % 100 * 60, clock_s)
    return clock_s + value % 100
