"""Finds what lies near a place, without looking at the whole route."""

import math

import numpy as np

from runactivity.jit import Floats, Ints

CELL_M = 128.0
_ROW = 2**31  # Cells to a column.


class Grid:
    def __init__(self, points: Floats, owners: Ints) -> None:
        """Each point belongs to one owner, and an owner may have many."""
        columns, rows = np.nan_to_num(points[:, ::2] // CELL_M).clip(-_ROW / 2, _ROW / 2).astype(np.int64).T
        keys = columns * _ROW + rows
        order = np.argsort(keys, kind="stable")
        self._keys, self._owners = keys[order], owners[order]

    def near(self, point: Floats, within_m: float) -> Ints:
        """In order, all the owners of points within that distance on the map, and some others."""
        if not np.abs(point[::2]).max() < CELL_M * _ROW / 4:
            return self._owners[:0]
        (west, east), (south, north) = (
            (math.floor((at_m - within_m) / CELL_M), math.floor((at_m + within_m) / CELL_M)) for at_m in point[::2]
        )
        edges = [column * _ROW + row for column in range(west, east + 1) for row in (south, north + 1)]
        spans = self._keys.searchsorted(edges).reshape(-1, 2).tolist()
        return np.unique(np.concatenate([self._owners[first:end] for first, end in spans]))
