"""Gives each train the track ahead of it: block by block between signals, and section by section elsewhere."""

import math
from collections.abc import Callable, Container
from typing import NamedTuple

from runactivity.formats.signal_config import Aspect
from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.aspects import Aspects
from runactivity.simulator.signalling.circuits import Circuits
from runactivity.simulator.signalling.line import HAIR_M, Line
from runactivity.simulator.signalling.prospects import Prospects
from runactivity.simulator.signalling.signals import NORMAL, Signal
from runactivity.simulator.signalling.state import Block, Request, SignallingState
from runactivity.simulator.train import Train

UNSIGNALLED_REACH_M, MANUAL_REACH_M = 5000.0, 3000.0
ASK_AGAIN_AFTER_S = 4.0


class Wish(NamedTuple):
    """How far a train wants to go."""

    end_m: float
    pause_m: float  # It will stand here for a while, so unsignalled junctions beyond are left to others.
    barred_m: float  # No block that reaches beyond this may be given.
    holds: Callable[[float], bool]  # Whether the signal at that distance is to stay at danger for now.
    may_join: Callable[[Train], bool]  # Whether it may draw up to that train in the same section.


class Interlocking:
    def __init__(self, railway: Railway, state: SignallingState, trains: dict[int, Train]) -> None:
        self.railway, self.state, self._trains = railway, state, trains
        self.circuits, self.aspects = Circuits(railway, state), Aspects(railway, state, trains)
        self.prospects = Prospects(railway, trains)

    def line_of(self, train: Train) -> Line:
        return self.railway.line(train.way, train.authority.direction)

    def ask(self, train: Train, wish: Wish, clock_s: float) -> None:
        line, train.authority.blocked_by = self.line_of(train), None
        self._draw_on(train, line, wish, clock_s)
        self._clear_signals(train, line, wish, clock_s)

    def cut_back(self, train: Train, to_m: float) -> None:
        """Takes back what lies beyond, but not the section that the train's front is in."""
        authority, line, front_m = train.authority, self.line_of(train), train.front_m
        least_m = min(line.bounds_m[line.cells(front_m - 1.0, front_m).stop], line.block_end_m(front_m))
        authority.end_m, authority.on_sight_to_m = max(min(to_m, authority.end_m), least_m), -math.inf
        authority.is_settled = False
        self.circuits.release(train, keeping=line.sections_between(train.rear_m, authority.end_m))
        for number in list(authority.signals):
            if self.state.requests[number].end_m > authority.end_m:
                self.put_back(train, number)
            else:
                self.state.due.add(number)

    def protection_m(self, train: Train, sections: Container[int]) -> float:
        """Where the train would have to stop to keep out of those sections: at a signal, if there is one."""
        line, front_m = self.line_of(train), train.front_m
        cells = line.cells(train.rear_m, train.authority.end_m)
        at_m = next((line.bounds_m[cell] for cell in cells if line.sections[cell] in sections), -math.inf)
        return max((signal_m for signal_m in line.normal_m if front_m < signal_m <= at_m + HAIR_M), default=at_m)

    def put_back(self, train: Train, signal: int) -> None:
        train.authority.signals.remove(signal)
        del self.state.requests[signal]
        self.state.held_for_train.discard(signal)
        self.state.signal_changed(signal)

    def blockers(self, train: Train, line: Line, to_m: float) -> list[Train]:
        """The trains that stand in, or hold, the track from its authority's end to there."""
        authority = train.authority
        users = (
            user
            for section in line.sections_between(authority.end_m, to_m)
            if section not in authority.held and section not in authority.occupied
            for user in self.circuits.users_of(section)
        )
        return [self._trains[user] for user in dict.fromkeys(users)]

    def _draw_on(self, train: Train, line: Line, wish: Wish, clock_s: float) -> None:
        """Up to the next signal, where there is none behind to protect it, or it has leave to follow on sight."""
        authority = train.authority
        horizon_m = authority.passed_m + (MANUAL_REACH_M if authority.mode == "manual" else UNSIGNALLED_REACH_M)
        while authority.end_m < min(wish.end_m, horizon_m):
            signal_m = line.block_end_m(max(authority.end_m - HAIR_M, authority.passed_m))
            if signal_m <= authority.end_m + HAIR_M:
                if authority.on_sight_to_m <= signal_m:
                    return
                signal_m = line.block_end_m(signal_m)
            cells = line.cells(authority.end_m, min(signal_m, wish.end_m))
            last = next((cell for cell in cells if line.is_plain(cell)), cells[-1])
            to_m = min(line.bounds_m[last + 1], signal_m)
            if to_m <= authority.end_m or to_m > wish.barred_m or (last > cells[0] and authority.end_m > wish.pause_m):
                return
            if blockers := self.blockers(train, line, to_m):
                if (
                    all(map(wish.may_join, blockers))
                    and self._block_state(train, line, to_m, blockers) == Block.OCCUPIED
                ):
                    self._grant(train, line, to_m)
                authority.blocked_by = blockers[0].id
                return
            if not self._is_safe(train, to_m, clock_s):
                return
            self._grant(train, line, to_m)

    def _clear_signals(self, train: Train, line: Line, wish: Wish, clock_s: float) -> None:
        authority, left = train.authority, None
        at_m = authority.passed_m
        while following := line.normal_signal_after(at_m):
            at_m, signal = following
            if at_m > authority.end_m + HAIR_M or at_m >= wish.end_m or not self._is_wanted(train, signal):
                break
            request = self._request(train, signal, at_m, line)
            if request.train != train.id or not self._clear(train, signal, request, line, wish, clock_s):
                break
            if (left := self._left_to_clear(signal, left)) <= 0:
                break
        for at_m, signal in line.signals_between(authority.passed_m, min(authority.end_m, wish.end_m)):
            if not signal.is_normal and signal.number not in self.state.requests:
                self._request(train, signal, at_m, line)

    def _is_wanted(self, train: Train, signal: Signal) -> bool:
        authority = train.authority
        asked = authority.mode != "manual" or signal.number == authority.asked_for or signal.number in authority.signals
        return asked or self.aspects.shown(signal) > Aspect.STOP

    def _request(self, train: Train, signal: Signal, at_m: float, line: Line) -> Request:
        if (request := self.state.requests.get(signal.number)) is None:
            end_m = at_m
            if signal.is_normal:
                end_m = min(
                    line.block_end_m(at_m), line.bounds_m[line.cells(at_m, min(train.goal_m, line.bounds_m[-1])).stop]
                )
            request = self.state.requests[signal.number] = Request(train.id, at_m, end_m)
            train.authority.signals.append(signal.number)
            self.state.signal_changed(signal.number)
        return request

    def _clear(self, train: Train, signal: Signal, request: Request, line: Line, wish: Wish, clock_s: float) -> bool:
        """Returns whether the whole block is now the train's."""
        state, authority, number = self.state, train.authority, signal.number
        held = authority.end_m <= request.at_m + HAIR_M and number != authority.leave_for and wish.holds(request.at_m)
        if held != (number in state.held_for_train):
            state.held_for_train ^= {number}
            state.due.add(number)
        if held or number in state.held_by_dispatcher:
            return False
        block = self._assess(train, line, request, wish, clock_s)
        if block != request.block:
            request.block = block
            state.due.add(number)
        if authority.end_m >= request.end_m:
            return block == Block.CLEAR
        if number in state.due:
            self.aspects.run(signal, clock_s)
        permitted = number == authority.leave_for
        if block == Block.CLEAR and (permitted or not request.awaits_approach):
            self._grant(train, line, request.end_m)
            return True
        if block == Block.OCCUPIED and (permitted or self.aspects.shown(signal) > Aspect.STOP):
            authority.on_sight_to_m = request.end_m
        return False

    def _assess(self, train: Train, line: Line, request: Request, wish: Wish, clock_s: float) -> Block:
        authority = train.authority
        if authority.end_m >= request.end_m:
            shared = authority.on_sight_to_m >= request.end_m and self.circuits.others_in(
                line.sections_between(request.at_m, request.end_m), train
            )
            return Block.OCCUPIED if shared else Block.CLEAR
        if request.end_m > wish.barred_m:
            return Block.JN_OBSTRUCTED
        if blockers := self.blockers(train, line, request.end_m):
            authority.blocked_by = blockers[0].id
            return self._block_state(train, line, request.end_m, blockers)
        if wish.end_m < min(request.end_m, train.goal_m):
            return Block.OCCUPIED
        return Block.CLEAR if self._is_safe(train, request.end_m, clock_s) else Block.JN_OBSTRUCTED

    def _block_state(self, train: Train, line: Line, to_m: float, blockers: list[Train]) -> Block:
        """OCCUPIED if the train could follow those in there, or draw up to them."""
        cells, state = line.cells(train.authority.end_m, to_m), self.state
        lanes = {line.sections[cell]: line.lanes[cell] for cell in cells}
        for other in blockers:
            theirs = other.authority
            if lanes.keys().isdisjoint(theirs.occupied):
                return Block.JN_OBSTRUCTED
            opposed = [section for section, lane in theirs.held.items() if lanes.get(section, lane) != lane]
            if opposed and (not other.is_standing or not set(opposed) <= set(theirs.occupied)):
                return Block.JN_OBSTRUCTED
        locked = (
            points
            for cell in cells
            if (points := line.points.get(cell)) and self.circuits.users_of(line.sections[cell])
        )
        return Block.OCCUPIED if all(state.switches[at.junction] == at.leg for at in locked) else Block.JN_OBSTRUCTED

    def _is_safe(self, train: Train, to_m: float, clock_s: float) -> bool:
        if clock_s < train.authority.ask_again_s:
            return False
        if self.prospects.would_strand(train, to_m):
            train.authority.ask_again_s = clock_s + ASK_AGAIN_AFTER_S
        return clock_s >= train.authority.ask_again_s

    def _grant(self, train: Train, line: Line, to_m: float) -> None:
        authority = train.authority
        self.circuits.hold(train, line, line.cells(authority.end_m, to_m))
        authority.end_m = to_m
        self.state.due.update(authority.signals)

    def _left_to_clear(self, signal: Signal, inherited: int | None) -> int:
        """How many more heads, or signals, may be asked for beyond this one."""
        own, heads = self.state.clear_ahead.get(signal.number, signal.clear_ahead), signal.by_function[NORMAL]
        left = own if inherited is None else inherited
        if not any(head.type.counts_signals for head in heads):
            return left - len(heads)
        return 0 if own == 0 else max(left, 1) if own < 0 else left - 1
