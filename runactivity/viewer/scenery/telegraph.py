"""Rows of telegraph poles, and their wires."""

import numpy as np

from runactivity.content.ground import Ground
from runactivity.formats.coordinates import TILE_M
from runactivity.formats.scenery_lists import PoleKind, read_pole_kinds
from runactivity.formats.world import WorldFile
from runactivity.jit import Floats
from runactivity.viewer.scenery.chords import rights_of, upright
from runactivity.viewer.scenery.ribbons import SAG, SHARES, ribbons
from runactivity.viewer.scenery.site import Site

MOST_POLES, MOST_WIRES = 200, 16  # In a row.
_RADIUS_M, _SAG_PER_M = 0.004, 0.015


def add_telegraphs(site: Site, world: WorldFile, ground: Ground) -> None:
    library, rows = site.library, world.of_kind("Telepole").tolist()
    file = library.route.find("telepole.dat") if rows else None
    kinds: dict[float, PoleKind] = dict(enumerate(library.read(read_pole_kinds, file) or ()))
    for row in rows:
        kind = kinds.get(world.numbers(row, "Config", 1)[0])
        if not (kind and kind.shape):
            library.problems.warn(world.where(row), "telepole.dat has no such kind of pole; left out")
        elif model := site.model(kind.shape, kind.where):
            poles = _poles(site, world, row, ground)
            site.fixed.add(model.surfaces, poles)
            _string_wires(site, poles, kind)


def _poles(site: Site, world: WorldFile, row: int, ground: Ground) -> Floats:
    """Evenly spaced and on the ground. A pole's x axis runs along the row."""
    start, end = (np.clip(world.numbers(row, key, 3), -TILE_M, TILE_M) for key in ("StartPosition", "EndPosition"))
    feet = np.linspace(start, end, int(np.clip(world.numbers(row, "Population", 1)[0], 2, MOST_POLES)))
    feet[:, 1] = ground.heights_at(*(feet + site.centre)[:, ::2].T)
    return upright(feet, np.broadcast_to(-rights_of(rights_of(end - start)), feet.shape))


def _string_wires(site: Site, poles: Floats, kind: PoleKind) -> None:
    offsets_m = np.reshape([wire.offset_m for wire in kind.wires[:MOST_WIRES]], (-1, 3))
    held = offsets_m @ poles[:, :3] + poles[:, 3:]
    for starts, ends, foot in zip(held, held[1:], poles[:, 3], strict=False) if len(offsets_m) else ():
        points = starts[:, None] - foot + SHARES * (ends - starts)[:, None]
        points[..., 1] -= SAG * _SAG_PER_M * np.linalg.norm(ends[0] - starts[0])
        site.fixed.add([ribbons((points[:, :-1], points[:, 1:], _RADIUS_M))], np.vstack([np.eye(3), foot])[None])
