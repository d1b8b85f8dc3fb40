"""Where every part of every vehicle is, worked out from the vehicles' distances along their way."""

import math

from runactivity.jit import Floats, Ints, Records, kernel, subkernel
from runactivity.simulator.track.geometry import point_on
from runactivity.simulator.track.way import piece_at
from runactivity.viewer.trains.rig import BODY, BOGIE, FIXED, KEY_SAMPLES, PANTOGRAPH, WHEEL

ORIGIN_HEIGHT_M = 0.275  # Of a vehicle, above the track's line.
BOGIE_HALF_M = 1.2


@subkernel
def _point_at(sections: Records, pieces: Records, guess: int, distance_m: float, point: Floats, spare: Floats) -> None:
    piece = pieces[piece_at(pieces, distance_m, guess)]
    point_on(
        sections[piece.section], distance_m - piece.start_m if piece.forward else piece.end_m - distance_m, point, spare
    )


@subkernel
def _stand_on(sections: Records, pieces: Records, guess: int, front_m: float, rear_m: float, frame: Floats) -> None:
    """A frame with no roll that stands at `rear_m` and faces `front_m`."""
    _point_at(sections, pieces, guess, front_m, frame[2], frame[0])
    _point_at(sections, pieces, guess, rear_m, frame[3], frame[0])
    east, up, north = frame[2, 0] - frame[3, 0], frame[2, 1] - frame[3, 1], frame[2, 2] - frame[3, 2]
    level = max(math.hypot(east, north), 1e-9)
    east, north, cosine, sine = east / level, north / level, level / math.hypot(level, up), up / math.hypot(level, up)
    frame[0, 0], frame[0, 1], frame[0, 2] = north, 0.0, -east
    frame[1, 0], frame[1, 1], frame[1, 2] = -east * sine, cosine, -north * sine
    frame[2, 0], frame[2, 1], frame[2, 2] = east * cosine, sine, north * cosine


@subkernel
def _compose(inner: Floats, outer: Floats, result: Floats) -> None:
    for row in range(4):
        for axis in range(3):
            total = outer[3, axis] if row == 3 else 0.0
            for along in range(3):
                total += inner[row, along] * outer[along, axis]
            result[row, axis] = total


@kernel
def pose_train(
    sections: Records,
    pieces: Records,
    parts: Records,
    order: Ints,
    keys: Floats,
    positions_m: Floats,
    guesses: Ints,
    facings: Floats,
    pantographs: Floats,
    poses: Floats,
    scratch: Floats,
) -> None:
    own, frame = scratch[0], scratch[1]
    for index in order:
        part = parts[index]
        at_m, facing, guess = positions_m[part.vehicle], facings[part.vehicle], guesses[part.vehicle]
        for row in range(4):
            for axis in range(3):
                own[row, axis] = part.rest[row, axis]
        if part.kind == BODY:
            _stand_on(sections, pieces, guess, at_m + facing * part.z_m, at_m + facing * part.rear_z_m, frame)
            own[3, 1], own[3, 2] = ORIGIN_HEIGHT_M, -part.rear_z_m
            _compose(own, frame, poses[index])
            continue
        if part.kind == WHEEL:
            turn = 2.0 * math.pi * facing * at_m / part.cycle_m
            for axis in range(3):
                own[1, axis] = math.cos(turn) * part.rest[1, axis] + math.sin(turn) * part.rest[2, axis]
                own[2, axis] = math.cos(turn) * part.rest[2, axis] - math.sin(turn) * part.rest[1, axis]
        elif part.kind != FIXED and part.kind != BOGIE:
            share = (
                pantographs[part.vehicle, part.pantograph]
                if part.kind == PANTOGRAPH
                else facing * at_m / part.cycle_m % 1.0
            )
            key = min(int(share * (KEY_SAMPLES - 1)), KEY_SAMPLES - 2)
            share, key = share * (KEY_SAMPLES - 1) - key, key + part.keys
            for row in range(4):
                for axis in range(3):
                    own[row, axis] = keys[key, row, axis] * (1.0 - share) + keys[key + 1, row, axis] * share
        _compose(own, poses[part.parent], poses[index])
        if part.kind == BOGIE:
            pivot_m = at_m + facing * part.z_m
            _stand_on(sections, pieces, guess, pivot_m + facing * BOGIE_HALF_M, pivot_m - facing * BOGIE_HALF_M, frame)
            for axis in range(3):
                own[3, axis], frame[3, axis] = 0.0, poses[index, 3, axis]
            _compose(own, frame, poses[index])
