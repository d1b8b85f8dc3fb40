"""What each type of cab control shows. Values are SI here, and are converted by the control's units."""

import math
import re
from dataclasses import dataclass

from runactivity.formats.cab_view import CabControl
from runactivity.formats.engine import CombinedControl, Engine
from runactivity.formats.units import INCH_OF_MERCURY, KPH, MPH, POUND, POUND_FORCE, PSI
from runactivity.simulator.physics.records import ELECTRIC, RUNNING
from runactivity.simulator.physics.steam import FULL_WATER, LOW_WATER, WATER_KG_M3
from runactivity.viewer.cab.readout import Reading, Readout
from runactivity.viewer.cab.switches import WORKED

LINE_VOLTS = 25_000.0
CLEAREST = 7
_UNITS = {
    **{"KM_PER_HOUR": KPH, "MILES_PER_HOUR": MPH},
    **{"PSI": PSI, "BAR": 1e5, "KILOPASCALS": 1e3, "KGS_PER_SQUARE_CM": 98_066.5, "INCHES_OF_MERCURY": INCH_OF_MERCURY},
    **{"MILI_AMPS": 1e-3, "KILOVOLTS": 1e3, "KILO_NEWTONS": 1e3, "KILO_LBS": 1e3 * POUND_FORCE},
    **{"LITRES": 1e-3, "LITERS": 1e-3, "GALLONS": 3.78541e-3, "LBS": POUND, "KILOMETRES": 1e3, "MILES": 1609.344},
    **{"METRES_SEC_HOUR": 1 / 3600, "KM_HOUR_SEC": KPH, "KM_HOUR_HOUR": KPH / 3600},
    **{"MILES_HOUR_MIN": MPH / 60, "MILES_HOUR_HOUR": MPH / 3600},
    **dict.fromkeys(("METRES_PER_SEC", "METRES_SEC_SEC", "AMPS", "VOLTS", "NEWTONS", "RPM", "METRES"), 1.0),
}
_FORCE_UNITS = ("NEWTONS", "KILO_NEWTONS", "KILO_LBS")


@dataclass(frozen=True)
class _Scaled:
    read: Reading
    unit: float = 1.0  # What is meant when the control names no known unit.


def _acceleration(now: Readout) -> float:
    speed_mps = now.whole["speed_mps"]
    if abs(speed_mps) < 0.01:
        return 0.0
    driving_n = now.train.state.bodies["force_n"].sum() * math.copysign(1, speed_mps)
    return float(driving_n - now.train.state.bodies["holding_n"].sum()) / now.fixed["mass_kg"]


def _limit(speed_mps: float) -> float:
    return speed_mps if math.isfinite(speed_mps) else 0.0


def _aspect(now: Readout) -> float:
    return next((ahead.aspect for ahead in now.snapshot.outlook.ahead if ahead.kind == "signal"), CLEAREST)


def _monitor(now: Readout, name: str) -> int:
    """Quiet, alarm or penalty."""
    *_, alarm, penalty = now.whole[name]
    return 2 if penalty else int(alarm)


def _breaker_state(now: Readout) -> int:
    """Open, closing or closed."""
    return 2 if now.engine["breaker_closed"] else int(now.engine["supply_timer_s"] > 0)


def _diesel_state(now: Readout) -> int:
    """Stopped, starting, running or stopping."""
    return now.engine["running"] or 3 * (now.engine["rpm"] > 1)


def _pantographs(now: Readout) -> int:
    return (now.controls["pantograph"] > 0) + 2 * (now.controls["pantograph_2"] > 0)


def _is_raised(now: Readout) -> bool:
    return now.engine_spec["kind"] == ELECTRIC and max(now.engine["pantographs"]) >= 1


def combined_handle(cab: Engine) -> tuple[float, str]:
    """Where power gives way to braking, and the brake that it works."""
    handle = cab.combined_control or CombinedControl()
    return handle.split, "train_brake" if handle.brake.lower() == "train" else "dynamic_brake"


def _combined(now: Readout) -> float:
    split, brake = combined_handle(now.cab)
    braking, powering = now.controls[brake], now.controls["throttle"]
    return split + (1 - split) * braking if braking > 0 and powering == 0 else split * (1 - powering)


def _glass(now: Readout) -> float:
    level = now.share("boiler_water_kg", "boiler_m3") / WATER_KG_M3
    return (level - LOW_WATER) / (FULL_WATER + 0.04 - LOW_WATER)


def _control(name: str) -> Reading:
    return lambda now: now.controls[name]


def _breaker_readings(prefix: str) -> dict[str, Reading]:
    endings: dict[str, Reading] = {
        "STATE": _breaker_state,
        "CLOSED": lambda now: now.engine["breaker_closed"],
        "OPEN": lambda now: not now.engine["breaker_closed"],
        "AUTHORIZED": lambda now: 1,
        "OPEN_AND_AUTHORIZED": lambda now: not now.engine["breaker_closed"],
        "DRIVER_OPENING_ORDER": lambda now: 1 - now.controls["breaker"],
    }
    return {prefix + ending: read for ending, read in endings.items()}


_MEASURES = {
    "SPEEDOMETER": _Scaled(lambda now: abs(now.body["speed_mps"]) + now.engine["slip_mps"], MPH),
    "SPEED_PROJECTED": _Scaled(lambda now: max(abs(now.whole["speed_mps"]) + 60 * _acceleration(now), 0.0), MPH),
    "SPEEDLIMIT": _Scaled(lambda now: _limit(now.whole["limit_mps"]), MPH),
    "SPEEDLIM_DISPLAY": _Scaled(lambda now: _limit((now.snapshot.next_limit or (0, now.whole["limit_mps"]))[1]), MPH),
    "ACCELEROMETER": _Scaled(_acceleration),
    "MAIN_RES": _Scaled(lambda now: now.whole["main_pa"], PSI),
    "EQ_RES": _Scaled(lambda now: now.whole["equalising_pa"], PSI),
    "BRAKE_PIPE": _Scaled(lambda now: now.body["pipe_pa"], PSI),
    "BRAKE_CYL": _Scaled(lambda now: now.body["cylinder_pa"], PSI),
    "VACUUM_RESERVOIR_PRESSURE": _Scaled(lambda now: now.body["auxiliary_pa"], INCH_OF_MERCURY),
    "STEAM_PR": _Scaled(lambda now: now.engine["boiler_pa"], PSI),
    "STEAMCHEST_PR": _Scaled(lambda now: now.engine["boiler_pa"] * now.controls["throttle"], PSI),
    "LINE_VOLTAGE": _Scaled(lambda now: LINE_VOLTS * (_is_raised(now) and now.engine["supply_timer_s"] > 0)),
    "RPM": _Scaled(lambda now: now.engine["rpm"]),
    "FUEL_GAUGE": _Scaled(lambda now: now.engine["fuel"], 1e-3),
    "TENDER_WATER": _Scaled(lambda now: now.engine["tender_water_kg"] / 1000, 1e-3),
    "ORTS_OIL_PRESSURE": _Scaled(
        lambda now: (40 + 50 * now.share("rpm", "max_rpm")) * PSI * (now.engine["rpm"] > 1), PSI
    ),
    "ORTS_DIESEL_TEMPERATURE": _Scaled(lambda now: 75 + 20 * now.share("average_force_n", "max_force_n")),
    "ORTS_ODOMETER": _Scaled(lambda now: now.whole["distance_m"]),
    "CLOCK": _Scaled(lambda now: now.snapshot.clock_s % 86_400),
    "ORTS_HOURDIAL": _Scaled(lambda now: now.snapshot.clock_s / 3600 % 12),
    "ORTS_MINUTEDIAL": _Scaled(lambda now: now.snapshot.clock_s / 60 % 60),
    "ORTS_SECONDDIAL": _Scaled(lambda now: now.snapshot.clock_s // 1 % 60),
}
# Shown as a force or a current, as the control's units say.
_EFFORTS: dict[str, Reading] = {
    **dict.fromkeys(
        ("AMMETER", "LOAD_METER", "ORTS_SIGNED_TRACTION_BRAKING"),
        lambda now: abs(now.engine["force_n"]) - now.engine["dynamic_n"],
    ),
    **dict.fromkeys(
        ("AMMETER_ABS", "TRACTION_BRAKING"), lambda now: abs(now.engine["force_n"]) + now.engine["dynamic_n"]
    ),
    "DYNAMIC_BRAKE_FORCE": lambda now: now.engine["dynamic_n"],
    "ORTS_SIGNED_TRACTION_TOTAL_BRAKING": lambda now: (
        abs(now.engine["force_n"]) - now.engine["dynamic_n"] - now.body["brake_n"]
    ),
}
# From 0 to 1, but for the cut-off, which is negative in reverse.
SHARES: dict[str, Reading] = {
    **{name: _control(switch.control) for name, switch in WORKED.items() if switch.is_gradual},
    "THROTTLE_DISPLAY": _control("throttle"),
    "DYNAMIC_BRAKE_DISPLAY": _control("dynamic_brake"),
    "REVERSER_PLATE": _control("reverser"),
    "FRICTION_BRAKE": _control("train_brake"),
    "CP_HANDLE": _combined,
    "CPH_DISPLAY": _combined,
    "BOILER_WATER": _glass,
    "FIREBOX": lambda now: now.share("fire_kg", "ideal_fire_kg") / 2,
}
# The simulator has no battery, master key, radio or train heating, so their controls stand as in normal running.
_ALWAYS_ON = (
    *("ORTS_BATTERY_SWITCH_COMMAND_SWITCH", "ORTS_BATTERY_SWITCH_ON", "ORTS_MASTER_KEY", "ORTS_CURRENT_CAB_IN_USE"),
    *("ORTS_ELECTRIC_TRAIN_SUPPLY_COMMAND_SWITCH", "ORTS_ELECTRIC_TRAIN_SUPPLY_ON", "CAB_RADIO", "ORTS_ETCS"),
)
_ALWAYS_OFF = re.compile(
    r"ORTS_(BATTERY_SWITCH_COMMAND_BUTTON_\w+|OTHER_CAB_IN_USE|SERVICE_RETENTION\w+|TCS\d+|PANTOGRAPH[34]|CYL_COMP"
    r"|QUICKRELEASE|OVERCHARGE|ODOMETER_\w+|LARGE_EJECTOR|WATER_SCOOP|BLOWDOWN_VALVE)"
    r"|VACUUM_EXHAUSTER|SMALL_EJECTOR|STEAM_HEAT|STEAMHEAT_PRESSURE"
)
# A whole number, which picks a frame.
STATES: dict[str, Reading] = {
    **{name: _control(switch.control) for name, switch in WORKED.items() if not switch.is_gradual},
    **dict.fromkeys(
        ("DIRECTION", "DIRECTION_DISPLAY"),
        lambda now: 1 + (now.controls["reverser"] > 0) - (now.controls["reverser"] < 0),
    ),
    "ALERTER_DISPLAY": lambda now: _monitor(now, "alerter"),
    "ASPECT_DISPLAY": _aspect,
    "GEARS_DISPLAY": lambda now: now.engine["gear"],
    "PANTOGRAPHS_4": _pantographs,
    "PANTOGRAPHS_4C": lambda now: (0, 1, 3, 2)[_pantographs(now)],
    "PANTOGRAPHS_5": lambda now: (2, 3, 1, 0)[_pantographs(now)],
    "PANTO_DISPLAY": _is_raised,
    "SANDING": _control("sander"),
    "WHEELSLIP": lambda now: now.engine["slipping"],
    "OVERSPEED": lambda now: _monitor(now, "overspeed") > 0,
    "PENALTY_APP": lambda now: (
        2 in (_monitor(now, "alerter"), _monitor(now, "overspeed")) or now.snapshot.outlook.tripped
    ),
    "DOORS_DISPLAY": lambda now: max(now.controls["doors_left"], now.controls["doors_right"]),
    "FRICTION_BRAKING": lambda now: now.body["cylinder_pa"] > 2 * PSI,
    "ORTS_2DEXTERNALWIPERS": _control("wipers"),
    "ORTS_PLAYER_DIESEL_ENGINE_STATE": _diesel_state,
    "ORTS_PLAYER_DIESEL_ENGINE_STARTER": lambda now: 0 < now.engine["running"] < RUNNING,
    "ORTS_PLAYER_DIESEL_ENGINE_STOPPER": lambda now: _diesel_state(now) == 3,
    **_breaker_readings("ORTS_CIRCUIT_BREAKER_"),
    **_breaker_readings("ORTS_TRACTION_CUT_OFF_RELAY_"),
    **dict.fromkeys(_ALWAYS_ON, lambda now: 1),
}
KNOWN_TYPES = (*_MEASURES, *_EFFORTS, *SHARES, *STATES)


def reading_of(control: CabControl) -> Reading | None:
    """In the control's own units. None if its type is unknown."""
    units = re.sub(r"[/µ]", "_", control.units).upper()
    if measure := _MEASURES.get(control.type):
        read, unit = measure.read, _UNITS.get(units, measure.unit)
        return lambda now: read(now) / unit
    if force := _EFFORTS.get(control.type):
        unit = _UNITS.get(units, 1.0)
        if units in _FORCE_UNITS:
            return lambda now: force(now) / unit
        top_a = control.scale[1] * unit
        return lambda now: force(now) / (now.engine_spec["max_force_n"] or 1) * (now.cab.max_current_a or top_a) / unit
    if _ALWAYS_OFF.fullmatch(control.type):
        return lambda now: 0
    return SHARES.get(control.type) or STATES.get(control.type)
