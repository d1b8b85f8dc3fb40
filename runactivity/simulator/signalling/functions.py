"""The functions that a signal script may call. Each public method is one, under its own name."""

from collections.abc import Callable, Iterable
from itertools import islice

from runactivity.formats.signal_config import Aspect
from runactivity.simulator.signalling.lookout import Lookout
from runactivity.simulator.signalling.signals import NORMAL, Head, Signal
from runactivity.simulator.signalling.state import Block
from runactivity.simulator.train import STANDING_MPS

NONE = -1


class ScriptFunctions:
    head: Head  # The one whose script is running.

    def __init__(self, lookout: Lookout) -> None:
        self._lookout, self._state, self._all = lookout, lookout.state, lookout.railway.signals.all

    def enabled(self) -> int:
        return self._lookout.request is not None

    def block_state(self) -> int:
        return self._lookout.block()

    def route_set(self) -> int:
        return self.head.linked_node is None or self._lookout.leads_to(self.head.linked_node)

    def def_draw_state(self, aspect: int) -> int:
        return self.head.type.meaning(aspect).draw_state

    def sig_feature(self, feature: int) -> int:
        return feature >= 0 and self._lookout.signal.features >> feature & 1

    def hashead(self, part: int) -> int:
        return part >= 0 and self._lookout.signal.fitted >> part & 1

    def this_sig_mr(self, function: int) -> int:
        return self._aspect(min, self._lookout.signal, function, NONE)

    def this_sig_lr(self, function: int) -> int:
        return self._aspect(max, self._lookout.signal, function, NONE)

    def next_sig_mr(self, function: int) -> int:
        return self._aspect(min, self._next(function), function)

    def next_sig_lr(self, function: int) -> int:
        return self._aspect(max, self._next(function), function)

    def opp_sig_mr(self, function: int) -> int:
        return self._aspect(min, next(self._lookout.opposing(function), None), function)

    def opp_sig_lr(self, function: int) -> int:
        return self._aspect(max, next(self._lookout.opposing(function), None), function)

    def next_nsig_lr(self, function: int, count: int) -> int:
        aspects = [
            self._aspect(max, signal, function) for signal in islice(self._lookout.ahead(function), max(count, 0))
        ]
        return aspects[-1] if aspects and len(aspects) == count and all(aspects) else Aspect.STOP

    def dist_multi_sig_mr(self, function: int, until: int) -> int:
        return self._lowest_ahead(min, function, until)

    def dist_multi_sig_mr_of_lr(self, function: int, until: int) -> int:
        return self._lowest_ahead(max, function, until)

    def next_sig_id(self, function: int) -> int:
        return self.next_nsig_id(function, 1)

    def next_nsig_id(self, function: int, count: int) -> int:
        return _first_number(islice(self._lookout.ahead(function), count - 1, None)) if count > 0 else NONE

    def opp_sig_id(self, function: int) -> int:
        return _first_number(self._lookout.opposing(function))

    def id_sig_lr(self, number: int, function: int) -> int:
        return self._aspect(max, self._numbered(number), function)

    def id_sig_enabled(self, number: int) -> int:
        return self._numbered(number) is not None and number in self._state.requests

    def store_lvar(self, key: int, value: int) -> int:
        number = self._lookout.signal.number
        if self._state.variables.get((number, key), 0) != value:
            self._state.variables[number, key] = int(value)
            self._state.signal_changed(number)
        return 0

    def this_sig_lvar(self, key: int) -> int:
        return self.id_sig_lvar(self._lookout.signal.number, key)

    def next_sig_lvar(self, function: int, key: int) -> int:
        return self.id_sig_lvar(self.next_sig_id(function), key)

    def id_sig_lvar(self, number: int, key: int) -> int:
        return self._state.variables.get((number, key), 0) if self._numbered(number) else 0

    def this_sig_hasnormalsubtype(self, subtype: int) -> int:
        return _has_subtype(self._lookout.signal, subtype)

    def next_sig_hasnormalsubtype(self, subtype: int) -> int:
        return _has_subtype(self._next(NORMAL), subtype)

    def id_sig_hasnormalsubtype(self, number: int, subtype: int) -> int:
        return _has_subtype(self._numbered(number), subtype)

    def find_req_normal_signal(self, subtype: int) -> int:
        return _first_number(signal for _, signal in self._on_path() if _has_subtype(signal, subtype))

    def train_requires_next_signal(self, number: int, beyond: int) -> int:
        request, at_m = self._lookout.request, self._distance_on_path(number)
        if request is None or at_m is None:
            return False
        before_m = self._lookout.line_of(request).bounds_m[self._lookout.line_of(request).cells(at_m - 0.01, at_m)[0]]
        return self._lookout.train_of(request).goal_m > (at_m if beyond == 1 else before_m)

    def route_cleared_to_signal(self, number: int) -> int:
        request, at_m = self._lookout.request, self._distance_on_path(number)
        cleared = request and at_m is not None and self._lookout.train_of(request).authority.end_m >= at_m
        return Block.CLEAR if cleared else Block.JN_OBSTRUCTED

    def route_cleared_to_signal_callon(self, number: int) -> int:
        if (block := self.route_cleared_to_signal(number)) == Block.CLEAR or not (request := self._lookout.request):
            return block
        train = self._lookout.train_of(request)
        last = self._state.requests[train.authority.signals[-1]]
        ends_there = last.end_m == self._distance_on_path(number)
        return Block.OCCUPIED if ends_there and last.block == Block.OCCUPIED and train.calls_on else block

    def approach_control_position(self, metres: int) -> int:
        return self._approached(metres, None, must_be_next=True)

    def approach_control_position_forced(self, metres: int) -> int:
        return self._approached(metres, None, must_be_next=False)

    def approach_control_speed(self, metres: int, speed_mps: int) -> int:
        return self._approached(metres, speed_mps, must_be_next=True)

    def approach_control_next_stop(self, metres: int, speed_mps: int) -> int:
        return self.next_sig_lr(NORMAL) > Aspect.STOP or self._approached(metres, speed_mps, True, holds_route=False)

    def trainhascallon(self) -> int:
        return self._is_next() and self.trainhascallon_advanced()

    def trainhascallon_restricted(self) -> int:
        return self._is_next() and self.trainhascallon_restricted_advanced()

    def trainhascallon_advanced(self) -> int:
        return self._may_call_on(without_platform=True)

    def trainhascallon_restricted_advanced(self) -> int:
        return self._may_call_on(without_platform=False)

    def activate_timing_trigger(self) -> int:
        self._state.timers_s[self._lookout.signal.number] = self._lookout.clock_s
        return 0

    def check_timing_trigger(self, seconds: int) -> int:
        started_s = self._state.timers_s.get(self._lookout.signal.number)
        if started_s is not None and self._lookout.clock_s - started_s < seconds:
            self._lookout.keep_looking()
            return False
        return started_s is not None

    def set_signalnumclearahead(self, count: int) -> int:
        self._state.clear_ahead[self._lookout.signal.number] = int(count)
        return 0

    def increase_signalnumclearahead(self, count: int) -> int:
        return self.set_signalnumclearahead(self._lookout.signal.clear_ahead + count)

    def decrease_signalnumclearahead(self, count: int) -> int:
        return self.set_signalnumclearahead(max(self._lookout.signal.clear_ahead - count, 0))

    def reset_signalnumclearahead(self) -> int:
        return self.increase_signalnumclearahead(0)

    def switchstand(self, on_first_leg: int, on_second_leg: int) -> int:
        return on_second_leg if self._lookout.next_facing_leg() else on_first_leg

    def debug_out(self) -> int:
        return 0

    # Trains make no claims, a route may always end short of the next signal, and no script runs periodically.
    debug_header = approach_control_lock_claim = allow_clear_to_partial_route = this_sig_noupdate = debug_out

    def _aspect(
        self, choose: Callable[[list[int]], int], signal: Signal | None, function: int, default: int = 0
    ) -> int:
        if signal is None or function not in signal.by_function:
            return default
        return choose([self._state.aspects[head.item] for head in self._lookout.read(signal).by_function[function]])

    def _next(self, function: int) -> Signal | None:
        return next(self._lookout.ahead(function), None)

    def _numbered(self, number: int) -> Signal | None:
        return self._lookout.read(self._all[number]) if 0 <= number < len(self._all) else None

    def _lowest_ahead(self, choose: Callable[[list[int]], int], function: int, until: int) -> int:
        lookout, aspects = self._lookout, []
        for signal in lookout.all_ahead():
            if heads := lookout.read(signal).by_function.get(function):
                routed = [head for head in heads if head.linked_node is None or lookout.leads_to(head.linked_node)]
                aspects.append(choose([self._state.aspects[head.item] for head in routed] or [Aspect.STOP]))
            if until in signal.by_function:
                break
        return min(aspects, default=Aspect.STOP)

    def _on_path(self) -> list[tuple[float, Signal]]:
        if (request := self._lookout.request) is None:
            return []
        line, goal_m = self._lookout.line_of(request), self._lookout.train_of(request).goal_m
        return line.signals_between(request.at_m, line.block_end_m(goal_m))

    def _distance_on_path(self, number: int) -> float | None:
        return next((at_m for at_m, signal in self._on_path() if signal.number == number), None)

    def _is_next(self) -> bool:
        if (request := self._lookout.request) is None:
            return False
        self._lookout.keep_looking()
        return self._lookout.line_of(request).block_end_m(self._lookout.train_of(request).front_m) >= request.at_m

    def _approached(self, metres: int, speed_mps: int | None, must_be_next: bool, holds_route: bool = True) -> bool:
        if (request := self._lookout.request) is None:
            return False
        if not request.approached:
            train = self._lookout.train_of(request)
            slow = speed_mps is None or abs(train.now.speed_mps) < max(speed_mps, STANDING_MPS)
            request.approached = (
                (self._is_next() or not must_be_next) and request.at_m - train.front_m < metres and slow
            )
            request.awaits_approach = holds_route and not request.approached
        return request.approached

    def _may_call_on(self, without_platform: bool) -> bool:
        if (request := self._lookout.request) is None:
            return False
        platforms = self._lookout.line_of(request).platforms
        if any(at_m < request.end_m and at_m + platform.length_m > request.at_m for at_m, platform in platforms):
            train = self._lookout.train_of(request)
            return train.calls_on or train.authority.leave_for == self._lookout.signal.number
        return without_platform


def _first_number(signals: Iterable[Signal]) -> int:
    return next((signal.number for signal in signals), NONE)


def _has_subtype(signal: Signal | None, subtype: int) -> bool:
    heads = signal.by_function.get(NORMAL, ()) if signal and subtype >= 0 else ()
    return any(head.type.subtype == subtype for head in heads)


FUNCTIONS: dict[str, Callable[..., int]] = {
    name.upper(): function for name, function in vars(ScriptFunctions).items() if not name.startswith("_")
}
