"""The score: 100, less what was done badly. docs/activities.md lists the same rates."""

from dataclasses import dataclass

import numpy as np

from runactivity.simulator.activity.guard import ON_TIME_S

WELL_STOPPED_M = 10.0
HARSH_MPS2 = 1.5


@dataclass(frozen=True, slots=True)
class Stop:
    station: str
    booked_arrival_s: float | None
    booked_departure_s: float | None
    arrival_s: float | None
    departure_s: float | None
    error_m: float  # Past the stopping point; negative if short of it.
    missed: bool
    at_m: float | None = None  # How far the train had come.

    @property
    def late_s(self) -> float | None:
        return (
            None if self.arrival_s is None or self.booked_arrival_s is None else self.arrival_s - self.booked_arrival_s
        )

    @property
    def is_on_time(self) -> bool:
        return self.arrival_s is not None and not self.missed and (self.late_s or 0) <= ON_TIME_S

    @property
    def verdict(self) -> str:
        if self.missed:
            return "Missed" if self.arrival_s is None else "Left too soon"
        return "Not reached" if self.arrival_s is None else "On time" if self.is_on_time else "Late"


@dataclass(frozen=True)
class Conduct:
    distance_m: float = 0.0
    max_speed_mps: float = 0.0
    overspeed_s: float = 0.0
    signals_passed: int = 0
    collisions: int = 0
    harsh_stops: int = 0
    diesel_l: float = 0.0
    coal_kg: float = 0.0
    water_kg: float = 0.0
    energy_kwh: float = 0.0
    assisted: bool = False


def penalties(stops: list[Stop], conduct: Conduct, failed: bool) -> list[tuple[str, int]]:
    made = [stop for stop in stops if stop.arrival_s is not None]
    points = {
        "The activity failed": 50 * failed,
        "Collisions": 50 * conduct.collisions,
        "Signals passed at danger": 25 * conduct.signals_passed,
        "Stops missed or left too soon": 10 * sum(stop.missed for stop in stops),
        "Overspeed": min(conduct.overspeed_s / 4, 30),
        "Late running": 25 * _mean_share([stop.late_s or 0 for stop in made], ON_TIME_S, 360),
        "Stopping accuracy": 10 * _mean_share([abs(stop.error_m) for stop in made], WELL_STOPPED_M, 50),
        "Harsh braking": min(2 * conduct.harsh_stops, 10),
    }
    return [(reason, round(lost)) for reason, lost in points.items() if round(lost)]


def _mean_share(values: list[float], free: float, worst: float) -> float:
    return float(np.interp(values, (free, worst), (0, 1)).mean()) if values else 0.0
