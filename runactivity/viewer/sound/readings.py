"""The kernels that tell a train's emitters where they are and what their vehicles are doing."""

import numpy as np

from runactivity.formats.units import PSI
from runactivity.jit import Floats, Ints, Record, Records, kernel, subkernel
from runactivity.simulator.physics.records import CONTROL_NAMES, DIESEL, ELECTRIC, STEAM, STOPPED
from runactivity.simulator.physics.tables import clamp
from runactivity.simulator.track.geometry import point_on
from runactivity.simulator.track.way import piece_at
from runactivity.viewer.sound import channels

_HEIGHT_M = 1.5
_FLANGE_GRIP = 0.3
_TREND_S, _TREND_STARTS_PA, _TREND_ENDS_PA = 0.3, 1500.0, 500.0
_IN_EVERY_ENGINE = np.isin(CONTROL_NAMES, ("sander", "pantograph", "pantograph_2", "dynamic_brake", "cylinder_cocks"))


@kernel
def place_vehicles(
    emitters: Records,
    rows: Ints,
    sections: Records,
    pieces: Records,
    specs: Records,
    bodies: Records,
    positions_m: Floats,
) -> None:
    for row in rows:
        emitter = emitters[row]
        body, at_m = bodies[emitter.vehicle], positions_m[emitter.vehicle]
        piece = pieces[piece_at(pieces, at_m, body.piece)]
        into_m = at_m - piece.start_m if piece.forward else piece.end_m - at_m
        point_on(sections[piece.section], into_m, emitter.position, emitter.velocity)
        emitter.position[1] += _HEIGHT_M
        for axis in range(3):
            emitter.velocity[axis] *= body.speed_mps if piece.forward else -body.speed_mps
        emitter.values[channels.CURVE_FORCE] = specs[emitter.vehicle].curve_n_m * piece.bend * _FLANGE_GRIP


@subkernel
def _follow_trend(emitter: Record, channel: int, pressure_pa: float, elapsed_s: float) -> None:
    at = channel - channels.CYLINDER_TREND
    lag_pa = pressure_pa - emitter.smoothed_pa[at]
    emitter.smoothed_pa[at] += lag_pa * (1.0 if emitter.catching_up else min(elapsed_s / _TREND_S, 1.0))
    if emitter.catching_up or abs(lag_pa) < _TREND_ENDS_PA:
        emitter.values[channel] = 0.0
    elif abs(lag_pa) > _TREND_STARTS_PA:
        emitter.values[channel] = 1.0 if lag_pa > 0.0 else -1.0


@subkernel
def _read_engine(emitter: Record, controls: Record, spec: Record, engine: Record, body: Record) -> None:
    """The three variables mean something different, on a different scale, for each kind of engine."""
    values, throttle = emitter.values, controls.throttle
    values[channels.POWER], values[channels.GEAR], values[channels.SAFETY_VALVE] = (
        engine.powered,
        engine.gear,
        engine.safety_valve,
    )
    values[channels.VARIABLE_3] = controls.dynamic_brake
    if spec.kind == DIESEL:
        values[channels.POWER], values[channels.VARIABLE_1] = engine.running != STOPPED, throttle
        values[channels.VARIABLE_2] = clamp(
            (engine.rpm - spec.idle_rpm) / max(spec.max_rpm - spec.idle_rpm, 1.0), 0.0, 1.0
        )
    elif spec.kind == ELECTRIC:
        values[channels.VARIABLE_1] = 100.0 * throttle
        values[channels.VARIABLE_2] = (
            100.0 * (throttle > 0.0) * min(abs(engine.force_n) / max(spec.max_force_n, 1.0), 1.0)
        )
        values[channels.BREAKER] = 2.0 if engine.breaker_closed else 1.0 * (engine.supply_timer_s > 0.0)
    elif spec.kind == STEAM:
        values[channels.BEATS] = 8.0 * body.position_m * spec.revolutions_per_m
        values[channels.VARIABLE_1] = 10.0 * (throttle > 0.0) * values[channels.SPEED] * spec.revolutions_per_m
        values[channels.VARIABLE_2] = 100.0 * throttle * (engine.powered and controls.reverser != 0.0)
        values[channels.VARIABLE_3] = 100.0 * min(engine.burn_kg_s / max(spec.max_firing_kg_s, 1e-6), 1.0)


@kernel
def read_vehicles(
    emitters: Records,
    rows: Ints,
    lead: int,
    engine_specs: Records,
    whole: Records,
    bodies: Records,
    engines: Records,
    controls: Floats,
    elapsed_s: float,
) -> None:
    train = whole[0]
    for row in rows:
        emitter = emitters[row]
        body, values, is_lead = bodies[emitter.vehicle], emitter.values, emitter.vehicle == lead
        values[channels.SPEED], values[channels.BRAKE_CYLINDER] = abs(body.speed_mps), body.cylinder_pa / PSI
        values[channels.DOORS] = max(train.controls.doors_left, train.controls.doors_right)
        _follow_trend(emitter, channels.CYLINDER_TREND, body.automatic_pa, elapsed_s)
        _follow_trend(emitter, channels.PIPE_TREND, body.pipe_pa, elapsed_s)
        if emitter.engine < 0 and not is_lead:
            continue
        for control in range(len(controls)):
            values[channels.FIRST_CONTROL + control] = controls[control] * (is_lead or _IN_EVERY_ENGINE[control])
        values[channels.ALARM] = is_lead and (train.alerter.alarm or train.overspeed.alarm)
        values[channels.VEHICLES] = len(bodies)
        if emitter.engine >= 0:
            _follow_trend(emitter, channels.DIRECT_TREND, train.direct_pa, elapsed_s)
            _read_engine(emitter, train.controls, engine_specs[emitter.engine], engines[emitter.engine], body)
            values[channels.COMPRESSOR] = train.compressor_on and engines[emitter.engine].powered
