"""All that changes about an activity. Events and tables are known by their places in their files."""

from dataclasses import dataclass, field

from runactivity.simulator.activity.view import Message, SoundCue
from runactivity.simulator.activity.weather import Ramp


@dataclass
class Bridge:
    """From `since_tick` on it moves away from `position`, as far as `target` if that is set."""

    position: float
    direction: int = 0
    since_tick: int = 0
    target: float | None = None
    rider: int | None = None  # The id of the train on it.
    left_from: float = 0.0  # The position at which it was last lined up.


@dataclass
class ActivityState:
    levels: dict[int, int] = field(default_factory=dict)  # Those that are no longer as in the file.
    fired: dict[int, int] = field(default_factory=dict)  # The tick at which each first did.
    still_true: set[int] = field(default_factory=set)  # Reversible events that cannot fire again yet.
    quiet_until_tick: int = 0
    messages: tuple[Message, ...] = ()
    sounds: tuple[SoundCue, ...] = ()
    ramps: dict[str, Ramp] = field(default_factory=dict)
    bridges: dict[int, Bridge] = field(default_factory=dict)
    refilling: str = ""
    loading_s: float = 0.0  # For which wagons have been under a chute. They take on the weight when it stops.
    announced: tuple[int, bool] = (-1, False)  # The next call when the guard last looked, and whether it had begun.
