"""Track and roads as short straight steps."""

from typing import NamedTuple

import numpy as np

from runactivity.jit import Floats, Ints, Records
from runactivity.simulator.track.geometry import divide, points_on


class Chords(NamedTuple):
    """All but `owners` run over chord and then end."""

    owners: Ints  # Which of the rows that were asked for.
    distances_m: Floats  # Into the section.
    points: Floats
    tangents: Floats


def chords(
    sections: Records, rows: Ints, sag_m: float, longest_m: Floats | float, spans_m: Floats | None = None
) -> Chords:
    """Steps that stray no more than `sag_m` from those sections, or from the part of each that `spans_m` bounds."""
    from_m, to_m = (np.zeros(len(rows)), sections["length_m"][rows]) if spans_m is None else spans_m.T
    step_m = np.minimum(np.sqrt(8 * sag_m / np.maximum(np.abs(sections["curvature"][rows]), 1e-9)), longest_m)
    counts = np.ceil((to_m - from_m) / np.maximum(step_m, 0.25)).astype(np.int64)
    owners, numbers = divide(counts)
    shares = (numbers[:, None] + np.array([0, 1])) / counts[owners, None]
    distances_m = from_m[owners, None] + shares * (to_m - from_m)[owners, None]
    points, tangents = points_on(sections, np.repeat(rows[owners], 2), distances_m.ravel())
    return Chords(owners, distances_m, points.reshape(-1, 2, 3), tangents.reshape(-1, 2, 3))


class Ruler:
    """Measures a whole database with one distance, as if its nodes were laid end to end with a gap between each."""

    def __init__(self, sections: Records, node_count: int) -> None:
        self.sections = sections
        self.lengths_m = np.bincount(sections["node"], sections["length_m"], node_count)
        self.node_starts_m = (self.lengths_m + 1).cumsum() - self.lengths_m - 1
        self.starts_m = self.node_starts_m[sections["node"]] + sections["offset_m"]

    def rows_at(self, at_m: Floats) -> Ints:
        return np.maximum(self.starts_m.searchsorted(at_m + 1e-6, side="right") - 1, 0)

    def points_at(self, at_m: Floats) -> tuple[Floats, Floats]:
        """The positions, and the tangents toward greater distance."""
        rows = self.rows_at(at_m)
        return points_on(self.sections, rows, at_m - self.starts_m[rows])

    def along(self, nodes: Ints, distances_m: Floats) -> Floats:
        """From distances along those nodes, which are kept to their lengths."""
        return self.node_starts_m[nodes] + np.clip(distances_m, 0, self.lengths_m[nodes])


def rights_of(tangents: Floats) -> Floats:
    """Level unit vectors to the right of those directions."""
    rights = tangents[..., ::-1] * np.array([1.0, 0.0, -1.0])
    return rights / np.maximum(np.linalg.norm(rights, axis=-1, keepdims=True), 1e-9)


def upright(places: Floats, rights: Floats) -> Floats:
    """Placements whose x axes are those level vectors, at their own lengths."""
    return np.stack([rights, np.broadcast_to((0.0, 1.0, 0.0), places.shape), -rights_of(rights), places], axis=-2)
