"""The mouse as a hand on the controls. All that it does becomes commands."""

from dataclasses import dataclass

from runactivity.formats.cab_view import CabControl
from runactivity.simulator.commands import Command, SetControl, ToggleControl
from runactivity.simulator.levers import Lever
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.cab.readings import SHARES, combined_handle
from runactivity.viewer.cab.switches import WORKED, Action, Switch

Pixel = tuple[float, float]
_HANDLED_KINDS = ("lever", "twostate", "tristate", "multistate", "combinedcontrol")


@dataclass(frozen=True)
class Grip:
    """A control as it now lies in the window."""

    control: CabControl
    middle: Pixel
    travel: Pixel  # The drag that takes it from its least value to its greatest.

    @property
    def switch(self) -> Switch:
        return WORKED[self.control.type]


def can_be_worked(control: CabControl) -> bool:
    return control.takes_mouse and control.kind in _HANDLED_KINDS and control.type in WORKED


def drag_direction(control: CabControl) -> Pixel:
    sense = -1.0 if control.runs_backward else 1.0
    return (0.0, sense) if control.is_vertical else (sense, 0.0)


class Hold:
    """From the press of the button to its release."""

    def __init__(self, grip: Grip, at: Pixel, now: Footplate) -> None:
        self._grip, self._from, self._levers = grip, at, now.levers
        self._name, self._action = grip.switch.control, grip.switch.action
        self._handle = combined_handle(now) if grip.control.type == "CP_HANDLE" else None
        self._began = SHARES["CP_HANDLE"](now) if self._handle else now.control(self._name)
        self._sent = now.controls._asdict()

    def press(self) -> list[Command]:
        if self._action is Action.TOGGLE:
            return [ToggleControl(self._name)]
        if self._action in (Action.SLIDE, Action.STEP):
            return []
        return [SetControl(self._name, float(self._action is not Action.SWITCH_OFF))]

    def drag(self, to: Pixel) -> list[Command]:
        if self._action not in (Action.SLIDE, Action.STEP) or to == self._from:
            return []
        (across, down), lever = self._grip.travel, self._levers[self._name]
        share = ((to[0] - self._from[0]) * across + (to[1] - self._from[1]) * down) / (across**2 + down**2)
        wanted = self._settings(self._began + share * (1.0 if self._handle else lever.maximum - lever.minimum))
        # Whichever is shut goes first, since power and brake lock each other out.
        changed = sorted((value, name) for name, value in wanted.items() if value != self._sent[name])
        self._sent |= wanted
        return [SetControl(name, value) for value, name in changed]

    def release(self) -> list[Command]:
        return [SetControl(self._name, 0.0)] if self._action is Action.HOLD else []

    def _settings(self, position: float) -> dict[str, float]:
        values = {self._name: position}
        if self._handle:
            split, brake = self._handle
            values = {"throttle": 1 - position / split, brake: (position - split) / (1 - split)}
        return {name: resting_place(self._levers[name], round(value, 2)) for name, value in values.items()}


def resting_place(lever: Lever, value: float) -> float:
    """A lever stays where it is put within a range, and otherwise falls into the nearest notch."""
    value = min(max(value, lever.minimum), lever.maximum)
    if lever.notch_at(value)[0].smooth:
        return value
    return min((notch.value for notch in lever.notches), key=lambda place: abs(place - value))
