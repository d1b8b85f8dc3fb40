"""What the simulator shows the world. Nothing in a snapshot changes, so any thread may read it."""

from dataclasses import dataclass

from runactivity.simulator.activity.recording import Notice
from runactivity.simulator.activity.view import ActivityView
from runactivity.simulator.activity.weather import Conditions
from runactivity.simulator.levers import Lever
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.physics.train_state import TrainState
from runactivity.simulator.signalling.views import Outlook, SignallingView
from runactivity.simulator.track.way import Way
from runactivity.simulator.traffic.calls import Call
from runactivity.simulator.traffic.journey import Visit
from runactivity.simulator.train import TrainKind

NO_ACTIVITY = ActivityView()


@dataclass(frozen=True, slots=True)
class TrainView:
    id: int
    name: str
    kind: TrainKind
    spec: TrainSpec
    way: Way
    state: TrainState
    reserved_m: tuple[float, float] | None = None  # The stretch of its way that is set for it.
    steering_id: str | None = None
    authority_m: float = 0.0  # How much further the track is set for it.
    status: str = ""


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
    signalling: SignallingView
    outlook: Outlook
    front_m: float  # Of the player's train, in the outlook's distances.
    weather: Conditions
    calls: tuple[Call, ...] = ()  # Of the player's whole journey.
    visits: tuple[Visit, ...] = ()
    activity: ActivityView = NO_ACTIVITY

    @property
    def player(self) -> TrainView | None:
        """Nobody drives in a run that is only watched."""
        return self.trains[0] if self.trains and self.trains[0].kind == "player" else None
