"""Working a train's controls: the interlocks between them, and what each one sets."""

import numpy as np

from runactivity.simulator.brake_handles import notch_name, set_engine_brake, set_train_brake
from runactivity.simulator.commands import Command, PushLever, SetControl
from runactivity.simulator.physics.driver import LEAST_APPLICATION
from runactivity.simulator.physics.hoses import join_all_hoses, vent_loose_hoses
from runactivity.simulator.train import Train

_MAIN_CONTROLS = ("throttle", "reverser", "train_brake", "engine_brake", "dynamic_brake", "horn")
DRIVEN_BY_AUTOPILOT = ("throttle", "reverser", "train_brake", "engine_brake", "dynamic_brake", "gear")
DOORS_LOCK_MPS = 1.0
# Notches that give no set share of the brake, by how badly each stands in for one.
_MISFITS = {
    **dict.fromkeys(("hold", "holdlapped", "selflap", "ephold", "running"), 0.3),
    **dict.fromkeys(("apply", "emergency"), 3.0),
    **dict.fromkeys(("release", "fullquickrelease", "overcharge"), 4.0),
}
_SPRUNG = ("horn", "bail_off", "alerter_reset", "refuel", "turntable")


def value_of(train: Train, control: str) -> float:
    return float(train.state.whole["controls"][control][0])


def refusal(train: Train, control: str, value: float) -> str | None:
    """Why a person could not move that lever there."""
    if control in DRIVEN_BY_AUTOPILOT and train.now.autopilot:
        return "The autopilot is driving"
    if control == "throttle" and value > 0 and value_of(train, "dynamic_brake") > 0:
        return "Release the dynamic brake first"
    if control == "dynamic_brake" and value > 0 and value_of(train, "throttle") > 0:
        return "Close the throttle first"
    if control == "dynamic_brake" and (train.spec.engines["dynamic_table"] < 0).all():
        return "This train has no dynamic brake"
    if control.startswith("doors_") and value > 0 and abs(train.now.speed_mps) > DOORS_LOCK_MPS:
        return "The doors are locked while the train is moving"
    return None


def set_control(train: Train, control: str, value: float) -> None:
    lever, now, bodies = train.levers[control], train.now, train.state.bodies
    value = min(max(value, lever.minimum), lever.maximum)
    before, now.controls[control] = value_of(train, control), value
    now.asleep = False
    if control in _MAIN_CONTROLS:
        now.alerter.timer_s = 0.0
    if control in ("train_brake", "engine_brake"):
        notch, fraction = lever.notch_at(value)
        name, fixed, cab = notch_name(notch), train.spec.whole[0], train.spec.cab
        fraction = value if name == "dummy" else fraction
        if control == "engine_brake":
            set_engine_brake(now, fixed, cab.engine_valve, name, fraction)
        else:
            came_from, graduated = notch_name(lever.notch_at(before)[0]), bool(train.rules["graduated_release"][0])
            set_train_brake(now, fixed, cab.train_valve, name, fraction, came_from, graduated)
    elif control == "handbrakes":
        bodies["handbrake"] = value
    elif control == "retainers":
        bodies["retainer"] = round(value) * train.spec.bodies["has_retainer"]
    elif control == "hoses":
        join_all_hoses(bodies)
        bodies["rear_cock_shut"][-1] = value > 0
        vent_loose_hoses(bodies)


def letting_go(train: Train) -> list[Command]:
    """The commands that take every hand off the controls."""
    sprung = [SetControl(control, 0.0) for control in _SPRUNG if value_of(train, control)]
    return [*sprung, *(PushLever(control, 0) for control in train.held)]


def brake_position(train: Train, share: float) -> float:
    """Where the train brake's handle gives nearest to that share of full service, or holds it."""
    lever = train.levers["train_brake"]
    if share <= 0:
        return next((notch.value for notch in lever.notches if notch_name(notch) == "release"), lever.minimum)
    steps = np.linspace(lever.minimum, lever.maximum, 41).tolist()
    choices = [value for value in steps if lever.notch_at(value)[0].smooth] + [notch.value for notch in lever.notches]

    def misfit(value: float) -> float:
        notch, fraction = lever.notch_at(value)
        name = notch_name(notch)
        given = value if name == "dummy" else LEAST_APPLICATION + (1 - LEAST_APPLICATION) * fraction
        return _MISFITS.get(name, abs(given - share))

    return min(choices, key=misfit)


def hand_over(train: Train, autopilot: bool) -> None:
    """The autopilot clears the levers that it does not use. A person finds the brake as it was left."""
    if autopilot:
        for control in ("engine_brake", "dynamic_brake", "emergency", "handbrakes", "doors_left", "doors_right"):
            set_control(train, control, 0.0)
        for control in ("pantograph", "breaker", "engine", "other_engines"):
            set_control(train, control, 1.0)
        train.held.clear()
    elif train.now.autopilot:
        set_control(train, "train_brake", brake_position(train, train.now.brake_share))
        set_control(train, "sander", 0.0)
    train.now.autopilot, train.now.brake_share = autopilot, 0.0
