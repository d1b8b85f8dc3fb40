"""Follows trains through the track circuits: frees the track behind them, and notes the signals that they pass."""

import math

from runactivity.formats.signal_config import Aspect
from runactivity.simulator.signalling.crossings import crossings_closed_by
from runactivity.simulator.signalling.interlocking import Interlocking
from runactivity.simulator.signalling.line import Line
from runactivity.simulator.signalling.signals import SPEED, Signal
from runactivity.simulator.signalling.state import Authority
from runactivity.simulator.train import Train

LOOK_AHEAD_S = 1.2  # A train that may leave its route locks what it can reach before it is next looked at.
CLEAR_OF_TOE_M = 8.0
LIMITS_REMEMBERED = 12


class Tracking:
    def __init__(self, interlocking: Interlocking, trains: dict[int, Train]) -> None:
        self._interlocking, self._circuits, self._trains = interlocking, interlocking.circuits, trains

    def enter(self, train: Train, direction: int) -> None:
        """For a train that has just appeared, turned, or changed its length or its way. It has no route yet."""
        before = train.authority
        self.leave(train)
        train.now.direction = direction
        authority = train.authority = Authority(before.mode, direction, passed_at_danger=before.passed_at_danger)
        authority.passed_m, authority.tripped = train.front_m, before.tripped
        self.follow(train)
        if train.has_driver:
            authority.end_m = -math.inf
            self._interlocking.cut_back(train, -math.inf)

    def leave(self, train: Train) -> None:
        for signal in list(train.authority.signals):
            self._interlocking.put_back(train, signal)
        self._circuits.occupy(train, [])
        self._circuits.release(train)

    def follow(self, train: Train) -> Signal | None:
        """Returns a signal that the train has just passed at danger."""
        authority, line = train.authority, self._interlocking.line_of(train)
        front_m, rear_m = train.front_m, train.rear_m
        reach_m = 0.0 if train.is_driven_by_computer else train.now.speed_mps * authority.direction * LOOK_AHEAD_S
        self._occupy(train, line, rear_m + min(reach_m, 0.0), front_m + max(reach_m, 0.0))
        authority.crossings = crossings_closed_by(train, line, rear_m, front_m)
        passed, authority.passed_m = line.signals_between(authority.passed_m, front_m), front_m
        if not passed:
            return None
        authority.is_settled = False
        at_danger = [signal for at_m, signal in passed if train.has_driver and not self._pass(train, signal, at_m)]
        return at_danger[0] if at_danger else None

    def _occupy(self, train: Train, line: Line, from_m: float, to_m: float) -> None:
        authority, cells = train.authority, line.cells(from_m, to_m)
        if not train.has_driver:
            cells = _without_fouled_ends(line, cells, from_m, to_m)
        if (sections := line.sections[cells.start : cells.stop]) == authority.occupied:
            return
        for cell in cells:
            if line.sections[cell] not in authority.occupied and line.sections[cell] not in authority.held:
                self._intrude(train, line, cell)
        self._circuits.occupy(train, sections)
        if train.has_driver:
            self._circuits.release(train, keeping=line.sections_between(from_m, max(authority.end_m, to_m)))

    def _intrude(self, train: Train, line: Line, cell: int) -> None:
        """Another train's route is cancelled from there, and a free switch is pushed over."""
        state, section = self._interlocking.state, line.sections[cell]
        holder = self._trains.get(state.holders.get(section, -1))
        if holder and section not in holder.authority.occupied:
            self._interlocking.cut_back(holder, self._interlocking.protection_m(holder, {section}))
        if (points := line.points.get(cell)) and section not in state.occupants:
            self._circuits.throw(points.junction, points.leg)
        if train.has_driver and section not in state.occupants:
            self._circuits.hold(train, line, range(cell, cell + 1))

    def _pass(self, train: Train, signal: Signal, at_m: float) -> bool:
        """Returns whether it was allowed to."""
        authority, aspects = train.authority, self._interlocking.aspects
        allowed = not signal.is_normal or aspects.shown(signal) > Aspect.STOP or signal.number == authority.leave_for
        if signal.is_normal:
            _remember(authority.signal_limits, at_m, aspects.meaning(signal).speed_mps)
            authority.leave_for = None if signal.number == authority.leave_for else authority.leave_for
        if SPEED in signal.by_function and (posted_mps := aspects.meaning(signal, SPEED).posted_mps) is not None:
            _remember(authority.posted_limits, at_m, posted_mps)
        if signal.number in authority.signals:
            self._interlocking.put_back(train, signal.number)
        authority.passed_at_danger += not allowed
        return allowed


def _remember(limits: list[tuple[float, float]], at_m: float, speed_mps: float) -> None:
    if speed_mps != math.inf or (limits and limits[-1][1] != math.inf):
        limits[:] = [*limits[-LIMITS_REMEMBERED:], (at_m, speed_mps)]


def _without_fouled_ends(line: Line, cells: range, from_m: float, to_m: float) -> range:
    """Authors leave wagons close to switches, and do not mean them to block the other track."""

    def only_fouls(cell: int) -> bool:
        points = line.points.get(cell)
        return points is not None and not from_m - CLEAR_OF_TOE_M < points.at_m < to_m + CLEAR_OF_TOE_M

    return cells[only_fouls(cells[0]) : len(cells) - only_fouls(cells[-1])] or cells
