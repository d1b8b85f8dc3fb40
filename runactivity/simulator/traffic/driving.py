"""Once a second, tells each driver how far and how fast the train may go."""

import math
from functools import partial

import numpy as np

from runactivity.formats.signal_config import Aspect
from runactivity.simulator.signalling.interlocking import Interlocking, Wish
from runactivity.simulator.signalling.line import Line
from runactivity.simulator.signalling.signals import SPEED
from runactivity.simulator.signalling.state import Block, Request
from runactivity.simulator.traffic.contacts import Neighbour
from runactivity.simulator.traffic.course import BUFFER_GAP_M, CLOSEST_GAP_M, stopping_place_m
from runactivity.simulator.traffic.journey import Orders, Whereabouts
from runactivity.simulator.traffic.limits import WINDOW_M, Governors, Mark, Zone, speed_limits
from runactivity.simulator.traffic.wayfinding import Wayfinding
from runactivity.simulator.train import Train

KEPT_WITHIN_M = 20.0  # Of where a signal or a train makes it stop.
PRESS_HOME_M = 2.5
CREEP_FROM_M, COUPLE_FROM_M = 60.0, 8.0  # Before the other train.
ON_SIGHT_MPS = 8.5
ENDS_WITHIN_M = 200.0  # A path that ends or turns this soon beyond a train was drawn to meet it.
SIGHTING_M = 300.0
POSTS_BEHIND_M = 2000.0  # A post further back than this is not taken to apply at the start.
LEAVE_AFTER_S = {Block.OCCUPIED: 10, Block.CLEAR: 60}
NO_ORDERS = Orders()


class Driving:
    def __init__(self, interlocking: Interlocking, wayfinding: Wayfinding, holds_exit_signals: bool) -> None:
        self._interlocking, self._wayfinding, self._holds_exit_signals = interlocking, wayfinding, holds_exit_signals
        self._state, self._aspects = interlocking.state, interlocking.aspects
        self._governors: dict[int, Governors] = {}

    def make_progress(self, train: Train, clock_s: float) -> float:
        """Returns how far its journey lets it go."""
        if (journey := train.journey) is None:
            return train.goal_m - BUFFER_GAP_M
        stage = journey.stage
        front_m = train.front_m if train.follows_path else self._wayfinding.stage_front_m(train, stage)
        stop_m = math.inf
        if front_m is not None:
            speed_mps = train.now.speed_mps * stage.direction
            against = journey.progress.leave_at_s is not None and self._is_kept_at_platform(train)
            whereabouts = Whereabouts(
                front_m, train.spec, speed_mps, train.is_driven_by_computer, train.kind == "player", against
            )
            stop_m = journey.update(clock_s, whereabouts)
        if journey.progress.has_done_stage and self._wayfinding.turn(train):
            return self.make_progress(train, clock_s)
        return stop_m if train.follows_path else train.goal_m - BUFFER_GAP_M

    def ask_for_track(self, train: Train, ahead: Neighbour | None, clock_s: float) -> None:
        journey = train.journey if train.follows_path else None
        end_m = min(train.goal_m, train.front_m + ahead.gap_m if ahead else math.inf)
        may_join = partial(self.may_join, train)
        if journey is None:
            self._interlocking.ask(train, Wish(end_m, math.inf, math.inf, lambda at_m: False, may_join), clock_s)
        elif not journey.orders.held:
            holds = partial(journey.holds_signal, clock_s=clock_s, at_calls=self._holds_exit_signals)
            wish = Wish(end_m, journey.pause_m(clock_s), journey.orders.barred_m, holds, may_join)
            self._interlocking.ask(train, wish, clock_s)

    def may_join(self, train: Train, other: Train) -> bool:
        """Whether it may enter the section that the other train stands in."""
        if not other.is_standing:
            return False
        journey, passing = train.journey, train.authority.leave_for is not None
        if journey is None or not train.is_driven_by_computer or not other.has_driver or train.calls_on or passing:
            return True
        end = self._interlocking.line_of(train).sections_between(journey.stage.point_m, journey.stage.point_m)
        return journey.orders.couples_on_path and end[0] in other.authority.occupied and _is_waiting(other)

    def instruct(self, train: Train, stop_m: float, ahead: Neighbour | None, clock_s: float) -> None:
        authority, line, now = train.authority, self._interlocking.line_of(train), train.now
        front_m, zones = train.front_m, []
        limit_m = self.danger_m(train)
        signalled_m = math.inf if limit_m >= train.goal_m else stopping_place_m(line, limit_m, train.spec.length_m)
        orders, call = (train.journey.orders, train.journey.next_call) if train.journey else (NO_ORDERS, None)
        if call and call.rule.closes_up_to_signal and call.exit_signal_m == limit_m:
            signalled_m = max(signalled_m, limit_m - CLOSEST_GAP_M)
        if ahead and front_m + ahead.gap_m < limit_m:
            touch_m = front_m + ahead.gap_m
            if stop_m > touch_m - orders.gap_m and self._is_to_couple(train, ahead.train, touch_m, stop_m):
                stop_m, signalled_m = touch_m + PRESS_HOME_M, math.inf
                slowing = (CREEP_FROM_M, orders.creep_mps), (COUPLE_FROM_M, orders.coupling_mps)
                zones = [(round(touch_m) - before_m, math.inf, speed_mps) for before_m, speed_mps in slowing]
            else:
                signalled_m = min(signalled_m, touch_m - orders.gap_m)
        now.stop_m = min(stop_m, signalled_m)
        is_kept = signalled_m < stop_m and signalled_m - front_m < KEPT_WITHIN_M and train.is_standing
        is_kept |= bool(train.journey and train.journey.is_overstaying(clock_s))
        authority.free_at_s = min(authority.free_at_s, clock_s - 1) if is_kept else clock_s
        authority.waited_s = clock_s - authority.free_at_s
        if train.is_driven_by_computer:
            self._ask_signaller(train, line, front_m)
        self._set_limits(train, line, zones if train.is_driven_by_computer else [])

    def danger_m(self, train: Train) -> float:
        """The first signal that it may not pass, or else the end of its authority."""
        authority = train.authority
        for at_m, signal in self._interlocking.line_of(train).signals_between(authority.passed_m, authority.end_m):
            if signal.is_normal and signal.number != authority.leave_for and self._aspects.shown(signal) == Aspect.STOP:
                return at_m
        return authority.end_m

    def _is_kept_at_platform(self, train: Train) -> bool:
        """It waits there for a signal in sight, unless drawing up would free a junction behind."""
        line, danger_m = self._interlocking.line_of(train), self.danger_m(train)
        rear_m = stopping_place_m(line, danger_m, train.spec.length_m) - train.spec.length_m
        is_clear = all(map(line.is_plain, line.cells(train.rear_m, rear_m)[:-1]))
        request = self._next_request(train, line)
        refused = request is None or request.block != Block.CLEAR or train.authority.end_m < request.end_m
        return train.follows_path and danger_m < min(train.front_m + SIGHTING_M, train.goal_m) and is_clear and refused

    def _next_request(self, train: Train, line: Line) -> Request | None:
        following = line.normal_signal_after(train.authority.passed_m)
        return self._state.requests.get(following[1].number) if following else None

    def _ask_signaller(self, train: Train, line: Line, front_m: float) -> None:
        """Leave is given to pass a signal that will not clear for a safe move: a failed one, or one before wagons."""
        authority = train.authority
        if authority.waited_s and (following := line.normal_signal_after(front_m)):
            number = following[1].number
            request = self._state.requests.get(number)
            if request is None or number in self._state.held_for_train | self._state.held_by_dispatcher:
                return
            blockers = (
                self._interlocking.blockers(train, line, request.end_m) if authority.end_m < request.end_m else []
            )
            is_safe = all(
                not other.has_driver or (train.calls_on and self.may_join(train, other)) for other in blockers
            )
            if is_safe and authority.waited_s >= LEAVE_AFTER_S.get(request.block, math.inf):
                authority.leave_for = number

    def _is_to_couple(self, train: Train, other: Train, touch_m: float, stop_m: float) -> bool:
        journey = train.journey
        if journey is None or not other.is_standing:
            return False
        if journey.orders.couples_to == other.id:
            return True
        point_m = journey.stage.point_m
        ends_there = point_m < touch_m + other.spec.length_m + ENDS_WITHIN_M
        is_meant = (ends_there and _is_waiting(other)) or (train.kind != "player" and not other.has_driver)
        return journey.orders.couples_on_path and min(point_m, stop_m) > touch_m - 1.0 and is_meant

    def _set_limits(self, train: Train, line: Line, zones: list[Zone]) -> None:
        authority, journey = train.authority, train.journey
        signals, posted = self._signal_limits(train, line, zones)
        orders, call = (journey.orders, journey.next_call) if journey else (NO_ORDERS, None)
        top_mps = orders.top_mps if journey else train.spec.cab.max_speed_mps or math.inf
        top_mps = min(
            top_mps, call.top_mps if call else orders.last_top_mps, self._interlocking.railway.speed_limit_mps
        )
        governors = Governors(
            line,
            int(authority.passed_m // WINDOW_M),
            train.spec.is_freight,
            train.spec.length_m,
            top_mps,
            journey.stage.start_m - POSTS_BEHIND_M if journey and train.follows_path else -math.inf,
            signals,
            posted,
            zones,
            orders.posts_lift_signal_limits,
        )
        if governors != self._governors.get(train.id):
            self._governors[train.id] = governors
            if not np.array_equal(limits := speed_limits(governors), train.limits):
                train.limits, train.now.limit_row = limits, 0
                train.now.limit_mps = limits["speed_mps"][limits["from_m"] <= train.front_m][-1]

    def _signal_limits(self, train: Train, line: Line, zones: list[Zone]) -> tuple[list[Mark], list[Mark]]:
        """Those behind it and those ahead. The computer is also slowed where it must drive on sight."""
        authority, by_computer = train.authority, train.is_driven_by_computer
        signals, posted = list(authority.signal_limits), list(authority.posted_limits)
        for at_m, signal in line.signals_between(authority.passed_m, authority.end_m):
            if signal.is_normal:
                meaning = self._aspects.meaning(signal)
                if meaning.speed_mps != math.inf or (signals and signals[-1][1] != math.inf):
                    signals.append((at_m, meaning.speed_mps))
                if by_computer and (meaning.needs_caution or signal.number == authority.leave_for):
                    zones.append((at_m - 10.0, at_m, ON_SIGHT_MPS))
            if SPEED in signal.by_function and (speed := self._aspects.meaning(signal, SPEED).posted_mps) is not None:
                posted.append((at_m, speed))
        return signals, posted

    def forget(self, present: dict[int, Train]) -> None:
        self._governors = {number: known for number, known in self._governors.items() if number in present}


def _is_waiting(train: Train) -> bool:
    """As a train does that is to be shunted: at a waiting point, or with a person in charge."""
    return not train.is_driven_by_computer or (train.journey is not None and bool(train.journey.progress.wait_until_s))
