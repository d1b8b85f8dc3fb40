"""What goes wrong: crashes, overruns, trains that cannot move, and deadlock."""

from runactivity.formats.units import KPH
from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.signalling.interlocking import Interlocking
from runactivity.simulator.signalling.signals import Signal
from runactivity.simulator.traffic.contacts import Neighbour
from runactivity.simulator.traffic.register import Register
from runactivity.simulator.train import Train

CRASH_MPS = 15 * KPH
OVERRUN_M = 2.0
SHUNTED_WITHIN_M = 50.0
STALLED_AFTER_S = 600
DEADLOCKED_AFTER_S = 300
LONGEST_WAIT_S = 3600


class Mishaps:
    def __init__(self, interlocking: Interlocking, register: Register, recording: Recording, end_run: bool) -> None:
        self._interlocking, self._register, self._recording, self._end_run = interlocking, register, recording, end_run

    def note_impact(self, train: Train, other: Train, speed_mps: float) -> None:
        if speed_mps > CRASH_MPS:
            self._crash(f"{_subject(train)} hit {other.name} at {speed_mps / KPH:.0f} km/h.", train, other)

    def note_accidents(self, train: Train) -> None:
        now = train.now
        if buffer_mps := now.buffer_impact_mps:
            now.buffer_impact_mps = 0.0
            if buffer_mps > CRASH_MPS:
                self._crash(f"{_subject(train)} hit the buffer stop at {buffer_mps / KPH:.0f} km/h.", train)
        if curve_mps := now.overturning_mps:
            now.overturning_mps = 0.0
            self._accident(
                f"{_subject(train)} took a curve at {curve_mps / KPH:.0f} km/h, fast enough to overturn.", train
            )

    def note_overruns(self, train: Train, at_danger: Signal | None) -> None:
        """The brakes go on, and stay on until the train stands."""
        authority = train.authority
        if at_danger:
            self.trip(train, "passed a signal at danger")
        if train.has_driver and authority.passed_m > authority.end_m + OVERRUN_M:
            if authority.passed_m > authority.on_sight_to_m and authority.end_m < train.goal_m:
                self.trip(train, "gone beyond the track that was set for it")
            self._note_side_swipe(train)
            on_sight_to_m = authority.on_sight_to_m
            self._interlocking.cut_back(train, authority.end_m)
            authority.on_sight_to_m = on_sight_to_m
        if authority.tripped:
            authority.tripped = not train.is_standing
            train.now.controls.emergency, train.now.controls.throttle = authority.tripped, 0.0

    def trip(self, train: Train, what: str) -> None:
        if not train.authority.tripped and train.kind == "player":
            self._recording.tell(f"Your train has {what}, and the brakes are on until it stands")
        train.authority.tripped = True

    def note_standstill(self, train: Train, ahead: Neighbour | None) -> None:
        journey, waited_s = train.journey, train.authority.waited_s
        if journey is None or not train.is_driven_by_computer:
            return
        if waited_s >= DEADLOCKED_AFTER_S and waited_s % 60 < 5:
            self._note_deadlock(train)
        now, progress = train.now, journey.progress
        wants_to_move = now.stop_m > train.authority.passed_m + 10.0 or progress.has_done_stage
        progress.stalled_s = progress.stalled_s + 1 if wants_to_move and now.speed_mps * now.direction < 0.05 else 0
        if progress.has_done_stage and progress.stalled_s > 10:
            self._give_up(train, "is too long to draw clear of the switch where it reverses, and must be divided")
        elif progress.stalled_s > STALLED_AFTER_S:
            self._give_up(train, "cannot get moving")
        elif waited_s > 10:
            self._note_obstruction(train, ahead)

    def _note_obstruction(self, train: Train, ahead: Neighbour | None) -> None:
        """In a timetable, one that waits for vehicles with no driver would hold up the rest of the day."""
        blocker = ahead.train if ahead else self._register.trains.get(train.authority.blocked_by or -1)
        is_timetabled = train.journey is not None and train.journey.orders.couples_by_command
        if train.kind == "player" and ahead and ahead.gap_m < SHUNTED_WITHIN_M and ahead.train.kind == "static":
            self._give_up(train, f"cannot go on until {ahead.train.name}, which stands on its path, has been shunted")
        elif train.authority.waited_s > LONGEST_WAIT_S and (
            train.kind == "player" or (train.kind == "ai" and is_timetabled and blocker and not blocker.has_driver)
        ):
            awaited = f"{blocker.name} to get out of the way" if blocker else "a route"
            self._give_up(train, f"has waited an hour for {awaited}")

    def _note_deadlock(self, train: Train) -> None:
        """One train is taken off, so that the others can go on."""
        stuck = [self._register.trains[other] for other in sorted(self._interlocking.prospects.stuck(train))]
        if train in stuck and all(other.authority.waited_s >= DEADLOCKED_AFTER_S / 2 for other in stuck):
            self._register.traffic.deadlocks += 1
            self._give_up(max(stuck, key=lambda other: (other.kind != "player", other.id)), "is in a deadlock")

    def _note_side_swipe(self, train: Train) -> None:
        line, circuits = self._interlocking.line_of(train), self._interlocking.circuits
        cell = line.cells(train.authority.passed_m, train.authority.passed_m)[0]
        points = line.points.get(cell)
        crosses = (
            self._interlocking.state.switches[points.junction] != points.leg if points else not line.is_plain(cell)
        )
        if crosses and (others := circuits.others_in([line.sections[cell]], train)):
            other = self._register.trains[others[0]]
            self._crash(f"{_subject(train)} ran into the side of {other.name}.", train, other)

    def _give_up(self, train: Train, why: str) -> None:
        if train.kind == "player":
            self._recording.end("waiting", f"The train {why}.")
        elif train.id in self._register.trains:
            self._register.remove(train, f"it {why}")

    def _crash(self, reason: str, *trains: Train) -> None:
        self._recording.collisions += 1
        self._accident(reason, *trains)

    def _accident(self, reason: str, *trains: Train) -> None:
        """Only the player's own accident ends the run."""
        if self._end_run and any(train.kind == "player" for train in trains):
            self._recording.wreck(reason)
        else:
            self._recording.tell(reason)


def _subject(train: Train) -> str:
    return "Your train" if train.kind == "player" else train.name
