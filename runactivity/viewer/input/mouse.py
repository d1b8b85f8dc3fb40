"""The mouse: it goes to a window, or else to the cab, a switch or a coupler, or it turns the camera."""

import numpy as np

from runactivity.jit import Floats
from runactivity.simulator.activity.commands import Uncouple
from runactivity.simulator.commands import ThrowSwitch
from runactivity.viewer.cab.cabs import Cabs
from runactivity.viewer.cameras import UP
from runactivity.viewer.hud.canvas import Point
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.hud import Hud
from runactivity.viewer.input.keyboard import LEFT_BUTTON, RIGHT_BUTTON, WHEEL

REACH, REACH_M = 45.0, 500.0  # How far from the pointer, and from the eye, something can be picked.


class Mouse:
    def __init__(self, desk: Desk, hud: Hud, cabs: Cabs) -> None:
        self._desk, self._line, self._manager, self._cabs = desk, hud.line, hud.manager, cabs
        self._at: Point | None = None
        self._is_turning = self.holds_control = False
        self.turned, self.zoomed = (0.0, 0.0), 0  # In this frame: pixels right and up, and clicks.

    def move_to(self, at: Point | None) -> None:
        before, self._at = self._at, at
        self.turned, self.zoomed = (0.0, 0.0), 0
        if at == before:
            return
        if at and before and self._is_turning:
            self.turned = at[0] - before[0], before[1] - at[1]
        elif at and self.holds_control:
            self._cabs.drag(*at)
        else:
            self._manager.point_at(at)
            self._line.pointed_at = self._cabs.control_at(*at) if at and not self._manager.has_pointer else None

    def button(self, name: str, pressed: bool, throws: bool, uncouples: bool) -> None:
        if name == RIGHT_BUTTON and pressed and self._manager.has_pointer:
            self._manager.other_click()
        elif name == RIGHT_BUTTON:
            self._is_turning = pressed
        elif name == LEFT_BUTTON and not pressed:
            self._manager.release()
            self._cabs.release()
            self.holds_control = False
        elif name == LEFT_BUTTON and self._at:
            self._press(self._at, throws, uncouples)
        elif pressed and name in WHEEL and self._manager.has_pointer:
            self._manager.turn_wheel(WHEEL[name])
        elif pressed:
            self.zoomed += WHEEL.get(name, 0)

    def _press(self, at: Point, throws: bool, uncouples: bool) -> None:
        desk = self._desk
        if self._manager.has_pointer:
            self._manager.press()
        elif throws:
            if (index := self._nearest(desk.places.junction_points, at)) is not None:
                desk.send(ThrowSwitch(int(desk.places.junctions[index])))
        elif uncouples and (train := desk.snapshot.player):
            behind_m = train.state.bodies["position_m"] - train.spec.bodies["length_m"] / 2
            if (index := self._nearest(train.way.points_at(behind_m[:-1])[0] + UP, at)) is not None:
                desk.send(Uncouple(index))
        else:
            self.holds_control = self._cabs.press(*at)

    def _nearest(self, points: Floats, at: Point) -> int | None:
        overlay = self._desk.overlay
        pixels, depths = self._desk.cameras.view.project(points, *overlay.pixels)
        apart = np.where((depths > 0) & (depths < REACH_M), np.hypot(*(pixels - at).T), np.inf)
        return int(apart.argmin()) if apart.min(initial=np.inf) < REACH * overlay.scale else None
