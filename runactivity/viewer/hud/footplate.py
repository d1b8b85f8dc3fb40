"""A train's rows as plain Python values, which are many times quicker to read than numpy's."""

from collections import namedtuple
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from runactivity.jit import Records
from runactivity.simulator.physics.records import UNPOWERED
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.snapshot import TrainView
from runactivity.simulator.train import STANDING_MPS


def plain(rows: Records) -> list[Any]:
    return list(map(_maker(rows.dtype), rows.tolist()))


@cache
def _maker(kind: np.dtype[Any]) -> Callable[[Any], Any]:
    names = kind.names or ()
    make = partial(tuple.__new__, namedtuple("Row", names))
    nested = [(index, _maker(kind[index])) for index in range(len(names)) if kind[index].names]

    def with_nested(values: Any) -> Any:
        values = list(values)
        for index, inner in nested:
            values[index] = inner(values[index])
        return make(values)

    return with_nested if nested else make


@lru_cache(4)
def fixed_rows(spec: TrainSpec) -> tuple[Any, list[Any], list[Any]]:
    """The whole, the bodies and the engines."""
    return plain(spec.whole)[0], plain(spec.bodies), plain(spec.engines)


class Footplate:
    """What can be read from the cab. Its engine is the one driven from or, from a driving trailer, the first."""

    def __init__(self, train: TrainView) -> None:
        self.train = train
        self.fixed, _, specs = fixed_rows(train.spec)
        (self.now,), self.engines = plain(train.state.whole), plain(train.state.engines)
        self.controls, self.speed_mps = self.now.controls, abs(self.now.speed_mps)
        powered = [row for row, spec in enumerate(specs) if spec.kind != UNPOWERED]
        row = self.fixed.lead_engine if self.fixed.lead_engine in powered else next(iter(powered), None)
        self.engine_spec: Any = None if row is None else specs[row]
        self.engine: Any = None if row is None else self.engines[row]
        self.kind: int = UNPOWERED if row is None else specs[row].kind

    @property
    def is_standing(self) -> bool:
        return self.speed_mps < STANDING_MPS

    @property
    def gradient(self) -> float:
        """Rising ahead of the cab."""
        pieces, piece = self.train.way.pieces, self.train.state.bodies["piece"][self.fixed.lead]
        return float(pieces["gradient"][min(piece, len(pieces) - 1)]) * self.fixed.facing

    def pressures(self, name: str) -> tuple[float, float]:
        """At the cab, and at the far end of the train."""
        column = self.train.state.bodies[name]
        return column.item(self.fixed.lead), column.item(-1 if self.fixed.facing > 0 else 0)
