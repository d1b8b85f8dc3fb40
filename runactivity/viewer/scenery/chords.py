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
