"""Carries out commands: each goes to the dispatcher, the crew or the player's levers."""

from runactivity.simulator import cab
from runactivity.simulator.activity.commands import CrewCommand
from runactivity.simulator.activity.director import Director
from runactivity.simulator.commands import (
    Command,
    PushLever,
    SetAutopilot,
    SetControl,
    SignallingCommand,
    TakeTrain,
    ThrowNextSwitch,
    ThrowSwitch,
    ToggleControl,
)
from runactivity.simulator.physics.records import TICK_S
from runactivity.simulator.state import State
from runactivity.simulator.traffic.changing import take_train
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.traffic.dispatcher import Dispatcher
from runactivity.simulator.traffic.outlook import outlook_of
from runactivity.simulator.train import Train

REPEAT_AFTER_TICKS = 12


class CommandDesk:
    def __init__(self, state: State, control: TrafficControl, director: Director) -> None:
        self._state, self._recording, self._control, self._director = state, state.recording, control, director
        self._dispatcher = Dispatcher(control)

    def obey(self, command: Command) -> None:
        if isinstance(command, SignallingCommand):
            self._recording.tell(*self._dispatcher.obey(command, self._state.player, self._recording.clock_s))
        elif isinstance(command, TakeTrain):
            self._recording.tell(take_train(self._control, command.name))
        elif (train := self._state.player) and isinstance(command, CrewCommand):
            self._director.obey(train, command)
        elif train:
            self._work_cab(train, command)

    def _work_cab(self, train: Train, command: Command) -> None:
        match command:
            case ThrowNextSwitch(behind):
                outlook = outlook_of(self._control, train)
                switch = outlook.switch_behind if behind else outlook.switch_ahead
                self.obey(ThrowSwitch(switch.number if switch else -1))
            case SetAutopilot(True) if reason := self._director.refusal(train):
                self._recording.tell(reason)
            case SetAutopilot(on):
                self._recording.stop_waiting()
                cab.hand_over(train, on)
                if on:
                    self._dispatcher.resume_path(train)
                self._recording.tell(f"Autopilot {'on' if on else 'off'}")
            case SetControl(control, value):
                self._move(train, control, value)
            case ToggleControl(control):
                self._move(train, control, float(not cab.value_of(train, control)))
            case PushLever(control, 0):
                train.held.pop(control, None)
            case PushLever(control, direction):
                if self._move(train, control, train.levers[control].tapped(cab.value_of(train, control), direction)):
                    train.held[control], self._state.held_since = direction, self._recording.tick

    def slide_held_levers(self, train: Train) -> None:
        if self._recording.tick - self._state.held_since >= REPEAT_AFTER_TICKS:
            for control, direction in train.held.items():
                lever = train.levers[control]
                value = lever.held(cab.value_of(train, control), direction, TICK_S)
                if cab.refusal(train, control, value) is None:
                    cab.set_control(train, control, value)

    def _move(self, train: Train, control: str, value: float) -> bool:
        if reason := cab.refusal(train, control, value) or (
            self._director.refusal(train) if control == "throttle" else None
        ):
            self._recording.tell(reason)
        else:
            cab.set_control(train, control, value)
            self._director.control_moved(train, control)
        return reason is None
