"""Works the turntables and transfer tables, and carries trains on them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from runactivity.simulator.activity.state import Bridge
from runactivity.simulator.activity.tables import Road, Table
from runactivity.simulator.activity.view import TableView
from runactivity.simulator.cab import value_of
from runactivity.simulator.physics.records import TICK_S
from runactivity.simulator.track.graph import Step
from runactivity.simulator.track.way import Way
from runactivity.simulator.train import Train

WORKED_WITHIN_M = 150.0


def bridge_at_rest(table: Table) -> Bridge:
    """Lined up with the track that is nearest to where its shape has it."""
    apart = np.array([road.position for road in table.stops])
    if table.slide is None:
        apart = (apart + np.pi / 2) % np.pi - np.pi / 2
    return Bridge(float(apart[np.abs(apart).argmin()]))


@dataclass(frozen=True)
class WorkedTable:
    table: Table
    bridge: Bridge

    def position(self, tick: int) -> float:
        bridge = self.bridge
        moved = self.table.rate * (tick - bridge.since_tick) * TICK_S
        if bridge.target is not None and moved >= abs(bridge.target - bridge.position):
            return bridge.target
        return self.table.within_pit(bridge.position + bridge.direction * moved)

    def view(self, tick: int) -> TableView:
        table, position = self.table, self.position(tick)
        is_moving = bool(self.bridge.direction) and position != self.bridge.target
        share, centre = table.animation_share(position), tuple(table.centre.tolist())
        return TableView(table.tile, table.entry.uid, table.entry.animation, share, centre, is_moving)

    def distance_m(self, train: Train) -> float:
        return float(
            np.linalg.norm(train.way.points_at(train.state.bodies["position_m"])[0] - self.table.centre, axis=1).min()
        )

    def start(self, direction: int, tick: int, rider: Train, trains: Collection[Train]) -> str | None:
        """Returns why it cannot."""
        bridge, name = self.bridge, self.table.name
        if not bridge.direction and (road := self.table.road_at(bridge.position)):
            aboard = [train for train in trains if self._overlap_m(train, road) > 0]
            if any(
                train is not rider or self._overlap_m(train, road) < train.high_m - train.low_m - 0.01
                for train in aboard
            ):
                return f"The {name} can move only when it is clear, or your whole train is on it"
            if aboard and (not rider.is_standing or value_of(rider, "throttle")):
                return f"Stop on the {name} and shut the throttle first"
            bridge.rider, bridge.left_from = rider.id if aboard else None, bridge.position
        bridge.position, bridge.direction, bridge.since_tick, bridge.target = self.position(tick), direction, tick, None
        return None

    def run_on(self, tick: int) -> None:
        """To the next track, once the key is let go."""
        bridge = self.bridge
        if bridge.direction and bridge.target is None:
            bridge.position, bridge.since_tick = self.position(tick), tick
            bridge.target = self.table.next_stop(bridge.position, bridge.direction)

    def settle(self, tick: int, rider: Train | None, relocate: Callable[[Train, Step, float], None]) -> bool:
        """Locks a bridge that has arrived, and hands its rider to the track there, with where that node starts."""
        bridge, table = self.bridge, self.table
        if bridge.target is None or self.position(tick) != bridge.target:
            return False
        was_on, road = table.road_at(bridge.left_from), table.road_at(bridge.target)
        if rider and was_on and road and (middle_m := self._middle_m(rider, was_on)) is not None:
            graph, (node, at_m) = rider.way.graph, road.middle
            heading = table.turned(rider.way.points_at(np.array([middle_m]))[1][0], bridge.target - bridge.left_from)
            step = Step(node, bool(graph.point_at(road.middle)[1] @ heading > 0))
            relocate(rider, step, middle_m - graph.into_m(step, at_m))
        bridge.position, bridge.direction, bridge.target, bridge.rider = bridge.target, 0, None, None
        return True

    def shown_way(self, way: Way, tick: int) -> Way:
        return self.table.carried(way, self.position(tick) - self.bridge.left_from)

    def overrun_m(self, train: Train) -> float:
        """How far, along its way, the train has just run into the pit from a track that is not lined up."""
        lined_up = None if self.bridge.direction else self.table.road_at(self.bridge.position)
        for road in self.table.roads if train.id != self.bridge.rider else ():
            if road is not lined_up and self._overlap_m(train, road) > 0:
                middle_m, half_m = self._middle_m(train, road) or 0.0, self.table.entry.length_m / 2
                if train.now.speed_mps > 0 and train.low_m < middle_m - half_m:
                    return train.high_m - middle_m + half_m
                if train.now.speed_mps < 0 and train.high_m > middle_m + half_m:
                    return train.low_m - middle_m - half_m
        return 0.0

    def _middle_m(self, train: Train, road: Road) -> float | None:
        way, reach_m = train.way, self.table.entry.length_m
        near = way.indices_between(train.low_m - reach_m, train.high_m + reach_m)
        on_road = (index for index in near if way.steps[index].node == road.middle.node)
        return next((way.distance_of(index, road.middle.distance_m) for index in on_road), None)

    def _overlap_m(self, train: Train, road: Road) -> float:
        if (middle_m := self._middle_m(train, road)) is None:
            return 0.0
        half_m = self.table.entry.length_m / 2
        return min(train.high_m, middle_m + half_m) - max(train.low_m, middle_m - half_m)
