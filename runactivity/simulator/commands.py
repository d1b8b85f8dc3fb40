"""Everything that can be asked of the simulator. Keys, scripts and tests all speak in these."""

from dataclasses import dataclass

from runactivity.simulator.activity.commands import CrewCommand


@dataclass(frozen=True, slots=True)
class SetControl:
    control: str
    value: float


@dataclass(frozen=True, slots=True)
class ToggleControl:
    control: str


@dataclass(frozen=True, slots=True)
class PushLever:
    """Moves a lever a notch, and keeps a smooth one moving until it is pushed with direction 0."""

    control: str
    direction: int


@dataclass(frozen=True, slots=True)
class SetAutopilot:
    on: bool


@dataclass(frozen=True, slots=True)
class SetManualMode:
    on: bool


@dataclass(frozen=True, slots=True)
class ThrowSwitch:
    junction: int


@dataclass(frozen=True, slots=True)
class ThrowNextSwitch:
    behind: bool = False


@dataclass(frozen=True, slots=True)
class AskToPass:
    """Asks for the next signal to be cleared or, if it cannot be, for leave to pass it at danger."""

    behind: bool = False


@dataclass(frozen=True, slots=True)
class HoldSignal:
    signal: int
    held: bool


@dataclass(frozen=True, slots=True)
class TakeTrain:
    """Leaves the present train to the computer, and drives the one with that name."""

    name: str


SignallingCommand = SetManualMode | ThrowSwitch | AskToPass | HoldSignal
CabCommand = SetControl | ToggleControl | PushLever | SetAutopilot | ThrowNextSwitch
Command = CabCommand | SignallingCommand | CrewCommand | TakeTrain
