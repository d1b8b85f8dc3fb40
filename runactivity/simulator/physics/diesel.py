"""Diesel engines: speed, fuel, starting and stopping, and the force through a generator or a gearbox."""

import math

from runactivity.jit import Floats, Record, subkernel
from runactivity.simulator.physics.records import NO_TABLE, RUNNING, STARTING, STOPPED, TICK_S
from runactivity.simulator.physics.tables import approach, clamp, look_up, look_up_family

CRANKING_SHARE = 0.15  # Of idle speed, gained each second.
SLIPPING_SHARE = 0.6  # Of top speed. Up to this the fluid coupling lets the engine outrun the wheels.


@subkernel
def run_diesel(
    spec: Record, engine: Record, tables: Floats, switched_on: bool, throttle: float, speed_mps: float
) -> None:
    if not switched_on or engine.fuel <= 0.0:
        engine.running = STOPPED
    elif engine.running == STOPPED:
        engine.running = STARTING
    wanted = look_up(tables, spec.rpm_table, throttle) if engine.running == RUNNING else 0.0
    geared = _geared_rpm(spec, engine.gear, speed_mps) if engine.gear > 0 else 0.0
    if engine.gear > 0:
        wanted = min(wanted, max(SLIPPING_SHARE * spec.max_rpm, spec.idle_rpm))
    if engine.running == STARTING:
        engine.rpm += CRANKING_SHARE * spec.idle_rpm * TICK_S
        if engine.rpm >= 1.1 * spec.idle_rpm:
            engine.running = RUNNING
    elif engine.running == RUNNING and geared > wanted:
        engine.rpm = min(geared, 1.2 * spec.max_rpm)
    else:
        falling = 1 if wanted < engine.rpm else 0
        rate = min(math.sqrt(2.0 * spec.rpm_rates[2 + falling] * abs(wanted - engine.rpm)), spec.rpm_rates[falling])
        engine.rpm = approach(engine.rpm, wanted, rate * TICK_S)
    engine.powered = engine.running == RUNNING
    if engine.powered:
        engine.fuel = max(engine.fuel - look_up(tables, spec.fuel_table, engine.rpm) * TICK_S, 0.0)


@subkernel
def _geared_rpm(spec: Record, gear: int, speed_mps: float) -> float:
    return spec.max_rpm * speed_mps / spec.gear_speeds_mps[gear - 1]


@subkernel
def choose_gear(spec: Record, engine: Record, lever: float, automatic: bool, throttle: float, speed_mps: float) -> None:
    if not (automatic or spec.automatic_gears):
        engine.gear = int(clamp(lever, 0.0, spec.gear_count))
    elif throttle <= 0.0:
        engine.gear = 0
    elif engine.gear == 0 or (
        engine.gear < spec.gear_count and speed_mps > spec.gear_up * spec.gear_speeds_mps[engine.gear - 1]
    ):
        engine.gear += 1
    elif engine.gear > 1 and speed_mps < min(
        spec.gear_down * spec.gear_speeds_mps[engine.gear - 1],
        0.9 * spec.gear_up * spec.gear_speeds_mps[engine.gear - 2],
    ):
        engine.gear -= 1


@subkernel
def engine_braking_n(spec: Record, engine: Record, throttle: float) -> float:
    return spec.coasting_n if throttle <= 0.0 and engine.gear >= spec.braking_from_gear else 0.0


@subkernel
def diesel_force(spec: Record, engine: Record, tables: Floats, throttle: float, speed_mps: float) -> float:
    """A diesel has no cut-off at its top speed, as content expects."""
    speed_mps = max(speed_mps, 1e-3)
    if spec.gear_count > 0:
        if engine.gear == 0:
            return 0.0
        governed = clamp(20.0 * (1.05 - speed_mps / spec.gear_speeds_mps[engine.gear - 1]), 0.0, 1.0)
        rpm = clamp(engine.rpm, spec.idle_rpm, spec.max_rpm)
        force_n = throttle * spec.gear_forces_n[engine.gear - 1] * look_up(tables, spec.torque_table, rpm)
        return governed * min(force_n, look_up(tables, spec.power_table, rpm) / speed_mps)
    reached = min(throttle, look_up(tables, spec.throttle_table, engine.rpm))
    if spec.force_table != NO_TABLE:
        return look_up_family(tables, spec.force_table, reached, speed_mps)
    power_w = reached * spec.max_power_w * clamp(2.0 - speed_mps / spec.unloading_mps, 0.0, 1.0)
    return min(throttle * spec.max_force_n, power_w / speed_mps)
