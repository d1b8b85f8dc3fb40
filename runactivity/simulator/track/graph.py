"""The track as a graph: vector nodes that have length, joined by junctions and closed by ends."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from runactivity.formats.coordinates import world_positions
from runactivity.formats.problems import Problems
from runactivity.formats.track_database import JUNCTION, VECTOR, TrackDatabase
from runactivity.formats.tsection import TrackCatalogue, rows_with_ids
from runactivity.jit import Floats, Ints
from runactivity.simulator.track.geometry import lay_sections, points_on, project, samples_along
from runactivity.simulator.track.grid import Grid

TRUNK = 0
SAMPLES_APART_M = 100.0


class Place(NamedTuple):
    node: int
    distance_m: float


class Step(NamedTuple):
    """A vector node, and the way in which it is run through."""

    node: int
    forward: bool

    def reversed(self) -> "Step":
        return Step(self.node, not self.forward)


class TrackGraph:
    def __init__(self, database: TrackDatabase, catalogue: TrackCatalogue, problems: Problems) -> None:
        self.database = database
        self.nodes = database.nodes
        self.sections = lay_sections(database, catalogue)
        self.sections.flags.writeable = False
        lengths = np.bincount(self.sections["node"], self.sections["length_m"], len(self.nodes))
        self.length_m: list[float] = lengths.tolist()
        self.junctions = np.flatnonzero(self.nodes["kind"] == JUNCTION)
        self.default_switches = rows_with_ids(catalogue.pieces, self.nodes["piece"])["main_route"].clip(0, 1)
        self.default_switches[self.nodes["kind"] != JUNCTION] = 0
        # What a step runs into: (junction, pin). What leaves each junction, by pin.
        self._arrivals: dict[Step, tuple[int, int]] = {}
        self._exits: dict[int, list[Step | None]] = {}
        self._link(problems)
        self._report_recovered(problems)

    def junction_ahead(self, step: Step) -> tuple[int, int] | None:
        """The junction that this step runs into, and by which pin."""
        return self._arrivals.get(step)

    def choices_after(self, step: Step) -> list[Step]:
        if step not in self._arrivals:
            return []
        junction, pin = self._arrivals[step]
        exits = self._exits[junction]
        return [choice for choice in (exits[1:] if pin == TRUNK else exits[:1]) if choice]

    def step_after(self, step: Step, switches: Ints) -> Step | None:
        """Where a train goes next as the switches lie, or None at the end of the track."""
        if step not in self._arrivals:
            return None
        junction, pin = self._arrivals[step]
        return self._exits[junction][1 + switches[junction] if pin == TRUNK else TRUNK]

    def length_of(self, steps: Sequence[Step]) -> float:
        return sum(self.length_m[step.node] for step in steps)

    def into_m(self, step: Step, node_distance_m: float) -> float:
        """How far into the step a distance along its node lies."""
        return node_distance_m if step.forward else self.length_m[step.node] - node_distance_m

    def leg_of(self, junction: int, leg: int) -> Step | None:
        return self._exits[junction][1 + leg] if junction in self._exits else None

    def exits_of(self, junction: int) -> list[Step]:
        return [step for step in self._exits[junction] if step]

    def switch_settings(self, steps: Sequence[Step]) -> dict[int, int]:
        """How each junction must lie for these steps. One that is passed twice is set for the first time."""
        settings: dict[int, int] = {}
        for before, after in pairwise(steps):
            junction, pin = self._arrivals[before]
            settings.setdefault(junction, (pin or self._arrivals[after.reversed()][1]) - 1)
        return settings

    def section_at(self, place: Place) -> int:
        first, count = self.nodes["first_section"][place.node], self.nodes["section_count"][place.node]
        offsets_m = self.sections["offset_m"][first : first + count]
        return int(first + max(offsets_m.searchsorted(place.distance_m, side="right") - 1, 0))

    def point_at(self, place: Place) -> tuple[Floats, Floats]:
        """The position, and the tangent toward greater distance."""
        rows = np.array([self.section_at(place)])
        positions, tangents = points_on(self.sections, rows, place.distance_m - self.sections["offset_m"][rows])
        return positions[0], tangents[0]

    def positions_at(self, nodes: Ints, distances_m: Floats) -> Floats:
        """Beyond a node's ends, its track is taken to run on as it was."""
        firsts, counts = self.nodes["first_section"][nodes], self.nodes["section_count"][nodes]
        starts_m = self.sections["length_m"].cumsum() - self.sections["length_m"]
        firsts = firsts.clip(0, len(starts_m) - 1)
        rows = starts_m.searchsorted(starts_m[firsts] + distances_m, side="right") - 1
        rows = rows.clip(firsts, firsts + np.maximum(counts - 1, 0))
        return points_on(self.sections, rows, distances_m - self.sections["offset_m"][rows])[0]

    def places_near(self, point: Floats, within_m: float, use_height: bool = True) -> list[Place]:
        """The nearest place on each node that passes within that distance, nearest first."""
        starts = self.sections["start"]
        rows = self._sections_near.near(point, within_m + SAMPLES_APART_M / 2)
        targets = np.tile(point, (len(rows), 1))
        if not use_height:
            targets[:, 1] = starts[rows, 1]
        along = project(self.sections, rows, targets)
        misses = points_on(self.sections, rows, along)[0] - targets
        across = np.hypot(misses[:, 0], misses[:, 2])
        places: dict[int, Place] = {}
        for index in np.argsort(np.hypot(across, misses[:, 1] * use_height), kind="stable"):
            section = self.sections[rows[index]]
            if across[index] <= within_m:
                places.setdefault(section.node, Place(int(section.node), float(section.offset_m + along[index])))
        return list(places.values())

    def junction_near(self, point: Floats, within_m: float) -> int | None:
        near = self._junctions_near.near(point, within_m)
        misses = np.linalg.norm(self.nodes["position"][near] - point, axis=1)
        return int(near[misses.argmin()]) if misses.min(initial=within_m) < within_m else None

    def places_at(self, point: tuple[int, int, float, float], within_m: float) -> list[Place]:
        """For a tile and a place in it with no height, as activities give them."""
        return self.places_near(world_positions(np.array([*point[:3], 0.0, point[3]])), within_m, use_height=False)

    @cached_property
    def _junctions_near(self) -> Grid:
        return Grid(self.nodes["position"][self.junctions], self.junctions)

    @cached_property
    def _sections_near(self) -> Grid:
        return Grid(*samples_along(self.sections, SAMPLES_APART_M))

    def _link(self, problems: Problems) -> None:
        """Keeps only the links on which both ends agree, so that every later walk is safe."""
        pins, forward = self.nodes["pin_node"].tolist(), self.nodes["pin_forward"].tolist()
        is_track = ((self.nodes["kind"] == VECTOR) & (self.nodes["section_count"] > 0)).tolist()
        for junction in self.junctions.tolist():
            exits = self._exits[junction] = [None, None, None]
            for pin, step in enumerate(map(Step, pins[junction], forward[junction])):
                if is_track[step.node] and pins[step.node][not step.forward] != junction:
                    step = step.reversed()
                arrival = step.reversed()
                if (
                    is_track[step.node]
                    and pins[step.node][arrival.forward] == junction
                    and arrival not in self._arrivals
                ):
                    exits[pin] = step
                    self._arrivals[arrival] = junction, pin
                else:
                    message = f"junction {junction} links to node {step.node}, which does not link back"
                    problems.warn(self.database.where(junction), f"{message}; the track ends there")

    def _report_recovered(self, problems: Problems) -> None:
        rows = np.flatnonzero(self.sections["recovered"])
        ids, firsts = np.unique(self.database.sections["id"][rows], return_index=True)
        for section, node in zip(ids.tolist(), self.sections["node"][rows[firsts]].tolist(), strict=True):
            message = f"track section {section} is not in tsection.dat; working it out from its neighbours"
            problems.warn(self.database.where(node), message)
