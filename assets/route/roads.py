"""The road database."""

import numpy as np

from assets.railway.alignment import bearing_and_pitch
from assets.railway.network import ROAD_PIECE, Database, Network
from assets.route.geography import Geography
from assets.route.landscape import Landscape
from assets.route.lines import AldValley
from assets.route.lineside import Lineside
from runactivity.formats.coordinates import tile_of
from runactivity.formats.track_database import END, VECTOR
from runactivity.formats.world import ROADS
from runactivity.formats.writer import Node
from runactivity.jit import Floats


def lay_roads(
    valley: AldValley, geography: Geography, landscape: Landscape, network: Network, lineside: Lineside
) -> Database:
    """Roads have no world objects: their surface is swept along the database."""
    roads = Database(network.world.origin)
    crossings = dict(zip(map(id, geography.crossing_roads), valley.road_crossings, strict=True))
    busy = {*crossings, *(id(streets[0]) for streets in geography.streets.values())}
    for plan in geography.roads:
        points = np.column_stack([plan[:, 0], landscape.sample("heights_m", plan), plan[:, 2]])
        lengths_m = np.linalg.norm(np.diff(points, axis=0), axis=1)
        node = roads.add_node(VECTOR)
        for start, end, length_m in zip(points[:-1], points[1:], lengths_m.tolist(), strict=True):
            yaw, pitch = bearing_and_pitch(start, end)
            # A little longer than it need be, to close the wedge that would open at each bend.
            section = network.section_ids.of(round(length_m + 0.2, 1), 0.0)
            roads.add_section(section, ROAD_PIECE, (*tile_of(*(start + roads.origin)[::2]), 0), start, pitch, yaw)
        for at_end in (False, True):
            roads.link(node, at_end, roads.add_node(END, points[-at_end]), 0)
        if id(plan) in busy:
            _add_spawners(roads, network, node, points, float((lengths_m + 0.2).sum()))
        if id(plan) in crossings:
            line, at_m = crossings[id(plan)]
            away_m = np.linalg.norm(points[:, ::2] - line.point(at_m)[::2], axis=1)
            before = int(np.argsort(away_m)[:2].min())
            item = roads.add_item(node, float((lengths_m[:before] + 0.2).sum() + away_m[before]), line.point(at_m))
            roads.items.crossings.append(item)
            lineside.level_crossing(line, at_m, [item])
    return roads


def _add_spawners(roads: Database, network: Network, node: int, points: Floats, length_m: float) -> None:
    """One for each way."""
    ends = [roads.add_item(node, 1.0, points[0]), roads.add_item(node, length_m - 1.0, points[-1])]
    roads.items.spawner_ends.extend(ends)
    for way in (1, -1):
        fields = (
            Node("CarFrequency", 22),
            Node("CarAvSpeed", 12),
            *(Node("TrItemId", ROADS, end) for end in ends[::way]),
        )
        network.world.add("CarSpawner", points[len(points) // 2], 0.0, 0.0, *fields)
