"""Moves all the trains, and once a second sees to everything that happens between them."""

from runactivity.content.scenario import Scenario
from runactivity.settings.model import Settings
from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.interlocking import Interlocking
from runactivity.simulator.signalling.state import SignallingState
from runactivity.simulator.signalling.tracking import Tracking
from runactivity.simulator.traffic import errands
from runactivity.simulator.traffic.arrivals import Arrivals
from runactivity.simulator.traffic.contacts import Neighbour, closing_speed, nearest_on_way
from runactivity.simulator.traffic.driving import Driving
from runactivity.simulator.traffic.joining import Joining
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.traffic.mishaps import Mishaps
from runactivity.simulator.traffic.passing import Passing
from runactivity.simulator.traffic.register import Register, Traffic
from runactivity.simulator.traffic.wayfinding import Wayfinding
from runactivity.simulator.train import Train

COUPLING_MPS = 0.1
PRESSED_M = 0.3  # Vehicles just uncoupled may jostle this much without coupling again.
PLAN_EVERY_S, LOOPS_EVERY_S = 5, 10
RUNNING_MPS = 3.0


class TrafficControl:
    def __init__(
        self,
        railway: Railway,
        scenario: Scenario,
        settings: Settings,
        signalling: SignallingState,
        traffic: Traffic,
        recording: Recording,
    ) -> None:
        self._scenario, self._recording, self._trains = scenario, recording, traffic.trains
        self.interlocking = interlocking = Interlocking(railway, signalling, traffic.trains)
        self.tracking = Tracking(interlocking, traffic.trains)
        self.register = register = Register(traffic, self.tracking)
        self.wayfinding = wayfinding = Wayfinding(interlocking, self.tracking)
        self.passing = Passing(interlocking, wayfinding, traffic.trains)
        self.arrivals = Arrivals(scenario, interlocking, register, wayfinding, self.passing)
        self.joining = Joining(interlocking, register, wayfinding, recording)
        is_timetabled = bool(scenario.day_plan and scenario.day_plan.timetable)
        self.driving = Driving(interlocking, wayfinding, settings.hold_exit_signals or is_timetabled)
        self.mishaps = Mishaps(interlocking, register, recording, settings.accidents == "end")

    def move_trains(self, ticks: int) -> None:
        """No further than the next beat."""
        is_any_close = False
        for train in self._trains.values():
            is_any_close |= train.is_close
            if not train.is_close and not train.is_asleep:
                train.advance(ticks)
        for _ in range(ticks if is_any_close else 0):
            self._move_close_trains()

    def _move_close_trains(self) -> None:
        close = [train for train in self._trains.values() if train.is_close]
        for train in close:
            if not train.is_asleep:
                train.advance(1)
        for train in sorted(close, key=lambda train: -abs(train.now.speed_mps)):
            present = [other for other in close if other.id in self._trains]
            for neighbour in nearest_on_way(train, present, 1.0) if train in present else ():
                speed_mps = closing_speed(train, neighbour)
                if neighbour.gap_m <= (0.0 if speed_mps > COUPLING_MPS else -PRESSED_M):
                    self.mishaps.note_impact(train, neighbour.train, speed_mps)
                    if _stay_apart(train, neighbour.train):
                        _buffer_up(train, neighbour)
                    else:
                        self.joining.meet(train, neighbour)
                    break

    def beat(self) -> None:
        clock_s, interlocking = self._recording.clock_s, self.interlocking
        self.arrivals.start_those_due(clock_s)
        for train in list(self._trains.values()):
            train.is_close = False
            if not train.is_asleep:
                self._follow(train)
        active = [train for train in self._trains.values() if not train.is_idle and not self._can_wait(train)]
        # The player asks first, and then those that have been on their way the longest.
        active.sort(key=lambda train: (train.kind != "player", bool(train.journey and train.journey.orders.gives_way)))
        plans = [(train, *self._plan(train, clock_s)) for train in active if train.id in self._trains]
        interlocking.aspects.settle(clock_s)
        for train, stop_m, ahead in plans:
            if train.has_driver and train.id in self._trains:
                self.driving.instruct(train, stop_m, ahead, clock_s)
                self.mishaps.note_standstill(train, ahead)
            self._let_sleep(train)

    def _follow(self, train: Train) -> None:
        self.mishaps.note_accidents(train)
        if train.now.parted:
            self._recording.tell("A coupler has broken")
            self.joining.split(train)
        if not (train.follows_path and train.is_driven_by_computer) and not self._can_wait(train):
            self.wayfinding.follow(train)
        self.mishaps.note_overruns(train, self.tracking.follow(train))
        if train.journey and train.is_driven_by_computer:
            self._sound_horn(train, train.journey)

    def _sound_horn(self, train: Train, journey: Journey) -> None:
        pattern, clock_s = self._scenario.horn_at_crossings, self._recording.clock_s
        if pattern and train.authority.crossings and train.kind != "player":
            errands.warn_of_crossings(train, journey, self.interlocking.line_of(train), pattern, clock_s)
        if journey.progress.horn_s:
            errands.work_horn(train, journey, clock_s)

    def _can_wait(self, train: Train) -> bool:
        """A train that is running freely, or is standing for a while, is planned for less often."""
        authority, journey, clock_s = train.authority, train.journey, self._recording.clock_s
        if not authority.is_settled or (clock_s + train.id) % PLAN_EVERY_S == 0:
            return False
        if journey and (journey.next_wait or journey.is_about_to_change(clock_s)):
            return False
        speed_mps = train.now.speed_mps * authority.direction
        if speed_mps > RUNNING_MPS:
            return authority.end_m - authority.passed_m > 3 * PLAN_EVERY_S * speed_mps
        is_calling = journey is not None and journey.progress.leave_at_s is not None
        return speed_mps == 0 and (is_calling or authority.waited_s > PLAN_EVERY_S)

    def _plan(self, train: Train, clock_s: float) -> tuple[float, Neighbour | None]:
        stop_m = self.driving.make_progress(train, clock_s) if train.has_driver else 0.0
        if (journey := train.journey) and train.is_driven_by_computer:
            self._attend_to(train, journey, clock_s)
        if train.id not in self._trains:
            return stop_m, None
        ahead = self._look_round(train)
        if train.has_driver:
            if (clock_s + train.id) % LOOPS_EVERY_S == 0:
                self.passing.choose_loops(train, is_near=True)
            self.driving.ask_for_track(train, ahead, clock_s)
        return stop_m, ahead

    def _attend_to(self, train: Train, journey: Journey, clock_s: float) -> None:
        progress = journey.progress
        if progress.errand:
            errands.run_errand(train, journey, self.interlocking.line_of(train), self.joining, clock_s)
        if progress.at_end and train.kind != "player" and not journey.orders.stays:
            self.register.remove(train)
            self.driving.forget(self._trains)

    def _look_round(self, train: Train) -> Neighbour | None:
        """Returns the train ahead. Only those in the sections round about are looked at."""
        authority, line = train.authority, self.interlocking.line_of(train)
        reach_m = 5.0 if train.is_driven_by_computer else 100.0 + 4 * abs(train.now.speed_mps)
        from_m, to_m = train.rear_m - reach_m, max(authority.end_m, train.front_m) + reach_m
        ahead, authority.is_settled = None, True
        if not (near := self.interlocking.circuits.others_in(line.sections_between(from_m, to_m), train)):
            return None
        for neighbour in nearest_on_way(train, [self._trains[other] for other in dict.fromkeys(near)], to_m - from_m):
            speed_mps = closing_speed(train, neighbour)
            authority.is_settled &= neighbour.gap_m > 50.0 + 3 * PLAN_EVERY_S * max(speed_mps, 0.0)
            may_touch = speed_mps > 0 or not train.is_driven_by_computer or train.now.stop_m > train.front_m + 2
            if neighbour.gap_m < 3.0 + 1.5 * speed_mps and may_touch and not train.is_asleep:
                train.is_close = neighbour.train.is_close = True
            ahead = neighbour if neighbour.side == authority.direction else ahead
        return ahead

    def _let_sleep(self, train: Train) -> None:
        """A standing train that is not about to move costs nothing."""
        now = train.now
        if train.kind != "player":
            will_move = train.has_driver and (
                now.stop_m - train.authority.passed_m > 1.5 or not train.is_driven_by_computer
            )
            if will_move or train.is_asleep:
                now.asleep = not will_move
            elif now.speed_mps == 0 and now.brake_n > abs(now.gravity_n) and not train.state.bodies["speed_mps"].any():
                now.asleep = not train.has_driver or now.controls.throttle == 0


def _stay_apart(train: Train, other: Train) -> bool:
    """A person may always couple to vehicles that have no driver."""
    ours, theirs = (bool(each.journey and each.journey.orders.couples_by_command) for each in (train, other))
    return theirs or (ours and train.is_driven_by_computer)


def _buffer_up(train: Train, neighbour: Neighbour) -> None:
    train.state.bodies["position_m"] += neighbour.side * neighbour.gap_m
    train.stop_dead()
