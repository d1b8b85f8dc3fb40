"""Works a service that has started: what happens at each stop, and at its end."""

import math

from runactivity.formats.timetable_commands import NO_COMMANDS, Commands
from runactivity.simulator.timetable import precedence
from runactivity.simulator.timetable.disposal import disposal_of
from runactivity.simulator.timetable.moves import has_arrived, rest
from runactivity.simulator.timetable.pace import CLOSE_GAP_M, train_ahead
from runactivity.simulator.timetable.services import Instruction, Service, is_at
from runactivity.simulator.timetable.shift import PATIENCE_S, Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.timetable.tasks import Errand, Then, Work
from runactivity.simulator.traffic.calls import Call
from runactivity.simulator.traffic.journey import Journey, Orders, Visit
from runactivity.simulator.train import Train

SOON_S = 2.0  # A train that must stay is told again each second that it may leave in this time.
NEAR_PLATFORM_M = 100.0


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
        is_over = job.ends_at_last_call and train.is_standing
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
    last = service.errands_at("call", train.served[-1][0].station) if job.ends_at_last_call and train.served else []
    return [
        *(each for each in last if _attaches(service, each)),
        *service.errands_at("end"),
        *disposal_of(shift.services, service),
    ]


def _attaches(service: Service, errand: Errand) -> bool:
    """At the last stop that is left until the stop has been served."""
    return service.errands[errand.number].command.name == "attach"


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
    if journey.orders.calls_on and is_near and train.is_standing and train_ahead(shift, train):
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
    if errands := [
        each for each in service.errands_at("call", call.station) if not (is_end and _attaches(service, each))
    ]:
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
    return precedence.awaits_guest(shift, service, call.station, call.booked_departure_s)
