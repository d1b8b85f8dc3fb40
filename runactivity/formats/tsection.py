"""tsection.dat, global and route: the geometry of track sections, and the pieces made of them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.tree import ROOT, Tree
from runactivity.formats.writer import Node, write_text
from runactivity.jit import Floats, Ints, Records, record

SECTION = record(id=np.int64, length_m=np.float64, curvature=np.float64)  # 1/radius, positive to the right.
PIECE = record(id=np.int64, main_route=np.int64, clearance_m=np.float64, is_tunnel=bool, is_road=bool)


@dataclass(frozen=True)
class TrackCatalogue:
    """Where an id repeats, the later row counts."""

    sections: Records
    pieces: Records

    def __add__(self, other: "TrackCatalogue") -> "TrackCatalogue":
        return TrackCatalogue(
            np.concatenate([self.sections, other.sections], dtype=SECTION),
            np.concatenate([self.pieces, other.pieces], dtype=PIECE),
        )


FIRST_ROUTE_ID = 40_000
EMPTY_CATALOGUE = TrackCatalogue(np.zeros(0, SECTION), np.zeros(0, PIECE))


def rows_with_ids(table: Records, ids: Ints) -> Records:
    """The row for each id. An unknown id gets a row of zeros whose own id is -1."""
    unknown = np.zeros(1, table.dtype)
    unknown["id"] = -1
    table = np.concatenate([unknown, table[table["id"] >= 0]], dtype=table.dtype)
    order = np.argsort(table["id"], kind="stable")
    rows = order[table["id"][order].searchsorted(ids, side="right") - 1]
    return table[np.where(table["id"][rows] == ids, rows, 0)]


def read_tsection(path: Path, problems: Problems) -> TrackCatalogue:
    """Reads either grammar: a global file's sections have a SectionSize, a route's do not."""
    tree = parse(path, problems)
    if not len(tree.children(ROOT)):
        raise UnusableFile(path, "is not a tsection.dat: it has no TrackSections block")
    blocks = tree.descendants(ROOT, "TrackSection")
    sizes, curves = tree.child(blocks, "SectionSize"), tree.child(blocks, "SectionCurve")
    fixed, dynamic = sizes >= 0, (sizes < 0) & (curves >= 0)

    radius_m, degrees = tree.numbers(curves[fixed], 2).T
    straight_m = tree.numbers(sizes[fixed], 1, first=1)[:, 0]
    fixed_sections = _sections(tree.integers(blocks[fixed]), straight_m, radius_m, np.radians(degrees))
    ids, length_or_angle, radius_m = tree.numbers(blocks[dynamic], 3).T
    dynamic_sections = _sections(ids.astype(np.int64), length_or_angle, radius_m, length_or_angle)
    return TrackCatalogue(np.concatenate([fixed_sections, dynamic_sections], dtype=SECTION), _pieces(tree))


def _sections(ids: Ints, straight_m: Floats, radius_m: Floats, angle: Floats) -> Records:
    radius_m = np.abs(radius_m)
    curved = radius_m > 1e-3
    sections = np.zeros(len(ids), SECTION)
    sections["id"] = ids
    sections["length_m"] = np.abs(np.where(curved, radius_m * angle, straight_m))
    sections["curvature"][curved] = np.sign(angle[curved]) / radius_m[curved]
    return sections


def _pieces(tree: Tree) -> Records:
    blocks = tree.descendants(ROOT, "TrackShape")
    pieces = np.zeros(len(blocks), PIECE)
    pieces["id"] = tree.integers(blocks)
    pieces["main_route"] = tree.integers(tree.child(blocks, "MainRoute"))
    pieces["clearance_m"] = tree.numbers(tree.child(blocks, "ClearanceDist"), 1)[:, 0]
    pieces["is_tunnel"] = tree.child(blocks, "TunnelShape") >= 0
    pieces["is_road"] = tree.child(blocks, "RoadShape") >= 0
    return pieces


def write_global_tsection(path: Path, pieces: Records) -> None:
    """Only the pieces' flags, for a route whose sections are all its own."""
    shapes = [
        Node(
            "TrackShape",
            *(piece.id, Node("FileName", f"piece{piece.id}.s"), Node("NumPaths", 0)),
            *(Node("MainRoute", piece.main_route), Node("ClearanceDist", piece.clearance_m)),
            *(Node(flag) for flag, on in (("TunnelShape", piece.is_tunnel), ("RoadShape", piece.is_road)) if on),
        )
        for piece in pieces
    ]
    write_text(path, "F0", Node("TrackSections", FIRST_ROUTE_ID), Node("TrackShapes", FIRST_ROUTE_ID, *shapes))


def dynamic_section_node(section: int, length_m: float, curvature: float) -> Node:
    size = (length_m * curvature, 1 / abs(curvature)) if curvature else (length_m, 0)
    return Node("TrackSection", Node("SectionCurve", int(curvature != 0)), section, *size)


def write_route_tsection(path: Path, sections: Records) -> None:
    """Each section is also a piece of dynamic track, under the same id."""
    free = int(sections["id"].max(initial=FIRST_ROUTE_ID)) + 2 - FIRST_ROUTE_ID
    listed = Node("TrackSections", free, *(dynamic_section_node(*row) for row in sections.tolist()))
    write_text(
        path, "T0", listed, Node("SectionIdx", free, *(Node("TrackPath", at, 1, at) for at in sections["id"].tolist()))
    )
