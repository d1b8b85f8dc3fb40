"""What the displays call trains and their vehicles."""

from runactivity.simulator.snapshot import TrainView


def vehicle_name(train: TrainView, index: int) -> str:
    file = train.spec.vehicles[index].type.file
    return (file.engine or file.wagon).name.replace("_", " ")


def vehicle_label(train: TrainView, index: int) -> str:
    return train.spec.vehicles[index].label or str(index + 1)


def train_name(train: TrainView) -> str:
    """An activity's loose vehicles have only a number, which tells a player nothing."""
    if not train.name.startswith("STATIC-"):
        return train.name
    first, more = vehicle_name(train, 0) or train.name, len(train.spec.vehicles) - 1
    return first[0].upper() + first[1:] + f" +{more}" * bool(more)


def full_name(train: TrainView, most: int = 32) -> str:
    """A long one loses its middle, since the end is often all that tells two trains apart."""
    name = train_name(train) + f" [{train.steering_id}]" * bool(train.steering_id)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"
