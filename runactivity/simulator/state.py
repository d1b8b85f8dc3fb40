"""All that changes."""

from dataclasses import dataclass, field

from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.activity.state import ActivityState
from runactivity.simulator.commands import Command
from runactivity.simulator.signalling.state import SignallingState
from runactivity.simulator.timetable.state import DayState
from runactivity.simulator.traffic.register import Traffic
from runactivity.simulator.train import Train


@dataclass
class State:
    recording: Recording
    signalling: SignallingState
    traffic: Traffic = field(default_factory=Traffic)
    activity: ActivityState = field(default_factory=ActivityState)
    day: DayState = field(default_factory=DayState)
    commands: list[tuple[int, Command]] = field(default_factory=list)
    held_since: int = 0

    @property
    def player(self) -> Train | None:
        return self.traffic.trains.get(self.traffic.player or -1)
