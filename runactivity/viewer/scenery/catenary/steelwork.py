"""Draws masts, which are instances of one pole and one cantilever, and portals, which are built of bars."""

import numpy as np
import panda3d.core as p3d

from assets.overhead import BAR, CANTILEVER, POLE, POLE_HEIGHT_M, REACH_M, SYSTEM_HEIGHT_M
from runactivity.formats.problems import NOWHERE
from runactivity.jit import Floats
from runactivity.viewer.batches import bound, by_chunk
from runactivity.viewer.merging import shown_between
from runactivity.viewer.scenery.chords import rights_of, upright
from runactivity.viewer.scenery.site import Site
from runactivity.viewer.surfaces import Surface
from runactivity.viewer.uniforms import PoseBuffer

UP = np.array([0.0, 1.0, 0.0])
BEAM_M, _ROOF_M = SYSTEM_HEIGHT_M + 0.45, 3.0  # Above the contact wire.
_BEAM_DEPTH_M, _TALLEST_M = 0.4, 13.0


def pole_placements(feet: Floats, rights: Floats, wire_height_m: float) -> Floats:
    poles = upright(feet, rights)
    poles[:, 1] *= (wire_height_m + BEAM_M + _BEAM_DEPTH_M + 0.05) / POLE_HEIGHT_M
    return poles


def cantilever_placements(contacts: Floats, feet: Floats) -> Floats:
    return upright(contacts, (feet - contacts) * (1 - UP) / REACH_M)


def add_masts(site: Site, poles: Floats, cantilevers: Floats) -> None:
    both = np.concatenate([poles, cantilevers])
    is_arm = np.arange(len(both)) >= len(poles)
    for _, picked in by_chunk(both[:, 3], site.fixed.quality.ground_chunk_m):
        _add_instances(site, [both[picked][is_arm[picked] == part] for part in (False, True)])


def add_portals(site: Site, beams: Floats, contacts: Floats) -> None:
    """For each contact, the two ends of the beam that it hangs from. Many may share one."""
    for start, end in np.unique(beams, axis=0):
        knots = np.linspace(start, end, int(np.linalg.norm(end - start) / (2 * _BEAM_DEPTH_M)) + 2)
        knots[1::2] += UP * _BEAM_DEPTH_M
        _add_bars(site, knots[:-1], knots[1:], 0.12, 0.05)
        rises = np.outer((0, _BEAM_DEPTH_M), UP)
        _add_bars(site, start + rises, end + rises, 0.2, 0.09)
    start, along = beams[:, 0], beams[:, 1] - beams[:, 0]
    shares = ((contacts - start) * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-6)
    _add_bars(site, contacts + UP * 0.1, start + shares.clip(0, 1)[:, None] * along, 0.05, 0.05)


def add_roof_hangers(site: Site, contacts: Floats) -> None:
    _add_bars(site, contacts, contacts + UP * _ROOF_M, 0.07, 0.07)


def _surfaces(site: Site, shape: str) -> list[Surface]:
    model = site.model(shape, NOWHERE)
    return model.surfaces if model else []


def _add_bars(site: Site, starts: Floats, ends: Floats, width_m: float, depth_m: float) -> None:
    along = ends - starts
    rights = rights_of(along + np.array([0, 0, 1e-6]))
    ups = np.cross(along, rights) / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-6)
    site.fixed.add(_surfaces(site, BAR), np.stack([rights * width_m, ups * depth_m, along, starts], axis=1))


def _add_instances(site: Site, placements: list[Floats]) -> None:
    """Of poles, and of cantilevers. An instance is one of each, which need not belong together."""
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
    bound(node, places, _TALLEST_M)
    reach_m = far_m + float(np.linalg.norm(places - middle, axis=1).max())
    site.root.attach_new_node(shown_between(0, reach_m, middle, node.node()))
