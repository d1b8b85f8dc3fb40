"""All that changes about the signalling."""

import math
from dataclasses import dataclass, field
from enum import IntEnum

from runactivity.jit import Ints
from runactivity.simulator.signalling.views import Mode


class Block(IntEnum):
    CLEAR = 0
    OCCUPIED = 1
    JN_OBSTRUCTED = 2


@dataclass
class Authority:
    """What the interlocking has given one train. Distances are those of the line that it is on."""

    mode: Mode = "auto"
    direction: int = 1
    passed_m: float = 0.0  # Where its front was when last seen.
    end_m: float = 0.0  # The track is its own up to here.
    occupied: list[int] = field(default_factory=list)
    held: dict[int, int] = field(default_factory=dict)  # Section to lane.
    signals: list[int] = field(default_factory=list)  # Those ahead that have been asked to clear for it.
    on_sight_to_m: float = -math.inf  # It has leave to draw forward into an occupied block that ends here.
    leave_for: int | None = None  # A signal that it may pass at danger.
    asked_for: int | None = None  # In manual mode, the one signal that may clear.
    blocked_by: int | None = None  # The train in its way.
    ask_again_s: float = -math.inf  # After being refused track that would have led to deadlock.
    free_at_s: float = math.inf  # When it was last seen not to be kept standing by a signal or a train.
    waited_s: float = 0.0
    crossings: list[int] = field(default_factory=list)  # The track items of those that it keeps closed.
    is_settled: bool = False  # Nothing has happened since it was last planned for, and no other train is near.
    tripped: bool = False
    passed_at_danger: int = 0
    signal_limits: list[tuple[float, float]] = field(default_factory=list)  # From signals lately passed.
    posted_limits: list[tuple[float, float]] = field(default_factory=list)  # From speed signals; 0 resets.


@dataclass
class Request:
    """A signal that has been asked to clear."""

    train: int
    at_m: float
    end_m: float  # Of its block, or of the train's path if that is nearer.
    block: Block = Block.JN_OBSTRUCTED
    approached: bool = False
    awaits_approach: bool = False


@dataclass
class SignallingState:
    switches: Ints
    aspects: list[int]  # By track item, as is the next.
    draw_states: list[int]
    holders: dict[int, int] = field(default_factory=dict)  # Section to train.
    occupants: dict[int, list[int]] = field(default_factory=dict)
    requests: dict[int, Request] = field(default_factory=dict)  # By signal, as are the rest.
    held_by_dispatcher: set[int] = field(default_factory=set)
    held_for_train: set[int] = field(default_factory=set)
    failed: set[int] = field(default_factory=set)
    variables: dict[tuple[int, int], int] = field(default_factory=dict)
    timers_s: dict[int, float] = field(default_factory=dict)
    clear_ahead: dict[int, int] = field(default_factory=dict)
    # A script runs only when something that it read has changed. Sections have negative keys, and signals others.
    watchers: dict[int, set[int]] = field(default_factory=dict)
    due: set[int] = field(default_factory=set)
    due_next_beat: set[int] = field(default_factory=set)

    def is_held(self, signal: int) -> bool:
        return signal in self.held_for_train or signal in self.held_by_dispatcher or signal in self.failed

    def signal_changed(self, signal: int) -> None:
        self.due.add(signal)
        self.due.update(self.watchers.pop(signal, ()))

    def section_changed(self, section: int) -> None:
        self.due.update(self.watchers.pop(~section, ()))
