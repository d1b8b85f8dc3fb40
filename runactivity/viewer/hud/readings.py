"""The rows of the driving display, as text."""

import math
from dataclasses import dataclass

from runactivity.formats.units import FOOT, INCH_OF_MERCURY, KPH, MPH, PSI
from runactivity.simulator.brake_handles import notch_name
from runactivity.simulator.physics.records import DIESEL, ELECTRIC, STEAM
from runactivity.simulator.physics.steam import FULL_WATER, LOW_WATER, WATER_KG_M3
from runactivity.simulator.snapshot import Snapshot

Row = tuple[str, str]
_NOTCH_LABELS = {
    "release": "Release",
    "fullquickrelease": "Quick release",
    "overcharge": "Overcharge",
    "emergency": "Emergency",
}
_NOTCH_LABELS |= {"fullservice": "Full service", "suppression": "Suppression", "running": "Running", "apply": "Apply"}
_NOTCH_LABELS |= dict.fromkeys(("hold", "holdlapped", "selflap", "ephold"), "Lap") | {"neutralhandleoff": "Isolated"}
_SWITCHES = {
    "emergency": "Emergency button",
    "bail_off": "Bail off",
    "handbrakes": "Handbrakes",
    "retainers": "Retainers",
}
_SWITCHES |= {"sander": "Sander", "horn": "Horn", "bell": "Bell", "cylinder_cocks": "Cylinder cocks"}
_SWITCHES |= {"alerter_reset": "Alerter reset", "shovel": "Shovel"}


@dataclass(frozen=True, slots=True)
class Units:
    metric: bool

    def speed(self, mps: float) -> str:
        return f"{mps / KPH:.0f} km/h" if self.metric else f"{mps / MPH:.0f} mph"

    def distance(self, metres: float) -> str:
        if self.metric:
            return f"{metres:.0f} m" if abs(metres) < 1000 else f"{metres / 1000:.1f} km"
        return f"{metres / FOOT / 3:.0f} yd" if abs(metres) < 800 else f"{metres / FOOT / 5280:.1f} mi"

    def pressure(self, pascals: float, vacuum: bool = False) -> str:
        if vacuum:
            return f"{pascals / INCH_OF_MERCURY:.0f} inHg"
        return f"{pascals / 1e5:.1f} bar" if self.metric else f"{pascals / PSI:.0f} psi"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}:{second:02}"


def driving_rows(snapshot: Snapshot, units: Units) -> list[Row]:
    train = snapshot.player
    now, fixed, bodies = train.state.whole[0], train.spec.whole[0], train.state.bodies
    controls, lead = now.controls, bodies[fixed.lead]
    gradient = train.way.pieces["gradient"][min(lead.piece, len(train.way.pieces) - 1)] * fixed.facing
    direction = "Forward" if controls.reverser > 0 else "Reverse" if controls.reverser < 0 else "Neutral"
    rows = [
        ("Time", clock(snapshot.clock_s)),
        ("Speed", units.speed(abs(now.speed_mps))),
        ("Limit", units.speed(now.limit_mps) if 0 < now.limit_mps < 200 else "none"),
        *_limit_ahead(snapshot, units),
        ("Gradient", f"{100 * gradient:+.1f} %" if abs(gradient) >= 5e-4 else "level"),
        *_next_stop(snapshot, units),
        (
            "Direction",
            direction + (f", cut-off {abs(controls.reverser):.0%}" if 0 < abs(controls.reverser) < 1 else ""),
        ),
        ("Throttle", f"{controls.throttle:.0%}"),
        ("Train brake", f"{now.brake_share:.0%}" if now.autopilot else _brake_handle(snapshot)),
        (
            "   Pipe",
            f"{units.pressure(lead.pipe_pa, fixed.vacuum)}, rear {units.pressure(bodies[-1].pipe_pa, fixed.vacuum)}",
        ),
        ("   Cylinder", f"{units.pressure(lead.cylinder_pa)}, rear {units.pressure(bodies[-1].cylinder_pa)}"),
        ("   Main reservoir", units.pressure(now.main_pa) + ", charging" * bool(now.compressor_on)),
        ("Engine brake", f"{controls.engine_brake:.0%}"),
    ]
    if (train.spec.engines["dynamic_table"] >= 0).any():
        rows.append(("Dynamic brake", f"{controls.dynamic_brake:.0%}"))
    rows += _engine_rows(snapshot, units)
    rows += [("Other engines", "Stopped")] * (not controls.other_engines)
    rows += [(label, "On") for name, label in _SWITCHES.items() if controls[name]]
    return rows + [("Brake hoses", "Open")] * (not controls.hoses) + [("Autopilot", "On")] * bool(now.autopilot)


def warning(snapshot: Snapshot) -> str:
    """The most pressing thing that the driver should know."""
    state = snapshot.player.state
    now, controls = state.whole[0], state.whole[0].controls
    wants_to_start = controls.throttle > 0 and abs(now.speed_mps) < 0.1 and not now.autopilot
    warnings = (
        (now.alerter.penalty or now.overspeed.penalty, "Penalty brake"),
        (now.alerter.alarm, "Alerter: press Z"),
        (now.overspeed.alarm or abs(now.speed_mps) > now.limit_mps + 1.5, "Too fast"),
        (state.engines["slipping"].any(), "Wheel slip"),
        (state.bodies["skidding"].any(), "Wheels skidding"),
        (wants_to_start and controls.reverser == 0, "The reverser is in neutral"),
        (wants_to_start and not state.engines["powered"].any(), "The engine has no power"),
        (wants_to_start and now.brake_n > abs(now.tractive_n), "The brakes are on"),
    )
    return next((text for applies, text in warnings if applies), "")


def _brake_handle(snapshot: Snapshot) -> str:
    value = snapshot.player.state.whole[0].controls.train_brake
    notch, fraction = snapshot.levers["train_brake"].notch_at(value)
    label = _NOTCH_LABELS.get(notch_name(notch), "Service")
    return f"{label} {fraction:.0%}" if notch.smooth else label


def _limit_ahead(snapshot: Snapshot, units: Units) -> list[Row]:
    if snapshot.next_limit is None:
        return []
    away_m, speed_mps = snapshot.next_limit
    return [("   Next", f"{units.speed(speed_mps)} in {units.distance(away_m)}")]


def _next_stop(snapshot: Snapshot, units: Units) -> list[Row]:
    call = snapshot.next_call
    if call is None:
        return []
    if snapshot.leave_at_s is not None:
        return [("At", call.station), ("   Depart", clock(snapshot.leave_at_s))]
    away = "" if math.isnan(snapshot.call_distance_m) else f" in {units.distance(snapshot.call_distance_m)}"
    return [("Next stop", call.station + away), ("   Due", clock(call.booked_arrival_s))]


def _engine_rows(snapshot: Snapshot, units: Units) -> list[Row]:
    train = snapshot.player
    row = train.spec.whole["lead_engine"][0]
    spec, engine, controls = train.spec.engines[row], train.state.engines[row], train.state.whole[0].controls
    fuel = f"{engine.fuel / (spec.fuel_capacity or 1):.0%}"
    if spec.kind == ELECTRIC:
        raised = ", ".join(
            "up" if height >= 1 else "down" if height <= 0 else "moving" for height in engine.pantographs
        )
        return [
            ("Pantographs", raised),
            ("Breaker", "Closed" if engine.breaker_closed else "Waiting" if controls.breaker else "Open"),
        ]
    if spec.kind == DIESEL:
        gear = [("Gear", str(engine.gear or "Neutral"))] * bool(spec.gear_count)
        return [("Engine", ("Stopped", "Starting", f"{engine.rpm:.0f} rpm")[engine.running]), *gear, ("Fuel", fuel)]
    if spec.kind != STEAM:
        return []
    glass = (engine.boiler_water_kg / WATER_KG_M3 / spec.boiler_m3 - LOW_WATER) / (FULL_WATER - LOW_WATER)
    rows = [
        ("Boiler", units.pressure(engine.boiler_pa) + ", blowing off" * bool(engine.safety_valve)),
        ("   Steam", f"{engine.steam_made_kg_s:.1f} made, {engine.steam_used_kg_s:.1f} used, kg/s"),
        ("   Water glass", f"{glass:.0%}"),
        ("Tender", f"coal {fuel}, water {engine.tender_water_kg / spec.water_capacity_kg:.0%}"),
        ("Fireman", "You" if controls.manual_firing else "Automatic"),
    ]
    by_hand = [
        ("   Fire", f"{engine.fire_kg / spec.ideal_fire_kg:.0%}, firing {controls.firing_rate:.0%}"),
        ("   Air", f"blower {controls.blower:.0%}, damper {controls.damper:.0%}, door {controls.fire_door:.0%}"),
        (
            "   Injectors",
            ", ".join(
                f"{controls[f'injector_{n}_flow']:.0%} {'on' if controls[f'injector_{n}'] else 'off'}" for n in (1, 2)
            ),
        ),
    ]
    return rows + by_hand * bool(controls.manual_firing)
