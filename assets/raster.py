"""Draws textured triangles without a graphics card, for the 2D cab and the menu's pictures of trains."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from runactivity.jit import Bytes, Floats, Ints, kernel, subkernel

LIT, SELF_LIT, SHADE = range(3)  # A shade darkens what lies behind it, by its texture's alpha.
_LEAST_AREA = 1e-14


class Film:
    def __init__(self, width: int, height: int) -> None:
        self.pixels = np.zeros((height, width, 4), np.uint8)
        self.shining = np.zeros((height, width), np.uint8)  # 255 where a surface is self-lit.
        self.nearness = np.full((height, width), -np.inf, np.float32)

    def draw(self, corners: Floats, values: Floats, texture: Bytes, kind: int = LIT, both_sides: bool = False) -> None:
        """For each corner of each triangle: (column, row, 1) times its distance; (nearness, u, v, light, glint).

        Nearness is multiplied by the distance too. With no perspective, every distance is 1.
        """
        edges = np.cross(np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1))
        volumes = (corners[:, 0] * edges[:, 0]).sum(axis=1)
        shown = ((np.abs(volumes) if both_sides else volumes) > _LEAST_AREA) & (corners[..., 2].max(axis=1) > 0)
        corners, size = corners[shown], self.nearness.shape[::-1]
        # A pixel's (column, row, 1) times one of these is its weight on that corner, over its distance.
        weights = edges[shown] / volumes[shown, None, None]
        weights[..., 2] += (weights[..., 0] + weights[..., 1]) / 2  # A pixel is sampled at its middle.
        planes = np.hstack([weights, np.einsum("tcv,tcp->tvp", values[shown], weights), weights.sum(1, keepdims=True)])
        places = corners[..., :2] / corners[..., 2:].clip(1e-9)
        bounds = np.hstack([places.min(axis=1), places.max(axis=1) + 1]).clip(0, size * 2).astype(np.int64)
        bounds[corners[..., 2].min(axis=1) <= 0] = 0, 0, *size
        texels = np.require(texture, requirements=("C", "W"))  # One type, so that the kernel is compiled once.
        _fill(np.ascontiguousarray(planes), bounds, texels, kind, self.pixels, self.shining, self.nearness)

    def reduced(self, times: int) -> Image.Image:
        return Image.frombuffer("RGBa", self.nearness.shape[::-1], self.pixels).reduce(times).convert("RGBA")


@subkernel
def _span(plane: Floats, y: int, left: int, right: int) -> tuple[int, int]:
    """The columns of that row that lie within all three edges."""
    first, last = float(left), right - 1.0
    for edge in range(3):
        slope, offset = plane[edge, 0], plane[edge, 1] * y + plane[edge, 2]
        if slope < 0 and offset + slope * last < 0:
            last = -offset / slope
        elif slope >= 0 and offset + slope * first < 0:
            first = -offset / slope if slope else np.inf
    return (int(first + 0.999), int(last + 1.001)) if first <= last else (0, 0)


@kernel
def _fill(
    planes: Floats,
    bounds: Ints,
    texture: Bytes,
    kind: int,
    pixels: Bytes,
    shining: Bytes,
    nearness: NDArray[np.float32],
) -> None:
    """Each triangle's planes are its three edges, its five values, and one over its distance."""
    rows, columns, at = texture.shape[0], texture.shape[1], np.empty(9)
    for index in range(len(planes)):
        plane = planes[index]
        for y in range(bounds[index, 1], bounds[index, 3]):
            start, stop = _span(plane, y, bounds[index, 0], bounds[index, 2])
            for x in range(start, stop):
                for value in range(3, 9):
                    at[value] = plane[value, 0] * x + plane[value, 1] * y + plane[value, 2]
                if at[3] <= nearness[y, x]:
                    continue
                distance = 1 / at[8]
                # Whole turns are added so that truncating rounds down.
                row, column = (
                    int((at[5] * distance + 4096) * rows) % rows,
                    int((at[4] * distance + 4096) * columns) % columns,
                )
                if kind == SHADE:
                    for band in range(3):
                        pixels[y, x, band] = pixels[y, x, band] * (1 - texture[row, column, 3] / 255)
                elif texture[row, column, 3] >= 128:
                    for band in range(3):
                        level = (texture[row, column, band] * at[6] + at[7]) * distance + 0.5
                        pixels[y, x, band] = level if level < 255 else 255.0
                    pixels[y, x, 3], shining[y, x], nearness[y, x] = 255, 255 * kind, at[3]
