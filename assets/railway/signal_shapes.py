"""The built-in signals' posts, heads and arms. Each faces trains that run toward +z, and head k is the part HEADk."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from assets.mesh import Mesh, Part, colour
from assets.painting import texture_of
from runactivity.formats.shape_animation import Keys
from runactivity.formats.texture import Texture

LAMP_IMAGE = "signal_lamp.ace"
# Where the lenses are, as (x, y) from the origin of their head.
RED_AT, YELLOW_AT, GREEN_AT = (0.0, -0.32), (0.0, 0.0), (0.0, 0.32)
CALL_ON_AT = ((-0.1, -1.0), (0.1, -0.8))
GROUND_AT = ((-0.09, -0.06), (0.09, 0.12))
SPECTACLE_AT = (0.36, 0.0)
MAIN_LENS_M, SMALL_LENS_M = 0.11, 0.06
LENS_FRONT_M = 0.04
_ARM_RISE = math.radians(45)
_BLACK, _GREY, _WHITE, _GLASS = colour(0x141414), colour(0x8A9094), colour(0xE8E8E2), colour(0x24282C)
_RED, _YELLOW, _GREEN_GLASS = colour(0xC82018), colour(0xE8B818), colour(0x185850)


def feather_at(side: int) -> list[tuple[float, float]]:
    """The row of white lamps that leans toward the diverging route."""
    return [(side * 0.14 * lamp, 0.78 + 0.14 * lamp) for lamp in range(5)]


def lamp_texture() -> Texture:
    marks = np.linspace(-1, 1, 64)
    radius = np.hypot(marks, marks[:, None])
    brightness = 255 * (1 - 0.25 * radius.clip(0, 1) ** 2)
    return texture_of(np.dstack([brightness] * 3), ((1 - radius) / 0.2).clip(0, 1))


def _lens(part: Part, at: tuple[float, float], radius_m: float, hood_m: float) -> None:
    centre = part.origin + np.array([*at, 0.0])
    part.tube(centre, centre - (0, 0, LENS_FRONT_M / 2), radius_m, _GLASS, 10)
    arch = [
        centre + 1.15 * radius_m * np.array([math.cos(turn), math.sin(turn), 0])
        for turn in np.radians([10, 60, 120, 170])
    ]
    for one, other in pairwise(arch):
        part.face([one, other, other - (0, 0, hood_m), one - (0, 0, hood_m)], _BLACK, both_sides=True)


def _plate(part: Part, x: float, y: float, z: float, width_m: float, height_m: float) -> None:
    """A black board with its corners cut off."""
    right, top, cut = width_m / 2, height_m / 2, width_m / 4
    half = [(right - cut, -top), (right, cut - top), (right, top - cut), (right - cut, top)]
    outline = [*half, *((-across, -up) for across, up in half)]
    part.extrude([(x + across, y + up) for across, up in outline], z, z + 0.03, _BLACK)


def _ladder(mesh: Mesh, top_m: float) -> None:
    for x in (-0.17, 0.17):
        mesh.bar((x, -0.5, 0.95), (x, top_m, 0.5), 0.025, 0.05, _BLACK)
    for share in np.arange(0.15, 1, 0.3 / top_m).tolist():
        y, z = -0.5 + share * (top_m + 0.5), 0.95 - 0.45 * share
        mesh.face([(-0.17, y, z), (0.17, y, z), (0.17, y + 0.03, z), (-0.17, y + 0.03, z)], _BLACK, both_sides=True)


def colour_light(controlled: bool, feather_side: int = 0) -> Mesh:
    mesh, height_m = Mesh(1500.0), 4.3
    mesh.box((0, -0.15, 0.2), (0.6, 0.8, 0.6), colour(0xA8A69C))
    mesh.tube((0, 0, 0.2), (0, height_m - 0.5, 0.2), 0.075, _GREY, 8)
    _ladder(mesh, height_m - 0.6)
    mesh.box((0, 2.5, 0.11), (0.3, 0.36, 0.02), _BLACK if controlled else _WHITE)
    mesh.box((0, 2.5, 0.1), (0.24, 0.07, 0.02), _WHITE if controlled else _BLACK)
    head = mesh.part("HEAD0", (0, height_m, 0))
    head.box((0, height_m, 0.2), (0.34, 1.05, 0.34), _GREY)
    _plate(head, 0, height_m, 0, 0.62, 1.35)
    for at in (RED_AT, YELLOW_AT, GREEN_AT):
        _lens(head, at, MAIN_LENS_M, 0.26)
    if controlled:
        _plate(head, 0, height_m - 0.9, 0, 0.44, 0.42)
        for at in CALL_ON_AT:
            _lens(head, at, SMALL_LENS_M, 0.1)
    if feather_side:
        lamps = feather_at(feather_side)
        first, last = (head.origin + np.array([*lamps[end], 0.06]) for end in (0, -1))
        head.bar(first - 0.2 * (last - first), last + 0.2 * (last - first), 0.12, 0.24, _BLACK)
        for at in lamps:
            _lens(head, at, SMALL_LENS_M, 0.1)
    return mesh


def ground_signal() -> Mesh:
    mesh = Mesh(600.0)
    mesh.box((0, 0.0, 0.15), (0.25, 1.0, 0.25), _GREY)
    head = mesh.part("HEAD0", (0, 0.68, 0))
    head.box((0, 0.7, 0.16), (0.36, 0.38, 0.26), _GREY)
    _plate(head, 0, 0.71, 0, 0.42, 0.42)
    for at in GROUND_AT:
        _lens(head, at, SMALL_LENS_M, 0.08)
    return mesh


def _arm(mesh: Mesh, x: float, y: float, distant: bool) -> None:
    """An upper quadrant arm: level at frame 0, and raised at frame 1."""
    mesh.box((x + SPECTACLE_AT[0], y, 0.17), (0.2, 0.3, 0.22), _BLACK)
    mesh.bar((x, y - 0.17, 0.17), (x + SPECTACLE_AT[0], y - 0.17, 0.17), 0.06, 0.04, _BLACK)
    mesh.lathe(
        (x, y + 0.4, 0.14), (0, 1, 0), [(0, 0.11), (0.08, 0.03), (0.16, 0.08), (0.24, 0.03), (0.55, 0)], _WHITE, 6
    )
    arm = mesh.part(f"HEAD{len(mesh.parts) - 1}", (x, y, 0))
    notch_m = 0.14 * distant
    bands = ((0.1, -0.85, False), (-0.85, -1.05, True), (-1.05, -1.35, False))
    for right, left, is_stripe in bands:
        front = (_BLACK if distant else _WHITE) if is_stripe else (_YELLOW if distant else _RED)
        for up in (0.15, -0.15):
            corners = [(left + notch_m, 0), (right + notch_m * (right < 0), 0), (right, up), (left, up)]
            for z, paint in ((-0.01, front), (0.01, _BLACK if is_stripe else _WHITE)):
                arm.face([(x + across, y + rise, z) for across, rise in corners], paint, both_sides=True)
    # The second glass comes round to the lamp as the arm rises.
    for turn, glass in ((0.0, _YELLOW if distant else _RED), (_ARM_RISE, _GREEN_GLASS)):
        centre = arm.origin + SPECTACLE_AT[0] * np.array([math.cos(turn), math.sin(turn), 0])
        arm.bar(arm.origin, centre, 0.02, 0.09, _BLACK)
        for half_m, radius_m, paint in ((0.015, 0.145, _BLACK), (0.025, 0.105, glass)):
            arm.tube(centre - (0, 0, -half_m), centre - (0, 0, half_m), radius_m, paint, 10)
    raised = (1, 0, 0, math.sin(_ARM_RISE / 2), math.cos(_ARM_RISE / 2))
    arm.keys = Keys(np.array([(0, 0, 0, 0, 1), raised]), np.zeros((0, 4)))


def _post(mesh: Mesh, x: float, low_m: float, high_m: float) -> None:
    mesh.box((x, (low_m + high_m) / 2, 0.14), (0.17, high_m - low_m, 0.17), _WHITE)


def semaphore(distant: bool = False, bracket_side: int = 0) -> Mesh:
    """A bracket carries a second, lower arm on the side of the diverging route."""
    mesh, height_m = Mesh(1500.0), 7.2 if bracket_side else 6.2
    mesh.box((0, 0.45, 0.14), (0.22, 1.9, 0.22), _BLACK)
    _post(mesh, 0, 1.4, height_m + 0.4)
    _ladder(mesh, height_m - 0.4)
    _arm(mesh, 0, height_m, distant)
    if bracket_side:
        x = 1.9 * bracket_side
        mesh.bar((0, 5.3, 0.14), (x + 0.2 * bracket_side, 5.3, 0.14), 0.4, 0.14, _BLACK)
        mesh.bar((0, 4.7, 0.14), (x / 2, 5.3, 0.14), 0.05, 0.07, _BLACK)
        _post(mesh, x, 5.3, 6.9)
        _arm(mesh, x, 6.5, distant)
    return mesh


# By the names that `Railway.signal` makes from the types of the heads.
SIGNAL_SHAPES: dict[str, Callable[[], Mesh]] = {
    "automatic": partial(colour_light, False),
    "controlled": partial(colour_light, True),
    "leftjunction": partial(colour_light, True, -1),
    "rightjunction": partial(colour_light, True, 1),
    "ground": ground_signal,
    "home": semaphore,
    "distant": partial(semaphore, distant=True),
    "home_leftarm": partial(semaphore, bracket_side=-1),
    "home_rightarm": partial(semaphore, bracket_side=1),
}
