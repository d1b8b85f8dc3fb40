"""Kernels check no bounds, so a state that comes from a file is checked before one sees it."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from runactivity.jit import Records
from runactivity.simulator.physics.records import BODY, ENGINE, LIMIT, RULES, TRAIN
from runactivity.simulator.simulator import Simulator, State
from runactivity.simulator.train import Train


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the state is not one that the simulator could have made")


def check_state(state: State, simulator: Simulator) -> None:
    require(state.recording.tick >= 0 and np.isfinite(state.recording.start_s))
    for train in _trains_in(state):
        _check_train(train)


def _trains_in(value: Any) -> Iterator[Train]:
    if isinstance(value, Train):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _trains_in(item)
    elif is_dataclass(value):
        for field in fields(value):
            yield from _trains_in(getattr(value, field.name))


def _check_train(train: Train) -> None:
    spec, state = train.spec, train.state
    _check_rows(train.rules, RULES, 1)
    _check_rows(train.limits, LIMIT, max(len(train.limits), 1))
    _check_rows(state.whole, TRAIN, 1)
    _check_rows(state.bodies, BODY, len(spec.bodies))
    _check_rows(state.engines, ENGINE, len(spec.engines))
    require(0 <= train.now.limit_row < len(train.limits))
    require(((state.engines["gear"] >= 0) & (state.engines["gear"] <= spec.engines["gear_count"])).all())
    require(np.isfinite(state.bodies["position_m"] + state.bodies["speed_mps"]).all())
    require(0 <= train.now.controls.gear <= spec.engines["gear_count"].max(initial=0))


def _check_rows(rows: Records, kind: np.dtype[Any], count: int) -> None:
    require(rows.dtype == kind and rows.shape == (count,))
