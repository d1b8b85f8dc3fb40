"""A train becomes a service, and waits until that may go."""

from runactivity.formats.problems import UnusableFile
from runactivity.formats.spreadsheet import name_key
from runactivity.simulator.timetable import precedence
from runactivity.simulator.timetable.booking import book
from runactivity.simulator.timetable.moves import take_up
from runactivity.simulator.timetable.pace import drive_off, orders_for
from runactivity.simulator.timetable.services import Service
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.timetable.tasks import Reach, Start, Then, Work
from runactivity.simulator.traffic.course import plan_course
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.train import Train


def journey_for(shift: Shift, service: Service, job: Job, length_m: float) -> Journey:
    """It is held until the service starts."""
    item = shift.linked_item(job, service.number)
    ends_at = shift.services.places.stretches(item.end_nx, item.where) if item and item.end_nx else None
    course, calls, job.ends_at_last_call = book(shift.services, service, length_m, ends_at)
    job.service, job.call = service.number, -1
    journey = Journey.begun(course, calls, orders_for(shift, job, held=True))
    if service.forms is not None and (forms := service.entry.dispose.last("forms")) and "runround" not in forms:
        with shift.railway.problems.recovering():
            journey.onward = plan_course(
                shift.railway, shift.services.own_path(shift.services[service.forms]), length_m
            )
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
    if (service.entry.start.last("activated") and not run.is_activated) or precedence.awaits_guest(
        shift, service, None, due_s
    ):
        return False
    run.started_s, run.delay_s = shift.clock_s, shift.clock_s - (service.entry.start_s or 0)
    job.bars = precedence.lay_bars(shift, service, train, journey.course)
    return [*service.errands_at("start"), Work()]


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
    shift.go_on(train, f"Your train now forms {service.name}")


def label(shift: Shift, train: Train) -> None:
    """With what the TimeTable table says of its service."""
    for item in shift.services.plan.tables.items.values():
        if name_key(item.train) == name_key(train.name):
            train.steering_id, train.destination = item.steering_id or None, item.destination or None


def _late_by_s(shift: Shift, job: Job, service: Service) -> float:
    item = shift.linked_item(job, service.number)
    return max(item.delay_s, 0.0) if item else 0.0
