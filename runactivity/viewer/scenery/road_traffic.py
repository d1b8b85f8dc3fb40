"""Cars that run along the roads, and queue at closed level crossings. They are only scenery: no train meets one."""

import math
from dataclasses import dataclass

import numpy as np

from runactivity.jit import Floats, Record, Records, kernel, record, subkernel
from runactivity.viewer.batches import Batches
from runactivity.viewer.scenery.motion import within
from runactivity.viewer.surfaces import Surface

STEP_M = 2.0  # Between a lane's points.
MOST_CARS, FASTEST_MPS = 16, 40.0  # In one lane.
STOP_SHORT_M = 13.0  # Of a crossing.
_BRAKING_MPS2, _ACCELERATION_MPS2 = 3.0, 2.0
_ROAD_SURFACE_M, _SHORTEST_SPACING_M = 0.12, 5.0
_TICK_S, _LONGEST_STEP_S = 0.1, 40.0
_WAITING = -1.0
CAR = record(
    first_point=np.int64,  # Of its lane's.
    last_step=np.int64,
    first_stop=np.int64,
    end_stop=np.int64,
    leader=np.int64,  # The cars of a lane follow each other round a ring.
    top_mps=np.float64,
    gap_m=np.float64,  # It sets out when its leader has gone this far.
    spacing_m=np.float64,  # And comes no closer than this.
    end_m=np.float64,  # Here it goes back to wait. That is past the lane's end, if the lane is shorter than a gap.
    at_m=np.float64,
    speed_mps=np.float64,
)
STOP = record(at_m=np.float64, state=np.int64)


@dataclass(frozen=True)
class Lane:
    points: Floats
    speed_mps: float
    interval_s: float
    stops: list[tuple[float, int]]  # Where a crossing is, and the state that closes it.
    models: list[tuple[list[Surface], float]]  # To choose from, each with the room that it takes.
    seed: int


class Traffic:
    def __init__(self, lanes: list[Lane], batches: Batches, first_part: int, most_cars: int) -> None:
        self._first_part = first_part
        self._points = np.concatenate([np.zeros((0, 3)), *(lane.points for lane in lanes)])
        self._points[:, 1] += _ROAD_SURFACE_M
        self._stops = np.array([stop for lane in lanes for stop in lane.stops], STOP)
        fleets, points, stops, count = [np.zeros(0, CAR)], 0, 0, 0
        for lane in lanes[: most_cars // MOST_CARS]:
            cars = _fleet(lane, batches, first_part + count)
            cars["first_point"], cars["last_step"] = points, len(lane.points) - 1
            cars["first_stop"], cars["end_stop"] = stops, stops + len(lane.stops)
            cars["leader"] += count
            points, stops, count = points + len(lane.points), stops + len(lane.stops), count + len(cars)
            fleets.append(cars)
        self.cars = np.concatenate(fleets, dtype=CAR)

    def __len__(self) -> int:
        return len(self.cars)

    def drive(self, states: Floats, moments: Records, poses: Floats) -> None:
        _drive(self.cars, self._points, self._stops, states, moments, poses, self._first_part)


def _fleet(lane: Lane, batches: Batches, first_part: int) -> Records:
    """The lane's cars, already spread along it."""
    random, length_m = np.random.default_rng(lane.seed), (len(lane.points) - 1) * STEP_M
    speed_mps = min(max(lane.speed_mps, 1.0), FASTEST_MPS)
    gap_m = max(speed_mps * min(lane.interval_s, 3600.0), length_m / (MOST_CARS - 1), 20.0)
    cars = np.zeros(min(int(length_m / gap_m) + 2, MOST_CARS), CAR)
    for index, choice in enumerate(random.integers(len(lane.models), size=len(cars)).tolist()):
        surfaces, cars["spacing_m"][index] = lane.models[choice]
        batches.add(surfaces, first_part=first_part + index)
    cars["leader"], cars["gap_m"] = np.roll(np.arange(len(cars)), -1), gap_m * random.uniform(0.75, 1.25, len(cars))
    cars["spacing_m"] = np.clip((cars["spacing_m"] + cars["spacing_m"][cars["leader"]]) / 2, _SHORTEST_SPACING_M, 40)
    cars["top_mps"] = cars["speed_mps"] = speed_mps
    cars["end_m"] = max(length_m, 1.25 * gap_m + 10)
    at_m = cars["gap_m"].cumsum() - cars["gap_m"][0] * random.random()
    cars["at_m"] = np.where(at_m < cars["end_m"], at_m, _WAITING)
    return cars


@subkernel
def _advance(car: Record, ahead_m: float, stops: Records, states: Floats, step_s: float) -> None:
    at_m = car.at_m
    if at_m == _WAITING:
        car.at_m, car.speed_mps = 0.0 if ahead_m >= car.gap_m else _WAITING, car.top_mps
        return
    free_m = within(ahead_m - at_m - car.spacing_m, math.inf) if ahead_m > at_m else math.inf
    for index in range(car.first_stop, car.end_stop):
        stop = stops[index]
        left_m = stop.at_m - STOP_SHORT_M - at_m
        if (states[stop.state] > 0) & (left_m > -1.0):  # One that is past the line drives on, to get clear.
            free_m = within(left_m, free_m)
    most_mps = within(math.sqrt(2 * _BRAKING_MPS2 * free_m), car.top_mps)
    car.speed_mps = within(car.speed_mps + _ACCELERATION_MPS2 * step_s, most_mps)
    at_m += within(car.speed_mps * step_s, free_m)
    car.at_m = _WAITING if at_m > car.end_m else at_m


@subkernel
def _coordinate(car: Record, points: Floats, ahead_m: float, axis: int) -> float:
    steps = car.first_point + within((car.at_m + ahead_m) / STEP_M, car.last_step - 0.001)
    row, share = math.floor(steps), steps % 1.0
    return points[row, axis] * (1.0 - share) + points[row + 1, axis] * share


@subkernel
def _stand(car: Record, points: Floats, pose: Floats) -> None:
    for axis in range(3):
        pose[2, axis] = _coordinate(car, points, 2.0, axis) - _coordinate(car, points, -2.0, axis)
        pose[3, axis] = _coordinate(car, points, 0.0, axis)
    shown = 0.0 <= car.at_m < car.last_step * STEP_M
    scale = shown / (math.hypot(pose[2, 0], pose[2, 2]) + 1e-6)
    east, rise, north = pose[2, 0] * scale, pose[2, 1] * scale, pose[2, 2] * scale
    for at, value in enumerate((north, 0.0, -east, -east * rise, 1.0 * shown, -north * rise, east, rise, north)):
        pose[at // 3, at % 3] = value


@kernel
def _drive(
    cars: Records, points: Floats, stops: Records, states: Floats, moments: Records, poses: Floats, first_part: int
) -> None:
    left_s = within(moments[0].step_s, _LONGEST_STEP_S)
    while left_s > 0.0:
        for car in cars:
            _advance(car, cars[car.leader].at_m, stops, states, within(left_s, _TICK_S))
        left_s -= _TICK_S
    for index in range(len(cars)):
        _stand(cars[index], points, poses[first_part + index])
