"""What each notch of a brake handle asks of the brake valve."""

import math

from runactivity.formats.engine import BrakeValve, Notch
from runactivity.formats.units import PSI
from runactivity.jit import Record

OVERCHARGE_PA = 5 * PSI
OVERCHARGE_BLEED_RATE = 0.036 * PSI
_HOLDS = ("running", "hold", "holdlapped", "selflap", "ephold", "neutralhandleoff", "eponly", "epfullservice")
_DOWN_ONLY = ("graduatedselflaplimitedholding", "suppression", "continuousservice")
_PROPORTIONAL = ("vacuumcontinuousservice", "vacuumapplycontinuousservice", "manualbraking")


def notch_name(notch: Notch) -> str:
    """Such as "release", from TrainBrakesControllerReleaseStart."""
    return notch.state.lower().rpartition("brakescontroller")[2].removesuffix("start")


def set_train_brake(
    train: Record, spec: Record, valve: BrakeValve, name: str, fraction: float, came_from: str, graduated: bool
) -> None:
    """`fraction` is the way through the notch's range, or the lever's value if the notch has no name."""
    system_pa, full_pa = spec.system_pa, spec.system_pa - spec.full_service_pa
    first_pa = system_pa - min(valve.first_reduction_pa, spec.full_service_pa) * (not spec.vacuum)
    lapped_pa = first_pa + (full_pa - first_pa) * fraction
    rise_to, fall_to, rise_rate, fall_rate = 0.0, math.inf, spec.release_rate, spec.application_rate
    wire = fraction
    if name in ("release", "fullquickrelease"):
        rise_to, fall_to, fall_rate, wire = system_pa, system_pa, OVERCHARGE_BLEED_RATE, 0.0
        rise_rate = valve.quick_release_rate if name == "fullquickrelease" else rise_rate
    elif name == "overcharge":
        rise_to, rise_rate, wire = system_pa + OVERCHARGE_PA * (not spec.vacuum), valve.quick_release_rate, 0.0
    elif name == "minimalreduction" or (name == "holdlapped" and came_from == "running"):
        fall_to, wire = first_pa, -1.0
    elif name in _HOLDS:
        wire = fraction if name in ("eponly", "epfullservice") else -1.0
    elif name == "apply":
        fall_to, fall_rate = 0.0, fall_rate * fraction
    elif name in ("fullservice", "slowservice"):
        fall_to, fall_rate = full_pa, PSI if name == "slowservice" else fall_rate
    elif name in ("graduatedselflaplimited", "epapply"):
        rise_to = fall_to = lapped_pa
    elif name in _DOWN_ONLY:
        rise_to, fall_to = lapped_pa * graduated, lapped_pa
    elif name in _PROPORTIONAL:
        rise_to = fall_to = system_pa * (1 - fraction)
    elif name != "emergency":
        rise_to = fall_to = system_pa - spec.full_service_pa * fraction
    train.pipe_demand = (rise_to, fall_to, rise_rate, fall_rate)
    train.wire_demand = wire
    train.valve_isolated, train.valve_emergency = name == "neutralhandleoff", name == "emergency"


def set_engine_brake(train: Record, spec: Record, valve: BrakeValve, name: str, fraction: float) -> None:
    full_pa = max(valve.system_pa - valve.full_service_pa, 0.0)
    rise_to = fall_to = full_pa * fraction
    if name in ("release", "fullquickrelease"):
        rise_to = fall_to = 0.0
    elif name in _HOLDS:
        rise_to, fall_to = 0.0, math.inf
    elif name in ("apply", "fullservice", "emergency"):
        fall_to = math.inf
    rates = min(valve.application_rate, spec.direct_apply_rate), min(valve.release_rate, spec.direct_release_rate)
    train.direct_demand = (rise_to, fall_to, *rates)
