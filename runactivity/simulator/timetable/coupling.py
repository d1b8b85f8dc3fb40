"""Joining and parting trains by order: attaching, picking up, detaching, transferring and running round."""

import numpy as np

from runactivity.formats.problems import UnusableFile
from runactivity.formats.spreadsheet import name_key, nearest_names
from runactivity.simulator.physics.hoses import join_all_hoses
from runactivity.simulator.timetable import portions
from runactivity.simulator.timetable.moves import LOOK_AGAIN_S, come_to_rest, set_off_for
from runactivity.simulator.timetable.obstacles import Obstacles
from runactivity.simulator.timetable.pace import draw_away
from runactivity.simulator.timetable.services import Instruction
from runactivity.simulator.timetable.shift import LONG_PATIENCE_S, PATIENCE_S, Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.timetable.tasks import (
    Couple,
    End,
    Errand,
    Follow,
    RunRound,
    Start,
    Then,
    Uncouple,
    Wait,
)
from runactivity.simulator.track.graph import Step
from runactivity.simulator.traffic.changing import board
from runactivity.simulator.traffic.contacts import Neighbour, nearest_on_way
from runactivity.simulator.train import Train

TOUCHING_M = 0.3
MEETS_WITHIN_M = 600.0


def couple(shift: Shift, train: Train, job: Job, task: Couple) -> bool:
    other = _partner(shift, train, job, task)
    if other is None:  # A person may have coupled to it already.
        come_to_rest(shift, train, job)
    elif _touching(train, other):
        _join(shift, train, job, other, task)
    elif not job.phase:
        _draw_up_to(shift, train, job, other)
    elif shift.waited_s(job) > LONG_PATIENCE_S and train.kind != "player" and not train.now.speed_mps:
        raise UnusableFile(shift.where(job), f"it could not get to {other.name}")
    return other is None or job.phase < 0


def _partner(shift: Shift, train: Train, job: Job, task: Couple) -> Train | None:
    if task.train is not None or job.phase:
        return shift.trains.get(task.train or (train.journey and train.journey.orders.couples_to) or -1)
    others = [other for other in shift.trains.values() if other is not train]
    found = [
        other
        for other in others
        if (name_key(other.name) == name_key(task.name) if task.name else not other.has_driver)
    ]
    if not found:
        nearest = nearest_names(task.name, [other.name for other in others])
        raise UnusableFile(shift.where(job), f"there is no train '{task.name}' to couple to{nearest}")
    return min(found, key=lambda other: _apart_m(train, other))


def _draw_up_to(shift: Shift, train: Train, job: Job, other: Train) -> None:
    if not other.is_standing:
        job.wake_s = shift.clock_s + LOOK_AGAIN_S
        return
    obstacles = Obstacles(shift.trains.values(), train, also=other)
    ours = {train.way.steps[index].node for index in train.way.indices_between(train.low_m, train.high_m)}

    def goal(step: Step) -> float | None:
        at_m, found = obstacles.first(step, _middle_within_m(train, step) if step.node in ours else 0.0)
        return at_m if found is other else None

    if journey := set_off_for(shift, train, job, obstacles, goal, other.name):
        journey.orders.couples_to = other.id


def _middle_within_m(train: Train, step: Step) -> float:
    way = train.way
    index = next(at for at in way.indices_between(train.low_m, train.high_m) if way.steps[at].node == step.node)
    return way.graph.into_m(step, way.place_on(index, (train.low_m + train.high_m) / 2).distance_m)


def _join(shift: Shift, train: Train, job: Job, other: Train, task: Couple) -> None:
    train.stop_dead()
    come_to_rest(shift, train, job)
    job.phase = -1
    if not task.only_touches:
        host, guest = (train, other) if task.is_host else (other, train)
        if guest.kind == "player":
            board(shift.control, host)
            guest.kind = "player"  # As it is to be remembered.
        _absorb(shift, host, guest)
        if guest.kind == "player":
            shift.go_on(host, f"Your train is now part of {host.name}")


def _absorb(shift: Shift, host: Train, guest: Train) -> None:
    shift.control.joining.absorb(host, guest)
    join_all_hoses(host.state.bodies)
    if job := shift.state.jobs.get(host.id):
        shift.pause(job, "attach")


def _touching(train: Train, other: Train) -> Neighbour | None:
    return next(iter(nearest_on_way(train, [other], TOUCHING_M)), None)


def _apart_m(train: Train, other: Train) -> float:
    ours, theirs = (each.way.points_at(np.array([each.low_m, each.high_m]))[0] for each in (train, other))
    return float(np.linalg.norm(ours[:, None] - theirs, axis=2).min())


def cut_off(shift: Shift, train: Train, count: int, side: int) -> Train:
    if job := shift.state.jobs.get(train.id):
        draw_away(shift, train, job)
    shift.tell(train, f"Uncoupled {count} vehicle{'s' * (count > 1)}")
    return shift.control.joining.cut_off(train, count, side)


def uncouple(shift: Shift, train: Train, job: Job, task: Uncouple) -> bool:
    """From the end that is further from the driver; or, for a negative count, the nearer."""
    total = len(train.spec.vehicles)
    if not 0 < abs(task.vehicles) < total:
        raise UnusableFile(shift.where(job), f"it cannot uncouple {task.vehicles} of its {total} vehicles")
    far_side = -1 if train.spec.lead < total / 2 else 1
    cut_off(shift, train, abs(task.vehicles), far_side if task.vehicles > 0 else -far_side)
    return True


def run_round(shift: Shift, train: Train, job: Job, task: RunRound) -> Then:
    ahead, total = train.authority.direction, len(train.spec.vehicles)
    for side in (ahead, -ahead):
        if 0 < (engines := portions.all_power(shift.services.units(train, side))) < total:
            stock = cut_off(shift, train, total - engines, -side)
            return [Follow(task.path, top_mps=task.top_mps, calls_on=True), Couple(stock.id)]
    raise UnusableFile(shift.where(job), "it has no engine at either end to run round")


def run_errand(shift: Shift, train: Train, job: Job, task: Errand) -> Then:
    errand = shift.services[task.service].errands[task.number]
    if errand.command.name == "activate":
        shift.state.runs[errand.other or 0].is_activated = True
        return True
    if errand.command.name == "detach":
        return _detach(shift, train, task, errand)
    then = _meet(shift, train, job, task, errand)
    if then is True and errand.other is not None:
        shift.state.runs[task.service].has_met.add(errand.other)
    return then


def _detach(shift: Shift, train: Train, task: Errand, errand: Instruction) -> bool:
    ahead = train.authority.direction
    if count := portions.detached(shift.services.units(train, ahead), errand.command):
        piece = cut_off(shift, train, abs(count), ahead if count > 0 else -ahead)
        if errand.other is not None:
            shift.state.jobs[piece.id] = Job([Start(errand.other)])
            shift.state.runs[errand.other].train = piece.id
    else:
        shift.services.ignore(shift.services[task.service], errand.command, "no vehicles at either end match")
    return True


def _meet(shift: Shift, train: Train, job: Job, task: Errand, errand: Instruction) -> Then:
    command, other = errand.command, _standing_near(shift, train, errand)
    if other is None:
        comes_later = command.name == "transfer" or "firstin" in command or "setback" in command
        is_expected = errand.other is not None and not shift.state.runs[errand.other].is_over
        if comes_later and is_expected and shift.waited_s(job) < LONG_PATIENCE_S:
            return False
        return [End(vanishes=True)] if command.name == "attach" else True
    if command.name == "pickup":
        return [Couple(other.id)]
    if command.name == "transfer":
        if neighbour := _touching(train, other):
            return _transfer(shift, train, neighbour, errand)
        return [Couple(other.id, only_touches=True), task]
    if "firstin" in command and other.is_at_work and (theirs := shift.state.jobs.get(other.id)):
        theirs.tasks.insert(0, Couple(train.id))
        theirs.since_s, theirs.phase = None, 0
        return [Wait(lasting_s=PATIENCE_S), End(vanishes=True)]
    return [Couple(other.id, is_host=False), End(vanishes=True)]


def _standing_near(shift: Shift, train: Train, errand: Instruction) -> Train | None:
    if errand.other is None:
        spoken_for = shift.state.jobs.keys() | shift.state.stored.keys()
        parked = [other for other in shift.trains.values() if not other.has_driver and other.id not in spoken_for]
        neighbours = sorted(
            nearest_on_way(train, parked, MEETS_WITHIN_M), key=lambda at: at.side != train.authority.direction
        )
        return neighbours[0].train if neighbours else None
    other = shift.train_of(errand.other)
    if other is None or not other.is_standing or _apart_m(train, other) > MEETS_WITHIN_M:
        return None
    is_passing = other.is_at_work and other.journey is not None and other.journey.progress.leave_at_s is None
    return None if is_passing else other


def _transfer(shift: Shift, train: Train, neighbour: Neighbour, errand: Instruction) -> bool:
    other, their_side = neighbour.train, -neighbour.side * neighbour.sense
    units = shift.services.units
    count = portions.handed_over(units(train, neighbour.side), units(other, their_side), errand.command)
    if count > 0:
        _absorb(shift, other, cut_off(shift, train, count, neighbour.side))
    elif count < 0:
        _absorb(shift, train, cut_off(shift, other, -count, their_side))
    return True
