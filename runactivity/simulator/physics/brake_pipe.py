"""The driver's brake valve, the compressor, and the air that runs along the train.

The pipe follows the telegraph equation: air has inertia as well as friction. A change therefore travels
at WAVE_MPS, and over many seconds it spreads as Open Rails' diffusion does.
"""

from runactivity.formats.units import PSI
from runactivity.jit import Record, Records, subkernel
from runactivity.simulator.physics.records import ATMOSPHERE_PA, TICK_S
from runactivity.simulator.physics.tables import approach, clamp

WAVE_MPS = 255.0
SHORTEST_PIPE_M = 7.0  # The wave must not cross a whole vehicle in one tick.
INSTANT_CHARGING = 1000 * PSI  # Content that asks for this rate wants no delay at all.
VENT_SHARE = 0.3  # Of a vehicle's pipe, in one tick.


@subkernel
def _follow_demand(pressure_pa: float, demand: Record) -> float:
    if pressure_pa < demand.rise_to_pa:
        return approach(pressure_pa, demand.rise_to_pa, demand.rise_rate * TICK_S)
    if pressure_pa > demand.fall_to_pa:
        return approach(pressure_pa, demand.fall_to_pa, demand.fall_rate * TICK_S)
    return pressure_pa


@subkernel
def penalty_brake(monitor: Record, spec: Record) -> int:
    """0 for none, 1 for full service, 2 for emergency."""
    if not monitor.penalty:
        return 0
    return 2 if spec.emergency_brake else 1 if spec.full_brake else 0


@subkernel
def work_brake_valve(train: Record, spec: Record, specs: Records, bodies: Records) -> None:
    penalty = max(penalty_brake(train.alerter, spec.alerter), penalty_brake(train.overspeed, spec.overspeed))
    emergency = train.valve_emergency or train.controls.emergency > 0.0 or penalty == 2
    before_pa = train.equalising_pa
    if emergency:
        train.equalising_pa, train.wire = max(before_pa - spec.emergency_rate * TICK_S, 0.0), 1.0
    elif penalty == 1:
        full_service_pa = min(before_pa, spec.system_pa - spec.full_service_pa)
        train.equalising_pa, train.wire = approach(before_pa, full_service_pa, spec.application_rate * TICK_S), 1.0
    else:
        train.equalising_pa = _follow_demand(before_pa, train.pipe_demand)
        train.wire = train.wire if train.wire_demand < 0.0 else train.wire_demand
        if train.equalising_pa < before_pa == spec.system_pa:
            # Content's rates assume that the whole train hears at once; this makes up for the transit.
            train.equalising_pa = max(train.equalising_pa - spec.head_start_pa, train.pipe_demand.fall_to_pa)
    train.direct_pa = min(_follow_demand(train.direct_pa, train.direct_demand), train.main_pa)

    lead = bodies[spec.lead]
    if emergency and lead.pipe_pa > 0.1 * spec.system_pa and not spec.vacuum:
        lead.venting = True
    if train.valve_isolated and not emergency and penalty == 0:
        return
    hose_open = bodies[0].front_hose_open or bodies[len(bodies) - 1].rear_hose_open or train.parted
    if spec.charging_rate >= INSTANT_CHARGING and not hose_open:
        for i in range(len(bodies)):
            bodies[i].pipe_pa = bodies[i].chamber_pa = train.equalising_pa
        return
    # The valve passes air as readily as the pipe does, so waves that come back die here.
    change_pa = (train.equalising_pa - lead.pipe_pa) * spec.valve_share
    if change_pa < 0.0:
        inflow_pa = ATMOSPHERE_PA if spec.vacuum else lead.pipe_pa
        lead.pipe_pa += max(change_pa, -inflow_pa * TICK_S / (spec.emergency_s if emergency else spec.service_s))
    elif not hose_open:
        supply_pa = spec.system_pa if spec.vacuum else max(train.main_pa - lead.pipe_pa, 0.0)
        change_pa = min(change_pa, spec.charging_rate * TICK_S, supply_pa)
        lead.pipe_pa += change_pa
        if not spec.vacuum:
            train.main_pa = max(train.main_pa - change_pa * specs[spec.lead].pipe_m3 / spec.main_m3, 0.0)


@subkernel
def run_compressor(train: Record, spec: Record, engines: Records) -> None:
    working = 0
    for e in range(len(engines)):
        working += engines[e].powered
    if train.main_pa < spec.restart_pa:
        train.compressor_on = True
    if train.compressor_on:
        train.main_pa = min(train.main_pa + spec.compressor_rate * TICK_S * working / len(engines), spec.main_pa)
        train.compressor_on = train.main_pa < spec.main_pa and working > 0


@subkernel
def flow_along_pipe(spec: Record, specs: Records, bodies: Records) -> None:
    last = len(bodies) - 1
    from_front, front_parted = 0.0, False
    for i in range(last + 1):
        body, link = bodies[i], specs[i]
        to_rear = 0.0
        if i < last and not (body.parted or body.hose_apart or body.rear_cock_shut or bodies[i + 1].front_cock_shut):
            drop_pa = body.pipe_pa - bodies[i + 1].pipe_pa
            flow = (body.pipe_flow + link.pipe_push * drop_pa) * link.pipe_keep
            body.pipe_flow = flow if abs(flow) > 1e-6 else 0.0  # Denormal numbers are very slow.
            to_rear = flow * TICK_S + link.pipe_smoothing_m3 * drop_pa
        pipe_pa = body.pipe_pa + (from_front - to_rear) / link.pipe_m3 - spec.leak_rate * TICK_S
        if body.venting or body.parted or front_parted or body.front_hose_open or body.rear_hose_open:
            pipe_pa *= 1.0 - VENT_SHARE
        body.pipe_pa = clamp(pipe_pa, 0.0, 3e6) if pipe_pa > 1e-3 else 0.0
        from_front, front_parted = to_rear, body.parted
