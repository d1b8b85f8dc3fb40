"""Runs a timetable and its stabled trains: once a second, each train that has a job gets on with it."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from runactivity.content.day_plan import load_weather
from runactivity.content.scenario import Scenario
from runactivity.content.stabling import stabled_trains
from runactivity.formats.cells import DAY_S
from runactivity.formats.problems import UnusableFile, Where
from runactivity.settings.model import Settings
from runactivity.simulator.activity.bridges import WorkedTable
from runactivity.simulator.railway import Railway
from runactivity.simulator.state import State
from runactivity.simulator.timetable import appearing, coupling, depots, moves, stabled, tasks, turning, working
from runactivity.simulator.timetable.coupling import Then
from runactivity.simulator.timetable.pace import keep_pace
from runactivity.simulator.timetable.services import Services
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.state import Coming, Job, Run
from runactivity.simulator.timetable.weather import Forecast
from runactivity.simulator.traffic.changing import board, take_leading_cab
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.traffic.register import Record
from runactivity.simulator.train import Train

WATCHED_ON_S = 6 * 3600  # After midnight, for trains that are still on their way.


class Day:
    def __init__(self, scenario: Scenario, railway: Railway, settings: Settings) -> None:
        assert scenario.day_plan
        self._scenario, self._plan, self._railway = scenario, scenario.day_plan, railway
        self.services = Services(railway, scenario, self._plan)
        self.stabled = stabled_trains(self._plan, scenario.header.start_s, settings.rejected_series, railway.problems)
        has_forecast = self._plan.timetable and settings.weather_file
        periods = load_weather(scenario.route, settings.weather_file, railway.problems) if has_forecast else []
        self.forecast = Forecast(periods, self._plan.seed) if periods else None

    def restore(self, state: State, control: TrafficControl, tables: list[WorkedTable]) -> None:
        self._shift = Shift(self._railway, self.services, self.stabled, control, state.day, state.recording, tables)

    def begin(self) -> None:
        """Before the earlier traffic is run forward."""
        shift = self._shift
        shift.state.runs, shift.state.awaited = [Run() for _ in self.services.all], self.services.player
        stabled.withhold_services(shift)
        appearing.queue_services(shift)

    def place_stabled(self) -> None:
        """At the start. The player's own train has its place first, if it is due."""
        appearing.bring_those_due(self._shift)
        stabled.place_stabled(self._shift, self._scenario.player.service if self._scenario.player else "")

    def board_player(self) -> Train | None:
        """Once the player's train is there. It starts with its own consist, whatever has arrived to form it."""
        shift, number = self._shift, self.services.player or 0
        service, run, train = self.services[number], shift.state.runs[number], shift.train_of(number)
        if run.is_over or shift.clock_s >= max(DAY_S, (service.entry.start_s or 0) // DAY_S * DAY_S + DAY_S):
            records = (record for record in shift.control.register.traffic.gone if record.name == service.name)
            why = next((record.reason for record in records if record.reason), "it was not ready by midnight")
            raise UnusableFile(service.entry.path_where, f"{service.name} cannot start: {why}")
        if train is None:
            return None
        job, was_formed = shift.state.jobs.get(train.id), service.formed_by is not None and not run.is_stabled
        if job and was_formed and _kinds(train.spec.vehicles) != _kinds(self.services.own_vehicles(service)):
            _renew(shift, train, job, tasks.Renew(number), job.tasks)
            return None
        shift.state.awaited = None
        board(shift.control, train)
        if job:
            job.wake_s = -math.inf
        return train

    @property
    def next_event_s(self) -> float:
        """Nothing happens before this while no train is at work."""
        state = self._shift.state
        waking_s = (job.wake_s for job in state.jobs.values() if job.is_staffed)
        return min(state.queue[0].try_at_s if state.queue else math.inf, *waking_s, math.inf)

    def beat(self) -> None:
        shift = self._shift
        clock_s, trains = shift.clock_s, shift.trains
        appearing.bring_those_due(shift)
        for number, job in list(shift.state.jobs.items()):
            if (train := trains.get(number)) is None:
                _drop(shift, number, job)
            elif job.wake_s <= clock_s:
                job.is_staffed |= train.kind == "player"
                if job.is_staffed:
                    _get_on(shift, train, job)
        if clock_s >= DAY_S and self._scenario.player is None:
            self._end_watching()

    def records_to_come(self) -> Iterator[Record]:
        """Of the services that no train has yet been."""
        shift = self._shift
        seen = {each.name for each in shift.trains.values()} | {
            each.name for each in shift.control.register.traffic.gone
        }
        for service in self.services.all:
            if not service.working and service.name not in seen:
                former = None if service.formed_by is None else self.services[service.formed_by].name
                late = f"it was waiting for {f'the vehicles of {former}' if former else 'its track to be free'}"
                yield Record(service.name, "ai", False, late if shift.delay_s(service.number) else "it was not yet due")

    def _end_watching(self) -> None:
        shift = self._shift
        last_s = max((service.entry.start_s or 0 for service in self.services.all), default=0)
        is_quiet = not any(train.is_at_work for train in shift.trains.values()) and shift.clock_s > last_s + 60
        if is_quiet or shift.clock_s > max(last_s, DAY_S) + WATCHED_ON_S:
            shift.recording.end("completed", "The day's timetable has been run.")


def _kinds(vehicles: Any) -> list[str]:
    return sorted(str(vehicle.type.path) for vehicle in vehicles)


def _get_on(shift: Shift, train: Train, job: Job) -> None:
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
        _drop(shift, train.id, job)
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
    return True


def _drop(shift: Shift, train: int, job: Job) -> None:
    """The train has done all that it will. What it was to form must now start by itself."""
    shift.state.jobs.pop(train, None)
    if job.service is not None and shift.state.runs[job.service].train == train:
        shift.state.runs[job.service].is_over = True
    if job.service is not None:
        appearing.replace_successors(shift, shift.services[job.service])


def _start(shift: Shift, train: Train, job: Job, task: tasks.Start) -> Then:
    run = shift.state.runs[task.service]
    if run.is_stabled and run.train != train.id:
        return [tasks.End(vanishes=True)]
    if job.service not in (None, task.service) and not job.phase:
        run.train = train.id
        appearing.replace_successors(shift, shift.services[job.service or 0])
    return working.start(shift, train, job, task)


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


def _renew(shift: Shift, train: Train, job: Job, task: tasks.Renew, rest: list[tasks.Task] | None = None) -> bool:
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
    """The player's train never vanishes."""
    register = shift.control.register
    moves.rest(shift, train)
    del job.tasks[1:]
    if train.kind == "player":
        register.traffic.players_kind = "static"
        shift.tell(train, "Your train has done its work. You can take another from the train list")
    elif task.vanishes:
        register.remove(train)
    else:
        register.end_journey(train)
    return True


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
    tasks.Renew: _renew,
    tasks.Store: depots.store,
    tasks.Shelve: depots.shelve,
    tasks.Cross: turning.cross,
    tasks.End: _end,
}
