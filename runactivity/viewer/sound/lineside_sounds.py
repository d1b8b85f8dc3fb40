"""Sounds that stay in one place: the sources of .ws files, level crossings, semaphores and turntables."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from runactivity.formats.coordinates import TILE_M, Tile, tile_centre, tile_of
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.problems import NOWHERE, UnusableFile, Where
from runactivity.formats.signal_config import has_flag
from runactivity.formats.world_sounds import read_world_sounds
from runactivity.jit import Floats
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.simulator.track.graph import Place
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job
from runactivity.viewer.sound.channels import VARIABLE_1
from runactivity.viewer.sound.library import Library
from runactivity.viewer.sound.records import GROUND
from runactivity.viewer.sound.stage import Emitter, Stage
from runactivity.viewer.sound.track_sounds import TrackSounds

_TILE_NAME = re.compile(r"w([-+]\d{6})([-+]\d{6})\.ws")
_REGIONS_WITHIN_M = 8192.0 + TILE_M
_AFTER_THE_FIRST_FRAME_M = 1000.0  # The loader does what is nearest first.
_ONE_CROSSING_M = 25.0
_ADDED_PER_FRAME = 4


@dataclass(frozen=True, eq=False)
class Spot:
    position: Floats
    file_name: str
    kind: str  # Says how its events are numbered, and names its stand-in.
    state: Callable[[Snapshot], float] | None = None
    named_at: Where = NOWHERE


class LinesideSounds:
    """The spots of the nine tiles round the listener have emitters."""

    def __init__(self, simulator: Simulator, stage: Stage, library: Library, track: TrackSounds) -> None:
        self._simulator, self._stage, self._library, self._track = simulator, stage, library, track
        self._unread: dict[Tile, Path] = {}
        self._spots: dict[Tile, list[Spot]] = {}
        self._spot_count = 0
        self._playing: dict[Spot, Emitter] = {}
        self._waiting: list[Spot] = []
        self._surveyed: object = None
        self._shown: tuple[object, object] = (None, None)

    def prepare(self, snapshot: Snapshot) -> None:
        """On the loader's thread, as are its jobs."""
        for spot in (*self._crossings(), *self._semaphores(), *self._tables(snapshot)):
            self._add(spot)
        for path in files_in(locate(self._simulator.scenario.route.folder, "WORLD"), ".ws"):
            if name := _TILE_NAME.fullmatch(path.name.lower()):
                self._unread[int(name[1]), int(name[2])] = path

    def jobs(self, eye: Floats) -> list[Job]:
        east, _, north = eye.tolist()
        distances_m = ((math.hypot(x * TILE_M - east, z * TILE_M - north), (x, z)) for x, z in self._unread)
        return [
            (max(away_m - TILE_M, _AFTER_THE_FIRST_FRAME_M), partial(self._read_tile, tile))
            for away_m, tile in distances_m
            if away_m < _REGIONS_WITHIN_M
        ]

    def update(self, frame: Frame) -> None:
        snapshot, (east, _, north) = frame.snapshot, frame.view.eye.tolist()
        if (survey := (tile_of(east, north), self._spot_count)) != self._surveyed:
            self._surveyed = survey
            self._gather(*survey[0])
        if self._waiting:
            self._start_some()
        shown = snapshot.signalling, snapshot.activity.tables
        if shown != self._shown:
            self._shown = shown
            for spot, emitter in self._playing.items():
                if spot.state:
                    self._stage.set_value(emitter, VARIABLE_1, spot.state(snapshot))

    def _gather(self, x: int, z: int) -> None:
        near = [spot for dx in (-1, 0, 1) for dz in (-1, 0, 1) for spot in self._spots.get((x + dx, z + dz), ())]
        for spot in self._playing.keys() - near:
            self._stage.remove(self._playing.pop(spot))
        self._waiting = [spot for spot in near if spot not in self._playing]

    def _start_some(self) -> None:
        library, turns = self._library, self._waiting[:_ADDED_PER_FRAME]
        del self._waiting[:_ADDED_PER_FRAME]
        for spot in turns:
            stand_in = "" if spot.kind == "place" else spot.kind
            script = library.ask(
                library.for_route, spot.file_name, stand_in, spot.kind, spot.named_at, away_m=_AFTER_THE_FIRST_FRAME_M
            )
            if script is None:
                self._waiting.append(spot)
            elif not script.is_silent:
                self._playing[spot] = self._stage.add(script, GROUND, muffled=True, position=spot.position)
                self._shown = (None, None)

    def _add(self, spot: Spot) -> None:
        self._spots.setdefault(tile_of(spot.position[0], spot.position[2]), []).append(spot)
        self._spot_count += 1

    def _read_tile(self, tile: Tile) -> None:
        try:
            sounds = read_world_sounds(self._unread.pop(tile), self._simulator.problems)
        except UnusableFile as error:
            self._simulator.problems.add(error.problem)
            return
        for source in sounds.sources:
            self._add(Spot(tile_centre(tile) + source.position, source.file_name, "place", named_at=source.where))
        for region in sounds.regions:
            self._track.add_region(region)

    def _position_of(self, item: int) -> Floats:
        graph = self._simulator.railway.graph
        items = graph.database.items
        return graph.point_at(Place(int(items.node[item]), float(items.distance_m[item])))[0]

    def _crossings(self) -> Iterator[Spot]:
        """One for each road, however many tracks it crosses."""
        items = self._simulator.railway.graph.database.items.crossings
        positions = np.array([self._position_of(item) for item in items]).reshape(-1, 3)
        left = np.arange(len(items))
        while len(left):
            together = ~(np.linalg.norm(positions[left] - positions[left[0]], axis=1) > _ONE_CROSSING_M)
            state = partial(_is_closed, frozenset(items[row] for row in left[together]))
            yield Spot(positions[left[0]], self._simulator.route_file.crossing_sound, "crossing", state)
            left = left[~together]

    def _semaphores(self) -> Iterator[Spot]:
        railway = self._simulator.railway
        armed = {kind.name.lower() for kind in railway.signals.config.types if has_flag(kind.flags, "SEMAPHORE")}
        for head in railway.graph.database.items.signal_heads:
            if head.type_name.lower() in armed:
                state = partial(_draw_state, head.item)
                yield Spot(self._position_of(head.item), self._simulator.route_file.signal_sound, "signal", state)

    def _tables(self, snapshot: Snapshot) -> Iterator[Spot]:
        for index, table in enumerate(snapshot.activity.tables):
            yield Spot(np.array(table.centre), self._simulator.route_file.table_sound, "table", partial(_turns, index))


def _is_closed(items: frozenset[int], snapshot: Snapshot) -> float:
    return not items.isdisjoint(snapshot.signalling.closed_crossings)


def _draw_state(item: int, snapshot: Snapshot) -> float:
    return snapshot.signalling.draw_states[item]


def _turns(index: int, snapshot: Snapshot) -> float:
    return snapshot.activity.tables[index].is_moving
