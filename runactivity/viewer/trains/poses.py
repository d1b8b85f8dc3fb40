"""Where every part of every vehicle is, worked out from the vehicles' distances along their way."""

import math

import numpy as np
from numpy.typing import NDArray

from runactivity.jit import Floats, Ints, Record, Records, kernel, record, subkernel
from runactivity.simulator.track.geometry import point_on
from runactivity.simulator.track.way import piece_at
from runactivity.viewer.scenery.cant import LIFT_PER_RADIAN_M, roll_at
from runactivity.viewer.trains.rig import BODY, BOGIE, KEY_SAMPLES, MOTIONS, RUNNING_GEAR, WHEEL, WIPERS, WORKED

_OWN, _ON_TRACK = -1, -2  # The two spare poses.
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
def _stand_on_track(
    sections: Records, cants: Records, pieces: Records, car: Record, part: Record, at_m: float, frame: Floats
) -> None:
    """A frame that stands at the part's rear pivot, faces its front one and leans as the track does between them."""
    lean = 0.0
    for row in range(2, 4):
        pivot_m = at_m + car.facing * part.pivots_m[row - 2]
        car.piece = piece_at(pieces, pivot_m, car.piece)
        piece = pieces[car.piece]
        into_m = pivot_m - piece.start_m if piece.forward else piece.end_m - pivot_m
        point_on(sections[piece.section], into_m, frame[row], frame[0])
        if piece.section < len(cants):
            roll = roll_at(cants[piece.section], into_m)
            frame[row, 1] += abs(roll) * LIFT_PER_RADIAN_M
            lean += roll * car.facing * (piece.forward - 0.5)
    east, up, north = frame[2, 0] - frame[3, 0], frame[2, 1] - frame[3, 1], frame[2, 2] - frame[3, 2]
    level = math.sqrt(east * east + north * north) + 1e-12
    length = math.sqrt(level * level + up * up)
    east, north, cosine, sine = east / level, north / level, level / length, up / length
    frame[0, 0], frame[0, 1], frame[0, 2] = north, 0.0, -east
    frame[1, 0], frame[1, 1], frame[1, 2] = -east * sine, cosine, -north * sine
    frame[2, 0], frame[2, 1], frame[2, 2] = east * cosine, sine, north * cosine
    _spin(frame[0], frame[1], lean)


@subkernel
def _spin(first: Floats, second: Floats, angle: float) -> None:
    """Turns one axis toward the other."""
    sine, cosine = math.sin(angle), math.cos(angle)
    for axis in range(3):
        one, other = first[axis], second[axis]
        first[axis], second[axis] = cosine * one + sine * other, cosine * other - sine * one


@subkernel
def _own_pose(part: Record, car: Record, keys: Floats, at_m: float, own: Floats) -> None:
    """In the frame of what carries it."""
    turns = car.facing * at_m / part.cycle_m
    is_keyed = part.kind >= RUNNING_GEAR
    done = (car.shares[part.motion] if part.kind == WORKED else turns - math.floor(turns)) * (KEY_SAMPLES - 1)
    key = int(done) if 0.0 <= done < KEY_SAMPLES - 1 else (KEY_SAMPLES - 2) * (done > 0.0)
    share, key = done - key, key + part.keys
    for row in range(4):
        for axis in range(3):
            if is_keyed:
                own[row, axis] = keys[key, row, axis] * (1.0 - share) + keys[key + 1, row, axis] * share
            else:
                own[row, axis] = part.rest[row, axis]
    if part.kind == WHEEL:
        _spin(own[1], own[2], 2.0 * math.pi * turns)


@subkernel
def _compose(poses: Floats, turner: int, carrier: int, result: int) -> None:
    """Puts a part's own pose into the world. A bogie is carried by the body, but turned by the track."""
    for row in range(4):
        outer = carrier if row == 3 else turner
        for axis in range(3):
            total = poses[outer, 3, axis] * (row == 3)
            for along in range(3):
                total += poses[_OWN, row, along] * poses[outer, along, axis]
            poses[result, row, axis] = total


@subkernel
def _fill_rows(parts: Records, cars: Records, poses: Floats, rows: NDArray[np.float32]) -> None:
    middle = cars[len(cars) // 2].body
    for index in range(len(parts)):
        size = 0.0 if cars[parts[index].vehicle].hidden else 1.0
        for axis in range(3):
            rows[index, 3, axis] = poses[index, 3, axis] - poses[middle, 3, axis]
            for row in range(3):
                rows[index, row, axis] = size * poses[index, row, axis]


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
    if not anew:
        return False
    for place in range(len(order)):
        index = order[place]
        part = parts[index]
        car, at_m, turner = cars[part.vehicle], positions_m[part.vehicle], part.parent
        _own_pose(part, car, keys, at_m, poses[_OWN])
        if part.kind <= BOGIE:
            _stand_on_track(sections, cants, pieces, car, part, at_m, poses[_ON_TRACK])
            turner = _ON_TRACK
        _compose(poses, turner, turner if part.kind == BODY else part.parent, index)
    _fill_rows(parts, cars, poses, rows)
    return True
