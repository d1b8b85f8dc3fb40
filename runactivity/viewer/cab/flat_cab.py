"""A 2D cab: a picture for each view, with the controls over the front one."""

import math
from dataclasses import dataclass
from typing import Any

import panda3d.core as p3d

from runactivity.content.cabs import Cab, background_name
from runactivity.formats.cab_view import HEIGHT, WIDTH, CabControl, Viewpoint
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.viewer.cab.flat_controls import FlatControls, simple_controls
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.cab.hand import Grip, Pixel, can_be_worked, drag_direction
from runactivity.viewer.cab.indications import Instrument, refresh
from runactivity.viewer.cab.pictures import Lighting, Pictures
from runactivity.viewer.cab.sprites import AFTER_WORLD, Cutting, Sprites, draw_opaque_first, picture_texture

FEWEST_ROWS = 340  # A window that would show less of the cab's height gets bars at its sides instead.
_SKY_ROWS = 45  # The picture starts low enough to show the controls, but keeps this much above the horizon.
_SHORTEST_DRAG = 70.0


@dataclass(frozen=True)
class Fit:
    """Where the cab's 640 x 480 space lies in the window."""

    scale: float
    left: float
    top: float

    @classmethod
    def of(cls, size: tuple[int, int], letterboxed: bool, first_row: float) -> "Fit":
        width, height = size
        scale = min(width / WIDTH, height / (HEIGHT if letterboxed else FEWEST_ROWS))
        spare = height - scale * HEIGHT
        return cls(scale, (width - scale * WIDTH) / 2, spare / 2 if spare >= 0 else max(-scale * first_row, spare))


@dataclass(frozen=True)
class _Backdrop:
    textures: list[Any]  # By lighting.
    cuttings: list[Cutting]


class FlatCab:
    def __init__(self, cab: Cab, field_of_view_deg: float, problems: Problems) -> None:
        """Raises UnusableFile if the front picture cannot be had."""
        self.cab, self.view, self.letterboxed = cab, 0, False
        pictures = Pictures(cab.folder)
        self._backdrops = {0: _backdrop(pictures, cab, cab.viewpoints[0])}
        for index, view in enumerate(cab.viewpoints[1:3], start=1):
            try:
                self._backdrops[index] = _backdrop(pictures, cab, view)
            except UnusableFile as error:
                problems.warn(view.where, f"{error.problem.message}; leaving out that view")
        self.node = p3d.NodePath("flat cab")
        self._back = Sprites()
        self._back_node = self._back.attach(self.node, "BACKDROP")
        draw_opaque_first(self._back_node, "BACKDROP")
        self._add_controls(FlatControls(pictures), problems)
        lowest = max((control.box[1] + control.box[3] for control in self._worked), default=HEIGHT)
        horizon = HEIGHT / 2 - _focal(field_of_view_deg) * math.tan(math.radians(cab.viewpoints[0].direction_deg[0]))
        self._first_row = max(min(lowest - FEWEST_ROWS, horizon - _SKY_ROWS), 0.0)
        self._size = WIDTH, HEIGHT
        self._arranged: tuple[object, ...] = ()
        self.textures = [*self._sheets, *(texture for back in self._backdrops.values() for texture in back.textures)]

    def _add_controls(self, controls: FlatControls, problems: Problems) -> None:
        self._instruments: list[Instrument] = []
        self._worked: list[CabControl] = []
        for control in (simple for whole in self.cab.controls for simple in simple_controls(whole)):
            try:
                self._instruments.append(controls.instrument(control))
                self._worked += [control] * can_be_worked(control)
            except UnusableFile as error:
                problems.warn(control.where, f"{error.problem.message}; leaving out this control")
        self._sprites, self._controls_node = controls.sprites, controls.sprites.attach(self.node)
        self._controls_node.set_depth_test(False)
        day = controls.sheet.texture()
        self._sheets = [day, *(controls.sheet.texture(n) if controls.changes_with_lighting else day for n in (1, 2))]

    @property
    def fit(self) -> Fit:
        return Fit.of(self._size, self.letterboxed, self._first_row)

    def step_view(self, step: int) -> None:
        in_turn: list[int] = [view for view in (1, 0, 2) if view in self._backdrops]
        self.view = in_turn[min(max(in_turn.index(self.view) + step, 0), len(in_turn) - 1)]

    def pan(self, rows: float) -> None:
        hidden = max(HEIGHT - self._size[1] / self.fit.scale, 0.0)
        self._first_row = min(max(min(self._first_row, hidden) + rows, 0.0), hidden)

    def lens(self, size: tuple[int, int], field_of_view_deg: float) -> tuple[float, float]:
        """The window's vertical field of view in degrees, and how far below the picture's middle it looks."""
        self._size = size
        fit, focal = self.fit, _focal(field_of_view_deg)
        half_rows = size[1] / 2 / fit.scale
        below = half_rows - fit.top / fit.scale - HEIGHT / 2
        return math.degrees(2 * math.atan(half_rows / focal)), math.atan(below / focal)

    def light(self, lighting: Lighting) -> None:
        if (arranged := (fit := self.fit, self._size, self.view, lighting)) == self._arranged:
            return
        self._arranged = arranged
        (width, height), backdrop = self._size, self._backdrops[self.view]
        placing = 2 * fit.scale / width, -2 * fit.scale / height, 2 * fit.left / width - 1, 1 - 2 * fit.top / height
        self.node.set_shader_inputs(placing=p3d.LVecBase4(*placing), lighting=int(lighting))
        self._back.put(0, backdrop.cuttings[lighting], (0, 0), (WIDTH, 0), (0, HEIGHT))
        self._back.buffer.send()
        self._back_node.set_texture(backdrop.textures[lighting])
        self._controls_node.set_texture(self._sheets[lighting])
        (self._controls_node.hide if self.view else self._controls_node.show)(AFTER_WORLD)

    def indicate(self, now: Footplate) -> None:
        if refresh(self._instruments, now):
            self._sprites.buffer.send()

    def grips(self) -> list[Grip]:
        return [self._grip(control) for control in self._worked if self.view == 0]

    def grip_at(self, at: Pixel) -> Grip | None:
        """Where boxes overlap, the one whose middle is nearest."""
        fit = self.fit
        x, y = (at[0] - fit.left) / fit.scale, (at[1] - fit.top) / fit.scale
        under = [
            grip
            for grip in self.grips()
            if 0 <= x - (box := grip.control.box)[0] <= box[2] and 0 <= y - box[1] <= box[3]
        ]
        return min(under, key=lambda grip: math.dist(grip.middle, at), default=None)

    def _grip(self, control: CabControl) -> Grip:
        fit, (left, top, width, height), (across, down) = self.fit, control.box, drag_direction(control)
        length = fit.scale * max(height if control.is_vertical else width, _SHORTEST_DRAG)
        middle = fit.left + fit.scale * (left + width / 2), fit.top + fit.scale * (top + height / 2)
        return Grip(control, middle, (across * length, down * length))


def _focal(field_of_view_deg: float) -> float:
    """How far the picture is from the eye, in its rows, if its whole height is to take up that angle."""
    return HEIGHT / 2 / math.tan(math.radians(field_of_view_deg) / 2)


def _backdrop(pictures: Pictures, cab: Cab, view: Viewpoint) -> _Backdrop:
    picture = pictures.get(background_name(cab.folder, view), view.where)
    distinct = {id(version): version for version in picture.versions}
    textures = {key: picture_texture(version) for key, version in distinct.items()}
    cuttings = [Cutting(0, 0, version.shape[1], version.shape[0], picture.lit) for version in picture.versions]
    return _Backdrop([textures[id(version)] for version in picture.versions], cuttings)
