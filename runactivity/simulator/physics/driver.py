"""The computer driver. It works the same levers, through the same physics, as a person does."""

import math

from runactivity.jit import Record, Records, subkernel
from runactivity.simulator.physics.records import STEAM, THROUGH_PIPE, TICK_S
from runactivity.simulator.physics.tables import clamp

THINK_TICKS = 5
THINK_S = THINK_TICKS * TICK_S
UNDER_LIMIT_MPS = 0.35
MAX_ACCELERATION_MPS2 = 1.1
HOLDING_SHARE = 0.6
LEAST_APPLICATION = 0.2  # Anything lighter, and ripples in the pipe release triple valves.
RECHARGING_S = 80.0
SANDING_BELOW_MPS = 15.0  # Once it grips again, it keeps sanding only while it is slow and wants more power.
STOP_WINDOW_M = 1.5
COAST_ABOVE, KEEP_BRAKING_ABOVE = 0.75, 0.4  # Shares of the planned deceleration.


@subkernel
def follow_limits(train: Record, limits: Records, front_m: float) -> None:
    while train.limit_row + 1 < len(limits) and limits[train.limit_row + 1].from_m <= front_m:
        train.limit_row += 1
    while train.limit_row > 0 and limits[train.limit_row].from_m > front_m:
        train.limit_row -= 1
    train.limit_mps = limits[train.limit_row].speed_mps


@subkernel
def drive(
    train: Record,
    spec: Record,
    specs: Records,
    bodies: Records,
    engine_specs: Records,
    engines: Records,
    limits: Records,
    front_m: float,
) -> None:
    speed = train.speed_mps * train.direction
    if train.stop_m - front_m < STOP_WINDOW_M * (speed < 0.3) or speed < -0.5:
        train.controls.throttle = train.controls.sander = 0.0
        _set_brake(train, spec, specs, bodies, max(HOLDING_SHARE, train.brake_share) if speed < 0.5 else 1.0)
        return
    wanted_mps2 = _wanted_acceleration(train, spec, limits, front_m, speed)
    force_n = spec.mass_kg * wanted_mps2 + train.resistance_n - train.gravity_n * train.direction
    if wanted_mps2 == 0.0 and train.brake_share == 0.0 and speed > 2.0:
        force_n = min(force_n, 0.0)

    share = clamp(-force_n / max(spec.brake_n, 1.0), 0.0, 1.0)
    share = share if share > 0.04 else 0.0
    if not spec.graduated:
        share, force_n = _spare_the_air(train, spec, bodies, limits[train.limit_row], share, force_n, speed)
    _set_brake(train, spec, specs, bodies, share)
    _set_power(train, spec, engine_specs, engines, force_n, speed)


@subkernel
def _spare_the_air(
    train: Record, spec: Record, bodies: Records, limit: Record, share: float, force_n: float, speed: float
) -> tuple[float, float]:
    """A triple valve can only hold or let go altogether, and each release spends air that is slow to come back.

    Downhill the driver therefore pulls against the brake if the engines can, or else holds it until there is
    speed to spare for recharging, and takes no power until that is done.
    """
    downhill_n = train.gravity_n * train.direction - train.resistance_n
    if share >= train.brake_share:
        recharging = bodies[len(bodies) - 1].auxiliary_pa < spec.system_pa - 0.3 * spec.full_service_pa
        coasts = recharging and downhill_n > 0.02 * spec.mass_kg and speed > 1.0
        return max(share, LEAST_APPLICATION) * (share > 0.0), min(force_n, 0.0) if coasts else force_n
    if downhill_n > 0.0 and train.brake_n - downhill_n < 0.7 * _most_force_n(spec, speed):
        return train.brake_share, force_n + train.brake_n
    too_soon = speed > 1.0 and (limit.speed_mps - limit.caution_mps - speed) * spec.mass_kg < downhill_n * RECHARGING_S
    return (train.brake_share, 0.0) if too_soon or share > 0.4 * train.brake_share else (0.0, force_n)


@subkernel
def _most_force_n(spec: Record, speed: float) -> float:
    return max(min(spec.max_force_n, spec.max_power_w / math.hypot(speed, 0.1)), 1.0)


@subkernel
def _aimed_mps(limit: Record) -> float:
    return max(limit.speed_mps - limit.caution_mps - UNDER_LIMIT_MPS, 0.5)


@subkernel
def _wanted_acceleration(train: Record, spec: Record, limits: Records, front_m: float, speed: float) -> float:
    """Exactly 0 means coast."""
    planned = train.planned_mps2
    # Until the brakes have come on, the train runs on at its present speed.
    braked = min(train.brake_n / (spec.mass_kg * planned), 1.0) if train.brake_share > 0.0 else 0.0
    from_m = front_m + speed * spec.brake_lag_s * (1.0 - 0.9 * braked)
    needed = speed * speed / (2.0 * max(train.stop_m - from_m, 0.05))
    horizon_m = from_m + speed * speed / (2.0 * KEEP_BRAKING_ABOVE * planned)
    for row in range(train.limit_row + 1, len(limits)):
        if limits[row].from_m > horizon_m:
            break
        target = _aimed_mps(limits[row])
        needed = max(needed, (speed * speed - target * target) / (2.0 * max(limits[row].from_m - from_m, speed + 0.05)))

    spare = _aimed_mps(limits[train.limit_row]) - speed
    slow_to_release = train.brake_share > 0.0 and spare > 0.0 and not spec.graduated
    cruising = min(
        spare / (12.0 if slow_to_release else 3.0), train.most_mps2 if train.most_mps2 > 0.0 else MAX_ACCELERATION_MPS2
    )
    if speed > 0.0 and needed > planned * (KEEP_BRAKING_ABOVE if train.brake_share > 0.0 else 1.0):
        return min(-needed, cruising)
    if needed > planned * COAST_ABOVE:
        return min(0.0, cruising)
    return min(cruising, 0.15 + 0.02 * (train.stop_m - front_m))


@subkernel
def _set_brake(train: Record, spec: Record, specs: Records, bodies: Records, share: float) -> None:
    demand, before = train.pipe_demand, train.brake_share
    train.brake_share = share
    train.valve_isolated = train.valve_emergency = False
    train.wire_demand = share
    target_pa = spec.system_pa
    if spec.vacuum:
        target_pa *= 1.0 - share
    elif share > 0.0 and not spec.electro_pneumatic_throughout:
        # A reduction counts from what the reservoirs hold, which after a recent stop is not yet full.
        total_pa, braked = 0.0, 0
        for i in range(len(bodies)):
            if specs[i].brake_kind != THROUGH_PIPE:
                held_pa = bodies[i].auxiliary_pa + bodies[i].automatic_pa / specs[i].ratio
                charged_pa = bodies[i].control_pa if spec.graduated else min(held_pa, spec.system_pa)
                total_pa += charged_pa - share * specs[i].full_pa / specs[i].ratio
                braked += 1
        target_pa = max(total_pa / max(braked, 1), 0.0)
        if not spec.graduated and before > 0.0:
            target_pa = min(target_pa, demand.fall_to_pa)
    demand.rise_to_pa = demand.fall_to_pa = target_pa
    demand.rise_rate, demand.fall_rate = spec.release_rate, spec.application_rate


@subkernel
def _set_power(train: Record, spec: Record, specs: Records, engines: Records, force_n: float, speed: float) -> None:
    controls = train.controls
    way = train.direction * spec.facing
    controls.reverser = way
    slipping = False
    for e in range(len(engines)):
        slipping |= engines[e].slipping and not specs[e].anti_slip
        if specs[e].kind == STEAM:
            # Full gear to start, then no more cut-off than the boiler can keep up with.
            appetite_kg_s = specs[e].swept_m3_per_m * max(speed, 0.1) * specs[e].boiler_pa * 3.4e-6
            health = (engines[e].boiler_pa / specs[e].boiler_pa) ** 2
            controls.reverser = way * clamp(health * specs[e].max_steam_kg_s / appetite_kg_s - 0.045, 0.15, 0.75)
    if force_n <= 0.0:
        controls.throttle = controls.sander = 0.0
    elif slipping:
        controls.throttle, controls.sander = max(controls.throttle - 0.5 * THINK_S, 0.0), 1.0
    else:
        wanted = controls.throttle + (force_n - train.tractive_n * way) / _most_force_n(spec, speed) * 1.5 * THINK_S
        controls.throttle = clamp(wanted, 0.0, min(controls.throttle + 0.25 * THINK_S, 1.0))
        if controls.throttle == wanted or speed > SANDING_BELOW_MPS:
            controls.sander = 0.0
