"""A train on the track: its spec, its state and the way that it stands on."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from runactivity.jit import Floats, Record, Records
from runactivity.simulator.levers import Lever, levers_of
from runactivity.simulator.physics.motion import SCRATCH_COLUMNS
from runactivity.simulator.physics.records import LIMIT
from runactivity.simulator.physics.step import advance_train
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.physics.train_state import TrainState
from runactivity.simulator.signalling.state import Authority
from runactivity.simulator.track.way import Way
from runactivity.simulator.traffic.calls import Call
from runactivity.simulator.traffic.journey import Journey, Visit

STANDING_MPS = 0.1
TrainKind = Literal["player", "ai", "static", "stabled"]


@dataclass
class Rider:
    """A train that is coupled into another for a while."""

    name: str
    vehicles: int
    journey: Journey


@dataclass(eq=False)
class Train:
    """Vehicle 0 is at the greatest distance along the way, whichever way the train is going."""

    name: str
    kind: TrainKind
    rules: Records
    spec: TrainSpec
    state: TrainState
    way: Way
    limits: Records = field(default_factory=lambda: np.array([(-math.inf, math.inf, 0.0)], LIMIT))
    held: dict[str, int] = field(default_factory=dict)  # The levers that a hand is on, and which way.
    id: int = 0  # From 1, once it is on the railway.
    journey: Journey | None = None
    authority: Authority = field(default_factory=Authority)
    working: int | None = None  # Its place in the scenario's traffic.
    steering_id: str | None = None
    destination: str | None = None
    served: tuple[tuple[Call, Visit], ...] = ()  # On its journeys before the present one.
    riders: list[Rider] = field(default_factory=list)
    is_close: bool = False  # To another train, so that it must be moved one tick at a time.

    def __post_init__(self) -> None:
        self.become(self.spec, self.state)

    def become(self, spec: TrainSpec, state: TrainState) -> None:
        """Take on other vehicles, as after coupling or parting."""
        self.spec, self.state = spec, state
        self.now: Record = state.whole[0]
        self._scratch: Floats = np.zeros((len(spec.bodies), SCRATCH_COLUMNS))
        self._positions_m: Floats = state.bodies["position_m"]
        self._autopilot, self._asleep = state.whole["autopilot"], state.whole["asleep"]
        self._overhangs_m = (spec.bodies["length_m"][[0, -1]] / 2).tolist()
        self.__dict__.pop("levers", None)

    @cached_property
    def levers(self) -> dict[str, Lever]:
        return levers_of(self.spec)

    @property
    def high_m(self) -> float:
        return self._positions_m.item(0) + self._overhangs_m[0]

    @property
    def low_m(self) -> float:
        return self._positions_m.item(-1) - self._overhangs_m[1]

    @property
    def front_m(self) -> float:
        """This and the next two are in the distances of its authority, which grow as it goes."""
        return self.high_m if self.authority.direction > 0 else -self.low_m

    @property
    def rear_m(self) -> float:
        return self.low_m if self.authority.direction > 0 else -self.high_m

    @property
    def goal_m(self) -> float:
        if self.journey and self.authority.mode == "auto":
            return self.journey.stage.end_m
        return self.way.bounds_m[-1] if self.authority.direction > 0 else -self.way.bounds_m[0]

    @property
    def stopping_m(self) -> float:
        """How far a careful driver needs, to stop from the present speed."""
        speed_mps = abs(self.now.speed_mps)
        return speed_mps * (speed_mps / (2 * max(self.now.planned_mps2, 0.05)) + 5.0)

    @property
    def is_standing(self) -> bool:
        return bool(abs(self.now.speed_mps) < STANDING_MPS)

    @property
    def has_driver(self) -> bool:
        return self.journey is not None or self.kind == "player"

    @property
    def is_driven_by_computer(self) -> bool:
        return self._autopilot.item(0)

    @property
    def is_asleep(self) -> bool:
        return self._asleep.item(0)

    @property
    def is_at_work(self) -> bool:
        """It has somewhere to go, and is not being held."""
        return self.kind == "player" if self.journey is None else not self.journey.orders.held

    @property
    def is_idle(self) -> bool:
        return self.is_asleep and not self.is_at_work

    @property
    def stops(self) -> tuple[tuple[Call, Visit], ...]:
        journey = self.journey
        return (*self.served, *(zip(journey.calls, journey.progress.visits, strict=True) if journey else ()))

    @property
    def follows_path(self) -> bool:
        return self.journey is not None and self.authority.mode == "auto"

    @property
    def calls_on(self) -> bool:
        return self.journey is not None and (self.journey.orders.calls_on or bool(self.journey.orders.couples_to))

    def end_m(self, direction: float) -> float:
        """The end that leads when it moves in that direction."""
        return self.high_m if direction > 0 else self.low_m

    def stop_dead(self) -> None:
        self.state.bodies["speed_mps"] = self.now.speed_mps = 0.0

    def advance(self, ticks: int) -> None:
        spec, state = self.spec, self.state
        advance_train(
            ticks,
            self.rules,
            spec.whole,
            spec.bodies,
            spec.engines,
            spec.tables,
            self.way.pieces,
            self.limits,
            state.whole,
            state.bodies,
            state.engines,
            self._scratch,
        )
