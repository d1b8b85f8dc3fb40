"""The trains on the railway, those that have left it, and those that are yet to come."""

import math
from dataclasses import dataclass, field

from runactivity.simulator.signalling.tracking import Tracking
from runactivity.simulator.traffic.calls import Call
from runactivity.simulator.traffic.journey import Visit
from runactivity.simulator.traffic.placing import park
from runactivity.simulator.train import Train, TrainKind

_TOTALS = ["distance_m", "max_speed_mps", "overspeed_s", "electric_j", "diesel_m3", "coal_kg", "water_kg"]


@dataclass(frozen=True)
class Record:
    """What a train has done."""

    name: str
    kind: TrainKind
    placed: bool = True
    reason: str | None = None  # Why it was not placed, or was taken off.
    vehicles: int = 0
    steering_id: str | None = None
    distance_m: float = 0.0
    max_speed_mps: float = 0.0
    overspeed_s: float = 0.0
    signals_passed_at_danger: int = 0
    stops: tuple[tuple[Call, Visit], ...] = ()
    destination: str | None = None

    @classmethod
    def of(cls, train: Train, reason: str | None = None) -> "Record":
        return cls(
            train.name,
            train.kind,
            True,
            reason,
            len(train.spec.vehicles),
            train.steering_id,
            float(train.now.distance_m),
            float(train.now.max_speed_mps),
            float(train.now.overspeed_s),
            train.authority.passed_at_danger,
            train.stops,
            train.destination,
        )


@dataclass
class Due:
    working: int  # Its place in the scenario's traffic.
    booked_s: float
    try_at_s: float


@dataclass
class Traffic:
    trains: dict[int, Train] = field(default_factory=dict)  # By id.
    player: int | None = None
    gone: list[Record] = field(default_factory=list)  # And those that never came.
    queue: list[Due] = field(default_factory=list)  # Soonest first.
    last_id: int = 0
    players_kind: TrainKind = "ai"  # What the player's train goes back to being when it is left.
    deadlocks: int = 0

    @property
    def records(self) -> list[Record]:
        """Of every train that has been on the railway, or was meant to be."""
        trains = self.trains.values()
        riding = (Record(rider.name, "ai", vehicles=rider.vehicles) for train in trains for rider in train.riders)
        return [*map(Record.of, trains), *riding, *self.gone]


class Register:
    """Every train comes and goes through here, so the track circuits always know of it."""

    def __init__(self, traffic: Traffic, tracking: Tracking) -> None:
        self.traffic, self.trains, self._tracking = traffic, traffic.trains, tracking

    @property
    def player(self) -> Train | None:
        return self.trains.get(self.traffic.player or -1)

    def add(self, train: Train, direction: int = 1) -> None:
        self.traffic.last_id = train.id = self.traffic.last_id + 1
        self.trains[train.id] = train
        self._tracking.enter(train, direction)

    def remove(self, train: Train, reason: str | None = None) -> None:
        self.traffic.gone.append(Record.of(train, reason))
        self.forget(train)

    def forget(self, train: Train) -> None:
        self._tracking.leave(train)
        del self.trains[train.id]

    def rename(self, train: Train, name: str, kind: TrainKind) -> None:
        """What it has done so far stays on record under its old name."""
        if train.kind != "static":
            self.traffic.gone.append(Record.of(train))
        train.name, train.served, train.steering_id, train.destination = name, (), None, None
        if train.kind == "player":
            self.traffic.players_kind = kind
        else:
            train.kind = kind
        train.state.whole[_TOTALS] = train.authority.passed_at_danger = 0

    def end_journey(self, train: Train) -> None:
        """The vehicles stay where they are, with nobody aboard."""
        self.rename(train, f"{train.name} (stock)", "static")
        self.lay_up(train)

    def lay_up(self, train: Train) -> None:
        """The computer's driver leaves. A person may drive on, as the switches lie."""
        train.journey, train.working = None, None
        if train.kind == "player":
            train.authority.mode = "explorer"
        else:
            train.now.autopilot = train.now.controls.throttle = 0
            park(train)
        self._tracking.enter(train, train.authority.direction)
        train.now.stop_m = -math.inf
