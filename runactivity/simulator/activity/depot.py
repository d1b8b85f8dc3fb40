"""The player's use of supply points, turntables and transfer tables."""

import math
from collections.abc import Sequence

from runactivity.simulator.activity.bridges import WORKED_WITHIN_M, WorkedTable, bridge_at_rest
from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.activity.state import ActivityState
from runactivity.simulator.activity.supplies import Chute, SupplyPoints, fill, load_wagons
from runactivity.simulator.activity.tables import Table
from runactivity.simulator.activity.view import TableView
from runactivity.simulator.cab import value_of
from runactivity.simulator.track.graph import Step
from runactivity.simulator.track.way import Way
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.train import Train


class Depot:
    def __init__(
        self,
        tables: Sequence[Table],
        supplies: SupplyPoints,
        state: ActivityState,
        control: TrafficControl,
        recording: Recording,
    ) -> None:
        self._supplies, self._state, self._control, self._recording = supplies, state, control, recording
        self.tables = [
            WorkedTable(table, state.bridges.setdefault(number, bridge_at_rest(table)))
            for number, table in enumerate(tables)
        ]

    def beat(self, player: Train | None) -> None:
        trains = self._control.register.trains
        for worked in self.tables:
            if worked.settle(self._recording.tick, trains.get(worked.bridge.rider or -1), self._relocate):
                self._recording.tell(f"The {worked.table.name} is lined up")
            if player and player.now.speed_mps and (overrun_m := worked.overrun_m(player)):
                player.state.bodies["position_m"] -= overrun_m
                player.stop_dead()
                self._control.mishaps.trip(player, f"reached the open pit of the {worked.table.name}")
        if player and self._state.refilling:
            self.refill(player, 1.0)

    def refill(self, train: Train, seconds: float) -> None:
        """For so long, from every supply point that the train stands beside. It goes on while the key is held."""
        state, tell = self._state, self._recording.tell
        beside = list(self._supplies.beside(train)) if train.is_standing else []
        chutes = self._supplies.chutes(train) if train.is_standing else []
        state.loading_s += seconds if chutes else 0.0
        flowing = [point.supply.name for row, point in beside if fill(train, row, point, seconds)]
        flowing += [chute.cargo for chute in chutes if not chute.is_done_after(state.loading_s)]
        if flowing and value_of(train, "refuel") and seconds < math.inf:
            state.refilling = " and ".join(dict.fromkeys(flowing))
            if chutes:
                self._tell_loads(chutes)
            elif not seconds:
                tell(f"Taking {state.refilling}")
            return
        if beside:
            tell(f"Full of {' and '.join(dict.fromkeys(point.supply.name for _, point in beside))}")
        elif chutes:
            self._tell_loads(chutes)
        else:
            tell("There is no supply point for this train here" if train.is_standing else "Stop first")
        self.stop_refilling(train)

    def stop_refilling(self, train: Train) -> None:
        state = self._state
        if state.loading_s and (chutes := self._supplies.chutes(train)):
            load_wagons(train, chutes, state.loading_s, self._control.interlocking.railway.problems)
            self._control.wayfinding.restart(train, train.authority.direction)
        state.refilling, state.loading_s = "", 0.0

    def _tell_loads(self, chutes: list[Chute]) -> None:
        shares = ((chute, chute.share_after(self._state.loading_s)) for chute in chutes)
        self._recording.tell(
            "; ".join(f"Vehicle {at.vehicle + 1}: {share:.0%} full ({at.cargo})" for at, share in shares)
        )

    def move_table(self, player: Train, direction: int) -> None:
        tick = self._recording.tick
        for worked in self.tables:
            worked.run_on(tick)
        if not direction:
            return
        if player.is_driven_by_computer:
            self._recording.tell("The autopilot is driving")
            return
        nearest = min(self.tables, key=lambda worked: worked.distance_m(player), default=None)
        if nearest is None or nearest.distance_m(player) > WORKED_WITHIN_M:
            self._recording.tell("There is no turntable or transfer table here")
        elif refusal := nearest.start(direction, tick, player, self._control.register.trains.values()):
            self._recording.tell(refusal)

    def table_under(self, train: Train) -> WorkedTable | None:
        """If the train is being carried."""
        return next((worked for worked in self.tables if worked.bridge.rider == train.id), None)

    def views(self) -> tuple[TableView, ...]:
        return tuple(worked.view(self._recording.tick) for worked in self.tables)

    def _relocate(self, train: Train, step: Step, start_m: float) -> None:
        train.way = Way.through(train.way.graph, [step], start_m, self._control.interlocking.state.switches)
        train.authority.mode = "manual" if train.authority.mode == "manual" else "explorer"
        self._control.wayfinding.restart(train, train.authority.direction)
