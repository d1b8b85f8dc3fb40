"""Booked stops, found on a train's course."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from runactivity.formats.problems import Problems
from runactivity.formats.service import BookedStop
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.track.lineside import Lineside, Platform
from runactivity.simulator.traffic.course import Stage

DAY_S = 86_400
LEAST_BOARDING_S = 20.0


@dataclass(frozen=True, slots=True)
class Call:
    station: str
    stage: int
    platform_from_m: float
    platform_to_m: float
    stop_m: float  # For the leading end.
    booked_arrival_s: int
    booked_departure_s: int
    boarding_s: float

    def is_alongside(self, front_m: float, length_m: float) -> bool:
        """Whether a train standing there counts as having arrived."""
        rear_m = front_m - length_m
        if front_m <= self.platform_to_m:
            return front_m - self.platform_from_m > min(length_m, self.platform_to_m - self.platform_from_m) / 2
        return rear_m <= self.platform_to_m


def plan_calls(
    booked: Sequence[BookedStop],
    stages: Sequence[Stage],
    lineside: Lineside,
    spec: TrainSpec,
    passengers: dict[int, int],
    start_s: float,
    problems: Problems,
) -> list[Call]:
    files = [vehicle.type.file for vehicle in spec.vehicles]
    carriages = sum(
        file.wagon.type.lower() == "carriage" or file.wagon.passenger_capacity is not None for file in files
    )
    calls: list[Call] = []
    for stop in booked:
        platform = lineside.platforms.get(stop.platform_item)
        if platform is None:
            problems.warn(stop.where, f"item {stop.platform_item} is not a platform; leaving this stop out")
            continue
        previous = (calls[-1].stage, calls[-1].platform_from_m) if calls else (0, -float("inf"))
        place = min((place for place in _passings(platform, stages, spec.length_m) if place > previous), default=None)
        if place is None:
            problems.warn(stop.where, f"platform {platform.name} is not on the path; leaving this stop out")
            continue
        stage, from_m = place
        to_m = from_m + platform.length_m
        waiting = next((passengers[item] for item in platform.items if item in passengers), platform.passengers)
        calls.append(
            Call(
                platform.station,
                stage,
                from_m,
                to_m,
                min((from_m + to_m + spec.length_m) / 2, max(stages[stage].end_m, from_m + spec.length_m / 2 + 5)),
                _on_the_day(stop.arrival_s, start_s),
                _on_the_day(stop.departure_s, start_s),
                max(LEAST_BOARDING_S, 10 * waiting / carriages) if carriages else LEAST_BOARDING_S,
            )
        )
    return calls


def _passings(platform: Platform, stages: Sequence[Stage], length_m: float) -> Iterator[tuple[int, float]]:
    """(Stage, distance of the platform's near end) for each time that the course runs along it."""
    for number, stage in enumerate(stages):
        for index, step in enumerate(stage.way.steps):
            if step.node == platform.start.node:
                ends_m = (platform.start.distance_m, platform.start.distance_m + platform.length_m)
                near_m, far_m = sorted(stage.way.distance_of(index, end_m) * stage.direction for end_m in ends_m)
                if far_m > stage.start_m - length_m * (number > 0) and near_m < stage.end_m:
                    yield number, near_m


def _on_the_day(time_s: int, start_s: float) -> int:
    """An early hour in a run that starts late in the day is tomorrow's."""
    return time_s + DAY_S if time_s < 8 * 3600 and start_s % DAY_S > 16 * 3600 else time_s
