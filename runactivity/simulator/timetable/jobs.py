"""Takes a train through its list of tasks."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from runactivity.formats.problems import UnusableFile, Where
from runactivity.simulator.timetable import appearing, coupling, depots, moves, starting, tasks, turning, working
from runactivity.simulator.timetable.pace import keep_pace
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.state import Coming, Job
from runactivity.simulator.timetable.tasks import Then
from runactivity.simulator.traffic.changing import take_leading_cab
from runactivity.simulator.train import Train


def get_on(shift: Shift, train: Train, job: Job) -> None:
    """As many tasks as take no time, and a second of the next."""
    while job.tasks and train.id in shift.trains and shift.state.jobs.get(train.id) is job:
        if job.since_s is None:
            job.since_s, job.phase = shift.clock_s, 0
        task = job.tasks[0]
        try:
            then = _DOING[type(task)](shift, train, job, task)
        except UnusableFile as error:
            then = _give_up(shift, train, job, error)
        if then is False:
            break
        job.tasks[:1], job.since_s = [] if then is True else then, None
    if not job.tasks:
        drop(shift, train.id, job)
    elif train.journey and train.is_at_work:
        keep_pace(shift, train, job, train.journey)


def _give_up(shift: Shift, train: Train, job: Job, error: UnusableFile) -> Then:
    """It stays where it is. A timetable's train is taken off, so as not to block the others."""
    where = Where(Path(error.problem.file), error.problem.line)
    shift.railway.problems.warn(where, f"{train.name} goes no further: {error.problem.message}")
    del job.tasks[1:]
    moves.rest(shift, train)
    if train.kind == "ai":
        shift.control.register.remove(train, error.problem.message)
    elif train.kind == "player":
        shift.recording.end("waiting", f"The train goes no further: {error.problem.message}.")
    return True


def drop(shift: Shift, train: int, job: Job) -> None:
    """The train has done all that it will. What it was to form must now start by itself."""
    shift.state.jobs.pop(train, None)
    if job.service is not None:
        run = shift.state.runs[job.service]
        run.is_over |= run.train == train
        if run.is_over:
            appearing.replace_successors(shift, shift.services[job.service])


def _start(shift: Shift, train: Train, job: Job, task: tasks.Start) -> Then:
    run = shift.state.runs[task.service]
    if run.is_stabled and run.train != train.id:
        return [tasks.End(vanishes=True)]
    if job.service not in (None, task.service) and not job.phase:
        run.train = train.id
        appearing.replace_successors(shift, shift.services[job.service or 0])
    return starting.start(shift, train, job, task)


def _errand(shift: Shift, train: Train, job: Job, task: tasks.Errand) -> Then:
    then, errand = coupling.run_errand(shift, train, job, task), shift.services[task.service].errands[task.number]
    if errand.command.name == "detach":
        appearing.start_by_itself(shift, errand.other)
    return then


def _wait(shift: Shift, train: Train, job: Job, task: tasks.Wait) -> bool:
    job.wake_s = max(task.until_s, (job.since_s or 0) + task.lasting_s)
    return shift.clock_s >= job.wake_s


def _reverse(shift: Shift, train: Train, job: Job, task: tasks.Reverse) -> bool:
    job.heading = -train.authority.direction
    shift.control.wayfinding.restart(train, job.heading)
    take_leading_cab(train, job.heading, shift.railway.problems)
    return True


def _rename(shift: Shift, train: Train, job: Job, task: tasks.Rename) -> bool:
    shift.control.register.rename(train, task.name, "ai")
    return True


def renew(shift: Shift, train: Train, job: Job, task: tasks.Renew, rest: list[tasks.Task] | None = None) -> bool:
    register, run = shift.control.register, shift.state.runs[task.service]
    if not run.is_stabled:
        then = job.tasks[1:] if rest is None else rest
        coming = Coming(shift.clock_s, shift.clock_s, task.service, list(then), task.path, train.kind == "player")
        appearing.enqueue(shift, coming)
        run.train = None
    (register.remove if rest is None else register.forget)(train)
    del job.tasks[1:]
    appearing.bring_those_due(shift)
    return True


def _end(shift: Shift, train: Train, job: Job, task: tasks.End) -> bool:
    """Not while the player is aboard."""
    register = shift.control.register
    del job.tasks[1:]
    if train.kind == "player" and not job.phase:
        job.phase = 1
        moves.rest(shift, train)
        if shift.services.plan.timetable:
            shift.recording.end("completed", "The train has done its work.")
        shift.tell(train, "Your train has done its work. You can take another from the train list")
    elif train.kind != "player":
        moves.rest(shift, train)
        (register.remove if task.vanishes else register.end_journey)(train)
    return train.kind != "player"


_DOING: dict[type, Callable[[Shift, Train, Job, Any], Then]] = {
    tasks.Start: _start,
    tasks.Work: working.work,
    tasks.Errand: _errand,
    tasks.Wait: _wait,
    tasks.Follow: moves.follow,
    tasks.GoTo: moves.go_to,
    tasks.Reach: moves.reach,
    tasks.Reverse: _reverse,
    tasks.Couple: coupling.couple,
    tasks.Uncouple: coupling.uncouple,
    tasks.RunRound: coupling.run_round,
    tasks.Rename: _rename,
    tasks.Renew: renew,
    tasks.Store: depots.store,
    tasks.Shelve: depots.shelve,
    tasks.Cross: turning.cross,
    tasks.End: _end,
}
