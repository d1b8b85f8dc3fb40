"""Which train waits for which: `$wait`, `$follow`, `$waitany`, `$connect`, and for one that is to couple on."""

import math
from collections.abc import Iterator

from runactivity.formats.problems import UnusableFile
from runactivity.formats.timetable import on_the_day
from runactivity.simulator.timetable.booking import passing_of
from runactivity.simulator.timetable.pace import keep_back
from runactivity.simulator.timetable.services import Instruction, Service, is_at
from runactivity.simulator.timetable.shift import LONG_PATIENCE_S, Shift
from runactivity.simulator.timetable.state import Bar, Job
from runactivity.simulator.track.paths import TrackPath
from runactivity.simulator.traffic.course import Course, plan_course
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.train import Train

SOME_LENGTH_M = 20.0  # Which sections a path passes hardly depends on the train.
MUTUAL_WAIT_S = 1800


def lay_bars(shift: Shift, service: Service, train: Train, course: Course) -> list[Bar]:
    bars = []
    for number, wait in enumerate(service.waits):
        stage, from_m = 0, train.front_m
        if wait.moment == "call":
            if (passing := passing_of(shift.services, course, wait.station)) is None:
                continue
            stage, from_m = passing.stage, passing.at_m + passing.platform.length_m / 2
        try:
            found = list(_bars(shift, wait, course, Bar(number, stage, from_m, from_m)))
        except UnusableFile as error:
            shift.services.ignore(service, wait.command, error.problem.message)
            continue
        if not found:
            shift.services.ignore(service, wait.command, "the two paths do not come together ahead")
        bars += found if wait.command.name == "follow" else found[:1]
    return bars


def _bars(shift: Shift, wait: Instruction, course: Course, bar: Bar) -> Iterator[Bar]:
    """One at each place where the other path joins this one."""
    command, services, stage = wait.command, shift.services, course.stages[bar.stage]
    path = (
        services.path(command.value, command.where) if wait.other is None else services.own_path(services[wait.other])
    )
    theirs, line = _lanes_of(shift, path), shift.railway.line(stage.way, stage.direction)
    watched: tuple[int, ...] = ()
    if wait.other is None:
        turns = (0, 1) if "both" in command else (int("opposite" in command),)
        watched = tuple(lane ^ turn for lane in theirs for turn in turns)
    was_shared = "atstart" not in command
    for cell in line.cells(bar.from_m, stage.end_m):
        lane = line.lanes[cell]
        passed_at = theirs.get(lane) or (None if command.name == "follow" else theirs.get(lane ^ 1))
        if passed_at and not was_shared:
            at_m = bar.from_m if "atstart" in command else (line.bounds_m[cell] + line.bounds_m[cell + 1]) / 2
            yield Bar(bar.command, bar.stage, at_m, bar.from_m, wait.other, passed_at, watched)
        was_shared = bool(passed_at)


def _lanes_of(shift: Shift, path: TrackPath) -> dict[int, tuple[int, float]]:
    """With the stage and the distance at which the path first leaves each."""
    lanes: dict[int, tuple[int, float]] = {}
    for number, stage in enumerate(plan_course(shift.railway, path, SOME_LENGTH_M).stages):
        line = shift.railway.line(stage.way, stage.direction)
        for cell in line.cells(stage.start_m, stage.end_m):
            lanes.setdefault(line.lanes[cell], (number, line.bounds_m[cell + 1]))
    return lanes


def barred_m(shift: Shift, service: Service, train: Train, job: Job, journey: Journey) -> float:
    """The nearest bar in force. Those that are done with are dropped."""
    stage, end_m = journey.progress.stage, train.authority.end_m
    job.bars = [bar for bar in job.bars if not _is_done_with(shift, service, train, bar, stage)]
    bars = [bar for bar in job.bars if bar.stage == stage and _is_in_force(shift, service, train, bar)]
    for bar in bars:
        if bar.at_m == bar.from_m:
            _hold_at(shift, train, journey, service.waits[bar.command])
    return min((bar.at_m for bar in bars if bar.at_m == bar.from_m or bar.at_m > end_m), default=math.inf)


def _hold_at(shift: Shift, train: Train, journey: Journey, wait: Instruction) -> None:
    call, progress = journey.next_call, journey.progress
    if wait.moment == "start":
        keep_back(train)
    if call and progress.leave_at_s is not None and is_at(wait, call.station):
        progress.leave_at_s = max(progress.leave_at_s, shift.clock_s + 2)


def _is_done_with(shift: Shift, service: Service, train: Train, bar: Bar, stage: int) -> bool:
    if (stage, train.rear_m) > (bar.stage, bar.at_m):
        return True
    if bar.other is None:
        return False
    run, other = shift.state.runs[bar.other], shift.train_of(bar.other)
    if run.is_over or other is None or other.journey is None or other.journey.orders.is_shunting:
        return run.is_over
    if min(train.authority.waited_s, other.authority.waited_s) > MUTUAL_WAIT_S:
        shift.services.ignore(service, service.waits[bar.command].command, f"{other.name} is kept waiting too")
        return True
    return other.follows_path and (other.journey.progress.stage, other.rear_m) > bar.passed_at


def _is_in_force(shift: Shift, service: Service, train: Train, bar: Bar) -> bool:
    command = service.waits[bar.command].command
    if bar.other is None:
        return any(_is_on(other, bar.lanes) for other in shift.trains.values() if other is not train)
    own_s, start_s = shift.delay_s(service.number), service.entry.start_s or 0
    return (
        ("notstarted" in command or shift.train_of(bar.other) is not None)
        and ("maxdelay" not in command or shift.delay_s(bar.other) - own_s <= 60 * command["maxdelay"])
        and own_s >= 60 * (command["owndelay"] or 0)
        and ("trigger" not in command or shift.clock_s >= on_the_day(command["trigger"], start_s))
        and ("endtrigger" not in command or shift.clock_s <= on_the_day(command["endtrigger"], start_s))
    )


def _is_on(train: Train, lanes: tuple[int, ...]) -> bool:
    authority = train.authority
    return train.has_driver and any(authority.held.get(section) in lanes for section in authority.occupied)


def awaits_connection(shift: Shift, service: Service, station: str) -> bool:
    for connection in service.connections:
        if connection.other is not None and is_at(connection, station):
            command, run = connection.command, shift.state.runs[connection.other]
            if (arrival_s := run.arrivals_s.get(station)) is not None:
                if shift.clock_s + 1 < arrival_s + 60 * command["hold"]:
                    return True
            elif not run.is_over and shift.delay_s(connection.other) <= 60 * command["maxdelay"]:
                return True
    return False


def awaits_guest(shift: Shift, service: Service, station: str | None, due_s: float) -> bool:
    """A train that is to attach or transfer at that station or, with none, before the start."""
    for number, errand in service.guests:
        is_here = (
            is_at(errand, station) if station else not any(is_at(errand, at.station) for at in service.entry.calls)
        )
        run, guest = shift.state.runs[number], shift.train_of(number)
        is_coming = not run.is_over or (guest is not None and guest.id in shift.state.jobs)
        if is_here and is_coming and service.number not in run.has_met:
            is_due = (shift.services[number].entry.start_s or 0) <= due_s or station in run.arrivals_s
            if is_due and shift.clock_s < due_s + LONG_PATIENCE_S:
                return True
    return False
