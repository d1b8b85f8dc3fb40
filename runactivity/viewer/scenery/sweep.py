"""Track and roads drawn by sweeping a cross-section along the database's own geometry."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from runactivity.jit import Floats, Ints, Records
from runactivity.viewer.batches import Batches, by_chunk
from runactivity.viewer.scenery.cant import LIFT_PER_RADIAN_M, rolls_at
from runactivity.viewer.scenery.chords import chords, rights_of
from runactivity.viewer.scenery.profiles import Strip
from runactivity.viewer.surfaces import ALWAYS_M, Surface, quad_triangles, surface

LONGEST_STEP_M, LONGEST_CANTED_STEP_M = 50.0, 8.0
GREATEST_SAG_M = 0.004  # Of a step's chord, from the arc.
CELL_M = 256.0  # Levels of detail are chosen for a cell at a time.
_WHOLE_REPEATS_M = 240.0  # Of every usual texture.
_UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True)
class Steps:
    """Short lengths of track. All but `owners` run over step and then end."""

    owners: Ints
    points: Floats
    rights: Floats
    rolls: Floats
    along_m: Floats

    @classmethod
    def of(cls, sections: Records, cants: Records, rows: Ints, spans_m: Floats | None, origins: Floats) -> "Steps":
        """Over those sections, or a span of each, as seen from one origin or from one for each."""
        longest_m = np.where(cants["roll"][rows] != 0, LONGEST_CANTED_STEP_M, LONGEST_STEP_M)
        owners, distances_m, points, tangents = chords(sections, rows, GREATEST_SAG_M, longest_m, spans_m)
        return cls(
            owners,
            points - np.broadcast_to(origins, (len(rows), 3))[owners, None],
            rights_of(tangents),
            rolls_at(cants[np.repeat(rows[owners], 2)], distances_m.ravel()).reshape(-1, 2),
            distances_m + sections["offset_m"][rows[owners], None] % _WHOLE_REPEATS_M,
        )

    def only(self, picked: object) -> "Steps":
        return Steps(*(getattr(self, field.name)[picked] for field in fields(self)))


def add_swept(batches: Batches, steps: Steps, strips: list[Strip], missing_rails: Ints) -> None:
    """`missing_rails` says for each step which rail, if any, is left out for a switch blade to take its place."""
    for _, here in by_chunk(steps.points[:, 0], CELL_M):
        cell, placement = steps.only(here), np.eye(4, 3)
        placement[3] = np.round((cell.points.min(axis=(0, 1)) + cell.points.max(axis=(0, 1))) / 2)
        missing = missing_rails[here, None]
        surfaces = [
            swept(strip, cell, (missing == 0) | (strip.faces["rail"][:, 0] != missing), placement[3])
            for strip in strips
        ]
        batches.add([made for made in surfaces if len(made.indices)], placement[None])


def swept(strip: Strip, steps: Steps, wanted: NDArray[np.bool_], origin: Floats, parts: Ints | None = None) -> Surface:
    """The faces that are `wanted`, by step and face. Arrays here run over those, the step's end and the face's edge."""
    step, face = np.nonzero(wanted)
    edges, rights, roll = strip.faces[face, None], steps.rights[step, :, None], steps.rolls[step, :, None]
    x, y = np.moveaxis(edges["position_m"], -1, 0)
    roll = roll * np.where(x * roll > 0, edges["leans"][..., 1], edges["leans"][..., 0])
    across, up = (
        x * np.cos(roll) - y * np.sin(roll),
        x * np.sin(roll) + y * np.cos(roll) + np.abs(roll) * LIFT_PER_RADIAN_M,
    )
    positions = steps.points[step, :, None] - origin + across[..., None] * rights + up[..., None] * _UP
    normals = edges["normal"][..., :1] * rights + edges["normal"][..., 1:] * _UP
    uvs = edges["uv"] + steps.along_m[step, :, None, None] * edges["uv_per_m"]
    # The middle of a cell may be half its width further off than its nearest track.
    near_m, far_m = (min(reach_m + CELL_M / 2 * (reach_m > 0), ALWAYS_M - 1) for reach_m in strip.reach_m)
    made = surface(
        positions,
        normals,
        uvs,
        quad_triangles(len(step)),
        strip.texture,
        strip.opacity,
        strip.lighting,
        (near_m, far_m),
    )
    if parts is not None:
        made.vertices["part"] = np.repeat(parts[step], 4)
    return replace(made, address=strip.address)
