"""The state of the driven vehicle, in the form that is quickest for many instruments to read."""

from collections.abc import Callable
from typing import Any

from runactivity.jit import Records
from runactivity.simulator.physics.records import CONTROL_NAMES, ENGINE, ENGINE_SPEC
from runactivity.simulator.snapshot import Snapshot, TrainView


def _fields(records: Records, row: int) -> dict[str, Any]:
    """Plain numbers are many times quicker to read than a record's fields."""
    return dict(zip(records.dtype.names or (), records.item(row), strict=True))


class Readout:
    """The driven vehicle at one tick."""

    def __init__(self, train: TrainView) -> None:
        self.spec, self.cab = train.spec, train.spec.cab
        self._lead, self._engine_row = train.spec.lead, int(train.spec.whole["lead_engine"][0])
        self.fixed = _fields(train.spec.whole, 0)
        self.engine_spec = self._engine(train.spec.engines, ENGINE_SPEC.names)

    def read(self, snapshot: Snapshot, train: TrainView) -> None:
        self.snapshot, self.train = snapshot, train
        self.whole, self.body = _fields(train.state.whole, 0), _fields(train.state.bodies, self._lead)
        self.controls: dict[str, float] = dict(zip(CONTROL_NAMES, self.whole["controls"], strict=True))
        self.engine = self._engine(train.state.engines, ENGINE.names)

    def _engine(self, records: Records, names: Any) -> dict[str, Any]:
        return _fields(records, self._engine_row) if self._engine_row >= 0 else dict.fromkeys(names, 0.0)

    def share(self, amount: str, capacity: str) -> float:
        return self.engine[amount] / (self.engine_spec[capacity] or 1.0)


Reading = Callable[[Readout], float]
