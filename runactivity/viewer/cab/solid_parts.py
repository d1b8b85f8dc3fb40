"""The moving parts of a 3D cab. A matrix named TYPE:order follows that control of the cab's .cvf."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np

from runactivity.content.cabs import Cab
from runactivity.formats.cab_view import CabControl
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.shape import Shape
from runactivity.jit import Floats
from runactivity.viewer.cab import indications
from runactivity.viewer.cab.footplate import Footplate, Reading
from runactivity.viewer.cab.hand import can_be_worked
from runactivity.viewer.cab.indications import Instrument, Rgb
from runactivity.viewer.cab.pictures import Pictures
from runactivity.viewer.cab.readings import reading_of
from runactivity.viewer.cab.sprites import ADVANCE, MOST_GLYPHS, Cutting, Sheet, Sprites, text_width
from runactivity.viewer.shape_surfaces import parents_first, rest_matrices
from runactivity.viewer.trains.rig import last_frame

_SAMPLES = 361
_WIPE_S, _DOOR_S = 1.6, 1.5
_FIELD = 6 * ADVANCE
_INDENTS = {4: 0.5, 6: 1.0}  # By justification: centred and to the right, in a field of six figures.
_FOLLOWERS = {"EXTERNALWIPERS": "wipers", "LEFTDOOR": "doors_left", "RIGHTDOOR": "doors_right", "MIRRORS": "mirrors"}


def _square(matrices: Floats) -> Floats:
    return np.concatenate([matrices, np.broadcast_to([[0.0], [0.0], [0.0], [1.0]], (len(matrices), 4, 1))], axis=2)


def _following(name: str) -> Reading:
    """How far a door has opened, or where a wiper is in its sweep. A wiper finishes the sweep that it is in."""
    progress, clock_s = 0.0, 0.0

    def share(now: Footplate) -> float:
        nonlocal progress, clock_s
        passed_s, clock_s, wanted = abs(now.snapshot.clock_s - clock_s), now.snapshot.clock_s, now.control(name)
        if name != "wipers":
            progress += min(max(wanted - progress, -passed_s / _DOOR_S), passed_s / _DOOR_S)
            return progress
        if wanted or progress:
            progress += passed_s / _WIPE_S
            progress = progress % 1 if wanted or progress < 1 else 0.0
        return indications.swing(progress)

    return share


class SolidParts:
    def __init__(self, shape: Shape, cab: Cab, problems: Problems) -> None:
        self._shape, self._problems, self._pictures, self.sheet = shape, problems, Pictures(cab.folder), Sheet()
        self._own = _square(rest_matrices(shape))
        self.poses, self.sprites = self._own.astype(np.float32), Sprites(len(self._own))
        self.instruments: list[Instrument] = []
        self.worked: dict[int, tuple[CabControl, Floats]] = {}  # By node, with its own matrix at each frame.
        self.families: dict[int, list[int]] = defaultdict(list)  # Each node and all below it, parents first.
        for node in parents_first(shape):
            self._place(node)
            above = node
            while above >= 0:
                self.families[above].append(node)
                above = shape.parents[above]
        for node, label in enumerate(shape.matrix_names):
            name, *figures = label.partition("-")[0].upper().split(":")
            of_type = [control for control in cab.controls if control.type == name]
            if name in _FOLLOWERS:
                self._animate(node, _following(_FOLLOWERS[name]), None)
            elif figures and _number(figures, 0, -1) in range(len(of_type)):
                self._add(node, of_type[int(_number(figures, 0, 0))], figures[1:])

    def attach(self, root: Any) -> Any:
        """From now on the poses are kept where the shaders read them."""
        node = self.sprites.attach(root, "POSED")
        self.sprites.buffer.rows[: len(self.poses)] = self.poses
        self.poses = self.sprites.buffer.rows
        self.sprites.buffer.send()
        return node

    def _add(self, node: int, control: CabControl, figures: list[str]) -> None:
        if (read := reading_of(control)) is None:
            self._problems.warn(
                control.where, f"'{control.type}' is not a known type of cab control; leaving out this control"
            )
        elif control.kind in ("digital", "digitalclock"):
            self._figures(node, control, read, figures)
        elif control.kind == "gauge" and control.style != "POINTER":
            self._bar(node, control, read, figures)
        elif control.kind in ("dial", "gauge", "firebox"):
            self._animate(node, indications.share_of_scale(control, read), None)
        else:
            self._animate(node, indications.frame_shown(control, read), control)

    def _animate(self, node: int, indicate: Reading, framed: CabControl | None) -> None:
        """The indication is a frame of the `framed` control, or else a share of the whole animation."""
        keys = self._shape.animation.nodes.get(node) if self._shape.animation else None
        frames = np.arange(indications.grid_of(framed)[0], dtype=float) if framed else np.zeros(1)
        poses = np.repeat(self._own[node][None], len(frames), axis=0)
        if keys:
            frames = frames if framed else np.linspace(0, last_frame(keys), _SAMPLES)
            poses = _square(keys.pose(self._own[node, :, :3], frames))
            self.instruments.append(
                Instrument(indicate, partial(self._move, node, poses, 1 if framed else _SAMPLES - 1))
            )
        if framed and can_be_worked(framed):
            self.worked[node] = framed, poses

    def _move(self, node: int, poses: Floats, scale: int, indication: float) -> None:
        self._own[node] = poses[max(round(indication * scale), 0)]
        for member in self.families[node]:
            self._place(member)

    def _place(self, node: int) -> None:
        self.poses[node] = self.in_cab(node, self._own[node])

    def in_cab(self, node: int, own: Floats) -> Floats:
        parent = self._shape.parents[node]
        return own if parent < 0 else own @ self.poses[parent]

    def _figures(self, node: int, control: CabControl, read: Reading, figures: list[str]) -> None:
        place, cell_m = self.sprites.reserve(MOST_GLYPHS), _number(figures, 0, 10) / 1000
        font = self._font(figures[1], control) if len(figures) > 1 else self.sheet.font
        indent = _INDENTS.get(control.justification, 0.0)

        def draw(shown: tuple[str, Rgb]) -> None:
            start = indent * cell_m * (_FIELD - text_width(shown[0])), cell_m
            self.sprites.write(place, font, shown[0], start, (cell_m, 0), (0, -cell_m), shown[1], node)

        self.instruments.append(Instrument(indications.text_shown(control, read), draw))

    def _font(self, name: str, control: CabControl) -> Cutting:
        try:
            return self.sheet.add(self._pictures.get(name, control.where).versions[:1])
        except UnusableFile as error:
            self._problems.warn(control.where, f"{error.problem.message}; using the built-in figures")
            return self.sheet.font

    def _bar(self, node: int, control: CabControl, read: Reading, figures: list[str]) -> None:
        place, width_m = self.sprites.reserve(), _number(figures, 0, 10) / 1000
        # The flag means upward on a vertical bar, as on a 2D cab, and leftward on a level one.
        length_m = _number(figures, 1, 100) / 1000 * (1 if control.runs_backward == control.is_vertical else -1)

        def draw(bar: tuple[float, float, Rgb]) -> None:
            start_m, reach_m = bar[0] * length_m, (bar[1] - bar[0]) * length_m
            corner, size = (
                ((0, start_m), (width_m, reach_m)) if control.is_vertical else ((start_m, 0), (reach_m, width_m))
            )
            self.sprites.put(place, self.sheet.plain, corner, (size[0], 0), (0, size[1]), bar[2], node)

        self.instruments.append(Instrument(indications.bar_shown(control, read), draw))


def _number(figures: list[str], index: int, default: float) -> float:
    try:
        return min(max(float(figures[index]), -1e6), 1e6)
    except (IndexError, ValueError):
        return default
