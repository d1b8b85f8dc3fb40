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


Command = SetControl | ToggleControl | PushLever | SetAutopilot | CrewCommand
