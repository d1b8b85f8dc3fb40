"""Brings trains on to the railway, but never on top of another or where they would end in deadlock."""

import math
from bisect import insort
from collections.abc import Iterable

from runactivity.content.scenario import Scenario
from runactivity.formats.problems import UnusableFile
from runactivity.simulator.cab import hand_over, set_control
from runactivity.simulator.signalling.interlocking import Interlocking
from runactivity.simulator.traffic.calls import on_the_day
from runactivity.simulator.traffic.contacts import overlaps
from runactivity.simulator.traffic.passing import Passing
from runactivity.simulator.traffic.placing import park, static_name, static_train, working_train
from runactivity.simulator.traffic.register import Due, Record, Register
from runactivity.simulator.traffic.wayfinding import Wayfinding
from runactivity.simulator.train import Train

RETRY_S = 30
CANCELLED_AFTER_S = 900
FOR_THE_PLAYER = "it was in the way of the player's train at the start"


class Arrivals:
    def __init__(
        self,
        scenario: Scenario,
        interlocking: Interlocking,
        register: Register,
        wayfinding: Wayfinding,
        passing: Passing,
    ) -> None:
        self._scenario, self._interlocking, self._register = scenario, interlocking, register
        self._wayfinding, self._passing = wayfinding, passing
        self._railway, self._traffic = interlocking.railway, register.traffic

    def place_static_consists(self, player: Train | None) -> None:
        for static in self._scenario.static_consists:
            try:
                train = static_train(self._railway, static, self._interlocking.state.switches)
                if other := _standing_there(train, [*self._traffic.trains.values(), *filter(None, [player])]):
                    raise UnusableFile(static.where, f"{other.name} already stands there")
                self._register.add(train)
            except UnusableFile as error:
                self._traffic.gone.append(Record(static_name(static), "static", False, error.problem.message))
                self._railway.problems.warn(static.where, f"{static_name(static)} is left out: {error.problem.message}")

    def queue_traffic(self, start_s: float) -> None:
        for number, working in enumerate(self._scenario.traffic):
            booked_s = on_the_day(working.start_s, start_s)
            self._traffic.queue.append(Due(number, booked_s, booked_s))
        self._traffic.queue.sort(key=lambda due: due.try_at_s)
        self._traffic.gone += [Record(name, "ai", False, reason) for name, reason in self._scenario.unusable_traffic]

    def start_those_due(self, clock_s: float) -> None:
        queue = self._traffic.queue
        while queue and queue[0].try_at_s <= clock_s:
            due = queue.pop(0)
            working = self._scenario.traffic[due.working]
            try:
                train = working_train(self._railway, working, "ai", self._scenario.passengers)
            except UnusableFile as error:
                self._railway.problems.add(error.problem)
                self._traffic.gone.append(Record(working.name, "ai", False, error.problem.message))
                continue
            train.working = due.working
            if (hindrance := self.admit(train)) is None:
                self.man(train)
            elif clock_s + RETRY_S - due.booked_s <= CANCELLED_AFTER_S:
                insort(queue, Due(due.working, due.booked_s, clock_s + RETRY_S), key=lambda due: due.try_at_s)
            else:
                self._traffic.gone.append(Record(working.name, "ai", False, hindrance))

    def admit(self, train: Train) -> str | None:
        """Puts it on the railway, or says why it cannot come yet."""
        if others := self._in_the_way(train):
            return f"{others[0].name} was on the track where it starts"
        plans = [(other, plan.course, plan.calls) for other in self._traffic.trains.values() if (plan := other.journey)]
        if stranded := self._add(train):
            self._register.forget(train)
            # Loops that were changed to make room for it are not safe without it.
            for other, course, calls in plans:
                if other.journey and other.journey.course is not course:
                    self._wayfinding.adopt(other, course, calls)
            return f"it could not have got past {stranded[0].name}"
        return None

    def admit_standing(self, train: Train) -> str | None:
        """The same for one that is not about to move. Trains that can stop short of it are made to."""
        for other in self._in_the_way(train):
            if _standing_there(train, [other]) or (not self._can_stop_short(other, train) and not other.is_standing):
                return f"the track is not free: {other.name} is there"
        self._register.add(train)
        return None

    def admit_player(self, train: Train) -> None:
        """The player comes first. A train that would make that impossible is taken off."""
        for other in self._in_the_way(train):
            if other.journey and not self._can_stop_short(other, train):
                self._register.remove(other, FOR_THE_PLAYER)
        stranded = self._add(train)
        self._traffic.player = train.id
        for other in stranded:
            line = self._interlocking.line_of(other)
            self._interlocking.cut_back(other, line.next_waiting_place_m(other.front_m + other.stopping_m))
        stranded = self._make_room(train)
        while stranded:
            self._register.remove(stranded[-1], FOR_THE_PLAYER)
            stranded = self._stranded_by(train)

    def man(self, train: Train) -> None:
        """Gives it a computer driver. One that starts on the move is given room to stop."""
        if train.now.speed_mps == 0:
            park(train)
        else:
            line = self._interlocking.line_of(train)
            room_m = max(min(line.block_end_m(train.front_m), train.authority.end_m + 200) - train.front_m - 30, 0.0)
            fastest_mps = math.sqrt(train.now.planned_mps2 * room_m)
            train.state.bodies["speed_mps"] = train.now.speed_mps = min(train.now.speed_mps, fastest_mps)
        hand_over(train, True)
        set_control(train, "headlight", 2.0)

    def _add(self, train: Train) -> list[Train]:
        """Returns the other trains that it leaves with no way on."""
        self._register.add(train)
        self._wayfinding.restart(train, 1)
        return self._make_room(train)

    def _make_room(self, train: Train) -> list[Train]:
        self._passing.choose_loops(train, is_near=False)
        for other in self._stranded_by(train):
            self._passing.choose_loops(other, is_near=False)
        return self._stranded_by(train)

    def _stranded_by(self, train: Train) -> list[Train]:
        stuck = self._interlocking.prospects.stuck(train)
        return [self._traffic.trains[other] for other in sorted(stuck - {train.id})]

    def _in_the_way(self, train: Train) -> list[Train]:
        """Trains that are going nowhere may share its sections, so long as they leave it room."""
        trains, circuits = self._traffic.trains, self._interlocking.circuits
        sections = self._interlocking.line_of(train).sections_between(train.rear_m, train.front_m)
        users = [trains[user] for user in dict.fromkeys(user for at in sections for user in circuits.users_of(at))]
        return [other for other in users if other.is_at_work or _standing_there(train, [other])]

    def _can_stop_short(self, other: Train, train: Train) -> bool:
        """If so, its route is cut back to the signal that protects the place."""
        sections = self._interlocking.line_of(train).sections_between(train.rear_m, train.front_m)
        signal_m = self._interlocking.protection_m(other, sections)
        if signal_m - other.front_m < other.stopping_m:
            return False
        self._interlocking.cut_back(other, signal_m)
        return True


def _standing_there(train: Train, others: Iterable[Train]) -> Train | None:
    return overlaps(train.way, train.low_m, train.high_m, others)
