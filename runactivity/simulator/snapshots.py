"""Takes snapshots. What changes only once a second, or on a command, is worked out only then."""

import math
from dataclasses import fields

import numpy as np

from runactivity.simulator.activity.director import Director
from runactivity.simulator.cab import brake_position
from runactivity.simulator.signalling.views import Outlook, SignallingView
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.simulator.state import State
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.traffic.outlook import outlook_of, status_of
from runactivity.simulator.train import Train


class Snapshots:
    def __init__(self, state: State, control: TrafficControl, director: Director) -> None:
        self._state, self._control, self._director = state, control, director
        self._signalling = self._view_signalling()
        self._outlook: Outlook | None = None
        self._asleep: dict[int, TrainView] = {}
        self._braking: object = None
        self._handle = 0.0

    def forget(self) -> None:
        self._outlook = None
        self._asleep.clear()

    def take(self) -> Snapshot:
        state, player = self._state, self._state.player
        recording, journey = state.recording, player.journey if player else None
        if self._outlook is None:
            self._outlook = outlook_of(self._control, player) if player else Outlook()
            self._renew_signalling()
        front_m = player.front_m if player else 0.0
        limits = (found for found in self._outlook.ahead if found.kind == "limit" and found.at_m > front_m)
        others = [train for train in state.traffic.trains.values() if train is not player]
        return Snapshot(
            recording.tick,
            recording.clock_s,
            tuple(map(self._view, [player, *others] if player else others)),
            player.levers if player else {},
            next(((limit.at_m - front_m, limit.speed_mps) for limit in limits), None),
            journey.next_call if journey else None,
            self._call_distance_m(player) if player else math.nan,
            journey.progress.leave_at_s if journey else None,
            recording.notices[-1] if recording.notices else None,
            recording.wreckage or (recording.reason if recording.outcome in ("completed", "failed") else ""),
            bool(recording.wreckage),
            self._signalling,
            self._outlook,
            front_m,
            self._director.weather,
            tuple(journey.calls) if journey else (),
            tuple(journey.progress.visits) if journey else (),
            self._director.view(),
        )

    def _call_distance_m(self, train: Train) -> float:
        journey = train.journey
        if journey and (call := journey.next_call) and call.stage == journey.progress.stage:
            front_m = self._control.wayfinding.stage_front_m(train, journey.stage)
            return math.nan if front_m is None else call.stop_m - front_m
        return math.nan

    def _view(self, train: Train) -> TrainView:
        if known := self._asleep.get(train.id) if train.is_asleep else None:
            return known
        authority, state, table = train.authority, train.state.copy(), self._director.depot.table_under(train)
        if doors := self._director.doors_to_show(train):
            state.whole["controls"]["doors_left"], state.whole["controls"]["doors_right"] = doors
        if train.kind == "player" and train.now.autopilot:
            state.whole["controls"]["train_brake"] = self._autopilots_handle(train)
        ends_m = (train.front_m * authority.direction, authority.end_m * authority.direction)
        view = TrainView(
            train.id,
            train.name,
            train.kind,
            train.spec,
            table.shown_way(train.way, self._state.recording.tick) if table else train.way,
            state,
            (min(ends_m), max(ends_m)) if train.has_driver else None,
            train.steering_id,
            max(authority.end_m - train.front_m, 0.0) if train.has_driver else 0.0,
            status_of(train),
        )
        if train.is_asleep:
            self._asleep[train.id] = view
        return view

    def _autopilots_handle(self, train: Train) -> float:
        """It works the valve itself, so the handle is only shown where a person would have put it."""
        if (braking := (train.spec, round(train.now.brake_share, 1))) != self._braking:
            self._braking, self._handle = braking, brake_position(train, braking[1])
        return self._handle

    def _renew_signalling(self) -> None:
        view = self._view_signalling()
        if any(not np.all(getattr(view, at.name) == getattr(self._signalling, at.name)) for at in fields(view)):
            self._signalling = view

    def _view_signalling(self) -> SignallingView:
        state, junctions = self._state.signalling, self._control.interlocking.railway.graph.junctions
        used = [section for section in state.holders.keys() | state.occupants.keys() if section < len(junctions)]
        return SignallingView(
            state.switches.copy(),
            frozenset(junctions[used].tolist()),
            np.array(state.aspects, np.int64),
            np.array(state.draw_states, np.int64),
            frozenset(state.held_by_dispatcher),
            frozenset(item for train in self._state.traffic.trains.values() for item in train.authority.crossings),
        )
