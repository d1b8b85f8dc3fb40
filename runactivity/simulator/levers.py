"""The driver's levers: their ranges and notches, as the engine's file gives them."""

import math
from bisect import bisect_right
from dataclasses import dataclass

from runactivity.formats.engine import Controller, Notch
from runactivity.simulator.physics.records import CONTROL_NAMES, HIGH_RETAINER, STEAM
from runactivity.simulator.physics.train_spec import TrainSpec

STEPS_PER_S = 5.0
_CLOSE = 1e-6


@dataclass(frozen=True, slots=True)
class Lever:
    """A notch is a detent or, if smooth, a range that reaches to the next notch."""

    minimum: float
    maximum: float
    step: float
    notches: tuple[Notch, ...]

    @classmethod
    def of(cls, controller: Controller) -> "Lever":
        low, high = controller.minimum, controller.maximum
        if not -1 <= low < high <= 1:
            low, high = 0.0, 1.0
        notches = sorted((notch for notch in controller.notches if low <= notch.value <= high), key=lambda n: n.value)
        if len(notches) < 2:
            notches = [Notch(value=low, smooth=True, state=notches[0].state if notches else "Dummy")]
        return cls(low, high, controller.step if 0 < controller.step <= 1 else 0.025, tuple(notches))

    @classmethod
    def with_detents(cls, low: int, high: int) -> "Lever":
        return cls(low, high, 1.0, tuple(Notch(value=value) for value in range(low, high + 1)))

    def notch_at(self, value: float) -> tuple[Notch, float]:
        """The notch, and how far through its range the lever is; 1 in a detent."""
        index = self._index(value)
        notch, span = self.notches[index], self._range_end(index) - self.notches[index].value
        return notch, min(max((value - notch.value) / span, 0.0), 1.0) if notch.smooth and span > 0 else 1.0

    def tapped(self, value: float, direction: int) -> float:
        """One step within a range, or else on to the next notch."""
        slid = self._slid(value, direction, self.step)
        if abs(slid - value) > _CLOSE:
            return slid
        index = self._index(value)
        if direction < 0 and value > self.notches[index].value + _CLOSE:
            return self.notches[index].value
        if not 0 <= index + direction < len(self.notches):
            return value
        notch = self.notches[index + direction]
        return self._top(index - 1) if direction < 0 and notch.smooth else notch.value

    def held(self, value: float, direction: int, seconds: float) -> float:
        """It may drop off the bottom of its range, but not rise out of the top and into emergency."""
        slid = self._slid(value, direction, self.step * STEPS_PER_S * seconds)
        return self.tapped(value, -1) if direction < 0 and slid == value and self.notch_at(value)[0].smooth else slid

    def _slid(self, value: float, direction: int, distance: float) -> float:
        index = self._index(value)
        if not self.notches[index].smooth:
            return value
        moved = round(value + direction * distance, 9)
        if value * moved < 0:
            return 0.0  # A cut-off lever passes through mid-gear exactly.
        return min(max(moved, self.notches[index].value), max(self._top(index), value))

    def _index(self, value: float) -> int:
        return max(bisect_right(self.notches, value + _CLOSE, key=lambda notch: notch.value) - 1, 0)

    def _range_end(self, index: int) -> float:
        return self.notches[index + 1].value if index + 1 < len(self.notches) else self.maximum

    def _top(self, index: int) -> float:
        return max(self._range_end(index) - 10 * _CLOSE * (index + 1 < len(self.notches)), self.notches[index].value)


def levers_of(spec: TrainSpec) -> dict[str, Lever]:
    """Every control has one. A switch is a lever with two detents."""
    cab = spec.cab
    levers = dict.fromkeys(CONTROL_NAMES, Lever.with_detents(0, 1))
    gradual = ("firing_rate", "fire_door", "blower", "damper", "injector_1_flow", "injector_2_flow")
    levers |= dict.fromkeys(gradual, Lever.of(Controller(step=0.1)))
    levers["throttle"] = Lever.of(cab.throttle or Controller())
    levers["train_brake"] = Lever.of(cab.train_brake or Controller())
    levers["engine_brake"] = Lever.of(cab.engine_brake or Controller())
    levers["dynamic_brake"] = Lever.of(cab.dynamic_lever or Controller())
    levers["gear"] = Lever.with_detents(0, int(spec.engines["gear_count"].max(initial=0)))
    levers["retainers"] = Lever.with_detents(0, HIGH_RETAINER)
    levers["headlight"] = Lever.with_detents(0, 2)
    levers["reverser"] = levers["turntable"] = Lever.with_detents(-1, 1)
    if len(spec.engines) and spec.engines["kind"][spec.whole["lead_engine"][0]] == STEAM:
        most = cab.cut_off.maximum if cab.cut_off and 0 < cab.cut_off.maximum <= 1 else 0.75
        step = cab.cut_off.step if cab.cut_off and math.isfinite(cab.cut_off.step) else 0.025
        levers["reverser"] = Lever.of(Controller(minimum=-most, maximum=most, step=step))
    return levers
