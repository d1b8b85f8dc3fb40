"""One train's tick, as its stages."""

from runactivity.jit import Floats, Record, Records, kernel, subkernel
from runactivity.simulator.physics.brake_pipe import flow_along_pipe, run_compressor, work_brake_valve
from runactivity.simulator.physics.brakes import add_brake_forces, work_valves
from runactivity.simulator.physics.driver import THINK_TICKS, drive, follow_limits
from runactivity.simulator.physics.monitors import watch_driver
from runactivity.simulator.physics.motion import move_vehicles, stop_at_buffers
from runactivity.simulator.physics.records import TICK_S, TICKS_PER_S
from runactivity.simulator.physics.resistance import set_gravity_and_resistance
from runactivity.simulator.physics.traction import add_traction

OVERSPEED_MARGIN_MPS = 1.0


@kernel
def advance_train(
    ticks: int,
    rules_row: Records,
    spec_row: Records,
    body_specs: Records,
    engine_specs: Records,
    tables: Floats,
    pieces: Records,
    limits: Records,
    train_row: Records,
    bodies: Records,
    engines: Records,
    scratch: Floats,
) -> None:
    rules, spec, train = rules_row[0], spec_row[0], train_row[0]
    for _ in range(ticks):
        if train.tick % TICKS_PER_S == 0:
            train.impulse_ns = train.peak_coupler_n = 0.0
            train.slipped = train.skidded = False
        front = 0 if train.direction > 0.0 else len(bodies) - 1
        front_m = bodies[front].position_m * train.direction + body_specs[front].length_m / 2
        follow_limits(train, limits, front_m)
        if train.autopilot and train.tick % THINK_TICKS == 0:
            drive(train, spec, body_specs, bodies, engine_specs, engines, limits, front_m)
        if spec.lead_engine >= 0:
            watch_driver(train, spec, rules)
            run_compressor(train, spec, engines)
            work_brake_valve(train, spec, body_specs, bodies)
        flow_along_pipe(spec, body_specs, bodies)
        work_valves(train, spec, rules, body_specs, bodies)
        set_gravity_and_resistance(train, rules, body_specs, bodies, pieces)
        add_traction(train, spec, rules, bodies, engine_specs, engines, tables)
        add_brake_forces(train, rules, body_specs, bodies, tables)
        move_vehicles(body_specs, bodies, scratch)
        stop_at_buffers(train, body_specs, bodies, pieces)
        _take_readings(train, spec, rules, body_specs, bodies)


@subkernel
def _take_readings(train: Record, spec: Record, rules: Record, specs: Records, bodies: Records) -> None:
    momentum, peak_n = 0.0, train.peak_coupler_n
    for i in range(len(bodies)):
        body = bodies[i]
        momentum += specs[i].mass_kg * body.speed_mps
        peak_n = max(peak_n, abs(body.coupler_n))
        if rules.breaking_couplers and body.coupler_n > specs[i].breaking_n:
            body.parted = train.parted = True
    train.speed_mps, train.peak_coupler_n = momentum / spec.mass_kg, peak_n
    speed_mps = abs(train.speed_mps)
    train.distance_m += speed_mps * TICK_S
    train.max_speed_mps = max(train.max_speed_mps, speed_mps)
    train.overspeed_s += TICK_S * (speed_mps > train.limit_mps + OVERSPEED_MARGIN_MPS)
    train.impulse_ns += train.tractive_n * TICK_S
    train.tick += 1
