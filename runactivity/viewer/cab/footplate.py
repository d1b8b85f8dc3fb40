"""The player's train as it is read from the cab, by the instruments and the displays alike."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from runactivity.formats.route import RouteFile
from runactivity.simulator.physics.records import ENGINE, ENGINE_SPEC, UNPOWERED
from runactivity.simulator.physics.steam import FULL_WATER, LOW_WATER, WATER_KG_M3
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.signalling.views import Feature
from runactivity.simulator.snapshot import Snapshot
from runactivity.simulator.train import STANDING_MPS
from runactivity.viewer.plain_rows import plain, plain_row

USUAL_VOLTS = 25_000.0
_NO_ENGINE = plain_row(np.zeros(1, ENGINE_SPEC), 0), plain_row(np.zeros(1, ENGINE), 0)


@lru_cache(4)
def fixed_rows(spec: TrainSpec) -> tuple[Any, list[Any], list[Any]]:
    """The whole, the bodies and the engines."""
    return plain_row(spec.whole, 0), plain(spec.bodies), plain(spec.engines)


class Footplate:
    """At one tick. Its engine is the one driven from or, from a driving trailer, the first that has power."""

    def __init__(self, snapshot: Snapshot, wire_volts: float = 0.0) -> None:
        """`wire_volts` is 0 on a route that is not electrified."""
        self.snapshot, self.train, self.levers = snapshot, snapshot.trains[0], snapshot.levers
        self.fixed, _, specs = fixed_rows(self.train.spec)
        self.now, self.wire_volts = plain_row(self.train.state.whole, 0), wire_volts
        self.controls, self.speed_mps = self.now.controls, abs(self.now.speed_mps)
        self.engine_spec, self.engine = _NO_ENGINE
        if powered := [row for row, spec in enumerate(specs) if spec.kind != UNPOWERED]:
            row = self.fixed.lead_engine if self.fixed.lead_engine in powered else powered[0]
            self.engine_spec, self.engine = specs[row], plain_row(self.train.state.engines, row)
        self.kind: int = self.engine_spec.kind

    def control(self, name: str) -> float:
        return getattr(self.controls, name)

    @cached_property
    def body(self) -> Any:
        """Of the vehicle that is driven from."""
        return plain_row(self.train.state.bodies, self.fixed.lead)

    @property
    def is_standing(self) -> bool:
        return self.speed_mps < STANDING_MPS

    @property
    def is_slipping(self) -> bool:
        return any(self.train.state.engines["slipping"].tolist())

    @property
    def dynamic_n(self) -> float:
        return sum(self.train.state.engines["dynamic_n"].tolist())

    @property
    def acceleration_mps2(self) -> float:
        """Negative as it slows, whichever way it is going."""
        if self.is_standing:
            return 0.0
        now = self.now
        pulling_n = (sum(self.train.state.engines["force_n"].tolist()) + now.gravity_n) * math.copysign(
            1, now.speed_mps
        )
        return (pulling_n - now.brake_n - now.resistance_n - self.dynamic_n) / self.fixed.mass_kg

    @property
    def in_a_minute_mps(self) -> float:
        return max(self.speed_mps + 60 * self.acceleration_mps2, 0.0)

    @property
    def water_glass(self) -> float:
        """0 at the bottom nut, and 1 when the boiler is as full as it should be."""
        level = self.engine.boiler_water_kg / WATER_KG_M3 / (self.engine_spec.boiler_m3 or 1)
        return (level - LOW_WATER) / (FULL_WATER - LOW_WATER)

    @property
    def next_signal(self) -> Feature | None:
        ahead, front_m = self.snapshot.outlook.ahead, self.snapshot.front_m
        return next((feature for feature in ahead if feature.kind == "signal" and feature.at_m >= front_m), None)

    @property
    def gradient(self) -> float:
        """Rising ahead of the cab."""
        pieces = self.train.way.pieces
        return float(pieces["gradient"][min(self.body.piece, len(pieces) - 1)]) * self.fixed.facing

    def pressures(self, name: str) -> tuple[float, float]:
        """At the cab, and at the far end of the train."""
        column = self.train.state.bodies[name]
        return column.item(self.fixed.lead), column.item(-1 if self.fixed.facing > 0 else 0)


def wire_volts_of(route: RouteFile) -> float:
    return (route.line_volts if route.line_volts > 0 else USUAL_VOLTS) * bool(route.electrified)


Reading = Callable[[Footplate], float]
