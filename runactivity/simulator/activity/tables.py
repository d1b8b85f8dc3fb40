"""Turntables and transfer tables: where their tracks lie, and how their bridges move.

A bridge's position is one number in its shape's frame: an angle clockwise from z, or metres along x (or y, for a lift).
"""

import copy
import math
import re
from dataclasses import dataclass

import numpy as np

from runactivity.content.installs import OVERRIDES, RouteFolder
from runactivity.formats.coordinates import Tile, axes_from_angles, tile_centre
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.turntables import TableEntry, read_turntables
from runactivity.formats.world import read_world
from runactivity.jit import Floats
from runactivity.simulator.track.geometry import points_on, project
from runactivity.simulator.track.graph import Place, TrackGraph
from runactivity.simulator.track.way import Way

TURNING_RAD_S = math.radians(3.0)
SLIDING_MPS = 0.5
LINED_UP = 1e-6


@dataclass(frozen=True, slots=True)
class Road:
    """A track that runs across the pit."""

    middle: Place  # Where the middle of the bridge is when it is lined up.
    position: float
    leads_out: bool


@dataclass(frozen=True, eq=False)
class Table:
    entry: TableEntry
    tile: Tile
    centre: Floats
    slide: Floats | None  # The way a transfer table moves. None for a turntable.
    roads: list[Road]

    @property
    def name(self) -> str:
        return "turntable" if self.slide is None else "transfer table"

    @property
    def rate(self) -> float:
        return TURNING_RAD_S if self.slide is None else SLIDING_MPS

    @property
    def stops(self) -> list[Road]:
        return [road for road in self.roads if road.leads_out]

    def road_at(self, position: float) -> Road | None:
        apart = [(road.position - position, road) for road in self.stops]
        return next((road for by, road in apart if abs(math.sin(by) if self.slide is None else by) < LINED_UP), None)

    def next_stop(self, position: float, direction: int) -> float:
        """The first position beyond this one at which a track is lined up. At a pit's end, that end."""
        ahead = [(road.position - position) * direction for road in self.stops]
        if self.slide is None:
            ahead = [(angle - LINED_UP) % math.pi + LINED_UP for angle in ahead]
        return position + direction * min((by for by in ahead if by > LINED_UP), default=max(ahead))

    def within_pit(self, position: float) -> float:
        ends = [road.position for road in self.stops]
        return position if self.slide is None else min(max(position, min(ends)), max(ends))

    def animation_share(self, position: float) -> float:
        if self.slide is None:
            return -position / math.tau % 1.0
        first, last = self.roads[0].position, self.roads[-1].position
        return (position - first) / (last - first or 1.0)

    def turned(self, vectors: Floats, by: float) -> Floats:
        return vectors @ axes_from_angles(np.array([[0.0, by, 0.0]]))[0] if self.slide is None else vectors

    def carried(self, way: Way, by: float) -> Way:
        """The way, moved bodily with the bridge, for showing the train that rides on it."""
        moved = copy.copy(way)
        moved.graph = copy.copy(way.graph)
        sections = moved.graph.sections = way.graph.sections[way.pieces["section"]]
        sections["start"] = self.centre + self.turned(sections["start"] - self.centre, by)
        sections["start"] += 0.0 if self.slide is None else self.slide * by
        sections["axes"] = self.turned(sections["axes"], by)
        moved.pieces = way.pieces.copy()
        moved.pieces["section"] = np.arange(len(sections))
        sections.flags.writeable = moved.pieces.flags.writeable = False
        return moved


def load_tables(route: RouteFolder, graph: TrackGraph, problems: Problems) -> list[Table]:
    tables, entries = [], []
    with problems.recovering():
        entries = read_turntables(path, problems) if (path := route.find(OVERRIDES, "turntables.dat")) else []
    for entry in entries:
        try:
            tables.append(_table(entry, route, graph, problems))
        except UnusableFile as error:
            problems.warn(entry.where, f"{error.problem.message}; this table stays fixed")
    return tables


def _table(entry: TableEntry, route: RouteFolder, graph: TrackGraph, problems: Problems) -> Table:
    path, numbers = route.find("WORLD", entry.world_file), re.findall(r"[-+]\d{1,6}", entry.world_file)
    if path is None or len(numbers) != 2:
        raise UnusableFile(entry.where, f"the world file {entry.world_file} is missing")
    tile, objects = (int(numbers[0]), int(numbers[1])), read_world(path, problems).objects
    placements = objects["placement"][objects["uid"] == entry.uid]
    if not len(placements):
        raise UnusableFile(entry.where, f"{entry.world_file} has no object {entry.uid}")
    axes, origin = placements[0, :3], placements[0, 3] + tile_centre(tile)
    slide = None if entry.keyword == "turntable" else axes[int(entry.is_lift)]
    centre = origin + np.array([entry.x_m, entry.y_m * (slide is not None), entry.z_m]) @ axes
    owned = np.flatnonzero((graph.database.sections["owner"] == (*tile, entry.uid)).all(axis=1))
    roads = []
    for node in np.unique(graph.sections["node"][owned]).tolist():
        rows = owned[graph.sections["node"][owned] == node]
        along_m = project(graph.sections, rows, centre)
        points, tangents = points_on(graph.sections, rows, along_m)
        at = int(np.linalg.norm(points - centre, axis=1).argmin())
        right, _, forward = axes @ tangents[at]
        position = math.atan2(right, forward) % math.pi if slide is None else float((points[at] - centre) @ slide)
        middle = Place(node, float(graph.sections["offset_m"][rows[at]] + along_m[at]))
        roads.append(Road(middle, position, bool(graph.nodes["section_count"][node] > len(rows))))
    table = Table(entry, tile, centre, slide, sorted(roads, key=lambda road: road.position))
    if not table.stops:
        raise UnusableFile(entry.where, f"no track leads to object {entry.uid} of {entry.world_file}")
    return table
