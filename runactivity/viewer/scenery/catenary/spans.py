"""Cuts the track into spans, and finds the control points at which the wire is fixed. A pure function of the track."""

from itertools import pairwise

import numpy as np

from runactivity.jit import Floats, Ints, Records, record
from runactivity.viewer.scenery.catenary.neighbours import Neighbours
from runactivity.viewer.scenery.chords import Ruler, rights_of

SPAN_M = 30.0
VERSINE_M = 0.28  # On a tight curve, a span is as long as keeps the middle of its chord this near the track.
STRETCH = 0.15  # A span may be this much longer, to end abreast of its neighbour's.
STRAIGHT_RADIUS_M, LEVEL_GRADIENT = 5000.0, 0.002
STAGGER_M, _ZIGZAG_RADIUS_M = 0.2, 2000.0
_ABREAST_WITHIN_M, _SAMPLE_M = 45.0, 10.0
_CLOSEST_SPANS = {False: 0.6, True: 1.6}  # Between points taken from neighbours, by whether the track is plain.
POINT = record(
    position=(np.float64, 3),  # On the track's line.
    tangent=(np.float64, 3),
    at_m=np.float64,  # On the ruler.
    node=np.int64,
    in_tunnel=bool,
    stagger_m=np.float64,  # How far to the right the wire is held.
)


class _Cutter:
    """Measures the ruler in spans, and in metres of track that is not straight and level."""

    def __init__(self, ruler: Ruler) -> None:
        bend, lengths_m = np.abs(ruler.sections["curvature"]), ruler.sections["length_m"]
        span_m = np.sqrt(8 * VERSINE_M / np.maximum(bend, 1e-9)).clip(SPAN_M / 6, SPAN_M)
        is_plain = (bend < 1 / STRAIGHT_RADIUS_M) & (np.abs(ruler.sections["gradient"]) < LEVEL_GRADIENT)
        self._marks_m = np.column_stack([ruler.starts_m, ruler.starts_m + lengths_m]).ravel()
        self._spans, self._uneven_m = (
            np.column_stack([0 * amounts, amounts]).ravel().cumsum()
            for amounts in (lengths_m / span_m, lengths_m * ~is_plain)
        )

    def cut(self, start_m: float, end_m: float, abreast_m: Floats) -> Floats:
        """The control points of one node, both its ends included."""
        marks_m = np.concatenate([[start_m], np.sort(abreast_m[(abreast_m > start_m) & (abreast_m < end_m)]), [end_m]])
        spans, uneven_m = (
            np.interp(marks_m, self._marks_m, totals).tolist() for totals in (self._spans, self._uneven_m)
        )

        def far_enough(first: int, second: int) -> bool:
            return spans[second] - spans[first] > _CLOSEST_SPANS[uneven_m[second] - uneven_m[first] < 1e-3]

        kept = [0]
        for mark in range(1, len(marks_m) - 1):
            if far_enough(kept[-1], mark) and far_enough(mark, -1):
                kept.append(mark)
        cuts, is_even = [spans[0]], [True]
        for low, high in pairwise(spans[mark] for mark in (*kept, -1)):
            count = max(int(np.ceil(high - low - STRETCH)), 1)
            cuts += [low + (high - low) * number / count for number in range(1, count + 1)]
            is_even += [number % 2 == 0 or number == count for number in range(1, count + 1)]
        cuts_m = np.interp(cuts, self._spans, self._marks_m)
        cuts_m[[0, -1]] = start_m, end_m
        # A plain span asks only for every other end, and any other span for both. Either's request is enough.
        asks_for_both = np.diff(np.interp(cuts_m, self._marks_m, self._uneven_m)) > 1e-3
        return cuts_m[np.array(is_even) | np.append(asks_for_both, False) | np.append(False, asks_for_both)]


def control_points(nodes: Records, ruler: Ruler, wired: Ints) -> tuple[Records, Ints]:
    """For the `wired` nodes: the points, and the pairs of them that wire runs between.

    The longest nodes are cut first, and the others abreast of them, so that masts stand in pairs and one portal
    serves a whole yard. All the nodes that meet at a switch share one point there.
    """
    wired = wired[ruler.lengths_m[wired] > 0.1]
    most = int(ruler.lengths_m[wired].sum() / (SPAN_M / 12)) + 2 * len(wired)
    points, count, spans = np.zeros(most, POINT), 0, [np.zeros((0, 2), np.int64)]
    joints: dict[int, int] = {}
    cutter = _Cutter(ruler)
    for node in wired[np.argsort(-ruler.lengths_m[wired].round(2), kind="stable")].tolist():
        start_m, end_m = ruler.node_starts_m[node] + np.array([0, ruler.lengths_m[node]])
        own = _points_at(ruler, cutter.cut(start_m, end_m, _abreast(ruler, start_m, end_m, points[:count])))
        ends = [joint or -2 * node - end for end, joint in enumerate(nodes["pin_node"][node, :2].tolist())]
        is_new = np.ones(len(own), bool)
        is_new[[0, -1]] = ends[0] not in joints, ends[1] not in joints and ends[1] != ends[0]
        numbers = count + is_new.cumsum() - 1
        numbers[[0, -1]] = joints.setdefault(ends[0], numbers[0]), joints.setdefault(ends[1], numbers[-1])
        points[count : count + is_new.sum()] = own[is_new]
        count += int(is_new.sum())
        spans.append(np.column_stack([numbers[:-1], numbers[1:]]))
    return points[:count].copy(), np.concatenate(spans)


def _abreast(ruler: Ruler, start_m: float, end_m: float, points: Records) -> Floats:
    """Where this stretch passes the control points of tracks that run beside it."""
    samples_m = np.arange(start_m, end_m, _SAMPLE_M)
    samples, tangents = ruler.points_at(samples_m)
    low, high = samples.min(axis=0) - _ABREAST_WITHIN_M, samples.max(axis=0) + _ABREAST_WITHIN_M
    x, z = points["position"][:, 0], points["position"][:, 2]
    points = points[(x > low[0]) & (x < high[0]) & (z > low[2]) & (z < high[2])]
    point, sample = Neighbours(samples, _ABREAST_WITHIN_M).of(points["position"])
    offsets, headings = points["position"][point] - samples[sample], points["tangent"][point]
    parallel = (headings * tangents[sample]).sum(axis=1)
    beside = np.abs(parallel) > 0.95
    along_m = (offsets * headings).sum(axis=1) / np.where(beside, parallel, 1)
    return (samples_m[sample] + along_m)[beside & (np.abs(along_m) < 0.6 * _SAMPLE_M) & (np.abs(offsets[:, 1]) < 3)]


def _points_at(ruler: Ruler, at_m: Floats) -> Records:
    """The wire zigzags, to wear the pantograph evenly. On a curve it is pulled to the outside instead."""
    points, sections = np.zeros(len(at_m), POINT), ruler.sections[ruler.rows_at(at_m)]
    points["position"], points["tangent"] = ruler.points_at(at_m)
    points["at_m"], points["node"], points["in_tunnel"] = at_m, sections["node"], sections["in_tunnel"]
    curved = np.abs(sections["curvature"]) > 1 / _ZIGZAG_RADIUS_M
    points["stagger_m"] = STAGGER_M * np.where(curved, -np.sign(sections["curvature"]), (-1) ** np.arange(len(at_m)))
    points["stagger_m"][[0, -1]] = 0
    return points


def wire_plan(points: Records) -> Floats:
    """Where the contact wire is, at the height of the track's line."""
    return points["position"] + rights_of(points["tangent"]) * points["stagger_m"][:, None]
