"""Gamepads, joysticks and lever boxes: their buttons, their sticks, and axes that stand for levers."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import panda3d.core as p3d

from runactivity.formats.problems import Problems
from runactivity.settings.keys import DEFAULT_AXES
from runactivity.settings.store import settings_file
from runactivity.simulator.commands import Command, SetControl
from runactivity.simulator.levers import Lever
from runactivity.simulator.physics.records import CONTROL_NAMES
from runactivity.viewer.cab.hand import resting_place
from runactivity.viewer.input.bindings import TRIGGERS

DEAD_ZONE = 0.2
LEAST_MOVE = 0.01  # Of a lever's travel. Anything less is noise.
PULLED, LET_GO = 0.6, 0.4
_FROM_ZERO = (*TRIGGERS, "throttle", "accelerator", "brake", "pressure")  # The others run from -1 to 1.
_AXES = {axis.name for axis in p3d.InputDevice.Axis} | {f"axis_{number}" for number in range(32)}


def connected_devices() -> Iterable[Any]:
    manager = p3d.InputDeviceManager.get_global_ptr()
    manager.update()
    kinds = p3d.InputDevice.DeviceClass
    return [device for device in manager.get_devices() if device.device_class not in (kinds.keyboard, kinds.mouse)]


class Gamepads:
    def __init__(
        self, axes: dict[str, str], problems: Problems, devices: Callable[[], Iterable[Any]] = connected_devices
    ) -> None:
        """`axes` are the user's changes: for each lever, its axis."""
        self._devices, self._levers = devices, {}
        for control, typed in (DEFAULT_AXES | axes).items():
            axis = typed.strip().lower()
            if control in CONTROL_NAMES and axis.lstrip("-") in _AXES:
                self._levers[control] = axis
            elif axis:
                problems.warn(settings_file(), f"axes: '{control}' is no lever or '{typed}' is no axis; ignoring it")
        self._down: set[str] = set()
        self._axes: dict[str, float] = {}
        self._resting: dict[str, float] = {}

    def changes(self) -> list[tuple[str, bool]]:
        """Reads every device. Returns (button, whether it went down)."""
        down, self._axes = set(), {}
        for device in self._devices():
            device.poll()
            for number, button in enumerate(device.buttons):
                if button.pressed:
                    down.add(button.handle.name if button.handle.index else f"button_{number}")
            for number, state in enumerate(device.axes):
                self._axes[f"axis_{number}"] = self._axes[state.axis.name] = state.value
        down |= {name for name in TRIGGERS if self._axes.get(name, 0) > (LET_GO if name in self._down else PULLED)}
        changed, self._down = sorted(down ^ self._down), down
        return [(name, name in down) for name in changed]

    def stick(self, axis: str) -> float:
        value = self._axes.get(axis, 0.0)
        return math.copysign(max(abs(value) - DEAD_ZONE, 0.0) / (1 - DEAD_ZONE), value)

    def lever_commands(self, levers: dict[str, Lever]) -> Iterator[Command]:
        """An axis takes its lever only when it is moved, so the keys work beside it."""
        for control, signed in self._levers.items():
            axis = signed.lstrip("-")
            if axis in self._axes and control in levers:
                share = self._axes[axis] if axis in _FROM_ZERO else (self._axes[axis] + 1) / 2
                share = share if axis == signed else 1 - share
                share = round(share) if abs(share - round(share)) < 2 * LEAST_MOVE else share  # The ends are exact.
                if abs(share - self._resting.setdefault(control, share)) >= LEAST_MOVE:
                    self._resting[control], lever = share, levers[control]
                    yield SetControl(
                        control, resting_place(lever, lever.minimum + share * (lever.maximum - lever.minimum))
                    )
