"""How far the track leans into its curves. Swept track and the vehicles on it go by the same table."""

import numpy as np

from runactivity.jit import Floats, Record, Records, kernel, record, subkernel

CANT = record(
    roll=np.float64,  # In the middle of its curve. Positive lifts the right-hand rail.
    before_m=np.float64,  # Of the curve, before the section's start.
    after_m=np.float64,  # And from there on.
)
LIFT_PER_RADIAN_M = 0.75  # The inner rail stays where it is, so the middle of the track rises.
RAMP_M, SHORTEST_CURVE_M = 45.0, 50.0
_RAIL_SPACING_M = 1.5
_RADII_M, _CANTS_M = (150, 280, 500, 600, 800, 1000, 1200, 1600, 5000), (30, 64, 89, 102, 89, 64, 51, 38, 0)


def cant_table(sections: Records, may_lean: np.ndarray) -> Records:
    """A curve is a run of sections that bend one way. It leans only if all of them may, and is level at both ends."""
    lengths_m, way = sections["length_m"], np.sign(sections["curvature"])
    starts = np.ones(len(sections), bool)
    starts[1:] = (np.diff(way) != 0) | (np.diff(sections["node"]) != 0)
    curve = starts.cumsum() - 1
    total_m, turn, barred = (
        np.bincount(curve, weights)[curve] for weights in (lengths_m, lengths_m * sections["curvature"], ~may_lean)
    )
    cants = np.zeros(len(sections), CANT)
    height_m = np.interp(total_m / np.maximum(np.abs(turn), 1e-9), _RADII_M, _CANTS_M) / 1000
    cants["roll"] = -way * height_m / _RAIL_SPACING_M * (total_m >= SHORTEST_CURVE_M) * (barred == 0)
    cants["before_m"] = sections["offset_m"] - sections["offset_m"][starts][curve]
    cants["after_m"] = total_m - cants["before_m"]
    return cants


@subkernel
def roll_at(cant: Record, distance_m: float) -> float:
    share = min(max(min(cant.before_m + distance_m, cant.after_m - distance_m) / RAMP_M, 0.0), 1.0)
    return cant.roll * share * share * (3.0 - 2.0 * share)


@kernel
def _fill_rolls(cants: Records, distances_m: Floats, rolls: Floats) -> None:
    for index in range(len(rolls)):
        rolls[index] = roll_at(cants[index], distances_m[index])


def rolls_at(cants: Records, distances_m: Floats) -> Floats:
    """For each cant, at its own distance."""
    rolls = np.empty(len(cants))
    _fill_rolls(cants, np.array(distances_m), rolls)
    return rolls
