"""Curves of any length, packed into one array so that a kernel can take them all as one argument.

A curve is (n, n x values, n y values). A family is (n, n settings, n offsets of its curves).
"""

from collections.abc import Sequence

import numpy as np

from runactivity.jit import Floats, subkernel

Curve = Sequence[tuple[float, float]]


class TablePacker:
    def __init__(self) -> None:
        self._numbers = [0.0]

    def add_curve(self, points: Curve) -> int:
        offset, ordered = len(self._numbers), sorted(dict(points).items())
        self._numbers += [len(ordered), *(x for x, _ in ordered), *(y for _, y in ordered)]
        return offset

    def add_family(self, curves: dict[float, Curve]) -> int:
        return self.add_curve([(setting, self.add_curve(curve)) for setting, curve in curves.items()])

    def packed(self) -> Floats:
        return np.array(self._numbers, np.float64)


def pairs(flat: Sequence[float]) -> list[tuple[float, float]]:
    return list(zip(flat[::2], flat[1::2], strict=False))


@subkernel
def _bracket(tables: Floats, table: int, x: float) -> tuple[int, int, float]:
    """Where the two y values around x are, and how far x is from the first to the second."""
    count = int(tables[table])
    if count == 1:
        return table + 2, table + 2, 0.0
    at = table + 1
    while at < table + count - 1 and x > tables[at + 1]:
        at += 1
    return at + count, at + count + 1, (x - tables[at]) / (tables[at + 1] - tables[at])


@subkernel
def look_up(tables: Floats, table: int, x: float) -> float:
    """Linear, and extrapolated beyond the ends as content expects, but never below zero."""
    low, high, share = _bracket(tables, table, x)
    return max(tables[low] + share * (tables[high] - tables[low]), 0.0)


@subkernel
def look_up_family(tables: Floats, family: int, setting: float, x: float) -> float:
    low, high, share = _bracket(tables, family, setting)
    below, above = look_up(tables, int(tables[low]), x), look_up(tables, int(tables[high]), x)
    return max(below + share * (above - below), 0.0)


@subkernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@subkernel
def approach(value: float, target: float, most: float) -> float:
    return clamp(target, value - most, value + most)
