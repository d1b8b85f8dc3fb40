"""Puts trains and their journeys into the terms in which deadlock is looked for."""

from bisect import bisect_right
from functools import lru_cache

from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.deadlock import Prospect, Stand, both_ways, lane_set, section_set, stuck_trains
from runactivity.simulator.signalling.line import HAIR_M, Line
from runactivity.simulator.traffic.course import STOPPING_SLACK_M, Course, Stage, stopping_place_m
from runactivity.simulator.train import Train


class Prospects:
    def __init__(self, railway: Railway, trains: dict[int, Train]) -> None:
        self._railway, self._trains = railway, trains
        self._stands = lru_cache(maxsize=256)(self._find_stands)
        self._known: dict[int, tuple[object, Prospect]] = {}

    def stuck(self, mover: Train) -> set[int]:
        return stuck_trains(self.all(), mover.id, anyone_first=True) if mover.follows_path else set()

    def would_strand(self, mover: Train, end_m: float) -> set[int]:
        """The trains that could no longer finish, if this one's authority reached that far."""
        if not mover.follows_path:
            return set()
        moved = self._prospect(mover, end_m)
        stuck = stuck_trains([moved if known.train == mover.id else known for known in self.all()], mover.id)
        return stuck and stuck - self.stuck(mover)

    def all(self) -> list[Prospect]:
        known = {}
        for train in self._trains.values():
            if (journey := train.journey) and train.authority.mode == "auto":
                partner = self._trains.get(journey.orders.couples_to or -1)
                under = partner.authority.occupied if partner else None
                key = (journey.course, journey.onward, journey.progress.stage, train.authority.end_m, train.way, under)
                entry = self._known.get(train.id)
                known[train.id] = entry if entry and entry[0] == key else (key, self._prospect(train, key[3]))
        self._known = known
        return [prospect for _, prospect in known.values()]

    def _prospect(self, train: Train, end_m: float) -> Prospect:
        journey = train.journey
        assert journey
        stands, stage = self._stands(journey.course, journey.onward), journey.stage
        line, length_m = self._railway.line(train.way, stage.direction), train.spec.length_m
        index = bisect_right(stands, (journey.progress.stage, end_m + HAIR_M), key=lambda stand: stand[:2])
        under = self._lanes_under(line, stage, end_m, length_m)
        run = rest = 0
        if index < len(stands):
            following = stands[index]
            run = (
                self._lanes(line, end_m, following.at_m) if following.stage == journey.progress.stage else following.run
            )
            rest = run | following.rest
        partner = self._trains.get(journey.orders.couples_to or -1)
        shares = section_set(partner.authority.occupied) if partner else 0
        return Prospect(train.id, both_ways(under), _opposite(under), run, rest, stands, index, shares)

    def _find_stands(self, course: Course, onward: Course | None) -> list[Stand]:
        places = []
        stages = [(stage, part.length_m) for part in (course, onward) if part for stage in part.stages]
        for number, (stage, length_m) in enumerate(stages):
            line, from_m = self._railway.line(stage.way, stage.direction), stage.start_m
            for at_m in [*_waiting_places(line, stage.start_m, stage.end_m), stage.end_m]:
                under = self._lanes_under(line, stage, at_m, length_m)
                places.append((number, at_m, self._lanes(line, from_m, at_m), under))
                from_m = at_m
        stands, rest = [], 0
        for number, at_m, run, under in reversed(places):
            stands.append(Stand(number, at_m, run, rest, both_ways(under), _opposite(under)))
            rest |= run
        return stands[::-1]

    def _lanes_under(self, line: Line, stage: Stage, limit_m: float, length_m: float) -> int:
        """Those that a train may cover when it has stopped for that limit."""
        stop_m = stage.turn_from_m if limit_m >= stage.end_m else stopping_place_m(line, limit_m, length_m)
        return self._lanes(line, stop_m - length_m - STOPPING_SLACK_M, limit_m)

    def _lanes(self, line: Line, from_m: float, to_m: float) -> int:
        """A diamond is run through against everyone."""
        cells, is_diamond = line.cells(from_m, to_m), self._railway.sections.is_diamond
        lanes = line.lanes[cells.start : cells.stop]
        return lane_set(lanes + [lane ^ 1 for lane in lanes if is_diamond(lane >> 1)])


def _opposite(lanes: int) -> int:
    evens = both_ways(lanes) // 3
    return (lanes & evens) << 1 | lanes >> 1 & evens


def _waiting_places(line: Line, from_m: float, to_m: float) -> list[float]:
    """The signals; and before the first of them, where each junction begins."""
    signals_m = [at_m for at_m in line.normal_m if from_m < at_m < to_m]
    cells = line.cells(from_m, signals_m[0] if signals_m else to_m)
    return [
        line.bounds_m[cell] for cell in cells[1:] if line.is_plain(cell - 1) and not line.is_plain(cell)
    ] + signals_m
