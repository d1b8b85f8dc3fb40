"""The whole route's overhead line, and the part of it that stands on each tile."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from assets.overhead import SYSTEM_HEIGHT_M
from runactivity.formats.coordinates import tile_rows
from runactivity.formats.route import RouteFile
from runactivity.jit import Ints, Records
from runactivity.simulator.track.geometry import points_along
from runactivity.viewer.scenery.cant import LIFT_PER_RADIAN_M, rolls_at
from runactivity.viewer.scenery.catenary import steelwork
from runactivity.viewer.scenery.catenary.authors_masts import SERVES_WITHIN_M, authors_masts
from runactivity.viewer.scenery.catenary.neighbours import Neighbours
from runactivity.viewer.scenery.catenary.spans import control_points, wire_plan
from runactivity.viewer.scenery.catenary.steelwork import UP
from runactivity.viewer.scenery.catenary.supports import MAST, PORTAL, ROOF, Obstacles, choose_supports
from runactivity.viewer.scenery.catenary.wires import add_wires
from runactivity.viewer.scenery.chords import Ruler, rights_of
from runactivity.viewer.scenery.site import Site

HIGHEST_WIRE_M, USUAL_WIRE_M, LOWEST_WIRE_M = 10.0, 5.6, 3.0
MOST_WIRED_M = 10_000_000.0
Mask = NDArray[np.bool_]


def wire_height(route: RouteFile, setting: str) -> float | None:
    """None if no wire is to be drawn. Authors hide it by putting it out of sight, above or below."""
    is_hidden = not LOWEST_WIRE_M <= route.wire_height_m <= HIGHEST_WIRE_M
    if setting == "off" or not route.electrified or (is_hidden and setting == "auto"):
        return None
    return USUAL_WIRE_M if is_hidden else route.wire_height_m


class OverheadLine:
    """It is laid out once for the whole route, so no tile depends on which others are loaded."""

    def __init__(
        self, nodes: Records, ruler: Ruler, wired: Ints, roads: Records, cants: Records, height_m: float
    ) -> None:
        self._sections, self._height_m = ruler.sections, height_m
        self._points, self._spans = points, _ = control_points(nodes, ruler, wired)
        self._supports = choose_supports(points, Obstacles(ruler.sections, roads))
        rows = ruler.rows_at(points["at_m"])
        rolls = rolls_at(cants[rows], points["at_m"] - ruler.starts_m[rows])[:, None]
        # Over canted track the pantograph leans too.
        self._contacts = wire_plan(points) - rights_of(points["tangent"]) * rolls * height_m
        self._contacts += UP * (height_m + np.abs(rolls) * LIFT_PER_RADIAN_M)
        self._point_tiles, self._mast_tiles = (
            tile_rows(at)[:, :2] for at in (points["position"], self._supports.masts)
        )

    def put_up(self, site: Site, defers_to_author: bool) -> int:
        """Returns how many masts stand on the tile."""
        here, masts_here = ((tiles == site.tile).all(axis=1) for tiles in (self._point_tiles, self._mast_tiles))
        if not (here.any() or masts_here.any()):
            return 0
        ends = self._spans[here[self._spans[:, 0]]]
        depths_m = np.where(self._points["in_tunnel"], SYSTEM_HEIGHT_M / 2, SYSTEM_HEIGHT_M)
        add_wires(site.fixed, self._contacts[ends] - site.centre, depths_m[ends])

        kinds, masts_of = self._supports.kinds, self._supports.masts_of
        ours = ~self._held_by_author(site) if defers_to_author else np.ones(len(kinds), bool)
        standing = np.flatnonzero(masts_here & np.isin(np.arange(len(masts_here)), masts_of[ours]))
        self._add_steelwork(site, standing, *(here & ours & (kinds == kind) for kind in (MAST, PORTAL, ROOF)))
        return len(standing)

    def _add_steelwork(self, site: Site, standing: Ints, by_mast: Mask, by_portal: Mask, by_roof: Mask) -> None:
        contacts, feet = self._contacts - site.centre, self._supports.masts - site.centre
        masts_of = self._supports.masts_of
        rights = np.zeros((len(feet) + 1, 3))  # A pole is square to any one of the tracks that it serves.
        rights[masts_of] = rights_of(self._points["tangent"])[:, None]
        poles = steelwork.pole_placements(feet[standing], rights[standing], self._height_m)
        steelwork.add_masts(site, poles, steelwork.cantilever_placements(contacts[by_mast], feet[masts_of[by_mast, 0]]))
        beams = feet[np.sort(masts_of[by_portal])] + UP * (self._height_m + steelwork.BEAM_M)
        steelwork.add_portals(site, beams, contacts[by_portal])
        steelwork.add_roof_hangers(site, contacts[by_roof])

    @cached_property
    def _track_points(self) -> tuple[Neighbours, Neighbours]:
        return Neighbours(points_along(self._sections, 2.0), 1.5), Neighbours(points_along(self._sections, 10.0), 10.0)

    def _held_by_author(self, site: Site) -> Mask:
        theirs = authors_masts(site.library, site.tile, *self._track_points)
        return Neighbours(theirs, SERVES_WITHIN_M).any_near(self._points["position"])
