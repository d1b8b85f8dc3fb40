"""All that changes about a timetable and its stabled trains."""

import math
from dataclasses import dataclass, field

from runactivity.simulator.timetable.tasks import Task
from runactivity.simulator.traffic.journey import Journey


@dataclass(frozen=True)
class Bar:
    """A place that a train may not go beyond until another has passed."""

    command: int  # Among its service's waiting commands.
    stage: int
    at_m: float
    from_m: float  # Where the command takes effect.
    other: int | None = None  # A service, and how far its rear must have come. None stands for any train.
    passed_at: tuple[int, float] = (0, 0.0)
    lanes: tuple[int, ...] = ()  # Those that any train must have left.


@dataclass
class Job:
    """What one train has still to do."""

    tasks: list[Task]
    service: int | None = None  # The last that it has taken up.
    row: int | None = None  # Of StabledTrains.
    is_staffed: bool = True
    since_s: float | None = None  # When the first of the tasks was begun.
    phase: int = 0  # Of that task.
    wake_s: float = -math.inf
    paused: Journey | None = None  # The service's, during a shunting move.
    top_mps: float = math.inf
    heading: int = 0  # Along its way, if the next move is to set off in one direction.

    call: int = -1  # The one that it is on its way to, or at.
    has_arrived: bool = False
    ends_at_last_call: bool = False
    bars: list[Bar] = field(default_factory=list)

    restart_s: float = -math.inf  # The computer does not move it before this.
    kept_by: str = ""  # The kind of restart delay that is owed.
    stage: int = 0
    slow_until_m: float = -math.inf


@dataclass
class Run:
    """How far a service has got."""

    train: int | None = None
    started_s: float | None = None
    is_over: bool = False
    is_activated: bool = False
    is_stabled: bool = False  # A stabled train works it.
    arrivals_s: dict[str, float] = field(default_factory=dict)
    delay_s: float = 0.0  # At its last stop.
    has_met: set[int] = field(default_factory=set)  # The services that need no longer wait for it.


@dataclass
class Coming:
    """A train that is to appear."""

    try_at_s: float
    booked_s: float
    service: int
    tasks: list[Task]
    path: str = ""  # If not the service's own.
    is_players: bool = False


@dataclass
class DayState:
    runs: list[Run] = field(default_factory=list)  # By service.
    jobs: dict[int, Job] = field(default_factory=dict)  # By train.
    queue: list[Coming] = field(default_factory=list)  # Soonest first.
    stored: dict[int, tuple[int, int]] = field(default_factory=dict)  # Train to pool and storage, innermost first.
    turns: dict[int, list[int]] = field(default_factory=dict)  # The trains that want each turntable, by its UiD.
    awaited: int | None = None  # The service that the player has yet to board.
