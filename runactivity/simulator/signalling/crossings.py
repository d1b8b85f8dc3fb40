"""Level crossings close while a train is on them or within their warning time, and open behind it."""

from bisect import bisect_left
from operator import itemgetter

from runactivity.simulator.signalling.line import Line
from runactivity.simulator.train import Train

CLEAR_BEHIND_M = 10.0
BEYOND_AUTHORITY_M = 100.0
STILL_APPROACHING = 3  # Times the warning time: a crossing that has closed does not open because the train slows.


def crossings_closed_by(train: Train, line: Line, rear_m: float, front_m: float) -> list[int]:
    """Their track items. One that lies beyond where the train will stop stays open."""
    first = bisect_left(line.crossings, rear_m - CLEAR_BEHIND_M, key=itemgetter(0))
    if first == len(line.crossings):
        return []
    authority, speed_mps, closed = train.authority, abs(train.now.speed_mps), list[int]()
    furthest_m = max(authority.end_m, front_m + speed_mps * speed_mps) + BEYOND_AUTHORITY_M
    for at_m, crossing in line.crossings[first:]:
        if at_m > furthest_m:
            break
        warning_s = crossing.warning_s * (STILL_APPROACHING if crossing.items[0] in authority.crossings else 1)
        if at_m - front_m < warning_s * speed_mps + crossing.least_m:
            closed += crossing.items
    return closed
