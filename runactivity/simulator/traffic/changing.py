"""The player leaves one train for another, and takes the cab that faces the way ahead."""

from runactivity.content.cabs import has_cab, has_rear_cab
from runactivity.formats.problems import Problems
from runactivity.simulator.activity.crew import move_to_cab
from runactivity.simulator.cab import hand_over
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.train import Train


def take_train(control: TrafficControl, name: str) -> str:
    """Returns what to tell the player."""
    traffic = control.register.traffic
    present = control.register.player
    wanted = next((train for train in traffic.trains.values() if train.name.casefold() == name.casefold()), None)
    if wanted is None or wanted is present:
        return f"There is no other train called {name}"
    if not len(wanted.spec.engines):
        return f"{wanted.name} has no engine"
    if present and not present.follows_path and not present.is_standing:
        return "Stop your train first: the computer has no path to drive it on"
    board(control, wanted)
    return f"You are driving {wanted.name}"


def board(control: TrafficControl, train: Train) -> None:
    """The computer drives on with the train that is left. The autopilot stays as it was."""
    traffic = control.register.traffic
    present = control.register.player
    on_autopilot = bool(present and present.is_driven_by_computer)
    if present:
        _leave(control, present)
    traffic.player, traffic.players_kind, train.kind, train.now.asleep = train.id, train.kind, "player", False
    hand_over(train, on_autopilot)
    if train.journey is None:
        train.authority.mode = "explorer"
        control.wayfinding.restart(train, int(train.spec.whole["facing"][0]))


def _leave(control: TrafficControl, train: Train) -> None:
    train.kind, journey = control.register.traffic.players_kind, train.journey
    train.held.clear()
    if journey and (train.follows_path or control.wayfinding.take_up(train, journey)):
        journey.orders.stays = True
        hand_over(train, True)
    else:
        train.served = train.stops
        control.register.lay_up(train)


def take_leading_cab(train: Train, direction: int, problems: Problems) -> None:
    """Of the cabs that face that way along the train's way, the foremost. With none, the driver stays put."""
    spec = train.spec
    for at in range(len(spec.vehicles))[::direction]:
        vehicle = spec.vehicles[at]
        from_rear_cab = vehicle.flipped == (direction > 0)
        if has_cab(vehicle.type) and (has_rear_cab(vehicle.type) or not from_rear_cab):
            if (at, from_rear_cab) != (spec.lead, spec.rear_cab):
                move_to_cab(train, at, from_rear_cab, problems)
            return
