"""Controls and gauges in words: the rows of the driving display, and what confirms a control."""

from typing import NamedTuple

from runactivity.simulator.brake_handles import notch_name
from runactivity.simulator.levers import Lever
from runactivity.simulator.physics.records import DIESEL, ELECTRIC, NO_TABLE, RUNNING, STEAM, UNPOWERED
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.hud.style import AMBER, BLUE, GREEN, ORANGE, RED, WHITE, Colour
from runactivity.viewer.hud.units import DisplayUnits, slope


class Row(NamedTuple):
    label: str
    value: str
    colour: Colour = WHITE
    share: float | None = None  # Drawn as a bar, which then takes the colour.


_NOTCHES = {"release": "Release", "fullquickrelease": "Quick release", "overcharge": "Overcharge", "apply": "Apply"}
_NOTCHES |= {"emergency": "Emergency", "fullservice": "Full service", "suppression": "Suppression", "dummy": ""}
_NOTCHES |= dict.fromkeys(("hold", "holdlapped", "selflap", "ephold"), "Lap")
_NOTCHES |= {"running": "Running", "neutralhandleoff": "Isolated"}
_POSITIONS = {
    **dict.fromkeys(("pantograph", "pantograph_2"), ("Down", "Up")),
    **dict.fromkeys(("doors_left", "doors_right", "cylinder_cocks", "mirrors"), ("Shut", "Open")),
    **dict.fromkeys(("engine", "other_engines"), ("Stop", "Run")),
    "breaker": ("Open", "Closed"),
    "hoses": ("Parted", "Joined"),
    "headlight": ("Off", "Dim", "Bright"),
    "retainers": ("Off", "Slow release", "Low pressure", "High pressure"),
}
_TITLES = {"doors_left": "Left doors", "doors_right": "Right doors", "hoses": "Brake hoses", "engine": "Diesel engine"}
_STEAM_TITLES = {"throttle": "Regulator", "reverser": "Cut-off"}
_SHOWN_WHEN_ON = (
    *("emergency", "bail_off", "handbrakes", "retainers", "sander", "horn", "bell", "alerter_reset"),
    *("cylinder_cocks", "shovel", "doors_left", "doors_right", "wipers", "refuel"),
)
_STEAM_ONLY = ("cylinder_cocks", "manual_firing", "firing_rate", "shovel", "fire_door", "blower", "damper", "injector")
_FITTED_TO = {"pantograph": ELECTRIC, "breaker": ELECTRIC, "other_engines": DIESEL} | dict.fromkeys(_STEAM_ONLY, STEAM)


def is_fitted(control: str, cab: Footplate) -> bool:
    """One key may work different controls on different kinds of engine."""
    return next((kind for start, kind in _FITTED_TO.items() if control.startswith(start)), cab.kind) == cab.kind


def title(control: str, cab: Footplate) -> str:
    named = _TITLES | _STEAM_TITLES if cab.kind == STEAM else _TITLES
    return named.get(control) or control.replace("_", " ").capitalize()


def position(control: str, cab: Footplate) -> str:
    value, lever = cab.control(control), cab.levers[control]
    if control == "reverser":
        direction = "Forward" if value > 0 else "Reverse" if value < 0 else "Neutral"
        return f"{direction} {abs(value):.0%}" if 0 < abs(value) < 1 else direction
    if control in ("train_brake", "engine_brake"):
        return _brake_position(lever, value)
    if control == "gear":
        return f"{value:.0f}" if value else "Neutral"
    if lever.step < 1 or control in ("throttle", "dynamic_brake"):
        return f"{value:.0%}"
    names = _POSITIONS.get(control, ("Off", "On"))
    return names[min(round(abs(value)), len(names) - 1)]


def _brake_position(lever: Lever, value: float) -> str:
    notch, fraction = lever.notch_at(value)
    name = _NOTCHES.get(notch_name(notch), "Service")
    if not name:
        return f"{value:.0%}"
    if not notch.smooth or name == "Release":
        return name
    return "Least service" if name == "Service" and fraction < 0.005 else f"{name} {fraction:.0%}"


def lever_readings(cab: Footplate) -> list[Row]:
    def lever(control: str, colour: Colour) -> Row:
        share = cab.control(control) / (cab.levers[control].maximum or 1)
        return Row(title(control, cab), position(control, cab), colour, share)

    rows = [
        Row(title("reverser", cab), position("reverser", cab)),
        lever("throttle", GREEN),
        lever("train_brake", ORANGE),
        lever("engine_brake", ORANGE),
    ]
    has_dynamic_brake = cab.kind != UNPOWERED and cab.engine_spec.dynamic_table != NO_TABLE
    return [*rows, lever("dynamic_brake", BLUE)] if has_dynamic_brake else rows


def line_readings(cab: Footplate, units: DisplayUnits) -> list[Row]:
    return [Row("Limit", units.limit(cab.now.limit_mps)), Row("Gradient", slope(cab.gradient))]


def brake_readings(cab: Footplate, units: DisplayUnits) -> list[Row]:
    def both_ends(name: str, vacuum: bool) -> str:
        here, far = (units.pressure(pascals, vacuum) for pascals in cab.pressures(name))
        return f"{here.split()[0]}, rear {far}"

    return [
        Row("Brake pipe", both_ends("pipe_pa", cab.fixed.vacuum)),
        Row("Cylinder", both_ends("cylinder_pa", False)),
        Row("Main reservoir", units.pressure(cab.now.main_pa) + " ▲" * bool(cab.now.compressor_on)),
    ]


def engine_readings(cab: Footplate, units: DisplayUnits) -> list[Row]:
    spec, engine = cab.engine_spec, cab.engine
    if cab.kind == ELECTRIC:
        raised = ", ".join(
            "up" if height >= 1 else "down" if height <= 0 else "moving" for height in engine.pantographs
        )
        breaker = "Closed" if engine.breaker_closed else "Waiting" if cab.controls.breaker else "Open"
        return [
            Row("Pantographs", raised.capitalize()),
            Row("Breaker", breaker),
            Row("Power", *(("On", WHITE) if engine.powered else ("Off", AMBER))),
        ]
    if cab.kind == DIESEL:
        running = ("Stopped", "Starting", f"{engine.rpm:.0f} rpm")[engine.running]
        return [
            Row("Engine", running, WHITE if engine.running == RUNNING else AMBER),
            *[Row("Gear", str(engine.gear or "Neutral"))] * bool(spec.gear_count),
            _level("Fuel", engine.fuel, spec.fuel_capacity),
        ]
    return _steam_readings(cab, units) if cab.kind == STEAM else []


def lit_switches(cab: Footplate) -> list[Row]:
    """What is usually off, and is now on."""
    lit = [control for control in _SHOWN_WHEN_ON if cab.control(control)]
    lit += [control for control in ("hoses", "other_engines") if not cab.control(control)]
    rows = [Row(title(name, cab), position(name, cab), AMBER) for name in lit if is_fitted(name, cab)]
    rows += [Row("Wheels", "Slipping", RED)] * cab.is_slipping
    return rows + [Row("Autopilot", "On", BLUE)] * bool(cab.now.autopilot)


def _level(label: str, amount: float, full: float) -> Row:
    share = amount / (full or 1)
    return Row(label, f"{share:.0%}", BLUE if share > 0.15 else RED, share)


def _steam_readings(cab: Footplate, units: DisplayUnits) -> list[Row]:
    spec, engine, controls = cab.engine_spec, cab.engine, cab.controls
    rows = [
        Row("Boiler", units.pressure(engine.boiler_pa) + ", blowing off" * bool(engine.safety_valve)),
        Row("Steam, kg/s", f"{engine.steam_made_kg_s:.1f} made, {engine.steam_used_kg_s:.1f} used"),
        _level("Water glass", cab.water_glass, 1.0),
        _level("Coal", engine.fuel, spec.fuel_capacity),
        _level("Tender water", engine.tender_water_kg, spec.water_capacity_kg),
        Row("Fireman", "You" if controls.manual_firing else "Automatic"),
    ]
    if not controls.manual_firing:
        return rows
    injectors = (controls.injector_1, controls.injector_1_flow), (controls.injector_2, controls.injector_2_flow)
    return [
        *rows,
        Row("Fire; firing", f"{engine.fire_kg / spec.ideal_fire_kg:.0%}; {controls.firing_rate:.0%}"),
        Row("Blower; damper", f"{controls.blower:.0%}; {controls.damper:.0%}"),
        Row("Fire door", f"{controls.fire_door:.0%}"),
        Row("Injectors", ", ".join(f"{flow:.0%} {'on' if is_on else 'off'}" for is_on, flow in injectors)),
    ]
