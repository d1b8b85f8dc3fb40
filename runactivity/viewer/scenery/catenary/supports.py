"""Chooses what holds up each control point: a mast beside it, a portal over it, or a tunnel's roof."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from runactivity.jit import Floats, Ints, Records
from runactivity.viewer.scenery.catenary.neighbours import Neighbours
from runactivity.viewer.scenery.chords import chords, rights_of

MAST, PORTAL, ROOF, NOTHING = range(4)
ASIDE_M = 3.1
TRACK_CLEARANCE_M, ROAD_CLEARANCE_M = 2.4, 3.0  # From the middle of a track, and of a lane.
SHARED_WITHIN_M = 4.0  # Masts that would stand this close are one.
_HEADROOM_M = 9.0  # What passes further above or below is not in the way.
_CHORD_M, _SAG_M = 8.0, 0.01
_LEG_STEP_M, _LEG_TRIES, _WIDEST_HALF_M = 0.5, 24, 120.0
# The eight positions, as (right, ahead), best first for a line whose masts are on its right.
_POSITIONS = ASIDE_M * np.array([(1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1), (0, 1), (0, -1)])
_EITHER_WAY = np.array([0.8, 0.0, 0.6])  # Settles the side where both are free, whichever way a node happens to run.


@dataclass(frozen=True)
class Supports:
    kinds: Ints  # By control point.
    masts_of: Ints  # By control point, two of the masts: a portal's legs, its own mast twice, or else -1.
    masts: Floats  # Where they stand, at the height of the track.


class Obstacles:
    def __init__(self, track: Records, roads: Records) -> None:
        lines = [chords(sections, np.arange(len(sections)), _SAG_M, _CHORD_M).points for sections in (track, roads)]
        self._lines = np.concatenate(lines)
        self._clearances_m = np.repeat([TRACK_CLEARANCE_M, ROAD_CLEARANCE_M], list(map(len, lines))) + _SAG_M
        self._middles = Neighbours(self._lines.mean(axis=1), _CHORD_M / 2 + ROAD_CLEARANCE_M + _SAG_M)

    def leave_room_at(self, places: Floats) -> NDArray[np.bool_]:
        flat = places.reshape(-1, 3)
        place, line = self._middles.of(flat)
        offsets, along = flat[place] - self._lines[line, 0], self._lines[line, 1] - self._lines[line, 0]
        shares = (offsets * along)[:, ::2].sum(axis=1) / np.maximum((along * along)[:, ::2].sum(axis=1), 1e-9)
        offsets -= shares.clip(0, 1)[:, None] * along
        blocks = (np.hypot(*offsets[:, ::2].T) < self._clearances_m[line]) & (np.abs(offsets[:, 1]) < _HEADROOM_M)
        return (np.bincount(place[blocks], minlength=len(flat)) == 0).reshape(places.shape[:-1])


def choose_supports(points: Records, obstacles: Obstacles) -> Supports:
    rights = rights_of(points["tangent"])
    axes = np.stack([rights, -rights_of(rights)], axis=1)
    axes[:, 0] *= _sides(points, rights, obstacles)[:, None]
    kinds, feet = np.where(points["in_tunnel"], ROOF, NOTHING), np.zeros((len(points), 2, 3))
    for position in _POSITIONS:
        rows = np.flatnonzero(kinds == NOTHING)
        places = points["position"][rows] + position @ axes[rows]
        free = obstacles.leave_room_at(places)
        kinds[rows[free]], feet[rows[free]] = MAST, places[free, None]
    for skew in (0.0, 1.0, -1.0):  # A portal is askew only where a road runs square across the track.
        rows = np.flatnonzero(kinds == NOTHING)
        across = axes[rows, 0] + skew * axes[rows, 1]
        legs = np.stack([_first_room(points["position"][rows], way * across, obstacles) for way in (-1, 1)], axis=1)
        found = np.isfinite(legs).all(axis=(1, 2))
        kinds[rows[found]], feet[rows[found]] = PORTAL, legs[found]
    standing = np.concatenate([np.flatnonzero(kinds == kind) for kind in (MAST, PORTAL)])
    masts, numbers = _shared(feet[standing].reshape(-1, 3))
    masts_of = np.full((len(points), 2), -1)
    masts_of[standing] = numbers.reshape(-1, 2)
    return Supports(kinds, masts_of, masts)


def _sides(points: Records, rights: Floats, obstacles: Obstacles) -> Floats:
    """1 for the right and -1 for the left. A node keeps to the side on which it more often has room."""
    left, right = (obstacles.leave_room_at(points["position"] + side * ASIDE_M * rights) for side in (-1, 1))
    votes = right * 1.0 - left + 1e-6 * (rights @ _EITHER_WAY)
    return np.where(np.bincount(points["node"], votes)[points["node"]] >= 0, 1.0, -1.0)


def _first_room(starts: Floats, directions: Floats, obstacles: Obstacles) -> Floats:
    """The nearest place in each direction where a portal's leg can stand, or else NaN."""
    legs = np.full(starts.shape, np.nan)
    for tried_m in np.arange(ASIDE_M, _WIDEST_HALF_M, _LEG_STEP_M * _LEG_TRIES):
        rows = np.flatnonzero(np.isnan(legs[:, 0]))
        away_m = tried_m + _LEG_STEP_M * np.arange(_LEG_TRIES)
        places = starts[rows, None] + away_m[:, None] * directions[rows, None]
        free = obstacles.leave_room_at(places)
        found = free.any(axis=1)
        legs[rows[found]] = places[found, free[found].argmax(axis=1)]
    return legs


def _shared(feet: Floats) -> tuple[Floats, Ints]:
    """The masts that are left when each gives way to an earlier one close by, and which of them serves each foot."""
    later, earlier = Neighbours(feet, SHARED_WITHIN_M).of(feet)
    close = (earlier < later) & (np.abs(feet[later, 1] - feet[earlier, 1]) < _HEADROOM_M)
    stand_ins = list(range(len(feet)))
    for foot, other in zip(later[close].tolist(), earlier[close].tolist(), strict=True):
        if stand_ins[foot] == foot and stand_ins[other] == other:
            stand_ins[foot] = other
    kept, numbers = np.unique(np.array(stand_ins, np.int64), return_inverse=True)
    return feet[kept], numbers
