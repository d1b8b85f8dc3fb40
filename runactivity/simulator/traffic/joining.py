"""Trains that meet and part: who is coupled into whom, and what becomes of the pieces."""

from itertools import takewhile

from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.cab import hand_over
from runactivity.simulator.physics.hoses import join_all_hoses
from runactivity.simulator.physics.train_spec import train_spec
from runactivity.simulator.signalling.interlocking import Interlocking
from runactivity.simulator.traffic.contacts import Neighbour, couple, nearest_on_way, part
from runactivity.simulator.traffic.placing import park
from runactivity.simulator.traffic.register import Register
from runactivity.simulator.traffic.wayfinding import Wayfinding
from runactivity.simulator.train import Rider, Train

TOUCHING_M = 2.0
LEAST_SECTIONS_ONWARD = 5  # With no more path than this left, a train stays with the wagons that it has met.


class Joining:
    def __init__(
        self, interlocking: Interlocking, register: Register, wayfinding: Wayfinding, recording: Recording
    ) -> None:
        self._interlocking, self._register, self._wayfinding = interlocking, register, wayfinding
        self._problems, self._recording = interlocking.railway.problems, recording

    def meet(self, train: Train, neighbour: Neighbour) -> None:
        """The train has run into its neighbour."""
        other, journey = neighbour.train, train.journey
        if train.kind == "player" or not other.has_driver:
            self.absorb(train, other)
            if train.kind == "ai" and journey and journey.orders.couples_on_path and self._is_nearly_done(train):
                self._register.end_journey(train)
        elif (
            journey and journey.orders.couples_on_path and not journey.is_on_last_stage and not journey.orders.rides_on
        ):
            self._exchange_wagons(train, neighbour)
        else:
            self.absorb(other, train)

    def absorb(self, host: Train, guest: Train) -> None:
        """They must be touching."""
        if not (found := nearest_on_way(host, [guest], TOUCHING_M)):
            return
        reach_m = guest.spec.length_m + TOUCHING_M
        ahead = found[0].side == host.authority.direction
        self._wayfinding.obey_switches(host, host.rear_m - reach_m * (not ahead), host.front_m + reach_m * ahead)
        if guest.journey and guest.journey.orders.rides_on:
            guest.journey.orders.rides_on = False
            host.riders.append(Rider(guest.name, len(guest.spec.vehicles), guest.journey))
            self._register.forget(guest)
        else:
            self._register.remove(guest)
        couple(host, found[0], self._problems)
        host.now.asleep = False
        self.after_change(host)
        if host.kind == "player":
            self._recording.tell(f"Coupled to {guest.name}")

    def uncouple(self, train: Train, count: int, side: int) -> Train | None:
        """As `cut_off`, but None if that would leave nothing, or leave the train with no engine."""
        total = len(train.spec.vehicles)
        return self.cut_off(train, count, side) if 0 < count < total and _engines_kept(train, count, side) else None

    def cut_off(self, train: Train, count: int, side: int) -> Train:
        """Leaves so many vehicles standing, as a crew would, from the end toward that side of the train's way."""
        spec, kept = train.spec, _kept(train, count, side)
        if spec.lead not in kept:
            lead = [*_engines_kept(train, count, side), kept[0]][0]
            train.become(train_spec(spec.vehicles, self._problems, lead), train.state)
        train.state.bodies["parted"][count - 1 if side > 0 else kept[-1]] = True
        return self.split(train, by_crew=True)[0]

    def split(self, train: Train, by_crew: bool = False) -> list[Train]:
        """At the couplers marked as parted. A crew shuts the cocks and brakes what it leaves."""
        pieces = part(train, self._problems)
        for piece in (train, *pieces) if by_crew else ():
            join_all_hoses(piece.state.bodies)
            piece.now.controls.hoses = 1.0
        self.after_change(train)
        for piece in pieces:
            piece.now.max_speed_mps = piece.now.overspeed_s = 0.0
            self._register.add(piece)
            if by_crew:
                park(piece)
            self._send_rider_on(train, piece)
        return pieces

    def after_change(self, train: Train) -> None:
        """For a train that has gained or lost vehicles."""
        if train.journey:
            self._wayfinding.replan(train)
        self._wayfinding.restart(train, train.authority.direction)

    def _send_rider_on(self, train: Train, piece: Train) -> None:
        for rider in train.riders:
            if rider.vehicles == len(piece.spec.vehicles) and self._wayfinding.take_up(piece, rider.journey):
                piece.name, piece.kind = rider.name, "ai"
                hand_over(piece, True)
                train.riders.remove(rider)
                return

    def _is_nearly_done(self, train: Train) -> bool:
        line = self._interlocking.line_of(train)
        is_last = train.journey is not None and train.journey.is_on_last_stage and train.journey.next_call is None
        return is_last and len(line.cells(train.front_m, train.goal_m)) <= LEAST_SECTIONS_ONWARD

    def _exchange_wagons(self, train: Train, neighbour: Neighbour) -> None:
        """Arriving wagons first, it hands them over. Arriving engine first, it takes the other's. Then it turns."""
        giver, taker, side = train, neighbour.train, neighbour.side
        if not _wagons_at(giver, side):
            giver, taker, side = taker, giver, -neighbour.side * neighbour.sense
        if wagons := self.uncouple(giver, _wagons_at(giver, side), side):
            self.absorb(taker, wagons)
        train.stop_dead()
        self._wayfinding.turn(train)


def _wagons_at(train: Train, side: int) -> int:
    return len(list(takewhile(lambda vehicle: not vehicle.type.file.engine, train.spec.vehicles[::side])))


def _kept(train: Train, count: int, side: int) -> range:
    total = len(train.spec.vehicles)
    return range(count, total) if side > 0 else range(total - count)


def _engines_kept(train: Train, count: int, side: int) -> list[int]:
    return [vehicle for vehicle in train.spec.engines["vehicle"].tolist() if vehicle in _kept(train, count, side)]
