"""What lies ahead that the driver must slow for, and when to brake for it."""

import math
from typing import Literal, NamedTuple

from runactivity.formats.signal_config import Aspect
from runactivity.simulator.signalling.views import Feature
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.hud.style import AMBER, DARK_GREEN, GREEN, ORANGE, RED, Colour

REACTION_S = 2.0
LEAST_MPS2 = 0.08
BRAKING_SHARE = 0.5  # Of full service, for a train that has no plan of its own.
SLOWER_BY_MPS, TOO_FAST_BY_MPS = 0.5, 1.5
_ASPECTS = ("Stop", "Stop, then on", "Restricting", "Caution", "Caution", "Caution", "Clear", "Clear")
_COLOURS = (RED, RED, ORANGE, AMBER, AMBER, AMBER, GREEN, GREEN)
_STOPS = {"train": "the train ahead", "reversal": "the reversal", "authority": "the end of authority", "end": "the end"}


class Target(NamedTuple):
    kind: Literal["limit", "signal", "call", "stop"]
    name: str  # Empty for a limit, which is known by its speed.
    away_m: float
    speed_mps: float


def aspect_look(aspect: int) -> tuple[str, Colour]:
    index = min(max(aspect, 0), len(_ASPECTS) - 1)
    return _ASPECTS[index], _COLOURS[index]


def is_at_danger(signal: Feature) -> bool:
    return signal.aspect <= Aspect.STOP_AND_PROCEED and not signal.permitted


def speed_colour(speed_mps: float, limit_mps: float) -> Colour:
    over_mps = speed_mps - limit_mps
    return DARK_GREEN if over_mps < -1 else GREEN if over_mps < 0.15 else ORANGE if over_mps < TOO_FAST_BY_MPS else RED


def targets(snapshot: Snapshot) -> list[Target]:
    found = [Target("limit", "", *snapshot.next_limit)] if snapshot.next_limit else []
    if snapshot.next_call and snapshot.leave_at_s is None and math.isfinite(snapshot.call_distance_m):
        found.append(Target("call", snapshot.next_call.station, snapshot.call_distance_m, 0.0))
    for feature in snapshot.outlook.ahead:
        away_m = feature.at_m - snapshot.front_m
        if feature.kind == "signal" and is_at_danger(feature):
            found.append(Target("signal", "the signal", away_m, 0.0))
        elif feature.kind in ("signal", "limit") and away_m > 0:
            found.append(Target("limit", "", away_m, feature.speed_mps))
        elif feature.kind in _STOPS:
            found.append(Target("stop", _STOPS[feature.kind], away_m, 0.0))
    return found


def next_braking(cab: Footplate) -> tuple[float, Target] | None:
    """How far the train may run on at this speed before a normal brake application is due, and for what."""
    now, direction = cab.now, cab.snapshot.outlook.direction
    planned_mps2 = now.planned_mps2 or BRAKING_SHARE * cab.fixed.brake_n / cab.fixed.mass_kg
    downhill_mps2 = max(now.gravity_n * direction / cab.fixed.mass_kg, 0.0)
    return _least_spare(cab, max(planned_mps2 - downhill_mps2, LEAST_MPS2), REACTION_S + cab.fixed.brake_lag_s)


def present_braking(cab: Footplate) -> tuple[float, Target] | None:
    """How far short of what is most pressing the brakes, left as they are, will have slowed the train enough."""
    is_braking = cab.now.brake_n + cab.dynamic_n > LEAST_MPS2 * cab.fixed.mass_kg and cab.acceleration_mps2 < 0
    return _least_spare(cab, -cab.acceleration_mps2, 0.0) if is_braking else None


def _least_spare(cab: Footplate, slowing_mps2: float, delay_s: float) -> tuple[float, Target] | None:
    speed = cab.now.speed_mps * cab.snapshot.outlook.direction
    spare = (
        (target.away_m - speed * delay_s - (speed**2 - target.speed_mps**2) / (2 * slowing_mps2), target)
        for target in targets(cab.snapshot)
        if target.speed_mps < speed - SLOWER_BY_MPS
    )
    return min(spare, default=None)
