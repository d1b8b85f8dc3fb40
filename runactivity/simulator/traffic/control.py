"""Moves all the trains and sees to what happens between them: meeting, parting, accidents and sleep."""

from runactivity.formats.units import KPH
from runactivity.jit import Ints
from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.track.way import REACH_M, Way
from runactivity.simulator.traffic.contacts import closing_speed, couple, nearest_on_way, part
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.traffic.placing import Railway
from runactivity.simulator.train import Train

CRASH_MPS = 15 * KPH
LOOK_AHEAD_M = 5000.0
STOP_SHORT_M = 20.0
STALLED_AFTER_S = 600


class TrafficControl:
    def __init__(
        self,
        railway: Railway,
        trains: list[Train],
        absorbed: list[Train],
        recording: Recording,
        accidents_end_run: bool,
    ) -> None:
        self._railway, self._trains, self._absorbed, self._recording = railway, trains, absorbed, recording
        self._accidents_end_run = accidents_end_run
        self.contact_is_near = False  # Then the trains must be moved one tick at a time.

    def move_trains(self, ticks: int) -> None:
        awake = [train for train in self._trains if not train.now.asleep]
        for train in awake:
            train.advance(ticks)
        if self.contact_is_near:
            for train in awake:
                if train in self._trains:
                    self._couple_on_contact(train)

    def supervise(self, journey: Journey, may_go_to_m: float, switches: Ints) -> None:
        """Once a second."""
        self.contact_is_near = False
        for train in [train for train in self._trains if not train.now.asleep]:
            self._note_accidents(train)
            self._extend_way(train, switches)
            if train.now.parted:
                self._recording.tell("A coupler has broken")
                self._trains += part(train, self._railway.problems)
            for neighbour in nearest_on_way(train, self._trains, LOOK_AHEAD_M) if len(self._trains) > 1 else ():
                self.contact_is_near |= neighbour.gap_m < 3.0 + 1.5 * abs(closing_speed(train, neighbour))
                if train is journey.train and neighbour.side == journey.stage.direction:
                    short_m = journey.front_m + neighbour.gap_m - STOP_SHORT_M
                    if short_m < may_go_to_m:
                        may_go_to_m = short_m
                        if train.now.autopilot and train.now.speed_mps == 0 and neighbour.gap_m < 2 * STOP_SHORT_M:
                            self._recording.end("waiting", f"{neighbour.train.name} stands on the path.")
            if train.kind == "static":
                train.now.asleep = not train.state.bodies["speed_mps"].any() and train.now.brake_n > abs(
                    train.now.gravity_n
                )
        journey.train.now.stop_m = may_go_to_m
        self._note_stalling(journey, may_go_to_m)

    def _couple_on_contact(self, train: Train) -> None:
        for neighbour in nearest_on_way(train, self._trains, 1.0):
            speed_mps = closing_speed(train, neighbour)
            if neighbour.gap_m <= 0 < speed_mps and neighbour.train.kind == "static":
                if speed_mps > CRASH_MPS:
                    self._crash(f"{_subject(train)} hit {neighbour.train.name} at {speed_mps / KPH:.0f} km/h.")
                else:
                    self._recording.tell(f"Coupled to {neighbour.train.name}")
                couple(train, neighbour, self._railway.problems)
                self._trains.remove(neighbour.train)
                self._absorbed.append(neighbour.train)
            elif neighbour.gap_m <= 0 < speed_mps:
                self._couple_on_contact(neighbour.train)
                return

    def _note_accidents(self, train: Train) -> None:
        now = train.now
        if now.buffer_impact_mps > CRASH_MPS:
            self._crash(f"{_subject(train)} hit the buffer stop at {now.buffer_impact_mps / KPH:.0f} km/h.")
        if now.overturning_mps > 0:
            self._accident(
                f"{_subject(train)} took a curve at {now.overturning_mps / KPH:.0f} km/h, fast enough to overturn."
            )
        now.buffer_impact_mps = now.overturning_mps = 0.0

    def _crash(self, reason: str) -> None:
        self._recording.collisions += 1
        self._accident(reason)

    def _accident(self, reason: str) -> None:
        if self._accidents_end_run:
            self._recording.wreck(reason)
        else:
            self._recording.tell(reason)

    def _extend_way(self, train: Train, switches: Ints) -> None:
        """A train that leaves its path goes wherever the switches lead."""
        way, graph = train.way, self._railway.graph
        if (way.bounds_m[-1] - train.high_m < REACH_M / 10 and graph.step_after(way.steps[-1], switches)) or (
            train.low_m - way.bounds_m[0] < REACH_M / 10 and graph.step_after(way.steps[0].reversed(), switches)
        ):
            train.way = Way.through(graph, way.steps, way.bounds_m[0], switches)

    def _note_stalling(self, journey: Journey, may_go_to_m: float) -> None:
        now, progress = journey.train.now, journey.progress
        stuck = (
            now.autopilot and now.speed_mps * now.direction < 0.05 and may_go_to_m > journey.front_m + STOP_SHORT_M / 2
        )
        progress.stalled_s = progress.stalled_s + 1 if stuck else 0
        if progress.stalled_s > STALLED_AFTER_S:
            self._recording.end("waiting", "The autopilot cannot get the train to move.")


def _subject(train: Train) -> str:
    return "Your train" if train.kind == "player" else train.name
