"""What each type of cab control shows. Values are SI here, and are converted by the control's units."""

import math
import re
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from runactivity.formats.cab_view import CabControl
from runactivity.formats.cells import DAY_S
from runactivity.formats.engine import CombinedControl
from runactivity.formats.units import INCH_OF_MERCURY, KPH, MPH, POUND, POUND_FORCE, PSI
from runactivity.simulator.physics.records import ELECTRIC, RUNNING
from runactivity.viewer.cab.footplate import Footplate, Reading
from runactivity.viewer.cab.switches import WORKED

CLEAREST = 7
_FULL_GLASS = 0.9  # Of a gauge's height.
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


def _limit(speed_mps: float) -> float:
    return speed_mps if math.isfinite(speed_mps) else 0.0


def _aspect(cab: Footplate) -> float:
    return signal.aspect if (signal := cab.next_signal) else CLEAREST


def _monitor(monitor: Any) -> int:
    """Quiet, alarm or penalty."""
    return 2 if monitor.penalty else int(monitor.alarm)


def _breaker_state(cab: Footplate) -> int:
    """Open, closing or closed. A diesel's relay has no life of its own, and is closed while the engine gives power."""
    if cab.kind != ELECTRIC:
        return 2 * cab.engine.powered
    return 2 if cab.engine.breaker_closed else int(cab.engine.supply_timer_s > 0)


def _share(amount: float, capacity: float) -> float:
    return amount / (capacity or 1.0)


def _diesel_state(cab: Footplate) -> int:
    """Stopped, starting, running or stopping."""
    return cab.engine.running or 3 * (cab.engine.rpm > 1)


def _pantographs(cab: Footplate) -> int:
    return (cab.controls.pantograph > 0) + 2 * (cab.controls.pantograph_2 > 0)


def _is_raised(cab: Footplate) -> bool:
    return cab.kind == ELECTRIC and max(cab.engine.pantographs) >= 1


def combined_handle(cab: Footplate) -> tuple[float, str]:
    """Where power gives way to braking, and the brake that it works."""
    handle = cab.train.spec.cab.combined_control or CombinedControl()
    return handle.split, "train_brake" if handle.brake.lower() == "train" else "dynamic_brake"


def _combined(cab: Footplate) -> float:
    split, brake = combined_handle(cab)
    braking, powering = cab.control(brake), cab.controls.throttle
    return split + (1 - split) * braking if braking > 0 and powering == 0 else split * (1 - powering)


def _oil_pressure(cab: Footplate) -> float:
    return (40 + 50 * _share(cab.engine.rpm, cab.engine_spec.max_rpm)) * PSI * (cab.engine.rpm > 1)


def _temperature(cab: Footplate) -> float:
    return 75 + 20 * _share(cab.engine.average_force_n, cab.engine_spec.max_force_n)


def _control(name: str) -> Reading:
    return attrgetter(f"controls.{name}")


def _breaker_readings(prefix: str) -> dict[str, Reading]:
    endings: dict[str, Reading] = {
        "STATE": _breaker_state,
        "CLOSED": lambda cab: _breaker_state(cab) == 2,
        "OPEN": lambda cab: _breaker_state(cab) < 2,
        "AUTHORIZED": lambda cab: 1,
        "OPEN_AND_AUTHORIZED": lambda cab: _breaker_state(cab) < 2,
        "DRIVER_OPENING_ORDER": lambda cab: 1 - cab.controls.breaker,
    }
    return {prefix + ending: read for ending, read in endings.items()}


MEASURES = {
    "SPEEDOMETER": _Scaled(lambda cab: abs(cab.body.speed_mps) + cab.engine.slip_mps, MPH),
    "SPEED_PROJECTED": _Scaled(lambda cab: cab.in_a_minute_mps, MPH),
    "SPEEDLIMIT": _Scaled(lambda cab: _limit(cab.now.limit_mps), MPH),
    "SPEEDLIM_DISPLAY": _Scaled(lambda cab: _limit((cab.snapshot.next_limit or (0, cab.now.limit_mps))[1]), MPH),
    "ACCELEROMETER": _Scaled(lambda cab: cab.acceleration_mps2),
    "MAIN_RES": _Scaled(lambda cab: cab.now.main_pa, PSI),
    "EQ_RES": _Scaled(lambda cab: cab.now.equalising_pa, PSI),
    "BRAKE_PIPE": _Scaled(lambda cab: cab.body.pipe_pa, PSI),
    "BRAKE_CYL": _Scaled(lambda cab: cab.body.cylinder_pa, PSI),
    "VACUUM_RESERVOIR_PRESSURE": _Scaled(lambda cab: cab.body.auxiliary_pa, INCH_OF_MERCURY),
    "STEAM_PR": _Scaled(lambda cab: cab.engine.boiler_pa, PSI),
    "STEAMCHEST_PR": _Scaled(lambda cab: cab.engine.boiler_pa * cab.controls.throttle, PSI),
    "LINE_VOLTAGE": _Scaled(lambda cab: cab.wire_volts * _is_raised(cab)),
    "RPM": _Scaled(lambda cab: cab.engine.rpm),
    "FUEL_GAUGE": _Scaled(lambda cab: cab.engine.fuel, 1e-3),
    "TENDER_WATER": _Scaled(lambda cab: cab.engine.tender_water_kg / 1000, 1e-3),
    "ORTS_OIL_PRESSURE": _Scaled(_oil_pressure, PSI),
    "ORTS_DIESEL_TEMPERATURE": _Scaled(_temperature),
    "ORTS_ODOMETER": _Scaled(lambda cab: cab.now.distance_m),
    "CLOCK": _Scaled(lambda cab: cab.snapshot.clock_s % DAY_S),
    "ORTS_HOURDIAL": _Scaled(lambda cab: cab.snapshot.clock_s / 3600 % 12),
    "ORTS_MINUTEDIAL": _Scaled(lambda cab: cab.snapshot.clock_s / 60 % 60),
    "ORTS_SECONDDIAL": _Scaled(lambda cab: cab.snapshot.clock_s // 1 % 60),
}
# Shown as a force or a current, as the control's units say.
EFFORTS: dict[str, Reading] = {
    **dict.fromkeys(
        ("AMMETER", "LOAD_METER", "ORTS_SIGNED_TRACTION_BRAKING"),
        lambda cab: abs(cab.engine.force_n) - cab.engine.dynamic_n,
    ),
    **dict.fromkeys(("AMMETER_ABS", "TRACTION_BRAKING"), lambda cab: abs(cab.engine.force_n) + cab.engine.dynamic_n),
    "DYNAMIC_BRAKE_FORCE": lambda cab: cab.engine.dynamic_n,
    "ORTS_SIGNED_TRACTION_TOTAL_BRAKING": lambda cab: abs(cab.engine.force_n) - cab.engine.dynamic_n - cab.body.brake_n,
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
    "BOILER_WATER": lambda cab: _FULL_GLASS * cab.water_glass,
    "SMALL_EJECTOR": lambda cab: cab.fixed.vacuum,  # It is what holds a vacuum brake off.
    "FIREBOX": lambda cab: _share(cab.engine.fire_kg, cab.engine_spec.ideal_fire_kg) / 2,
}
# The simulator has no battery, master key, radio or train heating, so their controls stand as in normal running.
_ALWAYS_ON = (
    *("ORTS_BATTERY_SWITCH_COMMAND_SWITCH", "ORTS_BATTERY_SWITCH_ON", "ORTS_MASTER_KEY", "ORTS_CURRENT_CAB_IN_USE"),
    *("ORTS_ELECTRIC_TRAIN_SUPPLY_COMMAND_SWITCH", "CAB_RADIO", "ORTS_ETCS"),
)
_ALWAYS_OFF = re.compile(
    r"ORTS_(BATTERY_SWITCH_COMMAND_BUTTON_\w+|OTHER_CAB_IN_USE|SERVICE_RETENTION\w+|TCS\d+|PANTOGRAPH[34]|CYL_COMP"
    r"|QUICKRELEASE|OVERCHARGE|ODOMETER_\w+|LARGE_EJECTOR|WATER_SCOOP|BLOWDOWN_VALVE)"
    r"|VACUUM_EXHAUSTER|STEAM_HEAT|STEAMHEAT_PRESSURE"
)
# A whole number, which picks a frame.
STATES: dict[str, Reading] = {
    **{name: _control(switch.control) for name, switch in WORKED.items() if not switch.is_gradual},
    **dict.fromkeys(
        ("DIRECTION", "DIRECTION_DISPLAY"),
        lambda cab: 1 + (cab.controls.reverser > 0) - (cab.controls.reverser < 0),
    ),
    "ALERTER_DISPLAY": lambda cab: _monitor(cab.now.alerter),
    "ASPECT_DISPLAY": _aspect,
    "GEARS_DISPLAY": lambda cab: cab.engine.gear,
    "PANTOGRAPHS_4": _pantographs,
    "PANTOGRAPHS_4C": lambda cab: (0, 1, 3, 2)[_pantographs(cab)],
    "PANTOGRAPHS_5": lambda cab: (2, 3, 1, 0)[_pantographs(cab)],
    "PANTO_DISPLAY": _is_raised,
    "SANDING": _control("sander"),
    "WHEELSLIP": lambda cab: cab.is_slipping,
    "OVERSPEED": lambda cab: _monitor(cab.now.overspeed) > 0,
    "PENALTY_APP": lambda cab: cab.now.alerter.penalty or cab.now.overspeed.penalty or cab.snapshot.outlook.tripped,
    "ORTS_ELECTRIC_TRAIN_SUPPLY_ON": lambda cab: cab.engine.powered,
    "DOORS_DISPLAY": lambda cab: max(cab.controls.doors_left, cab.controls.doors_right),
    "FRICTION_BRAKING": lambda cab: cab.body.cylinder_pa > 2 * PSI,
    "ORTS_2DEXTERNALWIPERS": _control("wipers"),
    "ORTS_PLAYER_DIESEL_ENGINE_STATE": _diesel_state,
    "ORTS_PLAYER_DIESEL_ENGINE_STARTER": lambda cab: 0 < cab.engine.running < RUNNING,
    "ORTS_PLAYER_DIESEL_ENGINE_STOPPER": lambda cab: _diesel_state(cab) == 3,
    **_breaker_readings("ORTS_CIRCUIT_BREAKER_"),
    **_breaker_readings("ORTS_TRACTION_CUT_OFF_RELAY_"),
    **dict.fromkeys(_ALWAYS_ON, lambda cab: 1),
}


def reading_of(control: CabControl) -> Reading | None:
    """In the control's own units. None if its type is unknown."""
    units = re.sub(r"[/µ]", "_", control.units).upper()
    if measure := MEASURES.get(control.type):
        read, unit = measure.read, _UNITS.get(units, measure.unit)
        return lambda cab: read(cab) / unit
    if force := EFFORTS.get(control.type):
        unit = _UNITS.get(units, 1.0)
        if units in _FORCE_UNITS:
            return lambda cab: force(cab) / unit
        top_a = control.scale[1] * unit
        return lambda cab: (
            _share(force(cab), cab.engine_spec.max_force_n) * (cab.train.spec.cab.max_current_a or top_a) / unit
        )
    if _ALWAYS_OFF.fullmatch(control.type):
        return lambda cab: 0
    return SHARES.get(control.type) or STATES.get(control.type)
