"""The boards of an activity's temporary speed restrictions."""

from collections.abc import Sequence

import numpy as np

from assets.speed_boards import BOARDS
from runactivity.formats.coordinates import tile_of
from runactivity.formats.scenery_lists import BoardShapes, read_board_shapes
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.restrictions import Restriction
from runactivity.viewer.scenery.chords import rights_of, upright
from runactivity.viewer.scenery.site import Site

ASIDE_M = 2.2


def add_boards(site: Site, graph: TrackGraph, restrictions: Sequence[Restriction]) -> None:
    """Each stands to the right of the trains that it faces. A route that has no shape for one gets ours."""
    library = site.library
    for zone in restrictions:
        for kind, (place, forward) in {"warning": zone.warning, "start": zone.start, "end": zone.end}.items():
            point, tangent = graph.point_at(place)
            if tile_of(point[0], point[2]) == site.tile:
                shapes = library.read(read_board_shapes, library.route.find("speedpost.dat")) or BoardShapes()
                placement = upright(point - site.centre, rights_of(tangent if forward else -tangent))
                placement[3] += ASIDE_M * placement[0]
                if model := library.model(getattr(shapes, kind).lower()) or library.model(BOARDS[kind]):
                    site.fixed.add(model.surfaces, np.array([placement]))
