"""Moves the vehicles: couplers and friction in one implicit solve, so that any length of train is stable.

A coupler's force is its stiffness times how far `stretch + LOOK_AHEAD_S * stretching speed` lies outside
the slack. That is a damped spring which never pulls while closed or pushes while open. Friction either
holds a vehicle exactly still or slides at its full size. Each tick guesses which case every coupler and
vehicle is in, solves one tridiagonal system for the new speeds, and repeats until the guesses hold.
"""

import numpy as np

from runactivity.jit import Floats, Record, Records, subkernel
from runactivity.simulator.physics.records import TICK_S

LOOK_AHEAD_S = TICK_S + 0.03  # The tick makes it implicit; the rest is the draft gear's damping.
MAX_GUESSES = 12
# The columns of the scratch array.
STRETCH, CONTACT, SLIDING, FACTOR, SPEED = range(5)
SCRATCH_COLUMNS = 5


@subkernel
def move_vehicles(specs: Records, bodies: Records, scratch: Floats) -> None:
    last = len(bodies) - 1
    for i in range(last + 1):
        speed = scratch[i, SPEED] = bodies[i].speed_mps
        scratch[i, SLIDING] = np.sign(speed) if bodies[i].holding_n > 0.0 else 1.0
        scratch[i, CONTACT] = 0.0
        if i < last:
            scratch[i, STRETCH] = bodies[i].position_m - bodies[i + 1].position_m - specs[i].spacing_m
    _revise_guesses(specs, bodies, scratch)
    for _ in range(MAX_GUESSES):
        _solve_speeds(specs, bodies, scratch)
        if not _revise_guesses(specs, bodies, scratch):
            break
    for i in range(last + 1):
        bodies[i].speed_mps = scratch[i, SPEED]
        bodies[i].position_m += scratch[i, SPEED] * TICK_S


@subkernel
def _solve_speeds(specs: Records, bodies: Records, scratch: Floats) -> None:
    """Thomas's algorithm. A coupler's force is `pull + grip * (its front speed - its rear speed)`."""
    front_pull = front_grip = factor = speed = 0.0
    for i in range(len(bodies)):
        spec, body, contact = specs[i], bodies[i], scratch[i, CONTACT]
        pull = grip = 0.0
        if contact != 0.0:
            pull = spec.stiffness * (scratch[i, STRETCH] - contact * spec.free_m)
            grip = spec.stiffness * LOOK_AHEAD_S
        if scratch[i, SLIDING] == 0.0:
            factor = speed = 0.0
        else:
            inertia = spec.mass_kg * (1.0 / TICK_S)
            push = inertia * body.speed_mps + body.force_n - scratch[i, SLIDING] * body.holding_n + front_pull - pull
            inverse = 1.0 / (inertia + grip + front_grip * (1.0 - factor))
            factor, speed = grip * inverse, (push + front_grip * speed) * inverse
        scratch[i, FACTOR], scratch[i, SPEED] = factor, speed
        front_pull, front_grip = pull, grip
    for i in range(len(bodies) - 2, -1, -1):
        speed = scratch[i, SPEED] = scratch[i, SPEED] + scratch[i, FACTOR] * speed


@subkernel
def _revise_guesses(specs: Records, bodies: Records, scratch: Floats) -> bool:
    changed, front_n = False, 0.0
    for i in range(len(bodies)):
        spec, body, speed = specs[i], bodies[i], scratch[i, SPEED]
        body.coupler_n = contact = 0.0
        if i + 1 < len(bodies) and not body.parted:
            reach = scratch[i, STRETCH] + LOOK_AHEAD_S * (speed - scratch[i + 1, SPEED])
            contact = 1.0 if reach > spec.free_m else -1.0 if reach < -spec.free_m else 0.0
            body.coupler_n = spec.stiffness * (reach - contact * spec.free_m) * abs(contact)
        sliding = scratch[i, SLIDING]
        if sliding == 0.0:
            needed_n = spec.mass_kg * body.speed_mps / TICK_S + body.force_n + front_n - body.coupler_n
            sliding = 1.0 if needed_n > body.holding_n else -1.0 if needed_n < -body.holding_n else 0.0
        elif speed * sliding < 0.0 and body.holding_n > 0.0:
            sliding = 0.0
        changed |= contact != scratch[i, CONTACT] or sliding != scratch[i, SLIDING]
        scratch[i, CONTACT], scratch[i, SLIDING] = contact, sliding
        front_n = body.coupler_n
    return changed


@subkernel
def stop_at_buffers(train: Record, specs: Records, bodies: Records, pieces: Records) -> None:
    """The way ends where the track does."""
    for end in range(2):
        outward = 1.0 if end == 0 else -1.0
        i = 0 if end == 0 else len(bodies) - 1
        stop_m = (pieces[len(pieces) - 1].end_m if end == 0 else pieces[0].start_m) - outward * specs[i].length_m / 2
        if (bodies[i].position_m - stop_m) * outward > 0.0:
            train.buffer_impact_mps = max(train.buffer_impact_mps, bodies[i].speed_mps * outward)
            bodies[i].position_m, bodies[i].speed_mps = stop_m, 0.0
