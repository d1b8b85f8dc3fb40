"""What the signalling shows the world."""

import math
from dataclasses import dataclass
from typing import Literal

from runactivity.jit import Ints

# In explorer mode the train has no path: it goes as the switches lie, and signals clear by themselves.
Mode = Literal["auto", "manual", "explorer"]
FeatureKind = Literal[
    "signal", "limit", "switch", "platform", "train", "authority", "reversal", "wait", "end", "milepost"
]


@dataclass(frozen=True, slots=True, eq=False)
class SignallingView:
    """A new one is made only when something in it has changed, so `is` tells whether to redraw."""

    switches: Ints  # By junction node: the leg that it lies for, 0 or 1.
    locked: frozenset[int]  # Junction nodes under a train or a route.
    aspects: Ints  # By track item: each head's Aspect.
    draw_states: Ints  # By track item; -1 is dark.
    held: frozenset[int]  # Signals that the dispatcher holds at danger.
    closed_crossings: frozenset[int]  # Track items.


@dataclass(frozen=True, slots=True)
class Feature:
    """Something on the line ahead of the player."""

    kind: FeatureKind
    at_m: float  # Less the snapshot's `front_m`, its distance.
    number: int = -1  # Of a signal, a switch's junction node or a train.
    aspect: int = 0  # A signal's.
    speed_mps: float = math.inf  # A limit's or a signal's.
    text: str = ""  # A platform's station, a train's name, why the authority ends, or a switch's "left" or "right".
    length_m: float = 0.0  # A platform's.
    permitted: bool = False  # A signal that the player has leave to pass at danger.


@dataclass(frozen=True, slots=True)
class Outlook:
    """The player's line, as the track monitor shows it."""

    mode: Mode = "auto"
    direction: int = 1  # Along the train's way.
    ahead: tuple[Feature, ...] = ()  # Nearest first, to 5 km.
    behind: tuple[Feature, ...] = ()  # The nearest signal that faces a train setting back.
    switch_ahead: Feature | None = None  # The next facing switch before the cab.
    switch_behind: Feature | None = None
    tripped: bool = False  # The brakes are held on after a signal was passed at danger, until it stands.
