"""How briskly the computer drives a timetable's trains: its speeds, and its pauses before moving off."""

import math

from runactivity.simulator.cab import hand_over, set_control
from runactivity.simulator.physics.driver import MAX_ACCELERATION_MPS2
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.traffic.changing import take_leading_cab
from runactivity.simulator.traffic.contacts import nearest_on_way
from runactivity.simulator.traffic.journey import Journey, Orders
from runactivity.simulator.train import Train

REVERSAL_S_PER_M = 0.5
DRAWS_AWAY_M = 30.0  # After uncoupling, at the speed for detaching.
CLOSE_GAP_M = 3.0
TRAIN_AHEAD_WITHIN_M = 45.0


def orders_for(shift: Shift, job: Job, **given: bool) -> Orders:
    orders = Orders(stays=True, couples_on_path=False, couples_by_command=True, posts_lift_signal_limits=True)
    orders.creep_mps = shift.speed_mps(job, "creep", orders.creep_mps)
    orders.coupling_mps = shift.speed_mps(job, "attach", orders.coupling_mps)
    vars(orders).update(given)
    return orders


def drive_off(shift: Shift, train: Train, job: Job, journey: Journey, top_mps: float = math.inf) -> None:
    """For a train that has just taken up that journey."""
    own_mps = shift.services.top_speed_mps(train.spec.vehicles, shift.where(job))
    job.top_mps = min(
        top_mps, own_mps or train.spec.cab.max_speed_mps or math.inf, shift.speed_mps(job, "max", math.inf)
    )
    job.stage, job.heading, job.kept_by, train.now.most_mps2 = journey.progress.stage, 0, "", 0.0
    if job.service is not None:
        note = shift.services[job.service].entry.note
        train.now.most_mps2 = MAX_ACCELERATION_MPS2 * note.value("acc", 1.0)
        journey.orders.braking, journey.orders.gives_way = note.value("dec", 1.0), bool(note.last("noclaim"))
    if job.row is not None:
        _drive_as_its_type(shift, train, job, journey)
    journey.orders.top_mps = job.top_mps
    if journey.orders.braking != 1:
        shift.control.wayfinding.restart(train, journey.stage.direction)
    if train.kind != "player":
        hand_over(train, True)
        set_control(train, "headlight", 2.0)
    if not journey.orders.is_shunting:
        take_leading_cab(train, journey.stage.direction, shift.railway.problems)


def _drive_as_its_type(shift: Shift, train: Train, job: Job, journey: Journey) -> None:
    stabled = shift.stabled[job.row or 0]
    consist = shift.services.plan.files.joined(stabled.parts, stabled.row.where)
    job.top_mps = min(job.top_mps, consist.top_speed_mps or math.inf)
    if kind := stabled.train_type:
        job.top_mps = min(job.top_mps, kind.top_speed_mps or math.inf)
        train.now.most_mps2 = kind.acceleration_mps2 or train.now.most_mps2
        if kind.deceleration_mps2:
            journey.orders.braking *= kind.deceleration_mps2 / train.now.planned_mps2


def keep_pace(shift: Shift, train: Train, job: Job, journey: Journey) -> None:
    """Once a second, after the driver has been told how far the train may go."""
    if train.authority.waited_s == 1:
        job.kept_by = "follow" if train_ahead(shift, train) else "path"
    elif job.kept_by and not train.authority.waited_s:
        shift.pause(job, job.kept_by)
        job.kept_by = ""
    if job.stage != journey.progress.stage:
        job.stage = journey.progress.stage
        job.restart_s = shift.clock_s + _reversal_s_per_m(shift, job) * train.spec.length_m
        if train.is_driven_by_computer and not journey.orders.is_shunting:
            take_leading_cab(train, journey.stage.direction, shift.railway.problems)
    if job.restart_s > shift.clock_s:
        keep_back(train)
    if job.service is not None and shift.services[job.service].entry.speeds:
        journey.orders.top_mps = min(
            job.top_mps, _eased_mps(shift, train, job) if train.is_driven_by_computer else math.inf
        )


def keep_back(train: Train, at_m: float = -math.inf) -> None:
    """For this second, the computer goes no further than that, although it may. It is not stalled."""
    train.now.stop_m = min(train.now.stop_m, at_m)
    if train.journey:
        train.journey.progress.stalled_s = 0


def draw_away(shift: Shift, train: Train, job: Job) -> None:
    shift.pause(job, "detach")
    job.slow_until_m = float(train.now.distance_m) + DRAWS_AWAY_M


def train_ahead(shift: Shift, train: Train) -> Train | None:
    """One that it has drawn up behind."""
    line, occupants = shift.control.interlocking.line_of(train), shift.control.interlocking.circuits.others_in
    near = occupants(line.sections_between(train.front_m, train.front_m + TRAIN_AHEAD_WITHIN_M), train)
    neighbours = nearest_on_way(train, [shift.trains[other] for other in near], TRAIN_AHEAD_WITHIN_M) if near else []
    return next((each.train for each in neighbours if each.side == train.authority.direction), None)


def _reversal_s_per_m(shift: Shift, job: Job) -> float:
    given = None if job.service is None else shift.services[job.service].entry.delays.last("reverse")
    return float(given["additional"]) if given else REVERSAL_S_PER_M


def _eased_mps(shift: Shift, train: Train, job: Job) -> float:
    if train.now.distance_m < job.slow_until_m:
        return shift.speed_mps(job, "detach", math.inf)
    is_late = shift.delay_s(job.service or 0) > 60 * shift.speed_mps(job, "maxdelay", math.inf)
    return math.inf if is_late else shift.speed_mps(job, "cruise", math.inf)
