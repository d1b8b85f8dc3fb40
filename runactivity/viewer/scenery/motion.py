"""How scenery moves: each part follows some of the railway's states, such as a switch's leg or a signal's aspect."""

import math

import numpy as np

from runactivity.jit import Floats, Ints, Record, Records, kernel, record, subkernel
from runactivity.simulator.snapshot import Snapshot

# Run toward the state's frame; go round while it is set; stand at that share of the animation; shine; run away.
FOLLOW, LOOP, EXACT, LAMP, FLEE = range(5)
OFF, ON, FLASHING = range(3)
PART = record(
    mode=np.int64,
    placement=(np.float64, (4, 3)),
    sources=(np.int64, 2),  # A range of the sources. Its state is the highest of those that they name.
    targets=(np.int64, 2),  # A range of the targets, one for each state.
    keys=(np.int64, 2),
    last_frame=np.float64,
    rate=np.float64,  # Of its level, each second.
    level=np.float64,  # A frame, a lamp's brightness, or the metres that it has fled.
    busy=bool,
    colour=(np.float64, 3),
    flash_s=(np.float64, 2),
    waits_for=np.int64,  # A lamp is dark while this part is busy.
    night_only=bool,
)
MOMENT = record(clock_s=np.float64, step_s=np.float64, is_night=bool, eye=(np.float64, 3))
JUMP_S = 1e6  # A step in time after which everything has got where it was going.
STARTLED_WITHIN_M, FORGOTTEN_BEYOND_M = 147.0, 600.0
_HAZARD_FRAMES_PER_S = 24.0


class States:
    """All that scenery follows, in one array. The first is always 1, and the second always -1."""

    ALWAYS, NEVER = 0, 1

    def __init__(self, item_count: int, node_count: int, snapshot: Snapshot) -> None:
        self._item_count = item_count
        self._crossings, self._switches = 2 + item_count, 2 + 2 * item_count
        self._bridges = self._switches + node_count
        # By the tile and UiD of each moving table: its state, and the name of the part that moves.
        tables = enumerate(snapshot.activity.tables, self._bridges)
        self.bridges = {(*table.tile, table.uid): (state, table.animation) for state, table in tables}
        self.values = np.zeros(self._bridges + len(snapshot.activity.tables))
        self.values[:2] = 1, -1
        self._shown: object = None

    def head(self, item: int) -> int:
        return 2 + item if 0 <= item < self._item_count else self.NEVER

    def crossing(self, item: int) -> int:
        return self._crossings + item if 0 <= item < self._item_count else self.NEVER

    def switch(self, node: int) -> int:
        return self._switches + node

    def follow(self, snapshot: Snapshot) -> None:
        view, values = snapshot.signalling, self.values
        if view is not self._shown:
            self._shown = view
            values[2 : self._crossings], values[self._switches : self._bridges] = view.draw_states, view.switches
            values[self._crossings : self._switches] = 0
            values[[self._crossings + item for item in view.closed_crossings]] = 1
        for state, table in enumerate(snapshot.activity.tables, self._bridges):
            values[state] = table.share


@subkernel
def within(value: float, most: float) -> float:
    """From 0 to `most`, even if it is not a number, so that it is safe to make an index of."""
    return min(value, most) if value > 0.0 else 0.0


@subkernel
def _highest_state(sources: Ints, span: Ints, states: Floats) -> float:
    state = -1.0
    for source in range(span[0], span[1]):
        state = max(state, states[sources[source]])
    return state


@subkernel
def _approach(part: Record, target: float, step_s: float) -> None:
    most = part.rate * step_s
    part.busy = abs(target - part.level) > most
    part.level = part.level + math.copysign(most, target - part.level) if part.busy else target


@subkernel
def _flee(part: Record, targets: Floats, moment: Record, centre: Floats) -> float:
    """Its targets are how far it runs, and its first and last frames at rest and on the run. Returns its frame."""
    first = part.targets[0]
    away_m = math.hypot(
        moment.eye[0] - centre[0] - part.placement[3, 0], moment.eye[2] - centre[2] - part.placement[3, 2]
    )
    if away_m > FORGOTTEN_BEYOND_M:
        part.level = 0.0
    _approach(part, targets[first] if away_m < STARTLED_WITHIN_M or part.level > 0 else 0.0, moment.step_s)
    first += 3 if part.busy else 1
    return targets[first] + moment.clock_s * _HAZARD_FRAMES_PER_S % max(targets[first + 1] - targets[first], 1e-3)


@subkernel
def _pose(part: Record, keys: Floats, frame: float, pose: Floats) -> None:
    between = within(frame / part.last_frame, 1.0) * (part.keys[1] - part.keys[0] - 1)
    key = min(part.keys[0] + int(between), part.keys[1] - 2)
    share = between - (key - part.keys[0])
    for row in range(4):
        for axis in range(3):
            total = part.placement[3, axis] + (part.mode == FLEE) * part.level * part.placement[2, axis]
            total *= row == 3
            for along in range(3):
                moved = keys[key, row, along] * (1.0 - share) + keys[key + 1, row, along] * share
                total += moved * part.placement[along, axis]
            pose[row, axis] = total


@kernel
def move_parts(
    parts: Records,
    sources: Ints,
    targets: Floats,
    keys: Floats,
    states: Floats,
    moments: Records,
    centre: Floats,
    poses: Floats,
) -> bool:
    """The parts are placed from `centre`. Returns whether any pose has changed."""
    moment, changed = moments[0], False
    for index in range(len(parts)):
        part, state = parts[index], _highest_state(sources, parts[index].sources, states)
        listed = 0 <= state < part.targets[1] - part.targets[0]
        before, target = part.level, targets[part.targets[0] + int(state)] if listed else 0.0
        if part.mode == LAMP:
            in_flash = moment.clock_s % (part.flash_s[0] + part.flash_s[1]) < part.flash_s[0]
            lit = target == ON or (target == FLASHING and in_flash)
            masked = (part.night_only and not moment.is_night) or (part.waits_for >= 0 and parts[part.waits_for].busy)
            _approach(part, 1.0 if lit and not masked else 0.0, moment.step_s)
        elif part.mode == FOLLOW:
            _approach(part, target, moment.step_s)
        elif part.mode == EXACT:
            part.level = state * part.last_frame
        elif part.mode == LOOP:
            part.level = (moment.clock_s * part.rate + index) % part.last_frame if state > 0 else 0.0
        frame = _flee(part, targets, moment, centre) if part.mode == FLEE else part.level
        if part.level != before or part.mode == FLEE or moment.step_s >= JUMP_S:
            changed = True
            _pose(part, keys, frame, poses[index])
            for axis in range(3):
                poses[index, axis, 3] = part.colour[axis] * part.level
    return changed
