"""Straight and curved sections in space."""

import math

import numpy as np

from runactivity.formats.coordinates import axes_from_angles
from runactivity.formats.track_database import VECTOR, TrackDatabase
from runactivity.formats.tsection import TrackCatalogue, rows_with_ids
from runactivity.jit import Floats, Ints, Record, Records, kernel, record, subkernel

SECTION = record(
    start=(np.float64, 3),
    axes=(np.float64, (3, 3)),  # Right, up and forward at the start.
    length_m=np.float64,
    curvature=np.float64,  # 1/radius, positive to the right.
    gradient=np.float64,  # Rise over length.
    node=np.int64,
    offset_m=np.float64,  # From the start of its node.
    in_tunnel=bool,
    recovered=bool,
)
RAIL_TOP_M = 0.325  # Above the track's line.
MAX_SECTION_M = 1e6


def lay_sections(database: TrackDatabase, catalogue: TrackCatalogue) -> Records:
    laid, nodes = database.sections, database.nodes
    defined = rows_with_ids(catalogue.sections, laid["id"])
    sections = np.zeros(len(laid), SECTION)
    sections["start"], sections["axes"] = laid["start"], axes_from_angles(laid["angles"])
    sections["length_m"], sections["curvature"] = defined["length_m"], defined["curvature"]
    sections["node"] = np.repeat(np.arange(len(nodes)), nodes["section_count"])
    sections["in_tunnel"] = rows_with_ids(catalogue.pieces, laid["piece"])["is_tunnel"]
    sections["recovered"] = (defined["id"] < 0) | (defined["length_m"] > MAX_SECTION_M)
    _recover(sections, nodes)

    lengths = sections["length_m"]
    before = lengths.cumsum() - lengths
    sections["offset_m"] = before - before[nodes["first_section"][sections["node"]]]
    ends, _ = points_on(sections, np.arange(len(sections)), lengths)
    sections["gradient"] = (ends[:, 1] - sections["start"][:, 1]) / np.maximum(lengths, 1e-6)
    return sections


def _recover(sections: Records, nodes: Records) -> None:
    """An undefined section is the arc that leaves its start as stored and reaches what comes next."""
    rows = np.flatnonzero(sections["recovered"])
    owner = nodes[sections["node"][rows]]
    beyond = nodes[owner["pin_node"][:, 1]]
    is_last = rows == owner["first_section"] + owner["section_count"] - 1
    next_start = sections["start"][np.minimum(rows + 1, len(sections) - 1)]
    chords = np.where(is_last[:, None], beyond["position"], next_start) - sections["start"][rows]
    right, _, forward = np.einsum("nij,nj->in", sections["axes"][rows], chords)
    chord_m, half_turn = np.hypot(right, forward), np.arctan2(right, forward)
    usable = (chord_m > 1e-3) & (chord_m < MAX_SECTION_M) & (forward > 0) & ~(is_last & (beyond["kind"] <= VECTOR))
    half_turn[~usable | (np.abs(right) < 0.01)] = 0.0
    sections["length_m"][rows] = np.where(usable, chord_m / np.sinc(half_turn / np.pi), 0.0)
    sections["curvature"][rows] = 2 * np.sin(half_turn) / np.maximum(chord_m, 1e-3)


@subkernel
def point_on(section: Record, distance_m: float, position: Floats, tangent: Floats) -> None:
    turn = section.curvature * distance_m
    sine, cosine = math.sin(turn), math.cos(turn)
    right, forward = 0.0, distance_m
    if section.curvature != 0.0:
        right, forward = (1.0 - cosine) / section.curvature, sine / section.curvature
    for axis in range(3):
        position[axis] = section.start[axis] + right * section.axes[0, axis] + forward * section.axes[2, axis]
        tangent[axis] = sine * section.axes[0, axis] + cosine * section.axes[2, axis]


@kernel
def _fill_points(sections: Records, rows: Ints, distances_m: Floats, positions: Floats, tangents: Floats) -> None:
    for index in range(len(rows)):
        point_on(sections[rows[index]], distances_m[index], positions[index], tangents[index])


def points_on(sections: Records, rows: Ints, distances_m: Floats) -> tuple[Floats, Floats]:
    """The position and the tangent at each distance along each of those sections."""
    positions, tangents = np.empty((2, len(rows), 3))
    frozen = np.broadcast_to(sections, sections.shape) if sections.flags.writeable else sections  # One type to compile.
    _fill_points(frozen, np.array(rows, np.int64), np.array(distances_m, np.float64), positions, tangents)
    return positions, tangents


def project(sections: Records, rows: Ints, point: Floats) -> Floats:
    """The distance along each of those sections at which it is nearest to the point."""
    right, _, forward = np.einsum("nij,nj->in", sections["axes"][rows], point - sections["start"][rows])
    bend, lengths = np.abs(sections["curvature"][rows]), sections["length_m"][rows]
    half_turn = bend * lengths / 2
    turn = np.arctan2(forward * bend, 1 - right * sections["curvature"][rows])
    turn = (turn - half_turn + np.pi) % (2 * np.pi) - np.pi + half_turn
    return np.where(bend > 0, turn / np.where(bend > 0, bend, 1), forward).clip(0, lengths)


def divide(counts: Ints) -> tuple[Ints, Ints]:
    """For things that each come in `counts` parts: every part's owner, and its number within the owner."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


def points_along(sections: Records, apart_m: float) -> Floats:
    return samples_along(sections, apart_m)[0]


def samples_along(sections: Records, apart_m: float) -> tuple[Floats, Ints]:
    """Points on all of the track, no further apart than that, and the section of each."""
    counts = (sections["length_m"] / apart_m).astype(np.int64) + 1
    rows, numbers = divide(counts)
    return points_on(sections, rows, (numbers + 0.5) / counts[rows] * sections["length_m"][rows])[0], rows
