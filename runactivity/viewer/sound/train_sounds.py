"""The emitters of every train that is within earshot."""

import math
from itertools import islice

import numpy as np

from runactivity.content.sounds import Position
from runactivity.jit import Floats, Ints
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.viewer.frame import Frame
from runactivity.viewer.sound.library import Library
from runactivity.viewer.sound.readings import place_vehicles, read_vehicles
from runactivity.viewer.sound.records import CAB, EARSHOT_M, NOWHERE, OUTSIDE, SEAT
from runactivity.viewer.sound.script import Script
from runactivity.viewer.sound.stage import Emitter, Stage
from runactivity.viewer.sound.track_sounds import Regions, TrackSounds

_HOMES_PER_TRAIN = 2**16
_FRAMES_PER_SURVEY, _FITTED_PER_FRAME = 30, 3
_LEAVING_M = 300.0
_TRACK_LOOK_S = 0.2
_SETTLED_S = 3.0
_AT_REST: Floats = np.zeros(3)


def distance_to(train: TrainView, eye: list[float]) -> float:
    """Quick, and never more than the true distance to its nearest vehicle."""
    pieces = train.way.pieces
    piece = pieces[pieces["end_m"][:-1].searchsorted(train.state.bodies["position_m"][0])]
    start = train.way.graph.sections["start"][piece["section"]].tolist()
    return max(math.dist(start, eye) - (piece["end_m"] - piece["start_m"]) - train.spec.length_m, 0.0)


class TrainSound:
    """Emitters follow their vehicles when the train is coupled, split or driven from its other end."""

    def __init__(self, train: TrainView, stage: Stage, library: Library, track: TrackSounds) -> None:
        self._stage, self._library, self._track = stage, library, track
        self._spec, self._seen = train.spec, train
        self._emitters: list[dict[tuple[Script, bool], Emitter]] = []  # By vehicle, then script and muffling.
        self._rows: Ints = np.zeros(0, np.int64)
        self._unfitted: dict[int, None] = {}  # Vehicles whose emitters may be wrong, in order.
        self._regions: Regions | None = None
        self._inside: int | None = None
        self._track_age_s = self._asleep_s = 0.0
        self._refit(train)

    def home(self, train: TrainView, vehicle: int) -> int:
        return abs(train.id) * _HOMES_PER_TRAIN + vehicle

    def update(self, train: TrainView, frame: Frame, room: int) -> int:
        """Fits out at most `room` vehicles, and returns how many."""
        if train.spec is not self._spec:
            self._refit(train)
        inside = frame.view.inside if frame.view.train is train.spec else None
        if inside != self._inside:
            first = {vehicle: None for vehicle in (inside, self._inside) if vehicle is not None}
            self._unfitted, self._inside = first | self._unfitted, inside
        # A sleeping train shows the same view from one snapshot to the next.
        self._asleep_s, self._seen = (self._asleep_s + frame.elapsed_s) * (train is self._seen), train
        self._track_age_s += frame.elapsed_s
        if self._track_age_s > _TRACK_LOOK_S and self._asleep_s < _SETTLED_S:
            self._look_at_track(train)
        turns = list(islice(self._unfitted, room))
        for vehicle in turns:
            del self._unfitted[vehicle]
            if not self._fit(train, vehicle):
                self._unfitted[vehicle] = None
        if turns or self._asleep_s < _SETTLED_S:
            self._read(train, frame)
        return len(turns)

    def close(self) -> None:
        for emitters in self._emitters:
            for emitter in emitters.values():
                self._stage.remove(emitter)

    def _read(self, train: TrainView, frame: Frame) -> None:
        emitters, rows, spec, state, way = self._stage.emitters, self._rows, train.spec, train.state, train.way
        model = frame.models.get(spec)  # As drawn, if it is, since that is what the camera follows.
        positions_m = model.positions_m if model else state.bodies["position_m"].copy()
        place_vehicles(emitters, rows, way.graph.sections, way.pieces, spec.bodies, state.bodies, positions_m)
        controls = state.whole["controls"].view(np.float64)
        read_vehicles(
            emitters, rows, spec.lead, spec.engines, state.whole, state.bodies, state.engines, controls, frame.elapsed_s
        )

    def _refit(self, train: TrainView) -> None:
        had = dict(zip(map(id, self._spec.vehicles), self._emitters, strict=False))
        kept = [had.pop(id(vehicle), {}) for vehicle in train.spec.vehicles]
        self._emitters = list(had.values())
        self.close()
        self._spec, self._emitters, self._inside, self._asleep_s = train.spec, kept, None, 0.0
        self._engines = {vehicle: row for row, vehicle in enumerate(train.spec.engines["vehicle"].tolist())}
        self._unfitted = dict.fromkeys([train.spec.lead, *self._engines, *range(len(kept))])
        self._under = np.full(len(kept), -1)
        self._rows = np.array([emitter.row for emitters in kept for emitter in emitters.values()], np.int64)
        for vehicle, emitters in enumerate(kept):
            for emitter in emitters.values():
                self._tie(train, emitter, vehicle)
        self._look_at_track(train)

    def _look_at_track(self, train: TrainView) -> None:
        self._regions, self._track_age_s = self._track.regions_along(train.way, self._regions), 0.0
        under = self._track.types_under(train, self._regions)
        self._unfitted |= dict.fromkeys((under != self._under).nonzero()[0].tolist())
        self._under = under

    def _fit(self, train: TrainView, vehicle: int) -> bool:
        """False if it must wait for the loader, in which case it goes on as it was."""
        library, kind, under = self._library, self._spec.vehicles[vehicle].type, int(self._under[vehicle])
        wanted = [(library.ask(library.for_vehicle, kind, "outside"), True), (self._track.script(under, False), True)]
        if vehicle == self._inside:
            positions: tuple[Position, ...] = ("cab", "seat")
            wanted += [(library.ask(library.for_vehicle, kind, position), False) for position in positions]
            wanted.append((self._track.script(under, True), False))
        keys = [(script, muffled) for script, muffled in wanted if script]
        if len(keys) < len(wanted):
            return False
        emitters = self._emitters[vehicle]
        for key in emitters.keys() - keys:
            self._rows = self._rows[self._rows != emitters[key].row]
            self._stage.remove(emitters.pop(key))
        for script, muffled in keys:
            if (script, muffled) not in emitters and not script.is_silent:
                emitter = emitters[script, muffled] = self._stage.add(script, NOWHERE, muffled)
                self._tie(train, emitter, vehicle)
                self._rows = np.append(self._rows, emitter.row)
        return True

    def _tie(self, train: TrainView, emitter: Emitter, vehicle: int) -> None:
        row = self._stage.emitters[emitter.row]
        row["home"], row["vehicle"], row["engine"] = self.home(train, vehicle), vehicle, self._engines.get(vehicle, -1)

    def ridden_velocity(self) -> Floats:
        emitter = next(iter(self._emitters[self._spec.lead if self._inside is None else self._inside].values()), None)
        return self._stage.emitters["velocity"][emitter.row] if emitter else _AT_REST


class TrainSounds:
    def __init__(self, stage: Stage, library: Library, track: TrackSounds, let_in: float) -> None:
        self._stage, self._library, self._track, self._let_in = stage, library, track, let_in
        self._near: dict[int, TrainSound] = {}
        self._turn = 0

    def prepare(self, snapshot: Snapshot) -> None:
        """Asks for what the driver hears before anything else."""
        if player := snapshot.player:
            for position in ("outside", "cab", "seat"):
                self._library.ask(self._library.for_vehicle, player.spec.vehicles[player.spec.lead].type, position)
        for inside in (False, True):
            self._track.script(0, inside)

    def update(self, frame: Frame) -> None:
        """Also says where the listener is among the trains."""
        self._survey(frame)
        view, room, seen = frame.view, _FITTED_PER_FRAME, 0
        home, camera, let_in, velocity = NOWHERE, OUTSIDE, 1.0, _AT_REST
        for train in frame.snapshot.trains:
            if sound := self._near.get(train.id):
                room -= sound.update(train, frame, room)
                seen += 1
                if train.spec is view.train:
                    velocity = sound.ridden_velocity()
                    if view.inside is not None:
                        home, camera = sound.home(train, view.inside), CAB if view.in_cab else SEAT
                        percent = train.spec.vehicles[view.inside].type.file.wagon.sound_let_in_percent
                        let_in = self._let_in if percent is None else min(percent / 100, 1.0)
        if seen < len(self._near):
            for gone in self._near.keys() - {train.id for train in frame.snapshot.trains}:
                self._near.pop(gone).close()
        self._stage.listener[0] = view.eye, velocity, home, camera, let_in

    def _survey(self, frame: Frame) -> None:
        trains, eye = frame.snapshot.trains, frame.view.eye.tolist()
        turn, self._turn = self._turn, (self._turn + 1) % _FRAMES_PER_SURVEY
        for train in trains[turn::_FRAMES_PER_SURVEY]:
            away_m = distance_to(train, eye)
            if away_m < EARSHOT_M and train.id not in self._near:
                self._near[train.id] = TrainSound(train, self._stage, self._library, self._track)
            elif away_m > EARSHOT_M + _LEAVING_M and train.id in self._near:
                self._near.pop(train.id).close()
