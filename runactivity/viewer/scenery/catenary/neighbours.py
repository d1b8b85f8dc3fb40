"""Finding what is near what, in plan."""

import numpy as np

from runactivity.jit import Floats, Ints
from runactivity.simulator.track.geometry import divide

_ROW = 2**32


class Neighbours:
    def __init__(self, points: Floats, reach_m: float) -> None:
        self._points, self._reach_m = points, reach_m
        keys = self._keys(points)
        self._order = np.argsort(keys, kind="stable")
        self._sorted = keys[self._order]

    def of(self, others: Floats) -> tuple[Ints, Ints]:
        """Every pair within reach: its row in `others`, which never falls, and its row in these points."""
        rows = (self._keys(others)[:, None] + np.array([-_ROW, 0, _ROW])).ravel()
        firsts = self._sorted.searchsorted(rows - 1)
        owners, numbers = divide(self._sorted.searchsorted(rows + 1, side="right") - firsts)
        theirs, ours = owners // 3, self._order[firsts[owners] + numbers]
        near = np.hypot(*(others[theirs, ::2] - self._points[ours, ::2]).T) <= self._reach_m
        return theirs[near], ours[near]

    def any_near(self, others: Floats) -> np.ndarray:
        return np.bincount(self.of(others)[0], minlength=len(others)) > 0

    def _keys(self, points: Floats) -> Ints:
        cells = np.floor(points[:, ::2] / self._reach_m).astype(np.int64)
        return cells[:, 0] * _ROW + cells[:, 1]
