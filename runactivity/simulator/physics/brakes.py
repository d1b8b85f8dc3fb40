"""Each vehicle's own brake: its valve, reservoirs and cylinder, and the force at its wheels."""

from runactivity.formats.units import PSI
from runactivity.jit import Floats, Record, Records, subkernel
from runactivity.simulator.physics.records import (
    APPLYING,
    ELECTRO_PNEUMATIC,
    EMERGENCY,
    GRAVITY,
    HIGH_RETAINER,
    LAPPED,
    LOW_RETAINER,
    NO_TABLE,
    RELEASING,
    SINGLE_PIPE,
    SLOW_RELEASE,
    THROUGH_PIPE,
    TICK_S,
    VACUUM,
)
from runactivity.simulator.physics.resistance import rail_grip
from runactivity.simulator.physics.tables import approach, look_up

SENSITIVITY_PA = 1.0 * PSI
DEAD_BAND_PA = 2.2 * PSI
QUICK_ACTION_PA = 8.0 * PSI  # How far the pipe must outrun the quick-action chamber.
VENT_CLOSES_PA = 5.0 * PSI
EMERGENCY_FILLING = 2.0  # Times the service rate.
RETAINED_RELEASE_RATE = 0.5 * PSI
OVERCHARGING_RATE = 0.3 * PSI
BLEED_RATE = 15.0 * PSI
SKIDDING_GRIP = 0.08


@subkernel
def work_valves(train: Record, train_spec: Record, rules: Record, specs: Records, bodies: Records) -> None:
    emergency_below_pa = train_spec.system_pa - train_spec.full_service_pa - SENSITIVITY_PA
    for i in range(len(bodies)):
        spec, body = specs[i], bodies[i]
        if spec.brake_kind == VACUUM:
            _work_vacuum_cylinder(spec, body)
        elif spec.brake_kind != THROUGH_PIPE:
            _sense_quick_action(body, train_spec.breathing_rate)
            _choose_valve_position(spec, body, emergency_below_pa, train_spec.system_pa)
            wire_pa = (
                train.wire * spec.full_pa * (spec.brake_kind == ELECTRO_PNEUMATIC and train_spec.electro_pneumatic)
            )
            if body.valve == RELEASING:
                _charge_control_reservoir(body, train_spec.system_pa)
                _release(spec, body, wire_pa, spec.graduated or rules.graduated_release)
            elif body.valve != LAPPED:
                _apply(spec, body)
            if spec.brake_kind != SINGLE_PIPE:
                _feed_from_main_pipe(train, train_spec, spec, body, wire_pa)
        if body.bleeding:
            _bleed(body)
        if spec.direct_share > 0.0 and train.controls.bail_off > 0.0:
            body.automatic_pa = max(body.automatic_pa - train_spec.direct_release_rate * TICK_S, 0.0)
        body.cylinder_pa = max(body.automatic_pa, train.direct_pa * spec.direct_share)


@subkernel
def _bleed(body: Record) -> None:
    """The valve closes by itself once the reservoirs and the cylinder are empty, or at once on a charged pipe."""
    body.auxiliary_pa = max(body.auxiliary_pa - BLEED_RATE * TICK_S, 0.0)
    body.emergency_pa = min(body.emergency_pa, body.auxiliary_pa)
    body.control_pa = min(body.control_pa, body.auxiliary_pa)
    body.automatic_pa = min(body.automatic_pa, body.auxiliary_pa)
    body.bleeding = body.auxiliary_pa > 0.0 and body.valve != RELEASING


@subkernel
def _sense_quick_action(body: Record, breathing_rate: float) -> None:
    """A fall faster than any service rate makes the vehicle vent the pipe itself, passing the news on."""
    body.chamber_pa = max(body.pipe_pa, body.chamber_pa - breathing_rate * TICK_S)
    if body.chamber_pa - body.pipe_pa > QUICK_ACTION_PA:
        body.venting = True
    if body.venting and body.pipe_pa < VENT_CLOSES_PA:
        body.venting, body.chamber_pa = False, body.pipe_pa


@subkernel
def _choose_valve_position(spec: Record, body: Record, emergency_below_pa: float, system_pa: float) -> None:
    """A fully charged pipe frees a lapped valve, so a surge after coupling does not leave a brake dragging."""
    surplus_pa = body.pipe_pa - body.auxiliary_pa
    if body.venting or (body.pipe_pa < emergency_below_pa and surplus_pa < 0.0):
        body.valve = EMERGENCY
    elif (
        surplus_pa > SENSITIVITY_PA
        or (body.valve == EMERGENCY and surplus_pa > 0.0)
        or (body.valve == LAPPED and body.pipe_pa > system_pa - SENSITIVITY_PA / 4 and surplus_pa > -SENSITIVITY_PA)
        or (
            spec.emergency_per_auxiliary > 0.0
            and body.pipe_pa > 0.97 * body.emergency_pa > 68.0 * PSI
            and surplus_pa > 0.0
        )
    ):
        body.valve = RELEASING
    elif surplus_pa < -SENSITIVITY_PA and body.valve != EMERGENCY:
        body.valve = APPLYING
    elif body.valve == APPLYING and surplus_pa >= 0.0:
        body.valve = LAPPED


@subkernel
def _apply(spec: Record, body: Record) -> None:
    rate = spec.application_rate * (EMERGENCY_FILLING if body.pipe_pa < VENT_CLOSES_PA or body.venting else 1.0)
    rise_pa = min(
        rate * TICK_S,
        (body.auxiliary_pa - body.automatic_pa) * spec.ratio / (1.0 + spec.ratio),
        (body.auxiliary_pa - body.pipe_pa) * spec.ratio,
        spec.full_pa - body.automatic_pa,
    )
    if rise_pa > 0.0:
        body.automatic_pa += rise_pa
        body.auxiliary_pa -= rise_pa / spec.ratio
    if body.valve == EMERGENCY and spec.emergency_per_auxiliary > 0.0:
        equalising_pa = (body.emergency_pa - body.auxiliary_pa) / (1.0 + spec.emergency_per_auxiliary)
        given_pa = max(min(rate * TICK_S, equalising_pa), 0.0)
        body.emergency_pa -= given_pa
        body.auxiliary_pa += given_pa * spec.emergency_per_auxiliary


@subkernel
def _charge_control_reservoir(body: Record, system_pa: float) -> None:
    """It overcharges through a choke, so it does not remember the surge when two pipes are joined."""
    most_pa = max(system_pa, body.control_pa + OVERCHARGING_RATE * TICK_S)
    body.control_pa = max(body.control_pa, min(body.pipe_pa, most_pa))


@subkernel
def _release(spec: Record, body: Record, wire_pa: float, graduated: bool) -> None:
    if body.automatic_pa > 0.0:
        held_pa, rate = wire_pa, spec.release_rate
        if graduated and body.control_pa - body.pipe_pa > DEAD_BAND_PA:
            held_pa = max(held_pa, spec.ratio * (body.control_pa - body.pipe_pa))
        if body.retainer >= SLOW_RELEASE:
            rate = min(rate, RETAINED_RELEASE_RATE)
            kept_psi = 20.0 if body.retainer == HIGH_RETAINER else 10.0 if body.retainer == LOW_RETAINER else 0.0
            held_pa = max(held_pa, kept_psi * PSI)
        body.automatic_pa = max(body.automatic_pa - rate * TICK_S, min(held_pa, body.automatic_pa))
    elif body.control_pa > body.pipe_pa:
        body.control_pa = max(body.control_pa - 0.05 * PSI * TICK_S, body.pipe_pa)  # An overcharge bleeds off.

    surplus_pa = body.pipe_pa - body.auxiliary_pa
    if surplus_pa > 0.0:
        taken_pa = min(spec.auxiliary_rate * TICK_S, surplus_pa / (1.0 + spec.auxiliary_per_pipe))
        body.auxiliary_pa += taken_pa
        body.pipe_pa -= taken_pa * spec.auxiliary_per_pipe
    if spec.emergency_per_auxiliary > 0.0:
        # It helps to recharge the auxiliary reservoir, up to the pipe's pressure, and is then refilled from it.
        level_pa = (body.auxiliary_pa - body.emergency_pa) / (1.0 + spec.emergency_per_auxiliary)
        room_pa = max(body.pipe_pa - body.auxiliary_pa, 0.0) / spec.emergency_per_auxiliary
        most_pa = spec.emergency_rate * TICK_S
        taken_pa = max(min(level_pa, most_pa), -min(most_pa, room_pa))
        body.emergency_pa += taken_pa
        body.auxiliary_pa -= taken_pa * spec.emergency_per_auxiliary


@subkernel
def _feed_from_main_pipe(train: Record, train_spec: Record, spec: Record, body: Record, wire_pa: float) -> None:
    """With a second pipe the air comes from the main reservoir, so repeated braking never exhausts it."""
    wanted_pa = min(max(wire_pa, spec.ratio * (body.control_pa - body.pipe_pa - DEAD_BAND_PA)), spec.full_pa)
    if body.automatic_pa < min(wanted_pa, train.main_pa) and body.valve != APPLYING:
        rise_pa = min(wanted_pa - body.automatic_pa, spec.application_rate * TICK_S)
        body.automatic_pa += rise_pa
        used_m3 = spec.pipe_m3 * spec.auxiliary_per_pipe / spec.ratio
        train.main_pa = max(train.main_pa - rise_pa * used_m3 / train_spec.main_m3, 0.0)
    if body.valve == RELEASING and body.auxiliary_pa < min(body.pipe_pa, train.main_pa):
        rise_pa = min(body.pipe_pa - body.auxiliary_pa, spec.auxiliary_rate * TICK_S)
        body.auxiliary_pa += rise_pa
        train.main_pa = max(train.main_pa - rise_pa * spec.pipe_m3 * spec.auxiliary_per_pipe / train_spec.main_m3, 0.0)


@subkernel
def _work_vacuum_cylinder(spec: Record, body: Record) -> None:
    """The reservoir keeps the best vacuum that it has seen. The piston feels the pipe's shortfall."""
    body.auxiliary_pa = max(body.auxiliary_pa, min(body.pipe_pa, body.auxiliary_pa + spec.release_rate * TICK_S))
    wanted_pa = max(body.auxiliary_pa - body.pipe_pa, 0.0)
    before_pa = body.automatic_pa
    rate = spec.application_rate if wanted_pa > before_pa else spec.release_rate
    body.automatic_pa = approach(before_pa, wanted_pa, rate * TICK_S)
    body.valve = APPLYING if body.automatic_pa > before_pa else RELEASING if wanted_pa < PSI / 4 else LAPPED


@subkernel
def add_brake_forces(train: Record, rules: Record, specs: Records, bodies: Records, tables: Floats) -> None:
    train.brake_n = 0.0
    for i in range(len(bodies)):
        spec, body = specs[i], bodies[i]
        force_n = max(spec.brake_n * min(body.cylinder_pa / spec.full_pa, 1.0), spec.handbrake_n * body.handbrake)
        speed, skidding = abs(body.speed_mps), False
        if force_n > 0.0 and not rules.simple_adhesion:
            if spec.shoe_table == NO_TABLE:
                shoe = rules.adhesion_factor**2 * (7.6 / (3.6 * speed + 17.5) + 0.07) / 0.2
            else:
                shoe = rules.adhesion_factor * look_up(tables, spec.shoe_table, speed)
            force_n *= min(shoe, 1.0)
            grip = SKIDDING_GRIP if body.skidding else rail_grip(rules, speed)
            skidding = speed > 0.1 and force_n > grip * spec.mass_kg * GRAVITY and not spec.slide_protected
            if speed > 0.1:
                force_n = min(force_n, (SKIDDING_GRIP if skidding else grip) * spec.mass_kg * GRAVITY)
        body.skidding, body.brake_n = skidding, force_n
        body.holding_n += force_n
        train.brake_n += force_n
        train.skidded |= skidding
