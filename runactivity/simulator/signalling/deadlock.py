"""Looks for an order in which every train can finish its journey.

Track is granted only if such an order still exists afterwards, so trains never meet head on or lock each other in.
The search makes only moves that do no harm: a train leaves the railway if its whole path is free, or else moves up to
a *refuge*, a stopping place that no other train will run through the opposite way.

Sets of lanes are integers, one bit a lane, so that comparing two whole paths takes one operation.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

MOST_OPENINGS = 16


class Stand(NamedTuple):
    """A place where a train can be kept waiting."""

    stage: int
    at_m: float
    run: int  # The lanes from the stand before.
    rest: int  # All lanes beyond it.
    covers: int  # Both lanes of each section under the train there.
    against: int  # Of those, the lanes that run the other way.


class Prospect(NamedTuple):
    """A train where its present authority will take it, and what it has still to do."""

    train: int
    covers: int
    against: int
    run: int  # To its next stand.
    rest: int
    stands: Sequence[Stand]
    next_stand: int
    shares: int = 0  # Track under a train that it is to couple to.


def lane_set(lanes: Iterable[int]) -> int:
    return reduce(or_, (1 << lane for lane in lanes), 0)


def section_set(sections: Iterable[int]) -> int:
    """Both lanes of each."""
    return 3 * lane_set(2 * section for section in sections)


def both_ways(lanes: int) -> int:
    evens = (1 << (lanes.bit_length() + 1 & ~1)) // 3
    return ((lanes | lanes >> 1) & evens) * 3


def stuck_trains(prospects: Sequence[Prospect], mover: int, anyone_first: bool = False) -> set[int]:
    """Those that could never finish, of the trains whose fate is bound up with the mover's.

    Track is granted if the search succeeds with the mover going first. So in a state that was reached by grants,
    it succeeds with some train going first, and that train will be given what it asks for.
    """
    trains = _without_leavers({prospect.train: prospect for prospect in prospects}, until=mover)
    if mover not in trains:
        return set()
    trains = _bound_up_with(trains, mover)
    fewest = set(trains)
    for first in dict.fromkeys([mover, *trains] if anyone_first else [mover]):
        for opening in _openings(trains[first], trains):
            if not (fewest := min(fewest, _search(trains | {first: opening}), key=len)):
                return fewest
    return fewest


def _openings(train: Prospect, trains: dict[int, Prospect]) -> Iterator[Prospect]:
    yield from filter(None, (_best_move(train, trains), train, _lesser_evil(train, trains)))
    for index in islice(_reachable(train, [other for other in trains.values() if other is not train]), MOST_OPENINGS):
        yield _moved(train, index)


def _search(trains: dict[int, Prospect]) -> set[int]:
    while trains := _without_leavers(trains):
        moves = (move(train, trains) for move in (_best_move, _lesser_evil) for train in trains.values())
        if (moved := next(filter(None, moves), None)) is None:
            break
        trains[moved.train] = moved
    return set(trains)


def _without_leavers(trains: dict[int, Prospect], until: int | None = None) -> dict[int, Prospect]:
    left = dict(trains)
    while until is None or until in left:
        taken = reduce(or_, (train.covers for train in left.values()), 0)
        leavers = [train for train in left.values() if not train.rest & taken & ~(train.covers | train.shares)]
        if not leavers:
            break
        for train in leavers:
            del left[train.train]
    return left


def _bound_up_with(trains: dict[int, Prospect], mover: int) -> dict[int, Prospect]:
    area, found = 0, [trains[mover]]
    others = {number: train for number, train in trains.items() if number != mover}
    while found:
        area |= both_ways(reduce(or_, (train.rest | train.covers for train in found)))
        found = [others.pop(number) for number, train in list(others.items()) if (train.rest | train.covers) & area]
    return {number: train for number, train in trains.items() if number not in others}


def _reachable(train: Prospect, others: list[Prospect]) -> Iterator[int]:
    taken = reduce(or_, (other.covers for other in others), 0) & ~(train.covers | train.shares)
    for index in range(train.next_stand, len(train.stands)):
        if taken & (train.run if index == train.next_stand else train.stands[index].run):
            return
        yield index


def _best_move(train: Prospect, trains: dict[int, Prospect]) -> Prospect | None:
    """To the furthest refuge that it can reach."""
    others = [other for other in trains.values() if other is not train]
    wanted = reduce(or_, (other.rest for other in others), 0)
    refuges = [index for index in _reachable(train, others) if not train.stands[index].against & wanted]
    return _moved(train, refuges[-1]) if refuges else None


def _lesser_evil(train: Prospect, trains: dict[int, Prospect]) -> Prospect | None:
    """To where it is in the way of some of the trains that it stops now, and of no others."""
    others = [other for other in trains.values() if other is not train]
    stopped = {other.train for other in others if other.rest & train.covers}
    for index in _reachable(train, others):
        if {other.train for other in others if other.rest & train.stands[index].covers} < stopped:
            return _moved(train, index)
    return None


def _moved(train: Prospect, index: int) -> Prospect:
    stand, following = train.stands[index], train.stands[index + 1 : index + 2]
    run = following[0].run if following else 0
    return Prospect(train.train, stand.covers, stand.against, run, stand.rest, train.stands, index + 1, train.shares)
