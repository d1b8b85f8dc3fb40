"""A train on the track: its spec, its state and the way that it stands on."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from runactivity.jit import Floats, Record, Records
from runactivity.simulator.levers import Lever, levers_of
from runactivity.simulator.physics.motion import SCRATCH_COLUMNS
from runactivity.simulator.physics.records import BODY, BODY_SPEC, ENGINE, ENGINE_SPEC, LIMIT, RULES, TRAIN, TRAIN_SPEC
from runactivity.simulator.physics.step import advance_train
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.physics.train_state import TrainState
from runactivity.simulator.track.way import PIECE, Way

TrainKind = Literal["player", "ai", "static"]


@dataclass(eq=False)
class Train:
    """Vehicle 0 is at the greatest distance along the way, whichever way the train is going."""

    name: str
    kind: TrainKind
    rules: Records
    spec: TrainSpec
    state: TrainState
    way: Way
    limits: Records = field(default_factory=lambda: np.array([(-math.inf, math.inf)], LIMIT))
    held: dict[str, int] = field(default_factory=dict)  # The levers that a hand is on, and which way.

    def __post_init__(self) -> None:
        self.become(self.spec, self.state)

    def become(self, spec: TrainSpec, state: TrainState) -> None:
        """Take on other vehicles, as after coupling or parting."""
        self.spec, self.state = spec, state
        self.now: Record = state.whole[0]
        self._scratch: Floats = np.zeros((len(spec.bodies), SCRATCH_COLUMNS))
        self._positions_m: Floats = state.bodies["position_m"]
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

    def end_m(self, direction: float) -> float:
        """The end that leads when it moves in that direction."""
        return self.high_m if direction > 0 else self.low_m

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


def compile_physics() -> None:
    """Compiles the kernel for the types that `Train.advance` passes, without needing a train."""
    frozen = [np.zeros(1, kind) for kind in (RULES, TRAIN_SPEC, BODY_SPEC, ENGINE_SPEC, float, PIECE)]
    for array in frozen:
        array.flags.writeable = False
    changing = [np.zeros(1, kind) for kind in (LIMIT, TRAIN, BODY, ENGINE)] + [np.zeros((1, 1))]
    advance_train(0, *frozen, *changing)
