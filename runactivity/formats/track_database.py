"""The track and road databases (.tdb, .rdb)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from runactivity.formats.coordinates import world_positions
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, Where
from runactivity.formats.tokens import LARGEST_NUMBER
from runactivity.formats.track_items import TrackItems, read_items
from runactivity.formats.tree import Tree
from runactivity.jit import Ints, Records, record

NO_NODE, VECTOR, JUNCTION, END = range(4)

# A pin names the next node, and whether one arrives at its start (a junction's trunk).
NODE = record(
    kind=np.int64,
    pin_node=(np.int64, 3),
    pin_forward=(bool, 3),
    piece=np.int64,  # A junction's TrackShape.
    position=(np.float64, 3),  # Of a junction or an end.
    angles=(np.float64, 3),
    owner=(np.int64, 3),
    first_section=np.int64,
    section_count=np.int64,
)
LAID_SECTION = record(
    id=np.int64,
    piece=np.int64,
    owner=(np.int64, 3),  # Tile x, tile z and UiD of its world object.
    start=(np.float64, 3),
    angles=(np.float64, 3),  # Pitch, yaw and roll.
)


@dataclass(frozen=True)
class TrackDatabase:
    nodes: Records  # By node id, so row 0 is no node.
    sections: Records
    items: TrackItems
    file: Path
    node_lines: Ints
    item_lines: Ints

    def where(self, node: int) -> Where:
        return Where(self.file, int(self.node_lines[node]))

    def where_item(self, item: int) -> Where:
        return Where(self.file, int(self.item_lines[item]))


def read_track_database(path: Path, problems: Problems) -> TrackDatabase:
    tree = parse(path, problems)
    root = np.array([tree.require("TrackDB", "a track database")])
    blocks = tree.children(tree.child(root, "TrackNodes")[0], "TrackNode")
    misnumbered = blocks[tree.integers(blocks) != np.arange(1, len(blocks) + 1)]
    if len(misnumbered):
        problems.warn(tree.where(misnumbered[0]), "the node ids have a gap; numbering the nodes in file order")

    all_nodes = np.zeros(len(blocks) + 1, NODE)
    nodes = all_nodes[1:]
    junctions, vectors = tree.child(blocks, "TrJunctionNode"), tree.child(blocks, "TrVectorNode")
    nodes["kind"] = np.select([vectors >= 0, junctions >= 0], [VECTOR, JUNCTION], END)
    nodes["piece"] = tree.integers(junctions, 1)
    places = tree.numbers(tree.child(blocks, "UiD"), 12)
    nodes["owner"], nodes["position"], nodes["angles"] = places[:, :3], world_positions(places[:, 4:9]), places[:, 9:]
    _read_pins(tree, blocks, nodes)
    sections = _read_sections(tree, tree.child(vectors, "TrVectorSections"), nodes)
    table = tree.child(root, "TrItemTable")[0]
    items = read_items(tree, table, blocks, all_nodes["section_count"] > 0)
    return TrackDatabase(
        all_nodes, sections, items, path, np.append(1, tree.lines(blocks)), tree.lines(tree.children(table))
    )


def _read_pins(tree: Tree, blocks: Ints, nodes: Records) -> None:
    pins = tree.descendants(0, "TrPin")
    owners = blocks.searchsorted(pins) - 1
    numbers = np.arange(len(pins)) - owners.searchsorted(owners)
    kept = (owners >= 0) & (numbers < 3)
    linked, direction = tree.numbers(pins[kept], 2).astype(np.int64).T
    nodes["pin_node"][owners[kept], numbers[kept]] = np.where((linked > 0) & (linked <= len(nodes)), linked, 0)
    nodes["pin_forward"][owners[kept], numbers[kept]] = direction != 0


def _read_sections(tree: Tree, lists: Ints, nodes: Records) -> Records:
    rows, counts = tree.counted_groups(lists, 16)
    nodes["section_count"], nodes["first_section"] = counts, counts.cumsum() - counts
    damaged = ~(np.abs(rows) < LARGEST_NUMBER)
    for node in np.unique(counts.cumsum().searchsorted(np.nonzero(damaged)[0], side="right")):
        tree.problems.warn(tree.where(lists[node]), "a value is not a number; using 0")
    rows[damaged] = 0
    sections = np.zeros(len(rows), LAID_SECTION)
    sections["id"], sections["piece"], sections["owner"] = rows[:, 0], rows[:, 1], rows[:, 2:5]
    sections["start"], sections["angles"] = world_positions(rows[:, 8:13]), rows[:, 13:16]
    return sections
