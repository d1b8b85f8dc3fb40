"""Writes a track or road database."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from runactivity.formats.coordinates import tile_rows
from runactivity.formats.track_database import JUNCTION, VECTOR
from runactivity.formats.track_items import RESUME, TrackItems
from runactivity.formats.writer import HexWord, Node, Rows, counted, write_text
from runactivity.jit import Floats, Record, Records

_SECTION = "%d %d %d %d %d 0 1 00 %d %d %.4f %.4f %.4f %.9f %.9f %.9f"


def write_track_database(
    path: Path, nodes: Records, sections: Records, items: TrackItems, item_positions: Floats
) -> None:
    listed = defaultdict(list)
    for item, node in enumerate(items.node.tolist()):
        listed[node].append(Node("TrItemRef", item))
    table = np.column_stack(
        [sections["id"], sections["piece"], sections["owner"], tile_rows(sections["start"]), sections["angles"]]
    )
    written = [_node(number, nodes[number], table, listed[number]) for number in range(1, len(nodes))]
    root = Node(
        "TrackDB",
        Node("Serial", 1),
        counted("TrackNodes", written),
        counted("TrItemTable", _items(items, item_positions)),
    )
    write_text(path, "T0", root)


def _node(number: int, node: Record, sections: Floats, references: list[Node]) -> Node:
    pins = [Node("TrPin", *pin) for pin in zip(node.pin_node.tolist(), node.pin_forward.tolist(), strict=True)]
    if node.kind == VECTOR:
        rows = Rows(_SECTION, sections[node.first_section : node.first_section + node.section_count])
        contents = [
            Node("TrVectorSections", node.section_count, rows),
            *[counted("TrItemRefs", references)] * bool(references),
        ]
        return Node("TrackNode", number, Node("TrVectorNode", *contents), Node("TrPins", 1, 1, *pins[:2]))
    place = Node("UiD", *node.owner.tolist(), 0, *tile_rows(node.position).tolist(), *node.angles.tolist())
    if node.kind == JUNCTION:
        return Node("TrackNode", number, Node("TrJunctionNode", 0, node.piece, 0), place, Node("TrPins", 1, 2, *pins))
    return Node("TrackNode", number, Node("TrEndNode", 0), place, Node("TrPins", 1, 0, pins[0]))


def _items(items: TrackItems, positions: Floats) -> list[Node]:
    nodes = [Node("EmptyItem", Node("TrItemId", item)) for item in range(len(items.node))]
    places = tile_rows(positions)[:, [2, 3, 4, 0, 1]].tolist()

    def fill(item: int, kind: str, *fields: Node) -> None:
        along = Node("TrItemSData", items.distance_m[item], HexWord(2))
        nodes[item] = Node(kind, Node("TrItemId", item), along, Node("TrItemRData", *places[item]), *fields)

    for end in items.platforms:
        fill(
            end.item,
            "PlatformItem",
            Node("PlatformTrItemData", HexWord(0xFFFF0000 * (end.item < end.other_end)), end.other_end),
            Node("PlatformName", end.name),
            Node("Station", end.station),
            Node("PlatformMinWaitingTime", end.min_wait_s),
            Node("PlatformNumPassengersWaiting", end.passengers),
        )
    for siding in items.sidings:
        pair = Node("SidingTrItemData", HexWord(0xFFFF0000 * (siding.item < siding.other_end)), siding.other_end)
        fill(siding.item, "SidingItem", pair, Node("SidingName", siding.name))
    for post in items.speed_posts:
        fill(
            post.item,
            "SpeedPostItem",
            Node("SpeedpostTrItemData", post.flags, *[post.value] * (post.kind != RESUME), post.angle),
        )
    for head in items.signal_heads:
        link = [counted("TrSignalDirs", [Node("TrSignalDir", head.link[0], 1, head.link[1], 0)])] if head.link else []
        fill(head.item, "SignalItem", Node("TrSignalType", HexWord(0), not head.forward, 0, head.type_name), *link)
    for diamond in items.diamonds:
        for item, other in (diamond, diamond[::-1]):
            fill(item, "CrossoverItem", Node("CrossoverTrItemData", other, 0))
    for item in items.crossings:
        fill(item, "LevelCrItem")
    for item in items.spawner_ends:
        fill(item, "CarSpawnerItem")
    return nodes
