"""What the crew does on the ground and between cabs. Each function returns what to tell the player."""

from runactivity.content.cabs import has_cab, has_rear_cab
from runactivity.formats.problems import Problems
from runactivity.formats.units import KPH
from runactivity.simulator.activity.commands import SetFitting
from runactivity.simulator.cab import brake_position, set_control, value_of
from runactivity.simulator.physics.hoses import join_all_hoses, vent_loose_hoses
from runactivity.simulator.physics.train_spec import train_spec
from runactivity.simulator.physics.train_state import charge_brakes
from runactivity.simulator.traffic.placing import PARKED_BRAKE_SHARE, park
from runactivity.simulator.train import Train

UNCOUPLING_MPS = 15 * KPH
# Each fitting's field, whether that is set when the fitting is on, and the words for on and off.
_FITTINGS = {
    "handbrake": ("handbrake", True, "handbrake on", "handbrake off"),
    "hose": ("hose_apart", False, "hoses joined", "hoses parted"),
    "front_cock": ("front_cock_shut", False, "front cock open", "front cock shut"),
    "rear_cock": ("rear_cock_shut", False, "rear cock open", "rear cock shut"),
    "bleed_valve": ("bleeding", True, "bleeding its brake", "bleed valve shut"),
    "power": ("cut_out", False, "power on", "power cut out"),
}


def set_fitting(train: Train, command: SetFitting) -> str:
    vehicle, bodies, spec = command.vehicle, train.state.bodies, train.spec
    if not 0 <= vehicle < len(bodies) - (command.fitting == "hose"):
        return "There is no such vehicle or hose"
    if command.fitting == "power" and vehicle not in spec.engines["vehicle"]:
        return f"Vehicle {vehicle + 1} has no engine"
    if command.fitting == "handbrake" and not spec.bodies["handbrake_n"][vehicle]:
        return f"Vehicle {vehicle + 1} has no handbrake"
    field, when_on, on_words, off_words = _FITTINGS[command.fitting]
    bodies[field][vehicle], train.now.asleep = command.on == when_on, False
    vent_loose_hoses(bodies)
    return f"Vehicle {vehicle + 1}: {on_words if command.on else off_words}"


def why_not_uncouple(train: Train, vehicle: int) -> str | None:
    if not 0 <= vehicle < len(train.spec.vehicles) - 1:
        return "There is no coupler there"
    if train.now.autopilot:
        return "The autopilot is driving"
    return "The train is going too fast to uncouple" if abs(train.now.speed_mps) > UNCOUPLING_MPS else None


def pull_pin(train: Train, vehicle: int) -> None:
    """The cock on the driver's side is shut. The other is left as it is, so if it is open the cut's brakes go on."""
    bodies = train.state.bodies
    if train.spec.lead <= vehicle:
        bodies["rear_cock_shut"][vehicle] = True
    else:
        bodies["front_cock_shut"][vehicle + 1] = True
    bodies["parted"][vehicle] = train.now.parted = True


def change_cab(train: Train, problems: Problems) -> str:
    """To the next cab along the train, and from the last round to the first."""
    spec = train.spec
    cabs = [
        (at, rear)
        for at, vehicle in enumerate(spec.vehicles)
        if has_cab(vehicle.type)
        for rear in (vehicle.flipped, not vehicle.flipped)
        if not rear or has_rear_cab(vehicle.type)
    ]
    present = spec.lead, spec.rear_cab
    if not set(cabs) - {present}:
        return "This train has no other cab"
    if train.now.autopilot or not train.is_standing or value_of(train, "throttle") > 0:
        return "To change cab, stop the train and shut the throttle, with the autopilot off"
    lead, rear = cabs[(cabs.index(present) + 1) % len(cabs) if present in cabs else 0]
    move_to_cab(train, lead, rear, problems)
    return f"Driving from vehicle {lead + 1}{', rear cab' * rear}"


def move_to_cab(train: Train, lead: int, rear: bool, problems: Problems) -> None:
    """The driver finds it with the power off and the brake on."""
    spec = train.spec
    train.become(train_spec(spec.vehicles, problems, lead, rear), train.state)
    train.held.clear()
    left, right = value_of(train, "doors_left"), value_of(train, "doors_right")
    if train.spec.whole["facing"] != spec.whole["facing"]:
        train.now.controls.doors_left, train.now.controls.doors_right = right, left
    for control in ("throttle", "reverser", "engine_brake", "dynamic_brake", "gear"):
        set_control(train, control, 0.0)
    set_control(train, "train_brake", brake_position(train, PARKED_BRAKE_SHARE))


def initialise_brakes(train: Train) -> str:
    if not train.is_standing:
        return "Stop the train first"
    train.now.controls.hoses = 1.0
    join_all_hoses(train.state.bodies)
    charge_brakes(train.spec, train.state)
    park(train)
    return "The brakes are connected, charged and applied"
