"""Puts a timetable's trains on the railway: at their start, at their `$create` time, or from a pool."""

from bisect import insort

from runactivity.formats.cells import DAY_S
from runactivity.formats.problems import UnusableFile
from runactivity.simulator.physics.train_spec import train_spec
from runactivity.simulator.timetable import depots
from runactivity.simulator.timetable.services import Service
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.starting import journey_for, label
from runactivity.simulator.timetable.state import Coming, Job
from runactivity.simulator.timetable.tasks import Start, Task
from runactivity.simulator.traffic.arrivals import CANCELLED_AFTER_S, RETRY_S
from runactivity.simulator.traffic.changing import board
from runactivity.simulator.traffic.contacts import nearest_on_way
from runactivity.simulator.traffic.course import plan_course
from runactivity.simulator.traffic.placing import FULL, new_train, park
from runactivity.simulator.traffic.register import Record
from runactivity.simulator.train import Train, TrainKind

STORED_APART_M = 3.0
AHEAD_WITHIN_M = 5000.0


def queue_services(shift: Shift) -> None:
    """Those that are there from the beginning come just before the first train runs."""
    services = [service for service in shift.services.all if not service.working]
    times_s = (time_s for each in services for time_s in (_appears_s(each), each.entry.start_s) if time_s is not None)
    first_s = min(shift.recording.start_s, *times_s, DAY_S)
    for service in sorted(services, key=lambda service: _trains_behind(shift, service)):
        if service.formed_by is None:
            queue_service(shift, service, first_s)


def _trains_behind(shift: Shift, service: Service) -> int:
    """Those that it is to stand ahead of, which must be there first."""
    seen: set[int] = set()
    while (
        (command := service.entry.start.last("create", "static")) and "ahead" in command and service.number not in seen
    ):
        seen.add(service.number)
        behind = shift.services.find(command["ahead"], service.entry.table)
        service = service if behind is None else shift.services[behind]
    return len(seen)


def queue_service(shift: Shift, service: Service, earliest_s: float) -> None:
    if not shift.state.runs[service.number].is_stabled:
        tasks: list[Task] = [] if service.entry.start_s is None else [Start(service.number)]
        at_s = max(_appears_s(service) or 0, earliest_s)
        enqueue(shift, Coming(at_s, at_s, service.number, tasks))


def enqueue(shift: Shift, coming: Coming) -> None:
    insort(shift.state.queue, coming, key=lambda each: each.try_at_s)


def _appears_s(service: Service) -> int | None:
    create, start_s = service.entry.start.last("create"), service.entry.start_s
    if create is None or start_s is None:
        return start_s
    return None if create.value is None else min(create.value + (start_s - create.value) // DAY_S * DAY_S, start_s)


def bring_those_due(shift: Shift) -> None:
    queue, clock_s = shift.state.queue, shift.clock_s
    while queue and queue[0].try_at_s <= clock_s:
        coming = queue.pop(0)
        service = shift.services[coming.service]
        try:
            hindrance = _bring(shift, service, coming)
        except UnusableFile as error:
            shift.railway.problems.add(error.problem)
            cancel(shift, service, error.problem.message)
            continue
        is_wanted = coming.is_players or coming.service == shift.state.awaited
        if hindrance and (
            is_wanted or clock_s + RETRY_S <= max(coming.booked_s, service.entry.start_s or 0) + CANCELLED_AFTER_S
        ):
            coming.try_at_s = clock_s + RETRY_S
            enqueue(shift, coming)
        elif hindrance:
            cancel(shift, service, hindrance)


def cancel(shift: Shift, service: Service, reason: str) -> None:
    kind: TrainKind = "static" if service.entry.start_s is None else "ai"
    shift.control.register.traffic.gone.append(Record(service.name, kind, False, reason))
    shift.state.runs[service.number].is_over = True
    replace_successors(shift, service)


def replace_successors(shift: Shift, service: Service) -> None:
    """The trains that it can no longer form start with their own consists instead."""
    for number in (service.forms, *(errand.other for errand in service.errands if errand.command.name == "detach")):
        start_by_itself(shift, number)


def start_by_itself(shift: Shift, service: int | None) -> None:
    """Unless it has been formed, or is coming already."""
    if service is None or shift.state.runs[service].train is not None or shift.state.runs[service].is_over:
        return
    if all(coming.service != service for coming in shift.state.queue):
        queue_service(shift, shift.services[service], shift.clock_s)


def _bring(shift: Shift, service: Service, coming: Coming) -> str | None:
    """Returns why it cannot come yet."""
    if (command := service.entry.start.last("pool")) and not coming.path and not coming.is_players:
        drawn = depots.draw(shift, service, command)
        if drawn is not False:
            return None if drawn is True else drawn
    job = Job(list(coming.tasks))
    train = _make(shift, service, coming, job)
    arrivals = shift.control.arrivals
    if hindrance := arrivals.admit(train):
        return hindrance
    shift.state.runs[service.number].train = train.id
    label(shift, train)
    if job.tasks:
        shift.state.jobs[train.id] = job
    else:
        shift.state.runs[service.number].is_over = True
        depots.take_into_stock(shift, service, train)
    if coming.is_players:
        board(shift.control, train)
    return None


def _make(shift: Shift, service: Service, coming: Coming, job: Job) -> Train:
    railway, services, entry = shift.railway, shift.services, service.entry
    spec = train_spec(services.own_vehicles(service), railway.problems)
    if job.tasks and not len(spec.engines):
        raise UnusableFile(entry.consist_where, "the consist has no engine to drive")
    journey = journey_for(shift, service, job, spec.length_m) if job.tasks[:1] == [Start(service.number)] else None
    path = services.path(coming.path, entry.path_where) if coming.path else depots.standing_path(shift, service)
    way = (journey.course if journey else plan_course(railway, path, spec.length_m)).stages[0].way
    if way.bounds_m[-1] - way.bounds_m[0] < spec.length_m:
        raise UnusableFile(entry.path_where, f"the track here is too short for a train of {spec.length_m:.0f} m")
    kind: TrainKind = "ai" if job.tasks else "static"
    train = new_train(railway, service.name, kind, spec, way, min(spec.length_m, way.bounds_m[-1]), FULL)
    _move_ahead(shift, service, train)
    train.journey, train.now.asleep = journey, True
    park(train)
    return train


def _move_ahead(shift: Shift, service: Service, train: Train) -> None:
    """Of the train that `/ahead` names, or of the last one in its pool."""
    command = service.entry.start.last("create", "static")
    behind = depots.outermost(shift, service)
    if command and "ahead" in command:
        behind = shift.train_of(shift.services.named(service, command["ahead"], command))
        if behind is None:
            shift.services.ignore(service, command, f"{command['ahead']} is not there to be ahead of")
    for neighbour in nearest_on_way(train, [behind], AHEAD_WITHIN_M) if behind else ():
        other = neighbour.train
        index = other.way.index_at(far_m := other.end_m(neighbour.sense))
        ours = min(
            train.way.indices_of(other.way.steps[index] if neighbour.sense > 0 else other.way.steps[index].reversed())
        )
        rear_m = train.way.distance_of(ours, other.way.place_on(index, far_m).distance_m) + STORED_APART_M
        if rear_m + train.spec.length_m > train.way.bounds_m[-1]:
            raise UnusableFile(service.entry.path_where, f"there is no room for it ahead of {other.name}")
        train.state.bodies["position_m"] += max(rear_m - train.low_m, 0.0)
        return
