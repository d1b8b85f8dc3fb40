"""A smooth body shell with shaped ends, and the painted skin that it wears."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from assets.cabs.model import turn
from assets.mesh import FULL_BRIGHT, GLOSSY, Mesh, Paint, colour, sheet_normals, stacked
from assets.painting import Canvas, Panel, noise
from runactivity.formats.shape_animation import Keys
from runactivity.formats.texture import Texture
from runactivity.jit import Floats

SKIN_SIDE = 1024
SKIN_BOTTOM_M, SKIN_TOP_M, SKIN_HALF_WIDTH_M = 0.5, 4.2, 1.55
# The side is cut in two, to give it twice the pixels.
_REAR_SIDE, _FRONT_SIDE = (0.0, 0.0, 1.0, 0.3125), (0.0, 0.3125, 1.0, 0.625)
_FRONT_END, _REAR_END = (0.0, 0.625, 0.375, 1.0), (0.375, 0.625, 0.75, 1.0)
DOOR_FOOT_M, DOOR_HEAD_M = 1.1, 3.2
_OVERLAP_M = 0.2
_CORNER_ANGLES = np.radians([0, 4, 12, 25, 45, 62, 76, 85, 89, 90])
_END_FROM = 3  # The corner's first rings still show the side's paint.


@dataclass(frozen=True)
class End:
    """How far the end stands out at each height, and how square it is in plan (2 is an ellipse)."""

    heights_m: tuple[float, ...]
    depths_m: tuple[float, ...]
    squareness: float
    paint: Callable[[Panel], None]


@dataclass(frozen=True)
class Shell:
    length_m: float
    outline: tuple[tuple[float, float], ...]  # (Half width, height), from the skirt up to the roof's middle.
    front: End
    rear: End
    paint_side: Callable[[Panel], None]


def add_shell(mesh: Mesh, shell: Shell, image: str) -> None:
    half_m = shell.length_m / 2
    widths, heights = np.array(shell.outline).T
    steps = np.linspace(0, len(widths) - 1, 2 * len(widths) - 1)
    widths, heights = (np.interp(steps, np.arange(len(values)), values) for values in (widths, heights))
    up = ((heights - SKIN_BOTTOM_M) / (SKIN_TOP_M - SKIN_BOTTOM_M))[:, None]
    for way, end, side_box, end_box in (
        (1, shell.front, _FRONT_SIDE, _FRONT_END),
        (-1, shell.rear, _REAR_SIDE, _REAR_END),
    ):
        points = _quarter(widths, heights, half_m, end) * np.array([1, 1, way])
        along = (points[..., 2] + (_OVERLAP_M if way > 0 else half_m)) / (half_m + _OVERLAP_M)
        for side in (1, -1):
            grid = points * np.array([side, 1, 1])
            normals = sheet_normals(grid) * side * way
            normals[-1] = 0, 1, 0
            across = 0.5 - way * grid[..., 0] / (2 * SKIN_HALF_WIDTH_M)
            for box, shares, rings in (
                (side_box, along, slice(_END_FROM + 3)),
                (end_box, across, slice(_END_FROM + 2, None)),
            ):
                paint = Paint(image, box, lighting=GLOSSY)
                order = np.arange(grid.shape[1])[rings][:: side * way]
                mesh.sheet(grid[:, order], paint.uvs(shares, up)[:, order], paint, normals[:, order])
        floor = points[0, [0, *range(2, points.shape[1])]]
        mesh.face(np.concatenate([floor, floor[-2::-1] * np.array([-1, 1, 1])]), colour(0x1A1A1A), both_sides=True)


def _on_side(shell: Shell, side: int, rear_z: float, front_z: float, low: float, high: float, out_m: float) -> Floats:
    """A patch that follows the body's side, laid out as a sheet that faces outward."""
    widths, heights = np.array(shell.outline).T
    z, y = np.meshgrid(np.array([rear_z, front_z])[::side], [low, *heights[(low < heights) & (heights < high)], high])
    return np.stack([side * (np.interp(y, heights, widths) + out_m), y, z], axis=-1)


def add_lit_window(mesh: Mesh, shell: Shell, rear_z: float, front_z: float, low: float, high: float, glow: int) -> None:
    paint = colour(glow, FULL_BRIGHT)
    for side in (-1, 1):
        points = _on_side(shell, side, rear_z, front_z, low, high, 0.015)
        mesh.sheet(points, paint.uvs(points[..., 2], points[..., 1]), paint)


def add_door(mesh: Mesh, shell: Shell, image: str, middle_z: float, width_m: float, leaves: int) -> None:
    """A plug door on each side. Shut, it lies just inside the painted one; it pushes out and then slides."""
    half_m = shell.length_m / 2
    skin, from_z = (Paint(image, _FRONT_SIDE), -_OVERLAP_M) if middle_z > 0 else (Paint(image, _REAR_SIDE), -half_m)

    def add_panel(rear_z: float, front_z: float, paint: Paint, out_m: float, slid_m: float) -> None:
        for side, letter in ((1, "A"), (-1, "D")):
            points = _on_side(shell, side, rear_z, front_z, DOOR_FOOT_M, DOOR_HEAD_M, -0.025)
            up = (points[..., 1] - SKIN_BOTTOM_M) / (SKIN_TOP_M - SKIN_BOTTOM_M)
            part = mesh.part(f"DOOR_{letter}{len(mesh.parts)}", (0, 0, 0))
            part.sheet(points, paint.uvs((points[..., 2] - from_z) / (half_m + _OVERLAP_M), up), paint)
            moves = [(0, 0, 0, 0), (1, side * out_m, 0, 0.1 * slid_m), (2, side * out_m, 0, slid_m)]
            part.keys = Keys(np.zeros((0, 5)), np.array(moves, float))

    edges = np.linspace(middle_z - width_m / 2, middle_z + width_m / 2, leaves + 1)
    add_panel(edges[0], edges[-1], colour(0x17181A), 0.035, 0.0)
    for rear_z, front_z in pairwise(edges):
        # Two leaves part, and a single one slides toward the middle of the car.
        way = np.sign(rear_z + front_z - 2 * middle_z if leaves == 2 else -middle_z)
        add_panel(rear_z, front_z, skin, 0.08, 0.92 * way * (front_z - rear_z))


def add_wiper(mesh: Mesh, shell: Shell, way: int, x: float, foot_m: float, length_m: float) -> None:
    end = shell.front if way > 0 else shell.rear
    heights = np.array([foot_m, foot_m + length_m])
    z = way * (shell.length_m / 2 - max(end.depths_m) + np.interp(heights, end.heights_m, end.depths_m) + 0.035)
    foot, tip = np.column_stack([(x, x), heights, z])
    part = mesh.part(f"WIPERARM{len(mesh.parts)}", foot)
    part.bar(foot, tip, 0.025, 0.02, colour(0x0A0A0A))
    axis = np.cross(tip - foot, (1, 0, 0)) / np.linalg.norm(tip - foot)
    turn(part, axis, [40, 0, -40, 0, 40])


def _quarter(widths: Floats, heights: Floats, half_m: float, end: End) -> Floats:
    """Rows go up the outline. Columns go from the middle, along the side, and round to the end's centre."""
    depths = np.interp(heights, end.heights_m, end.depths_m)[:, None]
    shoulder_m = half_m - max(end.depths_m)
    narrowing = np.abs(np.cos(_CORNER_ANGLES)).round(9) ** (2 / end.squareness)
    reach = np.sin(_CORNER_ANGLES) ** (2 / end.squareness)
    x = widths[:, None] * np.append([1, 1], narrowing)
    z = np.hstack([np.tile([0.0, shoulder_m - 0.05], (len(widths), 1)), shoulder_m + depths * reach])
    return stacked(x, heights[:, None], z)


def paint_skin(shell: Shell, seed: int) -> Texture:
    canvas, half_m = Canvas(SKIN_SIDE), shell.length_m / 2
    for box, left, right, paint in (
        (_REAR_SIDE, -half_m, _OVERLAP_M, shell.paint_side),
        (_FRONT_SIDE, -_OVERLAP_M, half_m, shell.paint_side),
        (_FRONT_END, -SKIN_HALF_WIDTH_M, SKIN_HALF_WIDTH_M, shell.front.paint),
        (_REAR_END, -SKIN_HALF_WIDTH_M, SKIN_HALF_WIDTH_M, shell.rear.paint),
    ):
        with Panel(canvas, box, left, right, SKIN_BOTTOM_M, SKIN_TOP_M) as panel:
            paint(panel)
    # Brake dust low down, and faint streaks where rain runs.
    rows = (np.arange(SKIN_SIDE, dtype=np.float32) + 0.5) / SKIN_SIDE
    down = np.where(rows < 0.625, rows % 0.3125 / 0.3125, (rows - 0.625) / 0.375)[:, None]
    streaks = np.tile(noise(SKIN_SIDE // 4, 3, seed, stretch=25), (4, 4))
    return canvas.texture(0x4A4036, 0.4 * down**6 + 0.02 + 0.012 * streaks)
