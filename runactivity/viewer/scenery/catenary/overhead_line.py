"""The whole route's overhead line, and the part of it that stands on each tile."""

from functools import cached_property

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from assets.overhead import BAR, CANTILEVER, POLE, POLE_HEIGHT_M, REACH_M, SYSTEM_HEIGHT_M
from runactivity.formats.coordinates import tile_rows
from runactivity.formats.problems import NOWHERE
from runactivity.formats.route import RouteFile
from runactivity.jit import Floats, Ints, Records
from runactivity.simulator.track.geometry import points_along
from runactivity.viewer.batches import bound, by_chunk, shown_between
from runactivity.viewer.scenery.cant import LIFT_PER_RADIAN_M, rolls_at
from runactivity.viewer.scenery.catenary.authors_masts import SERVES_WITHIN_M, authors_masts
from runactivity.viewer.scenery.catenary.neighbours import Neighbours
from runactivity.viewer.scenery.catenary.spans import control_points, wire_plan
from runactivity.viewer.scenery.catenary.supports import MAST, PORTAL, ROOF, Obstacles, choose_supports
from runactivity.viewer.scenery.catenary.wires import add_wires
from runactivity.viewer.scenery.chords import Ruler, rights_of
from runactivity.viewer.scenery.site import Site
from runactivity.viewer.surfaces import Surface
from runactivity.viewer.uniforms import PoseBuffer

HIGHEST_WIRE_M, USUAL_WIRE_M, LOWEST_WIRE_M = 10.0, 5.6, 3.0
MOST_WIRED_M = 10_000_000.0
_BEAM_M, _BEAM_DEPTH_M, _ROOF_M = SYSTEM_HEIGHT_M + 0.45, 0.45, 3.0  # Above the contact wire.
_UP = np.array([0.0, 1.0, 0.0])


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
        self._contacts += _UP * (height_m + np.abs(rolls) * LIFT_PER_RADIAN_M)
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
        self._add_masts(site, standing, np.flatnonzero(here & ours & (kinds == MAST)))
        self._add_portals(site, np.flatnonzero(here & ours & (kinds == PORTAL)))
        roofed = self._contacts[here & ours & (kinds == ROOF)] - site.centre
        _add_bars(site, roofed, roofed + _UP * _ROOF_M, 0.07, 0.07)
        return len(standing)

    @cached_property
    def _track_points(self) -> tuple[Neighbours, Neighbours]:
        return Neighbours(points_along(self._sections, 2.0), 1.5), Neighbours(points_along(self._sections, 10.0), 10.0)

    def _held_by_author(self, site: Site) -> NDArray[np.bool_]:
        theirs = authors_masts(site.library, site.tile, *self._track_points)
        return Neighbours(theirs, SERVES_WITHIN_M).any_near(self._points["position"])

    def _add_masts(self, site: Site, masts: Ints, held: Ints) -> None:
        """An instance is one pole and one cantilever, which need not belong together."""
        supports = self._supports
        first_user = np.zeros(len(supports.masts) + 1, np.int64)
        first_user[supports.masts_of[::-1].ravel()] = np.arange(len(self._points))[::-1].repeat(2)
        poles = _upright(supports.masts[masts] - site.centre, rights_of(self._points["tangent"][first_user[masts]]))
        poles[:, 1] *= (self._height_m + _BEAM_M + _BEAM_DEPTH_M) / POLE_HEIGHT_M
        reaches = (supports.masts[supports.masts_of[held, 0]] - self._contacts[held]) * (1, 0, 1)
        arms = _upright(self._contacts[held] - site.centre, reaches / REACH_M)
        both, is_arm = np.concatenate([poles, arms]), np.arange(len(poles) + len(arms)) >= len(poles)
        for _, picked in by_chunk(both[:, 3], 2 * site.fixed.chunk_m):
            _add_instances(site, [both[picked][is_arm[picked] == part] for part in (False, True)])

    def _add_portals(self, site: Site, held: Ints) -> None:
        legs = np.sort(self._supports.masts_of[held], axis=1)
        tops = self._supports.masts - site.centre + _UP * (self._height_m + _BEAM_M)
        left, right = np.moveaxis(tops[np.unique(legs, axis=0)], 1, 0)
        for rise_m in (0.0, _BEAM_DEPTH_M - 0.05):
            _add_bars(site, left + _UP * rise_m, right + _UP * rise_m, 0.2, 0.09)
        for start, end in zip(left, right, strict=True):
            knots = np.linspace(start, end, int(np.linalg.norm(end - start) / (2 * _BEAM_DEPTH_M)) + 2)
            knots[1::2] += _UP * (_BEAM_DEPTH_M - 0.05)
            _add_bars(site, knots[:-1], knots[1:], 0.12, 0.05)
        contacts, start, along = self._contacts[held] - site.centre, tops[legs[:, 0]], np.diff(tops[legs], axis=1)[:, 0]
        shares = ((contacts - start) * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-6)
        _add_bars(site, contacts + _UP * 0.1, start + shares.clip(0, 1)[:, None] * along, 0.05, 0.05)


def _surfaces(site: Site, shape: str) -> list[Surface]:
    model = site.model(shape, NOWHERE)
    return model.surfaces if model else []


def _upright(places: Floats, rights: Floats) -> Floats:
    return np.stack([rights, np.broadcast_to(_UP, places.shape), -rights_of(rights), places], axis=1)


def _add_bars(site: Site, starts: Floats, ends: Floats, width_m: float, depth_m: float) -> None:
    along = ends - starts
    rights = rights_of(along + np.array([0, 0, 1e-6]))
    ups = np.cross(along, rights) / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-6)
    site.fixed.add(_surfaces(site, BAR), np.stack([rights * width_m, ups * depth_m, along, starts], axis=1))


def _add_instances(site: Site, placements: list[Floats]) -> None:
    """Of poles, and of cantilevers."""
    count, places = max(map(len, placements)), np.concatenate(placements)[:, 3]
    middle, batches = (places.min(axis=0) + places.max(axis=0)) / 2, site.fixed.another()
    node = p3d.NodePath("masts")
    poses, far_m = PoseBuffer(node, 2 * count), 0
    for part, (shape, placed) in enumerate(zip((POLE, CANTILEVER), placements, strict=True)):
        poses.rows[part : 2 * len(placed) : 2, :, :3] = placed
        batches.add(surfaces := _surfaces(site, shape), first_part=part)
        far_m = max([far_m, *(surface.far_m for surface in surfaces)])
    poses.send()
    batches.attach_instanced(node, count, 2)
    bound(node, places, HIGHEST_WIRE_M + 3)
    reach_m = far_m + float(np.linalg.norm(places - middle, axis=1).max())
    site.root.attach_new_node(shown_between(0, reach_m, middle, node.node()))
