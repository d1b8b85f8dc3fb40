"""The activity's clock, what the player is told, and how the run ends."""

from dataclasses import dataclass, field
from typing import Literal

from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.traffic.journey import Journey

Outcome = Literal["completed", "failed", "waiting", "duration", "quit"]
Answer = Literal["granted", "refused"]  # The signaller's.


@dataclass(frozen=True, slots=True)
class Notice:
    tick: int
    text: str
    answer: Answer | None = None


@dataclass
class Recording:
    start_s: float
    tick: int = 0
    outcome: Outcome | None = None
    reason: str = ""
    collisions: int = 0
    wreckage: str = ""  # What the accident was, after which nothing moves any more.
    notices: list[Notice] = field(default_factory=list)

    @property
    def clock_s(self) -> float:
        return self.start_s + self.tick / TICKS_PER_S

    def tell(self, text: str, answer: Answer | None = None) -> None:
        self.notices.append(Notice(self.tick, text, answer))

    def end(self, outcome: Outcome, reason: str) -> None:
        """The first ending stands, but a run that was only waiting may still be won or lost."""
        if self.outcome is None or (self.outcome == "waiting" != outcome):
            self.outcome, self.reason = outcome, reason
            self.tell(reason)

    def stop_waiting(self) -> None:
        if self.outcome == "waiting":
            self.outcome, self.reason = None, ""

    def wreck(self, reason: str) -> None:
        self.end("failed", reason)
        self.wreckage = self.wreckage or reason

    def judge(self, journey: Journey) -> None:
        if journey.calls and journey.next_call is None:
            station = journey.calls[-1].station
            if journey.progress.visits[-1].missed:
                self.end("failed", f"The train did not call at its last stop, {station}.")
            else:
                self.end("completed", f"The train has called at its last stop, {station}.")
        elif not journey.calls and journey.progress.at_end:
            self.end("completed", "The train has reached the end of its path.")
