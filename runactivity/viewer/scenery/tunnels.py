"""Where the daylight does not reach: the track's tunnels, as short straight bores for the shaders."""

import math

import numpy as np
from numpy.typing import NDArray

from runactivity.jit import Floats, Records
from runactivity.viewer.scenery.chords import chords

MOST_BORES = 8
TUNNEL_LIGHT = 0.07
# As in local_light.glsl.
_RADIUS_M, _FADE_M = 9.0, 16.0
_AXIS_HEIGHT_M = 3.5
_MOUTH_M = 5 * _FADE_M
_SAG_M, _SEEN_WITHIN_M, _CHOOSE_EVERY_M = 1.0, 600.0, 20.0
_SHARED_M = 5.5  # Tracks this close lie in one bore.


class Tunnels:
    def __init__(self, sections: Records) -> None:
        self._bores = _bores(sections)  # By bore and end: x, y, z and the distance from the daylight.
        self._near, self._chosen_at = self._bores[:0], [math.inf] * 3

    def around(self, eye: Floats, rows: NDArray[np.float32]) -> tuple[int, float]:
        """Writes the nearest bores, as seen from the eye. Returns how many, and the share of daylight at the eye."""
        if len(self._bores) and math.dist(eye.tolist(), self._chosen_at) > _CHOOSE_EVERY_M:
            away_m = _nearest_on(self._bores, eye)[0]
            order = np.argsort(away_m)[:MOST_BORES]
            self._near, self._chosen_at = self._bores[order[away_m[order] < _SEEN_WITHIN_M]], eye.tolist()
        if not len(self._near):
            return 0, 1.0
        rows[: 2 * len(self._near)] = self._near.reshape(-1, 4) - (*eye, 0.0)
        away_m, depth_m = _nearest_on(self._near[:3], eye)
        return len(self._near), math.exp(-(depth_m * (away_m < 0.7 * _RADIUS_M)).max() / _FADE_M)


def _nearest_on(bores: Floats, point: Floats) -> tuple[Floats, Floats]:
    """How far the point is from each bore, and how deep in that bore is there."""
    along, offset = bores[:, 1] - bores[:, 0], point - bores[:, 0, :3]
    share = ((offset * along[:, :3]).sum(axis=1) / (along[:, :3] ** 2).sum(axis=1)).clip(0, 1)
    offset -= share[:, None] * along[:, :3]
    return np.sqrt((offset * offset).sum(axis=1)), bores[:, 0, 3] + share * along[:, 3]


def _bores(sections: Records) -> Floats:
    rows = np.flatnonzero(sections["in_tunnel"] & (sections["length_m"] > 0.1))
    if not len(rows):
        return np.zeros((0, 2, 4))
    ends = chords(sections, rows, _SAG_M / 4, _MOUTH_M / 4).points
    bores: list[Floats] = []
    for run in np.split(ends, np.flatnonzero(np.linalg.norm(ends[1:, 0] - ends[:-1, 1], axis=1) > 1.0) + 1):
        points = np.vstack([run[0, 0], run[:, 1]])
        line = np.column_stack([points + np.array([0, _AXIS_HEIGHT_M, 0]), _depths_m(points, ends)])
        known = np.array(bores).reshape(-1, 2, 4)
        bores += [
            bore
            for bore in _straightened(line)
            if not all(
                _nearest_on(known, end[:3])[0].min(initial=np.inf) < _SHARED_M for end in (*bore, bore.mean(axis=0))
            )
        ]
    return np.array(bores)


def _depths_m(points: Floats, all_ends: Floats) -> Floats:
    """An end of a run is a mouth, unless more tunnel goes on from it."""
    along_m = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
    before_m, after_m = (
        _MOUTH_M * ((np.linalg.norm(all_ends - end, axis=2) < 0.5).sum() > 1) for end in (points[0], points[-1])
    )
    return np.minimum(before_m + along_m, after_m + along_m[-1] - along_m).clip(max=_MOUTH_M)


def _straightened(line: Floats) -> list[Floats]:
    """As few bores as follow the line, and its depth, closely enough."""
    bore = line[[0, -1]]
    along_m = np.append(0, np.linalg.norm(np.diff(line[:, :3], axis=0), axis=1).cumsum())
    misses = line - bore[0] - np.outer(along_m / along_m[-1], bore[1] - bore[0])
    errors_m = np.linalg.norm(misses * (1, 1, 1, 0.1), axis=1)
    worst = int(errors_m.argmax())
    return [bore] if errors_m[worst] < _SAG_M else _straightened(line[: worst + 1]) + _straightened(line[worst:])
