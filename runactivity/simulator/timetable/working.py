"""Works a service: its start, what happens at each stop, and its end."""

import math

from runactivity.formats.problems import UnusableFile
from runactivity.formats.spreadsheet import name_key
from runactivity.formats.timetable_commands import NO_COMMANDS, Commands
from runactivity.simulator.signalling.interlocking import STANDING_MPS
from runactivity.simulator.timetable import precedence
from runactivity.simulator.timetable.booking import book
from runactivity.simulator.timetable.coupling import Then, is_expected
from runactivity.simulator.timetable.disposal import disposal_of
from runactivity.simulator.timetable.moves import has_arrived, rest, take_up
from runactivity.simulator.timetable.pace import CLOSE_GAP_M, drive_off, orders_for, train_ahead
from runactivity.simulator.timetable.services import Instruction, Moment, Service, is_at
from runactivity.simulator.timetable.shift import LONG_PATIENCE_S, PATIENCE_S, Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.timetable.tasks import Errand, Reach, Start, Task, Work
from runactivity.simulator.traffic.calls import Call
from runactivity.simulator.traffic.course import plan_course
from runactivity.simulator.traffic.journey import Journey, Orders, Visit
from runactivity.simulator.train import Train

SOON_S = 2.0  # A train that must stay is told again each second that it may leave in this time.
NEAR_PLATFORM_M = 100.0


def journey_for(shift: Shift, service: Service, job: Job, length_m: float) -> Journey:
    """It is held until the service starts."""
    item = shift.linked_item(job, service.number)
    ends_at = shift.services.places.stretches(item.end_nx, item.where) if item and item.end_nx else None
    course, calls, job.ends_at_last_call = book(shift.services, service, length_m, ends_at)
    job.service, job.call = service.number, -1
    journey = Journey.begun(course, calls, orders_for(shift, job, held=True))
    if service.forms is not None and (forms := service.entry.dispose.last("forms")) and "runround" not in forms:
        try:
            journey.onward = plan_course(
                shift.railway, shift.services.own_path(shift.services[service.forms]), length_m
            )
        except UnusableFile as error:
            shift.railway.problems.add(error.problem)
    return journey


def start(shift: Shift, train: Train, job: Job, task: Start) -> Then:
    service, run = shift.services[task.service], shift.state.runs[task.service]
    if not job.phase and not _become(shift, train, job, service):
        if task.may_move:
            return [Reach(task.service), Start(task.service, may_move=False)]
        raise UnusableFile(service.entry.path_where, "its vehicles are not on its path")
    job.phase, journey = 1, train.journey
    due_s = (service.entry.start_s or 0) + _late_by_s(shift, job, service)
    job.wake_s = due_s + (0 if train.kind == "player" else shift.restart_delay_s(job, "new"))
    if journey is None or shift.clock_s < job.wake_s or shift.state.awaited == task.service:
        return False
    if (service.entry.start.last("activated") and not run.is_activated) or _awaits_guest(shift, service, None, due_s):
        return False
    run.started_s, run.delay_s = shift.clock_s, shift.clock_s - (service.entry.start_s or 0)
    job.bars = precedence.lay_bars(shift, service, train, journey.course)
    return [*_errands(service, "start"), Work()]


def _become(shift: Shift, train: Train, job: Job, service: Service) -> bool:
    if train.journey is None or train.journey.orders.is_shunting or job.service != service.number:
        if not len(train.spec.engines):
            raise UnusableFile(service.entry.consist_where, "it has no engine")
        if not take_up(shift, train, journey_for(shift, service, job, train.spec.length_m)):
            return False
    journey, run = train.journey, shift.state.runs[service.number]
    assert journey
    journey.calls = [call for call in journey.calls if call.stage or call.platform_to_m > train.rear_m]
    journey.progress.visits = journey.progress.visits[: len(journey.calls)]
    if train.name != service.name and not run.is_stabled:
        _take_name(shift, train, service)
    run.train = train.id
    drive_off(shift, train, job, journey)
    return True


def _take_name(shift: Shift, train: Train, service: Service) -> None:
    journey, train.journey = train.journey, None
    shift.control.register.rename(train, service.name, "ai")
    train.journey = journey
    label(shift, train)
    if train.kind == "player" and shift.recording.outcome in ("completed", "failed") and not shift.recording.wreckage:
        shift.recording.outcome, shift.recording.reason = None, ""
        shift.recording.tell(f"Your train now forms {service.name}")


def label(shift: Shift, train: Train) -> None:
    """With what the TimeTable table says of its service."""
    for item in shift.services.plan.tables.items.values():
        if name_key(item.train) == name_key(train.name):
            train.steering_id, train.destination = item.steering_id or None, item.destination or None


def _late_by_s(shift: Shift, job: Job, service: Service) -> float:
    item = shift.linked_item(job, service.number)
    return max(item.delay_s, 0.0) if item else 0.0


def _errands(service: Service, moment: Moment, station: str = "") -> list[Task]:
    return [
        Errand(service.number, number)
        for number, errand in enumerate(service.errands)
        if errand.moment == moment and (moment != "call" or is_at(errand, station))
    ]


def work(shift: Shift, train: Train, job: Job, task: Work) -> Then:
    service, journey = shift.services[job.service or 0], train.journey
    if journey is None:
        return finish(shift, train, job)
    progress, call = journey.progress, journey.next_call
    journey.orders.held = False
    if job.call != progress.call:
        _set_out_for(shift, service, job, journey)
    if job.bars or journey.orders.calls_on:
        barred_m = precedence.barred_m(shift, service, train, job, journey)
        journey.orders.barred_m = min(barred_m, _outside_m(shift, service, train, call))
    if call is None:
        is_over = job.ends_at_last_call and abs(train.now.speed_mps) < STANDING_MPS
        return (is_over or has_arrived(shift, train)) and finish(shift, train, job)
    if progress.leave_at_s is None:
        _arrive_behind_another(shift, train, journey, call)
    elif not job.has_arrived:
        return _arrive(shift, service, train, job, journey, call)
    elif progress.leave_at_s < shift.clock_s + SOON_S and _must_stay(shift, service, train, call):
        progress.leave_at_s = shift.clock_s + SOON_S
    return False


def finish(shift: Shift, train: Train, job: Job) -> Then:
    if train.kind == "player" and not job.phase:
        job.phase = 1  # A run that ends with this service is reported before anything follows it.
        return False
    service = shift.services[job.service or 0]
    shift.state.runs[service.number].is_over, job.bars = True, []
    rest(shift, train)
    return [*_errands(service, "end"), *disposal_of(shift.services, service)]


def _commands_at(shift: Shift, service: Service, station: str) -> Commands:
    named = shift.services.places.station_named
    return next((call.commands for call in service.entry.calls if station in named(call.station)), NO_COMMANDS)


def _set_out_for(shift: Shift, service: Service, job: Job, journey: Journey) -> None:
    """For the next call, or for the end."""
    progress, call, orders = journey.progress, journey.next_call, journey.orders
    if progress.call and (left_s := progress.visits[progress.call - 1].departure_s) is not None:
        shift.state.runs[service.number].delay_s = max(left_s - journey.calls[progress.call - 1].booked_departure_s, 0)
    job.call, job.has_arrived = progress.call, False
    commands = _commands_at(shift, service, call.station) if call else NO_COMMANDS
    is_last = progress.call + job.ends_at_last_call >= len(journey.calls)
    meetings = [errand for errand in service.errands if errand.command.name in ("attach", "pickup", "transfer")]
    meets = any(
        (errand.moment == "end" and is_last)
        or (call is not None and errand.moment == "call" and is_at(errand, call.station))
        for errand in meetings
    ) or any(call is not None and is_at(errand, call.station) for _, errand in service.guests)
    orders.calls_on = meets or bool(commands.last("callon") or service.entry.note.last("callon"))
    closes_up = commands.last("closeup") or (is_last and any("closeup" in each for each in service.entry.dispose))
    orders.gap_m, orders.barred_m = CLOSE_GAP_M if closes_up else Orders.gap_m, math.inf
    orders.gives_way |= bool(commands.last("noclaim"))


def _outside_m(shift: Shift, service: Service, train: Train, call: Call | None) -> float:
    """It waits outside the platform for a train that it is to attach to, and that should be in first."""
    if call is None or train.authority.waited_s > PATIENCE_S or train.authority.end_m > call.platform_from_m:
        return math.inf
    attaching = (each for each in service.errands if each.command.name == "attach" and not each.command.qualifiers)
    is_early = any(is_at(each, call.station) and _is_on_its_way(shift, each, call.station) for each in attaching)
    return call.platform_from_m if is_early else math.inf


def _is_on_its_way(shift: Shift, errand: Instruction, station: str) -> bool:
    other, run = shift.train_of(errand.other), shift.state.runs[errand.other or 0]
    calls = other.journey.calls if other and other.journey and run.started_s is not None and not run.is_over else []
    return station not in run.arrivals_s and any(call.station == station for call in calls)


def _arrive_behind_another(shift: Shift, train: Train, journey: Journey, call: Call) -> None:
    """A train that is called on may get no further than the end of the platform."""
    progress = journey.progress
    is_near = call.stage == progress.stage and train.front_m > call.platform_from_m - NEAR_PLATFORM_M
    if journey.orders.calls_on and is_near and abs(train.now.speed_mps) < STANDING_MPS and train_ahead(shift, train):
        progress.visits[progress.call], progress.leave_at_s = Visit(shift.clock_s), shift.clock_s + SOON_S


def _arrive(shift: Shift, service: Service, train: Train, job: Job, journey: Journey, call: Call) -> Then:
    run, clock_s, progress = shift.state.runs[service.number], shift.clock_s, journey.progress
    job.has_arrived, run.arrivals_s[call.station], run.delay_s = True, clock_s, max(clock_s - call.booked_arrival_s, 0)
    has_stood_here = not progress.call and clock_s < (run.started_s or 0) + 2 * SOON_S
    is_end = job.ends_at_last_call and progress.call + 1 == len(journey.calls)
    progress.leave_at_s = max(clock_s + call.boarding_s * (not has_stood_here), call.booked_departure_s * (not is_end))
    if train.kind != "player" and not is_end:
        progress.leave_at_s += shift.restart_delay_s(job, "station")
    progress.leave_at_s = max(progress.leave_at_s, clock_s + SOON_S)
    if errands := _errands(service, "call", call.station):
        journey.orders.held = True
        return [*errands, Work()]
    return False


def _must_stay(shift: Shift, service: Service, train: Train, call: Call) -> bool:
    if precedence.awaits_connection(shift, service, call.station):
        return True
    if _commands_at(shift, service, call.station).last("forcewait") and train.follows_path:
        signal_m = shift.control.interlocking.line_of(train).block_end_m(train.front_m)
        if shift.control.driving.danger_m(train) <= signal_m < train.goal_m:
            return True
    return _awaits_guest(shift, service, call.station, call.booked_departure_s)


def _awaits_guest(shift: Shift, service: Service, station: str | None, due_s: float) -> bool:
    """A train that is to attach or transfer at that station or, with none, before the start."""
    for number, errand in service.guests:
        is_here = (
            is_at(errand, station) if station else not any(is_at(errand, at.station) for at in service.entry.calls)
        )
        run, guest = shift.state.runs[number], shift.train_of(number)
        is_coming = is_expected(shift, number) or (guest is not None and guest.id in shift.state.jobs)
        if is_here and is_coming and service.number not in run.has_met:
            is_due = (shift.services[number].entry.start_s or 0) <= due_s
            if (is_due and shift.clock_s < due_s + LONG_PATIENCE_S) or run.arrivals_s.get(station or "") is not None:
                return True
    return False
