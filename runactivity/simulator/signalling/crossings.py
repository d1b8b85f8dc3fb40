"""Level crossings close while a train is on them or within their warning time, and open behind it."""

from bisect import bisect_left
from collections.abc import Iterable

from runactivity.simulator.signalling.interlocking import Interlocking
from runactivity.simulator.train import Train

CLEAR_BEHIND_M = 10.0
FURTHEST_WARNING_M = 10_000.0


def closed_crossings(interlocking: Interlocking, trains: Iterable[Train]) -> set[int]:
    """One that has closed stays closed while the train still draws nearer, even if it slows down."""
    closed, before = set[int](), interlocking.state.closed_crossings
    for train in trains:
        if not (crossings := interlocking.line_of(train).crossings):
            continue
        front_m, speed_mps = train.front_m, abs(train.now.speed_mps)
        first = bisect_left(crossings, train.rear_m - CLEAR_BEHIND_M, key=lambda passing: passing[0])
        for at_m, crossing in crossings[first:]:
            if at_m > min(front_m + FURTHEST_WARNING_M, max(train.authority.end_m, front_m + train.stopping_m) + 100):
                break
            warning_s = crossing.warning_s * (3 if crossing.items[0] in before else 1)
            if at_m - front_m < warning_s * speed_mps + crossing.least_m:
                closed.update(crossing.items)
    return closed
