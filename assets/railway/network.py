"""Cuts a railway's tracks into the nodes, sections and items of a track database."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from assets.railway.alignment import bearing_and_pitch
from assets.railway.layout import Berth, MovingTable, Post, Railway, Signal, Track
from assets.railway.signal_files import fitted_mask
from assets.railway.world_objects import WorldObjects
from runactivity.formats.track_database import END, JUNCTION, LAID_SECTION, NODE, VECTOR
from runactivity.formats.track_database_writer import write_track_database
from runactivity.formats.track_items import (
    FOR_BOTH,
    LIMIT,
    MILEPOST,
    PlatformEnd,
    SidingEnd,
    SignalHead,
    SpeedPost,
    TrackItems,
)
from runactivity.formats.tsection import FIRST_ROUTE_ID, PIECE, SECTION, dynamic_section_node
from runactivity.formats.writer import HexWord, Node, counted
from runactivity.jit import Floats, Records

LONGEST_SECTION_M = 50.0
SWITCH_PIECE, TUNNEL_PIECE, ROAD_PIECE, TABLE_PIECE = 1, 2, 3, 4
PIECES = np.array(
    [
        (SWITCH_PIECE, 0, 45.0, False, False),
        (TUNNEL_PIECE, 0, 0.0, True, False),
        (ROAD_PIECE, 0, 0.0, False, True),
        (TABLE_PIECE, 0, 0.0, False, False),
    ],
    PIECE,
)
_UNUSED_SLOT = 0xFFFFFFFF


class SectionIds:
    """Track and roads share one tsection.dat."""

    def __init__(self) -> None:
        self._ids: dict[tuple[float, float], int] = {}

    def of(self, length_m: float, curvature: float) -> int:
        key = round(length_m, 4), round(curvature, 10)
        return self._ids.setdefault(key, FIRST_ROUTE_ID + 2 * len(self._ids) + (key[1] > 0))

    def table(self) -> Records:
        return np.array([(section, *key) for key, section in self._ids.items()], SECTION)


class Database:
    """The rows of a .tdb or an .rdb, gathered one node at a time."""

    def __init__(self, origin: Floats) -> None:
        self.origin = origin
        self.nodes = [np.zeros(1, NODE)[0]]
        self.sections: list[tuple[object, ...]] = []
        self.places: list[tuple[int, float, Floats]] = []
        self.items = TrackItems(np.zeros(0, np.int64), np.zeros(0), [], [], [], [], [])

    def add_node(self, kind: int, point: Floats | None = None, yaw: float = 0.0) -> int:
        node = np.zeros(1, NODE)[0]
        node.kind, node.first_section = kind, len(self.sections)
        if point is not None:
            node.position, node.angles, node.piece = point + self.origin, (0, yaw, 0), SWITCH_PIECE * (kind == JUNCTION)
        self.nodes.append(node)
        return len(self.nodes) - 1

    def add_section(
        self, section: int, piece: int, owner: tuple[int, int, int], start: Floats, pitch: float, yaw: float
    ) -> None:
        self.sections.append((section, piece, owner, start + self.origin, (pitch, yaw % math.tau, 0)))
        self.nodes[-1].section_count += 1

    def link(self, vector: int, at_end: bool, other: int, pin: int) -> None:
        self.nodes[vector].pin_node[int(at_end)], self.nodes[vector].pin_forward[int(at_end)] = other, pin == 0
        self.nodes[other].pin_node[pin], self.nodes[other].pin_forward[pin] = vector, not at_end
        self.nodes[other].owner = self.sections[
            self.nodes[vector].first_section + at_end * (self.nodes[vector].section_count - 1)
        ][2]

    def add_item(self, node: int, distance_m: float, point: Floats) -> int:
        self.places.append((node, distance_m, point + self.origin))
        return len(self.places) - 1

    def write(self, path: Path) -> None:
        nodes, distances_m, points = (np.array([place[column] for place in self.places]) for column in range(3))
        items = replace(self.items, node=nodes, distance_m=distances_m)
        write_track_database(
            path, np.array(self.nodes, NODE), np.array(self.sections, LAID_SECTION), items, points.reshape(-1, 3)
        )


class Network:
    def __init__(self, railway: Railway, world: WorldObjects) -> None:
        self.railway, self.world = railway, world
        self.database, self.section_ids = Database(world.origin), SectionIds()
        # For each track, its vector nodes: (id, chainages of its joints, distances of the same joints).
        self._spans: dict[Track, list[tuple[int, list[float], list[float]]]] = defaultdict(list)
        self._junctions: dict[tuple[Track, bool], int] = {}  # Where each track leaves (True) or joins another.
        self.table_objects = {table: self._add_table(table) for table in railway.tables}
        for track in railway.tracks:
            cuts_m = sorted([track.start_m, *railway.switches_on(track), track.end_m])
            for start_m, end_m in pairwise(cuts_m):
                self._lay(track, start_m, end_m)
        for track in railway.tracks:
            self._connect(track)
        self.berth_items = {berth: self._add_berth(berth) for berth in railway.berths}
        self.post_items = {post: self._add_post(post) for post in railway.posts}
        self.crossing_items = {crossing: self._add_item(*crossing) for crossing in railway.crossings}
        self.database.items.crossings.extend(self.crossing_items.values())
        self.signal_items = {signal: self._add_signal(signal) for signal in railway.signals}
        self.database.items.diamonds.extend(
            (self._add_item(each.one, each.one_m), self._add_item(each.other, each.other_m))
            for each in railway.diamonds
        )

    def _add_table(self, table: MovingTable) -> tuple[int, int, int]:
        track, at_m = next(iter(table.middles_m.items()))
        fields = Node("SectionIdx", TABLE_PIECE), Node("FileName", f"{table.kind}.s")
        return self.world.add("TrackObj", track.point(at_m), track.pose(at_m).heading, 0.0, *fields)

    def _lay(self, track: Track, start_m: float, end_m: float) -> None:
        changes_m = [*track.bends_m(), *(end for tunnel in track.tunnels for end in tunnel)]
        for table in (table for table in self.railway.tables if track in table.middles_m):
            changes_m += [table.middles_m[track] + half * table.length_m for half in (-0.5, 0.5)]
        bends_m = sorted(
            {start_m, end_m, *(round(at_m, 6) for at_m in changes_m if start_m + 0.01 < at_m < end_m - 0.01)}
        )
        joints_m = [start_m]
        for first_m, last_m in pairwise(bends_m):
            joints_m += np.linspace(first_m, last_m, math.ceil((last_m - first_m) / LONGEST_SECTION_M) + 1)[1:].tolist()
        node, distances_m = self.database.add_node(VECTOR), [0.0]
        for first_m, last_m in pairwise(joints_m):
            start, end, yaw = track.point(first_m), track.point(last_m), track.pose(first_m).heading
            turn, chord_m = track.pose(last_m).heading - yaw, float(np.linalg.norm(end - start))
            length_m = chord_m / float(np.sinc(turn / math.tau))
            curvature = turn / length_m if abs(turn) > 1e-7 else 0.0
            # A curve lies in a plane that is tilted about its start, so only its forward reach climbs.
            pitch = math.atan(math.tan(bearing_and_pitch(start, end)[1]) / math.cos(turn / 2))
            section = self.section_ids.of(length_m, curvature)
            if pit := self.railway.table_at(track, (first_m + last_m) / 2):
                owner = self.table_objects[pit]
            else:
                owner = self.world.add("Dyntrack", start, yaw, pitch, *_dynamic_track(section, length_m, curvature))
            in_tunnel = any(entry_m < (first_m + last_m) / 2 < exit_m for entry_m, exit_m in track.tunnels)
            self.database.add_section(section, TUNNEL_PIECE if in_tunnel else section, owner, start, pitch, yaw)
            distances_m.append(distances_m[-1] + length_m)
        self._spans[track].append((node, joints_m, distances_m))

    def _connect(self, track: Track) -> None:
        database, spans, switches = self.database, self._spans[track], self.railway.switches_on(track)
        for (before, joints_m, _), (after, _, _) in pairwise(spans):
            at_m = joints_m[-1]
            other, leaves = switches[at_m]
            junction = database.add_node(JUNCTION, track.point(at_m), track.pose(at_m).heading + math.pi * leaves)
            self._junctions[other, leaves] = junction
            database.link(before, True, junction, 0 if leaves else 1)
            database.link(after, False, junction, 1 if leaves else 0)
            database.link(self._spans[other][0 if leaves else -1][0], not leaves, junction, 2)
        for at_end, at_m, host in ((False, track.start_m, track.leaves), (True, track.end_m, track.joins)):
            if host is None:
                end = database.add_node(END, track.point(at_m), track.pose(at_m).heading + math.pi * (not at_end))
                database.link(spans[-1 if at_end else 0][0], at_end, end, 0)

    def _add_item(self, track: Track, at_m: float) -> int:
        node, joints_m, distances_m = next(span for span in self._spans[track] if at_m <= span[1][-1])
        return self.database.add_item(node, float(np.interp(at_m, joints_m, distances_m)), track.point(at_m))

    def _add_berth(self, berth: Berth) -> int:
        ends = self._add_item(berth.track, berth.start_m), self._add_item(berth.track, berth.end_m)
        for item, other in (ends, ends[::-1]):
            if berth.station:
                self.database.items.platforms.append(PlatformEnd(item, other, berth.station, berth.name, 30.0, 2))
            else:
                self.database.items.sidings.append(SidingEnd(item, other, berth.name))
        data = Node("PlatformData", 2 if berth.side < 0 else 4) if berth.station else Node("SidingData", 0)
        fields = data, *(Node("TrItemId", 0, item) for item in ends)
        self.world.add("Platform" if berth.station else "Siding", berth.track.point(berth.start_m), 0.0, 0.0, *fields)
        return ends[0]

    def _add_post(self, post: Post) -> int:
        item = self._add_item(post.track, post.at_m)
        governs = post.track.pose(post.at_m).heading + math.pi * (post.direction < 0)
        flags = LIMIT | FOR_BOTH if post.direction else MILEPOST
        self.database.items.speed_posts.append(SpeedPost(item, flags, post.value, math.pi / 2 - governs))
        return item

    def _add_signal(self, signal: Signal) -> list[int]:
        items = [self._add_item(signal.track, signal.at_m) for _ in signal.heads]
        for item, head in zip(items, signal.heads, strict=True):
            forward = (signal.direction > 0) != head.back_facing
            link = (self._junctions[head.switch, forward], int(head.diverging)) if head.switch else None
            self.database.items.signal_heads.append(SignalHead(item, forward, head.type_name, link))
        units = [Node("SignalUnit", index, Node("TrItemId", 0, item)) for index, item in enumerate(items)]
        self.world.place(
            signal.shape,
            signal.track.point(signal.at_m, signal.direction * signal.aside_m),
            signal.track.pose(signal.at_m).heading + math.pi * (signal.direction < 0),
            0.0,
            Node("SignalSubObj", HexWord(fitted_mask(signal))),
            counted("SignalUnits", units),
            kind="Signal",
        )
        return items


def _dynamic_track(section: int, length_m: float, curvature: float) -> list[Node]:
    """Its five slots alternate straight and curve."""
    slots = [Node("TrackSection", Node("SectionCurve", slot % 2), _UNUSED_SLOT, 0, 0) for slot in range(5)]
    slots[curvature != 0] = dynamic_section_node(section, length_m, curvature)
    return [Node("TrackSections", *slots), Node("SectionIdx", section)]
