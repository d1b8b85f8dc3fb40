"""How scenery moves: each part follows some of the railway's states, such as a switch's leg or a signal's aspect."""

import math

import numpy as np

from runactivity.jit import Floats, Ints, Record, Records, kernel, record, subkernel

# Run toward the state's frame; shine; go round while it is set; stand at that share of the animation; run away.
FOLLOW, LAMP, LOOP, EXACT, FLEE = range(5)
OFF, ON, FLASHING = range(3)
PART = record(
    mode=np.int64,
    placement=(np.float64, (4, 3)),
    first_source=np.int64,  # Its state is the highest of those that its sources name.
    source_count=np.int64,
    first_target=np.int64,  # It has one for each state.
    target_count=np.int64,
    first_key=np.int64,
    key_count=np.int64,
    last_frame=np.float64,
    rate=np.float64,  # Of its level, each second.
    level=np.float64,  # A frame, a lamp's brightness, or the metres that it has fled.
    busy=bool,
    colour=(np.float64, 4),  # The last is unused.
    flash_s=np.float64,
    flash_every_s=np.float64,
    waits_for=np.int64,  # A lamp is dark while this part is busy.
    night_only=bool,
)
MOMENT = record(clock_s=np.float64, step_s=np.float64, is_night=bool, east_m=np.float64, north_m=np.float64)
JUMP_S = 1e6  # A step in time after which everything has got where it was going.
STARTLED_WITHIN_M, FORGOTTEN_BEYOND_M = 147.0, 600.0
_HAZARD_FRAMES_PER_S = 24.0


@subkernel
def within(value: float, most: float) -> float:
    """From 0 to `most`, even if it is not a number, so that it is safe to make an index of."""
    return most if value > most else value if value > 0.0 else 0.0


@subkernel
def _approach(part: Record, target: float, step_s: float) -> None:
    most, gap = part.rate * step_s, target - part.level
    part.busy = abs(gap) > most
    part.level = part.level + math.copysign(most, gap) if part.busy else target


@subkernel
def _flee(part: Record, targets: Floats, moment: Record, away_m: float) -> float:
    """Its targets are how far it runs, and its first and last frames at rest and on the run. Returns its frame."""
    if away_m > FORGOTTEN_BEYOND_M:
        part.level = 0.0
    _approach(part, targets[part.first_target] * (away_m < STARTLED_WITHIN_M or part.level > 0), moment.step_s)
    first = part.first_target + 1 + 2 * part.busy
    frame = targets[first]
    return frame + moment.clock_s * _HAZARD_FRAMES_PER_S % (abs(targets[first + 1] - frame) + 1e-3)


@subkernel
def _pose(part: Record, keys: Floats, frame: float, pose: Floats) -> None:
    between = part.first_key + within(frame / part.last_frame, 0.999999) * (part.key_count - 1)
    key, share, placement = math.floor(between), between % 1.0, part.placement
    for row in range(4):
        for axis in range(3):
            total = (row == 3) * (placement[3, axis] + (part.mode == FLEE) * part.level * placement[2, axis])
            for along in range(3):
                moved = keys[key, row, along] * (1.0 - share) + keys[key + 1, row, along] * share
                total += moved * placement[along, axis]
            pose[row, axis] = total
        pose[row, 3] = part.colour[row] * part.level


@kernel
def move_parts(
    parts: Records,
    sources: Ints,
    targets: Floats,
    keys: Floats,
    states: Floats,
    moments: Records,
    east_m: float,
    north_m: float,
    poses: Floats,
) -> bool:
    """The parts are placed from that easting and northing. Returns whether any pose has changed."""
    moment, changed = moments[0], False
    for index in range(len(parts)):
        part, state = parts[index], -1.0
        for source in range(part.source_count):
            state = max(state, states[sources[part.first_source + source]])
        before, mode = part.level, part.mode
        target = targets[part.first_target + math.floor(state)] if 0 <= state < part.target_count else 0.0
        if mode == LAMP:
            is_lit = (target == ON) | (target == FLASHING) & (moment.clock_s % part.flash_every_s < part.flash_s)
            is_masked = (part.night_only > moment.is_night) | (part.waits_for >= 0 and parts[part.waits_for].busy)
            target = 1.0 * (is_lit > is_masked)
        if mode <= LAMP:
            _approach(part, target, moment.step_s)
        elif mode == EXACT:
            part.level = state * part.last_frame
        elif mode == LOOP:
            part.level = (moment.clock_s * part.rate + index) % part.last_frame * (state > 0)
        frame = part.level
        if mode == FLEE:
            place = part.placement
            away_m = math.hypot(moment.east_m - east_m - place[3, 0], moment.north_m - north_m - place[3, 2])
            frame = _flee(part, targets, moment, away_m)
        if (part.level != before) | (mode == FLEE) | (moment.step_s >= JUMP_S):
            changed = True
            _pose(part, keys, frame, poses[index])
    return changed
