"""What the simulator shows the world. Nothing in a snapshot changes, so any thread may read it."""

from dataclasses import dataclass

from runactivity.simulator.activity.recording import Notice
from runactivity.simulator.activity.view import ActivityView
from runactivity.simulator.levers import Lever
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.physics.train_state import TrainState
from runactivity.simulator.track.way import Way
from runactivity.simulator.traffic.calls import Call

NO_ACTIVITY = ActivityView()


@dataclass(frozen=True, slots=True)
class TrainView:
    spec: TrainSpec
    way: Way
    state: TrainState


@dataclass(frozen=True, slots=True)
class Snapshot:
    tick: int
    clock_s: float
    trains: tuple[TrainView, ...]  # The player's first.
    levers: dict[str, Lever]
    next_limit: tuple[float, float] | None  # How far away, and its speed.
    next_call: Call | None
    call_distance_m: float
    leave_at_s: float | None
    notice: Notice | None
    ending: str  # Why the activity is over, if it is.
    is_wrecked: bool
    activity: ActivityView = NO_ACTIVITY

    @property
    def player(self) -> TrainView:
        return self.trains[0]
