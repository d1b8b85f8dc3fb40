"""What every part of the day's work needs to hand."""

from dataclasses import dataclass

from runactivity.content.stabling import Stabled
from runactivity.formats.problems import NOWHERE, Where
from runactivity.formats.tables import TimetableItem
from runactivity.simulator.activity.bridges import WorkedTable
from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.railway import Railway
from runactivity.simulator.timetable.chance import chance
from runactivity.simulator.timetable.services import Services
from runactivity.simulator.timetable.state import DayState, Job
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.train import Train

PATIENCE_S = 900.0  # With a train that does not come, or a way that does not open.
LONG_PATIENCE_S = 3600.0  # With one that it is to couple to.
# After each of these, a fixed number of seconds and at most so many more.
RESTART_DELAYS_S = {
    "new": (0, 10),
    "path": (1, 10),
    "station": (0, 15),
    "follow": (15, 10),
    "attach": (30, 30),
    "detach": (5, 20),
    "movingtable": (1, 10),
}


@dataclass(frozen=True)
class Shift:
    railway: Railway
    services: Services
    stabled: list[Stabled]
    control: TrafficControl
    state: DayState
    recording: Recording
    tables: list[WorkedTable]

    @property
    def clock_s(self) -> float:
        return self.recording.clock_s

    @property
    def trains(self) -> dict[int, Train]:
        return self.control.register.trains

    def train_of(self, service: int | None) -> Train | None:
        return None if service is None else self.trains.get(self.state.runs[service].train or -1)

    def linked_item(self, job: Job, service: int) -> TimetableItem | None:
        return self.stabled[job.row].item if job.row is not None and self.state.runs[service].is_stabled else None

    def delay_s(self, service: int) -> float:
        """As at its last stop, or more if it is overdue at its start or its next stop."""
        run, train = self.state.runs[service], self.train_of(service)
        if run.started_s is None:
            return max(self.clock_s - (self.services[service].entry.start_s or 0), 0.0)
        if run.is_over or train is None or train.journey is None or (call := train.journey.next_call) is None:
            return run.delay_s
        due_s = call.booked_arrival_s if train.journey.progress.leave_at_s is None else call.booked_departure_s
        return max(run.delay_s, self.clock_s - due_s)

    def restart_delay_s(self, job: Job, after: str) -> float:
        fixed_s, most_s = RESTART_DELAYS_S[after]
        if job.service is not None and (given := self.services[job.service].entry.delays.last(after)):
            fixed_s, most_s = given.qualifiers.get("fix", fixed_s), given.qualifiers.get("var", most_s)
        return fixed_s + int((most_s + 1) * chance(self.services.plan.seed, job.service, job.row, job.call, after))

    def pause(self, job: Job, after: str) -> None:
        job.restart_s = max(job.restart_s, self.clock_s + self.restart_delay_s(job, after))

    def speed_mps(self, job: Job, name: str, default: float) -> float:
        return default if job.service is None else float(self.services[job.service].entry.speeds.value(name, default))

    def tell(self, train: Train, text: str) -> None:
        if train.kind == "player":
            self.recording.tell(text)

    def go_on(self, train: Train, text: str) -> None:
        """The player has another service, which will have its own ending."""
        if train.kind == "player" and not self.recording.wreckage:
            self.recording.outcome, self.recording.reason = None, ""
        self.tell(train, text)

    def waited_s(self, job: Job) -> float:
        return 0.0 if job.since_s is None else self.clock_s - job.since_s

    def where(self, job: Job) -> Where:
        """The row that its present task most likely came from."""
        if job.service is not None and (entry := self.services[job.service].entry).path:
            is_over = self.state.runs[job.service].is_over
            return entry.dispose[0].where if is_over and entry.dispose else entry.path_where
        return NOWHERE if job.row is None else self.stabled[job.row].row.where
