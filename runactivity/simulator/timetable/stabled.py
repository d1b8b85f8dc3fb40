"""Places the rows of StabledTrains, and gives the staffed ones their orders."""

import math
from collections.abc import Iterator, Sequence

from runactivity.content.stabling import Stabled
from runactivity.formats.cells import DAY_S
from runactivity.formats.problems import UnusableFile
from runactivity.formats.spreadsheet import name_key, nearest_names
from runactivity.formats.tables import MovementOrder
from runactivity.simulator.physics.train_spec import train_spec
from runactivity.simulator.timetable.appearing import queue_service
from runactivity.simulator.timetable.services import Service, Services
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.timetable.tasks import Couple, GoTo, Reverse, Start, Task, Uncouple, Wait
from runactivity.simulator.track.graph import Place
from runactivity.simulator.traffic.placing import standing_train
from runactivity.simulator.traffic.register import Due, Record
from runactivity.simulator.train import Train

FIRST_OWNER = 50_000  # The vehicles of row n are numbered as those of an activity's consist 50,000 + n.
FIT_SLACK_M = 0.01


def linked_service(services: Services, stabled: Stabled, start_s: float) -> Service | None:
    """Of an activity's service that runs several times, it is the next run."""
    if stabled.reason or stabled.item is None:
        return None
    if (number := services.find(stabled.item.train)) is not None:
        return services[number] if services[number].entry.start_s is not None else None
    key = name_key(stabled.item.train)
    runs = [each for each in services.all if each.working and key in map(name_key, (each.name, each.working.service))]
    return min(runs, key=lambda each: ((each.entry.start_s or 0) - start_s) % DAY_S, default=None)


def withhold_services(shift: Shift) -> None:
    """Those that stabled trains are to work are not created in the ordinary way."""
    traffic = shift.control.register.traffic
    for stabled in shift.stabled:
        if service := linked_service(shift.services, stabled, shift.recording.start_s):
            shift.state.runs[service.number].is_stabled = True
            traffic.queue[:] = [due for due in traffic.queue if not service.working or due.working != service.number]


def place_stabled(shift: Shift, players_service: str) -> None:
    traffic = shift.control.register.traffic
    for number, stabled in enumerate(shift.stabled):
        service, reason = linked_service(shift.services, stabled, shift.recording.start_s), stabled.reason
        try:
            reason = reason or _why_not_its_service(shift, stabled, service, players_service)
            reason = reason or _place(shift, number, service)
        except UnusableFile as error:
            reason = error.problem.message
        if reason and not stabled.reason:
            shift.railway.problems.warn(stabled.row.where, f"{stabled.name} is left out: {reason}")
        if reason:
            traffic.gone.append(Record(stabled.name, "stabled", False, reason, steering_id=stabled.steering_id or None))
    for service in shift.services.all:
        if (run := shift.state.runs[service.number]).is_stabled and run.train is None:
            run.is_stabled = False
            _run_as_usual(shift, service)


def _run_as_usual(shift: Shift, service: Service) -> None:
    if service.working:
        queue, start_s = shift.control.register.traffic.queue, service.entry.start_s or 0
        queue[:] = sorted([*queue, Due(service.number, start_s, start_s)], key=lambda due: due.try_at_s)
    elif service.formed_by is None or shift.state.runs[service.formed_by].is_over:
        queue_service(shift, service, shift.clock_s)


def _why_not_its_service(shift: Shift, stabled: Stabled, service: Service | None, players_service: str) -> str:
    if service and (other := shift.train_of(service.number)):
        return f"its service is already worked by {other.name}"
    if stabled.item and stabled.item.train and name_key(stabled.item.train) == name_key(players_service):
        return "its service is the player's"
    if stabled.item and service is None:
        nearest = nearest_names(stabled.item.train, [each.name for each in shift.services.all])
        message = f"no service is called '{stabled.item.train}', so {stabled.name} has only its orders{nearest}"
        shift.railway.problems.warn(stabled.item.where, message)
    return ""


def standing_where_it_says(services: Services, stabled: Stabled, number: int) -> Train:
    row, railway = stabled.row, services.railway
    track = services.places.track(row.track, row.station, row.where)
    spec = train_spec(services.vehicles(stabled.parts, row.where, FIRST_OWNER + number), railway.problems)
    if not 0 <= row.position_m <= track.length_m - spec.length_m + FIT_SLACK_M:
        sizes = f"{spec.length_m:.0f} m of train at {row.position_m:g} m along {track.name}"
        raise UnusableFile(row.where, f"it does not fit: {sizes}, which is {track.length_m:.0f} m long")
    from_start = services.places.starts_at_left(track)
    middle_m = row.position_m + spec.length_m / 2
    middle = Place(track.start.node, track.start.distance_m + (middle_m if from_start else track.length_m - middle_m))
    switches = railway.graph.default_switches
    train = standing_train(
        railway, stabled.name, spec, middle, row.faces_right == from_start, spec.length_m / 2, switches
    )
    assert train
    train.kind, train.steering_id = "stabled", stabled.steering_id or None
    train.destination = (stabled.item and stabled.item.destination) or None
    return train


def _place(shift: Shift, number: int, service: Service | None) -> str:
    stabled = shift.stabled[number]
    train = standing_where_it_says(shift.services, stabled, number)
    if hindrance := shift.control.arrivals.admit_standing(train):
        return hindrance
    tasks = list(_tasks(stabled.orders, shift.clock_s))
    if service and stabled.item:
        shift.state.runs[service.number].train = train.id
        tasks += [GoTo(stabled.item.start_nx)] if stabled.item.start_nx else []
        tasks.append(Start(service.number))
    if tasks and len(train.spec.engines):
        shift.state.jobs[train.id] = Job(tasks, row=number, is_staffed=stabled.row.staffed)
    return ""


def _tasks(orders: Sequence[MovementOrder], clock_s: float) -> Iterator[Task]:
    for order in orders:
        if order.until_s is not None:
            # A time that is over twelve hours before the last one is tomorrow's; any other that is past is over.
            until_s = order.until_s + DAY_S * max(0, math.ceil((clock_s - DAY_S / 2 - order.until_s) / DAY_S))
            clock_s = max(clock_s, until_s)
            yield Wait(until_s)
        else:
            choices: dict[str, Task] = {
                "move": GoTo(order.target),
                "wait": Wait(lasting_s=60 * order.amount),
                "reverse": Reverse(),
                "couple": Couple(name=order.target),
                "uncouple": Uncouple(int(order.amount)),
            }
            yield choices[order.order]
