"""The steelwork of the generated overhead line."""

from collections.abc import Callable

import numpy as np

from assets.mesh import Mesh, colour

POLE, CANTILEVER, BAR = "highball_pole.s", "highball_cantilever.s", "highball_bar.s"
POLE_HEIGHT_M, REACH_M = 7.7, 3.1
SYSTEM_HEIGHT_M = 1.2  # Of the messenger wire above the contact wire.
_STEEL, _CONCRETE, _PORCELAIN = colour(0x7E868A), colour(0x9C9A92), colour(0x6A3822)


def pole() -> Mesh:
    """Its footing goes deep enough to reach the side of an embankment."""
    mesh = Mesh(900.0)
    mesh.box((0, POLE_HEIGHT_M / 2, 0), (0.24, POLE_HEIGHT_M, 0.18), _STEEL)
    mesh.box((0, -0.7, 0), (0.55, 2.0, 0.55), _CONCRETE)
    return mesh


def cantilever() -> Mesh:
    """It holds the contact wire at its origin, from a pole REACH_M along x."""
    mesh, top = Mesh(900.0), SYSTEM_HEIGHT_M
    for start, end, radius, paint in (
        ((REACH_M, top + 0.2), (-0.15, top), 0.026, _STEEL),
        ((REACH_M, -0.1), (0.0, top), 0.034, _STEEL),
        ((2.1, 0.32), (-0.8, 0.36), 0.022, _STEEL),
        ((-0.75, 0.34), (0.0, 0.02), 0.016, _STEEL),
        ((REACH_M - 0.2, top + 0.19), (REACH_M - 0.62, top + 0.16), 0.075, _PORCELAIN),
        ((REACH_M - 0.2, -0.015), (REACH_M - 0.6, 0.15), 0.075, _PORCELAIN),
    ):
        along = np.subtract((*end, 0), (*start, 0))
        mesh.lathe((*start, 0), along, [(0, radius), (float(np.linalg.norm(along)), radius)], paint, 4)
    return mesh


def bar() -> Mesh:
    """A metre each way, from the origin along z. It is stretched into the members of portals."""
    mesh = Mesh(900.0)
    mesh.box((0, 0, 0.5), (1, 1, 1), _STEEL)
    return mesh


SHAPES: dict[str, Callable[[], Mesh]] = {POLE: pole, CANTILEVER: cantilever, BAR: bar}
