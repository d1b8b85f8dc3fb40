"""What all engines share: the leader's levers, derating, grip on the rail and the dynamic brake."""

import numpy as np

from runactivity.formats.units import PSI
from runactivity.jit import Floats, Record, Records, subkernel
from runactivity.simulator.physics.diesel import choose_gear, diesel_force, engine_braking_n, run_diesel
from runactivity.simulator.physics.electric import electric_force, supply_electric
from runactivity.simulator.physics.records import DIESEL, ELECTRIC, GRAVITY, NO_TABLE, STEAM, TICK_S
from runactivity.simulator.physics.steam import fire_boiler, work_cylinders
from runactivity.simulator.physics.tables import clamp, look_up_family

SANDING_ABOVE_PA = 80 * PSI
WHEELSET_SHARE = 0.15  # The spinning parts' inertia, as a share of the mass on the driven wheels.
SPINNING_GRIP = 0.55  # What is left of the peak grip once the wheels spin freely.
MAX_SLIP_MPS = 15.0


@subkernel
def add_traction(
    train: Record, train_spec: Record, rules: Record, bodies: Records, specs: Records, engines: Records, tables: Floats
) -> None:
    controls = train.controls
    throttle = 0.0 if _power_is_cut(train, train_spec, bodies) else controls.throttle
    direction = train_spec.facing * np.sign(controls.reverser)
    train.tractive_n = 0.0
    for e in range(len(engines)):
        spec, engine = specs[e], engines[e]
        body = bodies[spec.vehicle]
        rail_mps = abs(body.speed_mps)
        wheel_mps = rail_mps + engine.slip_mps
        force_n, fuel, water_kg = 0.0, engine.fuel, engine.tender_water_kg
        if spec.kind == ELECTRIC:
            supply_electric(controls, rules, spec, engine)
            force_n = electric_force(spec, tables, throttle, wheel_mps)
        elif spec.kind == DIESEL:
            if spec.gear_count > 0:
                choose_gear(spec, engine, controls.gear, train.autopilot, throttle, wheel_mps)
                body.holding_n += engine_braking_n(spec, engine, throttle)
            switch = controls.engine if e == train_spec.lead_engine else controls.other_engines
            run_diesel(spec, engine, tables, switch > 0.0, throttle, wheel_mps)
            force_n = diesel_force(spec, engine, tables, throttle, wheel_mps)
            train.diesel_m3 += fuel - engine.fuel
        elif spec.kind == STEAM:
            force_n = work_cylinders(controls, spec, engine, tables, throttle, wheel_mps)
            by_hand = controls.manual_firing > 0.0 and e == train_spec.lead_engine and not train.autopilot
            fire_boiler(controls, spec, engine, not by_hand)
            train.coal_kg += fuel - engine.fuel
            train.water_kg += water_kg - engine.tender_water_kg
        if direction == 0.0 or throttle <= 0.0 or body.cut_out or body.cylinder_pa > spec.power_cut_pa:
            force_n = 0.0
        force_n *= (engine.powered or spec.kind == STEAM) * max(1.0 - engine.average_force_n * spec.derating, 0.0)
        engine.average_force_n += (force_n - engine.average_force_n) * TICK_S / spec.derating_s

        grip_n = _grip_n(train, rules, spec, rail_mps)
        engine.force_n = direction * _through_the_wheels(rules, spec, engine, force_n, grip_n)
        body.force_n += engine.force_n
        train.electric_j += abs(engine.force_n) * wheel_mps * TICK_S * (spec.kind == ELECTRIC)
        _brake_dynamically(train, train_spec, spec, engine, body, tables, grip_n)
        train.tractive_n += engine.force_n * train_spec.facing - engine.dynamic_n
        train.slipped |= engine.slipping
    controls.shovel = 0.0


@subkernel
def _power_is_cut(train: Record, spec: Record, bodies: Records) -> bool:
    return (
        (train.alerter.penalty and spec.alerter.cuts_power)
        or (train.overspeed.penalty and spec.overspeed.cuts_power)
        or train.controls.emergency > 0.0
        or train.parted
        or train.controls.doors_left + train.controls.doors_right > 0.0
        or bodies[0].front_hose_open
        or bodies[len(bodies) - 1].rear_hose_open
    )


@subkernel
def _grip_n(train: Record, rules: Record, spec: Record, speed_mps: float) -> float:
    if rules.simple_adhesion:
        grip = 7.5 / (speed_mps + 44.0) + 0.161
    else:
        grip = spec.adhesion[0] / (3.6 * speed_mps + spec.adhesion[1]) + spec.adhesion[2]
    if train.controls.sander > 0.0 and speed_mps < spec.sanding_below_mps and train.main_pa > SANDING_ABOVE_PA:
        grip *= rules.sand_grip
    return grip * rules.weather_grip * rules.adhesion_factor * spec.driven_kg * GRAVITY


@subkernel
def _through_the_wheels(rules: Record, spec: Record, engine: Record, force_n: float, grip_n: float) -> float:
    """Gripping wheels pass on all of the force. Past the peak they spin up, and grip falls as they do."""
    if spec.anti_slip or rules.simple_adhesion:
        engine.slipping = force_n > grip_n
        return force_n if force_n <= grip_n else grip_n * (1.0 if spec.anti_slip else spec.slipping_grip)
    if engine.slip_mps == 0.0 and force_n <= grip_n:
        engine.slipping = False
        return force_n
    past_peak = 1.0 + 3.6 * engine.slip_mps * grip_n / (spec.driven_kg * GRAVITY * spec.adhesion[3])
    passed_n = grip_n * (SPINNING_GRIP + (1.0 - SPINNING_GRIP) * 2.0 * past_peak / (past_peak**2 + 1.0))
    spin_up_mps = (force_n - passed_n) * TICK_S / (WHEELSET_SHARE * spec.driven_kg)
    engine.slip_mps = clamp(engine.slip_mps + spin_up_mps, 0.0, MAX_SLIP_MPS)
    engine.slipping = engine.slip_mps > 0.0
    return passed_n


@subkernel
def _brake_dynamically(
    train: Record, train_spec: Record, spec: Record, engine: Record, body: Record, tables: Floats, grip_n: float
) -> None:
    setting = train.controls.dynamic_brake
    if train_spec.blended:
        setting = max(setting, min((train_spec.system_pa - train.equalising_pa) / train_spec.full_service_pa, 1.0))
    engine.dynamic_n = 0.0
    if setting <= 0.0 or spec.dynamic_table == NO_TABLE or train.controls.throttle > 0.0 or not engine.powered:
        engine.dynamic_timer_s = 0.0
    elif engine.dynamic_timer_s < spec.dynamic_delay_s:
        engine.dynamic_timer_s += TICK_S
    else:
        engine.dynamic_n = min(look_up_family(tables, spec.dynamic_table, setting, abs(body.speed_mps)), grip_n)
        body.holding_n += engine.dynamic_n
        if spec.auto_bail_off and engine.dynamic_n > 0.0:
            body.cylinder_pa = train.direct_pa
