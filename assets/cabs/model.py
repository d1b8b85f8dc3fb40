"""A cab as it is being modelled: its shape, its paint and its list of controls. The driver's eye is the origin."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from assets.cabs.artwork import SHADOW, Artwork
from assets.cabs.plates import Plate
from assets.mesh import GLOSSY, Mesh, Part
from runactivity.formats.cab_view import CabControl
from runactivity.formats.shape import Shape
from runactivity.formats.shape_animation import Keys
from runactivity.formats.wagon import Cab3D
from runactivity.jit import Floats

BODY = 1  # The node that carries everything, and places it in the vehicle.


class CabModel:
    def __init__(self, name: str, seat: Cab3D) -> None:
        self.name, self.eye_m, self.direction_deg = name, seat.eye_m, seat.direction_deg
        self.art, self._mesh = Artwork(f"{name}.ace"), Mesh()
        self.body = self._mesh.part("CAB", (0, 0, 0))
        self.controls: list[CabControl] = []
        self.nodes: list[list[int]] = []  # Of each control.
        self._axes: dict[int, Floats] = {}
        self.black, self.steel = self.art.plain(0x1B1C1F, GLOSSY), self.art.plain(0xAEB3B8, GLOSSY)
        self.rubber = self.art.plain(0x17181A)

    def plate(self, origin: ArrayLike, lean_deg: float = 0.0, turn_deg: float = 0.0) -> Plate:
        return Plate.at(self.body, origin, lean_deg, turn_deg)

    def control(self, kind: str, shows: str, **keys: Any) -> None:
        """The parts that are made next belong to it."""
        self.controls.append(CabControl(kind=kind, type=shows, manner=kind.upper(), **keys))
        self.nodes.append([])

    def moving(self, plate: Plate, size: str = "") -> Part:
        """A part of the latest control."""
        shows = self.controls[-1].type
        order = sum(control.type == shows for control in self.controls) - 1
        self.nodes[-1].append(len(self._mesh.parts))
        return self.loose(f"{shows}:{order}:{size or len(self.nodes[-1])}", plate)

    def loose(self, name: str, plate: Plate) -> Part:
        return self._mesh.part(name, plate.origin, self.body)

    def marker(self, plate: Plate, size: str) -> None:
        """Where the game is to draw the latest control's figures or bar."""
        self._axes[len(self._mesh.parts)] = plate.axes
        self.moving(plate, size)

    def shape(self) -> Shape:
        shape = self._mesh.shape()
        shape.matrices[BODY, 3] = self.eye_m
        for node, axes in self._axes.items():
            shape.matrices[node, :3] = axes
        blended = [
            replace(each, shader="BlendATexDiff") if each.image == SHADOW.image else each for each in shape.materials
        ]
        return replace(shape, materials=blended)


def turn(part: Part, axis: Floats, angles_deg: ArrayLike) -> None:
    """One angle for each frame, clockwise as seen along the axis."""
    halves = np.radians(angles_deg)[:, None] / 2
    part.keys = Keys(
        np.hstack([np.arange(len(halves))[:, None], np.sin(halves) * axis, np.cos(halves)]), np.zeros((0, 4))
    )


def slide(part: Part, direction: Floats, distances_m: ArrayLike) -> None:
    """One distance for each frame."""
    places = part.origin + np.array(distances_m)[:, None] * direction
    part.keys = Keys(np.zeros((0, 5)), np.column_stack([np.arange(len(places)), places]))
