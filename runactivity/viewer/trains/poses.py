"""Where every part of every vehicle is, worked out from the vehicles' distances along their way."""

import math

import numpy as np
from numpy.typing import NDArray

from runactivity.jit import Floats, Ints, Records, kernel, record, subkernel
from runactivity.simulator.track.geometry import point_on
from runactivity.simulator.track.way import piece_at
from runactivity.viewer.scenery.cant import LIFT_PER_RADIAN_M, roll_at
from runactivity.viewer.trains.rig import BODY, BOGIE, KEY_SAMPLES, MOTIONS, RUNNING_GEAR, WHEEL, WIPERS, WORKED

ORIGIN_HEIGHT_M = 0.275  # Of a vehicle, above the track's line.
BOGIE_HALF_M = 1.2
CAR = record(
    body=np.int64,  # Its part.
    facing=np.float64,
    piece=np.int64,
    hidden=np.bool_,
    seconds=(np.float64, MOTIONS),  # That each motion takes, then where it is asked to be, then where it is.
    wanted=(np.float64, MOTIONS),
    shares=(np.float64, MOTIONS),
)


@subkernel
def _point_at(
    sections: Records, cants: Records, pieces: Records, guess: int, distance_m: float, point: Floats, spare: Floats
) -> float:
    """Returns the track's roll, as seen toward greater distances."""
    piece = pieces[piece_at(pieces, distance_m, guess)]
    into_m = distance_m - piece.start_m if piece.forward else piece.end_m - distance_m
    point_on(sections[piece.section], into_m, point, spare)
    roll = roll_at(cants[piece.section], into_m) if piece.section < len(cants) else 0.0
    point[1] += abs(roll) * LIFT_PER_RADIAN_M
    return roll if piece.forward else -roll


@subkernel
def _stand_on(
    sections: Records, cants: Records, pieces: Records, guess: int, front_m: float, rear_m: float, frame: Floats
) -> None:
    """A frame that stands at `rear_m`, faces `front_m` and leans as the track does between them."""
    roll = _point_at(sections, cants, pieces, guess, front_m, frame[2], frame[0])
    roll += _point_at(sections, cants, pieces, guess, rear_m, frame[3], frame[0])
    roll *= 0.5 if front_m > rear_m else -0.5
    east, up, north = frame[2, 0] - frame[3, 0], frame[2, 1] - frame[3, 1], frame[2, 2] - frame[3, 2]
    level = max(math.hypot(east, north), 1e-9)
    east, north, cosine, sine = east / level, north / level, level / math.hypot(level, up), up / math.hypot(level, up)
    frame[0, 0], frame[0, 1], frame[0, 2] = north, 0.0, -east
    frame[1, 0], frame[1, 1], frame[1, 2] = -east * sine, cosine, -north * sine
    frame[2, 0], frame[2, 1], frame[2, 2] = east * cosine, sine, north * cosine
    _spin(frame, 0, 1, roll)


@subkernel
def _spin(frame: Floats, first: int, second: int, angle: float) -> None:
    """Turns one axis toward the other."""
    sine, cosine = math.sin(angle), math.cos(angle)
    for axis in range(3):
        one, other = frame[first, axis], frame[second, axis]
        frame[first, axis], frame[second, axis] = cosine * one + sine * other, cosine * other - sine * one


@subkernel
def _compose(inner: Floats, outer: Floats, result: Floats) -> None:
    for row in range(4):
        for axis in range(3):
            total = outer[3, axis] if row == 3 else 0.0
            for along in range(3):
                total += inner[row, along] * outer[along, axis]
            result[row, axis] = total


@subkernel
def _work(cars: Records, elapsed_s: float) -> bool:
    """Moves doors, wipers and the like on. Says whether any moved."""
    moved = False
    for car in cars:
        for motion in range(MOTIONS):
            share, wanted = car.shares[motion], car.wanted[motion]
            step = elapsed_s / car.seconds[motion] if car.seconds[motion] > 0.0 else math.inf
            if motion < WIPERS:
                car.shares[motion] = min(max(wanted, share - step), share + step)
            elif step < math.inf and (wanted > 0.0 or share > 0.0):
                car.shares[motion] = (share + step) % 1.0 if wanted > 0.0 or share + step < 1.0 else 0.0
            moved = moved or car.shares[motion] != share
    return moved


@kernel
def pose_train(
    sections: Records,
    cants: Records,
    pieces: Records,
    parts: Records,
    order: Ints,
    keys: Floats,
    cars: Records,
    earlier_m: Floats,
    later_m: Floats,
    share: float,
    elapsed_s: float,
    anew: bool,
    positions_m: Floats,
    poses: Floats,
    rows: NDArray[np.float32],
) -> bool:
    """`poses` are in the world, with two spare at the end; `rows` are the same, seen from the middle vehicle.

    Unless `anew`, it returns False at once if nothing has moved.
    """
    anew = _work(cars, elapsed_s) or anew
    for index in range(len(cars)):
        at_m = earlier_m[index] + share * (later_m[index] - earlier_m[index])
        anew, positions_m[index] = anew or at_m != positions_m[index], at_m
        cars[index].piece = piece_at(pieces, at_m, cars[index].piece)
    if not anew:
        return False
    own, frame = poses[-1], poses[-2]
    for index in order:
        part = parts[index]
        car, at_m = cars[part.vehicle], positions_m[part.vehicle]
        for row in range(4):
            for axis in range(3):
                own[row, axis] = part.rest[row, axis]
        if part.kind == BODY:
            front_m, rear_m = at_m + car.facing * part.z_m, at_m + car.facing * part.rear_z_m
            _stand_on(sections, cants, pieces, car.piece, front_m, rear_m, frame)
            own[3, 1], own[3, 2] = ORIGIN_HEIGHT_M, -part.rear_z_m
            _compose(own, frame, poses[index])
            continue
        if part.kind == WHEEL:
            _spin(own, 1, 2, 2.0 * math.pi * car.facing * at_m / part.cycle_m)
        elif part.kind in (WORKED, RUNNING_GEAR):
            done = car.shares[part.motion] if part.kind == WORKED else car.facing * at_m / part.cycle_m % 1.0
            key = min(max(int(done * (KEY_SAMPLES - 1)), 0), KEY_SAMPLES - 2)
            done, key = done * (KEY_SAMPLES - 1) - key, key + part.keys
            for row in range(4):
                for axis in range(3):
                    own[row, axis] = keys[key, row, axis] * (1.0 - done) + keys[key + 1, row, axis] * done
        _compose(own, poses[part.parent], poses[index])
        if part.kind == BOGIE:
            pivot_m, half_m = at_m + car.facing * part.z_m, car.facing * BOGIE_HALF_M
            _stand_on(sections, cants, pieces, car.piece, pivot_m + half_m, pivot_m - half_m, frame)
            for axis in range(3):
                own[3, axis], frame[3, axis] = 0.0, poses[index, 3, axis]
            _compose(own, frame, poses[index])
    middle = cars[len(cars) // 2].body
    for index in range(len(parts)):
        size = 0.0 if cars[parts[index].vehicle].hidden else 1.0
        for axis in range(3):
            rows[index, 3, axis] = poses[index, 3, axis] - poses[middle, 3, axis]
            for row in range(3):
                rows[index, row, axis] = size * poses[index, row, axis]
    return True
