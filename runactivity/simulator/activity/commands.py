"""What the crew can do away from the levers. Vehicles are counted from 0, as in the player's train's spec."""

from dataclasses import dataclass
from typing import Literal

Fitting = Literal["handbrake", "hose", "front_cock", "rear_cock", "bleed_valve", "power"]


@dataclass(frozen=True, slots=True)
class Uncouple:
    """Parts the train between that vehicle and the next."""

    vehicle: int


@dataclass(frozen=True, slots=True)
class SetFitting:
    """On means applied, connected, open or running. A vehicle's hose is the one to the next vehicle."""

    vehicle: int
    fitting: Fitting
    on: bool


@dataclass(frozen=True, slots=True)
class ChangeCab:
    pass


@dataclass(frozen=True, slots=True)
class RefuelAtOnce:
    pass


@dataclass(frozen=True, slots=True)
class InitialiseBrakes:
    """Connects and charges the whole train's brake without the wait."""


CrewCommand = Uncouple | SetFitting | ChangeCab | RefuelAtOnce | InitialiseBrakes
