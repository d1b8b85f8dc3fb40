"""Where the blades of each switch lie. A leg's blade is its inner rail, from the toe to where it clears the other."""

import numpy as np

from runactivity.formats.coordinates import axes_from_angles
from runactivity.jit import Floats, Ints, Records, record
from runactivity.simulator.track.graph import TrackGraph
from runactivity.viewer.scenery.chords import Ruler, rights_of

BLADE = record(
    span_m=(np.float64, 2),  # On the ruler.
    rail=np.int64,  # -1 for the left rail of its node, and 1 for the right.
    junction=np.int64,
    leg=np.int64,  # It is closed while the switch lies for this one.
    heel=(np.float64, 3),
    swing=np.float64,  # The turn about its heel that opens it.
)
THROW_M, _CLEAR_M, _HALF_GAUGE_M = 0.2, 0.26, 0.755
_TRIED_M = np.arange(2.0, 17.0)


def find_blades(graph: TrackGraph, ruler: Ruler) -> Records:
    """In order along the ruler. Arrays here run over junction and leg."""
    legs = {junction: graph.exits_of(junction) for junction in graph.junctions.tolist()}
    whole = [junction for junction, exits in legs.items() if len(exits) == 3]
    nodes, forward = np.moveaxis(np.array([legs[junction][1:] for junction in whole], np.int64).reshape(-1, 2, 2), 2, 0)
    way, lengths_m = 2 * forward - 1, ruler.lengths_m[nodes]
    toes_m = ruler.node_starts_m[nodes] + lengths_m * (1 - forward)
    tried_m = np.minimum(_TRIED_M, 0.49 * lengths_m.min(axis=1, keepdims=True))
    at_m = toes_m[..., None] + way[..., None] * tried_m[:, None]
    points, tangents = (array.reshape(*at_m.shape, 3) for array in ruler.points_at(at_m.ravel()))
    rights = rights_of(tangents) * way[..., None, None]
    other_leg_m = ((points[:, ::-1] - points) * rights).sum(axis=-1)
    heel = np.minimum((np.abs(other_leg_m[:, 0]) < _CLEAR_M).sum(axis=1), len(_TRIED_M) - 1)
    each = np.arange(len(whole))
    inner = np.where(other_leg_m[:, 0, -1:] > 0, 1, -1) * np.array([1, -1])

    blades = np.zeros(nodes.shape, BLADE)
    blades["span_m"] = np.sort(np.stack([toes_m, at_m[each, :, heel]], axis=-1))
    blades["rail"], blades["junction"], blades["leg"] = inner * way, np.array(whole)[:, None], (0, 1)
    blades["heel"] = points[each, :, heel] + rights[each, :, heel] * inner[..., None] * _HALF_GAUGE_M
    blades["swing"] = inner * THROW_M / np.maximum(tried_m[each, heel, None], 2.0)
    blades = blades.ravel()
    return blades[np.argsort(blades["span_m"][:, 0])]


def cut_at_blades(ruler: Ruler, blades: Records, rows: Ints) -> tuple[Ints, Floats, Ints]:
    """Those sections in pieces. For each: its section, its span in that, and the blade that it has, or -1."""
    starts_m, bounds_m = ruler.starts_m[rows], blades["span_m"].ravel()
    marks_m = np.unique(np.concatenate([starts_m, starts_m + ruler.sections["length_m"][rows], bounds_m]).round(4))
    spans_m = np.column_stack([marks_m[:-1], marks_m[1:]])
    middles_m = spans_m.mean(axis=1)
    owners = ruler.rows_at(middles_m)
    kept = np.isin(owners, rows) & (middles_m < ruler.starts_m[owners] + ruler.sections["length_m"][owners])
    after = bounds_m.searchsorted(middles_m[kept])
    return owners[kept], spans_m[kept] - ruler.starts_m[owners[kept], None], np.where(after % 2, after // 2, -1)


def opening(swing: float) -> Floats:
    """A blade's keys: closed, and open."""
    keys = np.zeros((2, 4, 3))
    keys[:, :3] = axes_from_angles(np.array([(0, 0, 0), (0, swing, 0)]))
    return keys
