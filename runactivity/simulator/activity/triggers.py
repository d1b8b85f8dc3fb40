"""Whether an event's condition holds."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from runactivity.formats.events import Event, ServiceName
from runactivity.simulator.cab import value_of
from runactivity.simulator.physics.records import CONTROL_NAMES
from runactivity.simulator.railway import Railway
from runactivity.simulator.track.graph import Place, TrackGraph
from runactivity.simulator.track.paths import SNAP_M
from runactivity.simulator.train import Train

STOPPED_MPS = 0.032
PICKING_UP_MPS = 1.0
LOOKED_EVERY_S = 1.0


@dataclass(frozen=True, slots=True)
class Situation:
    elapsed_s: float
    player: Train | None
    trains: Collection[Train]
    stops_are_over: bool
    train_of: Callable[[ServiceName], Train | None]


class Trigger:
    def __init__(self, event: Event, railway: Railway) -> None:
        self.event, self._kind, self._uids = event, event.kind, [wagon.uid & 0xFFFFFFFF for wagon in event.wagons]
        self.siding = railway.lineside.sidings.get(event.siding_item)
        self._place = _place(event, railway.graph) if self._kind == "location" else None
        if fault := self._fault():
            railway.problems.warn(event.where, f"event {event.id} {fault}; it will never fire")
            self._kind = ""

    def holds(self, now: Situation) -> bool:
        event = self.event
        if self._kind == "time":
            return now.elapsed_s >= event.time_s
        train = now.train_of(event.fired_by) if event.fired_by and self._kind == "location" else now.player
        if train is None:
            return False
        match self._kind:
            case "location":
                return self._is_at_place(train)
            case "allstops":
                return now.stops_are_over
            case "reachspeed":
                return bool(abs(train.now.speed_mps) >= event.speed_mps)
            case "control" if event.control:
                return event.control.low <= value_of(train, event.control.control) <= event.control.high
            case "pickupwagons":
                return abs(train.now.speed_mps) <= PICKING_UP_MPS and set(self._uids) <= set(_uids_of(train))
            case "assembletrain":
                return self._is_assembled(now.trains)
            case "assembletrainatlocation":
                ends_m = (train.low_m, train.high_m)
                return self._is_assembled(now.trains) and any(self._in_siding(train, end_m) for end_m in ends_m)
            case "dropoffwagonsatlocation":
                return self._are_left([other for other in now.trains if other is not train])
        return False

    def _fault(self) -> str:
        event = self.event
        if self._kind in ("", "pickuppassengers"):
            return "is of a kind that has no condition"
        if self._kind == "location" and self._place is None:
            return "is not on the track"
        if self._kind == "control" and not (event.control and event.control.control in CONTROL_NAMES):
            return "names no known control"
        return "lists no wagons" if ("wagons" in self._kind or "assemble" in self._kind) and not self._uids else ""

    def _is_at_place(self, train: Train) -> bool:
        """The front has been within the radius since the last look, or stands within it."""
        assert self._place is not None
        assert self.event.location is not None
        speed_mps, radius_m, way = float(train.now.speed_mps), self.event.location[4], train.way
        if self.event.on_stop and abs(speed_mps) > STOPPED_MPS:
            return False
        front_m = train.end_m(train.authority.direction)
        low_m, high_m = sorted((front_m, front_m - speed_mps * LOOKED_EVERY_S * 1.05))
        return any(
            low_m - radius_m < way.distance_of(index, self._place.distance_m) < high_m + radius_m
            for index in way.indices_between(low_m - radius_m, high_m + radius_m)
            if way.steps[index].node == self._place.node
        )

    def _is_assembled(self, trains: Collection[Train]) -> bool:
        return any(_uids_of(train) in (self._uids, self._uids[::-1]) for train in trains)

    def _in_siding(self, train: Train, at_m: float) -> bool:
        """A siding that the route does not have is taken to be anywhere."""
        if self.siding is None:
            return True
        (node, distance_m), start = train.way.place_on(train.way.index_at(at_m), at_m), self.siding.start
        return node == start.node and 0 <= distance_m - start.distance_m <= self.siding.length_m

    def _are_left(self, others: Sequence[Train]) -> bool:
        left = {
            vehicle.uid
            for train in others
            if abs(train.now.speed_mps) <= STOPPED_MPS
            for vehicle, at_m in zip(train.spec.vehicles, train.state.bodies["position_m"].tolist(), strict=True)
            if vehicle.uid in self._uids and self._in_siding(train, at_m)
        }
        return left == set(self._uids)


def _uids_of(train: Train) -> list[int]:
    return [vehicle.uid for vehicle in train.spec.vehicles]


def _place(event: Event, graph: TrackGraph) -> Place | None:
    if event.location is None:
        return None
    within_m = max(2 * SNAP_M, min(event.location[4], 100.0))
    return next(iter(graph.places_at(event.location[:4], within_m)), None)
