"""Gravity, and what holds a vehicle back when its brakes are off."""

import math

from runactivity.jit import Record, Records, subkernel
from runactivity.simulator.physics.records import GRAVITY
from runactivity.simulator.track.way import piece_at

LAWFUL_MARGIN = 1.5  # Routes often have curves sharper than the real ones that their limits were set for.
TUNNEL_DRAG_FACTOR = 2.5  # Air drag in a single-track bore, against the open air.
# Open Rails' cant where a route gives none: (largest radius, cant) in metres.
CANTS = (
    (280.0, 0.064),
    (500.0, 0.089),
    (600.0, 0.102),
    (800.0, 0.089),
    (1000.0, 0.064),
    (1200.0, 0.051),
    (1600.0, 0.038),
)
LEAST_CANT_M = 0.025


@subkernel
def rail_grip(rules: Record, speed_mps: float) -> float:
    """Curtius and Kniffler's coefficient for a wagon's wheels."""
    return (7.5 / (3.6 * speed_mps + 44.0) + 0.161) * rules.weather_grip


@subkernel
def _cant_m(bend: float) -> float:
    for radius_m, cant_m in CANTS:
        if bend * radius_m >= 1.0:
            return cant_m
    return LEAST_CANT_M


@subkernel
def set_gravity_and_resistance(train: Record, rules: Record, specs: Records, bodies: Records, pieces: Records) -> None:
    gravity_n = resistance_n = 0.0
    for i in range(len(bodies)):
        spec, body = specs[i], bodies[i]
        body.piece = piece_at(pieces, body.position_m, body.piece)
        piece, speed = pieces[body.piece], abs(body.speed_mps)
        drag = spec.davis_c * (TUNNEL_DRAG_FACTOR if piece.in_tunnel and rules.tunnel_resistance else 1.0)
        running = max(speed, spec.merge_mps)
        holding_n = spec.davis_a + (spec.davis_b + drag * running) * running
        if speed < spec.merge_mps:
            holding_n = spec.starting_n + (holding_n - spec.starting_n) * speed / spec.merge_mps
        tipping_mps2 = spec.overturning_mps2 + GRAVITY * _cant_m(piece.bend) / spec.gauge_m
        if speed * speed * piece.bend > tipping_mps2 * (LAWFUL_MARGIN if speed <= train.limit_mps else 1.0):
            train.overturning_mps = max(train.overturning_mps, speed)
        if rules.curve_resistance and piece.bend > 0.0:
            balanced_mps = math.sqrt(_cant_m(piece.bend) * GRAVITY / (piece.bend * spec.gauge_m))
            holding_n += spec.curve_n_m * piece.bend * rail_grip(rules, speed) * abs(1.0 - speed / balanced_mps)
        body.force_n = -spec.mass_kg * GRAVITY * piece.gradient
        body.holding_n = max(holding_n, 0.0)
        gravity_n += body.force_n
        resistance_n += body.holding_n
    train.gravity_n, train.resistance_n = gravity_n, resistance_n
