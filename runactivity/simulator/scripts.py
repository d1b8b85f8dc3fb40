"""What the rows of a script ask the simulator to do."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

from runactivity.formats.script import read_script
from runactivity.simulator.activity.commands import (
    ChangeCab,
    Fitting,
    InitialiseBrakes,
    RefuelAtOnce,
    SetFitting,
    Uncouple,
)
from runactivity.simulator.commands import AskToPass, Command, SetAutopilot, SetControl, SetManualMode, ThrowNextSwitch
from runactivity.simulator.physics.records import CONTROL_NAMES, TICKS_PER_S


def _set_fitting(fitting: Fitting, on: bool, vehicle: float) -> Command:
    return SetFitting(round(vehicle) - 1, fitting, on)


# A script counts vehicles from 1.
SCRIPT_COMMANDS: dict[str, Callable[[float], Command]] = {
    **{name: partial(SetControl, name) for name in CONTROL_NAMES},
    **{
        f"{fitting}_{'on' if on else 'off'}": partial(_set_fitting, fitting, on)
        for fitting in get_args(Fitting)
        for on in (True, False)
    },
    "uncouple": lambda vehicle: Uncouple(round(vehicle) - 1),
    "change_cab": lambda _: ChangeCab(),
    "refuel_at_once": lambda _: RefuelAtOnce(),
    "initialise_brakes": lambda _: InitialiseBrakes(),
    "autopilot": lambda on: SetAutopilot(on > 0),
    "manual_mode": lambda on: SetManualMode(on > 0),
    "throw_switch": lambda way: ThrowNextSwitch(behind=way < 0),
    "ask_to_pass": lambda way: AskToPass(behind=way < 0),
}


def script_commands(path: Path) -> list[tuple[int, Command]]:
    lines = read_script(path, SCRIPT_COMMANDS)
    return [(round(line.time_s * TICKS_PER_S), SCRIPT_COMMANDS[line.control](line.value)) for line in lines]
