"""Runs a timetable and its stabled trains: once a second, each train that has a job gets on with it."""

import math
from collections.abc import Iterable, Iterator

from runactivity.content.day_plan import load_weather
from runactivity.content.rolling_stock import Vehicle
from runactivity.content.scenario import Scenario
from runactivity.content.stabling import stabled_trains
from runactivity.formats.cells import DAY_S
from runactivity.formats.problems import UnusableFile
from runactivity.settings.model import Settings
from runactivity.simulator.activity.bridges import WorkedTable
from runactivity.simulator.railway import Railway
from runactivity.simulator.state import State
from runactivity.simulator.timetable import appearing, jobs, stabled, tasks
from runactivity.simulator.timetable.services import Services
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.state import Run
from runactivity.simulator.timetable.weather import Forecast
from runactivity.simulator.traffic.changing import board
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.traffic.register import Record
from runactivity.simulator.train import Train

RUNS_ON_S = 6 * 3600  # After midnight, for trains that are still on their way.


class Day:
    def __init__(self, scenario: Scenario, railway: Railway, settings: Settings) -> None:
        assert scenario.day_plan
        self._scenario, self._plan, self._railway = scenario, scenario.day_plan, railway
        self.services = Services(railway, scenario, self._plan)
        self.stabled = stabled_trains(self._plan, scenario.header.start_s, settings.rejected_series, railway.problems)
        self._ends_s = max(DAY_S, *(60 + (service.entry.start_s or 0) for service in self.services.all), 0)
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
        if run.is_over or shift.clock_s // DAY_S > (service.entry.start_s or 0) // DAY_S:
            records = (record for record in shift.control.register.traffic.gone if record.name == service.name)
            why = next((record.reason for record in records if record.reason), "it was not ready by midnight")
            raise UnusableFile(service.entry.path_where, f"{service.name} cannot start: {why}")
        if train is None:
            return None
        job, was_formed = shift.state.jobs.get(train.id), service.formed_by is not None and not run.is_stabled
        if job and was_formed and _kinds(train.spec.vehicles) != _kinds(self.services.own_vehicles(service)):
            jobs.renew(shift, train, job, tasks.Renew(number), job.tasks)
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
                jobs.drop(shift, number, job)
            elif job.wake_s <= clock_s:
                job.is_staffed |= train.kind == "player"
                if job.is_staffed:
                    jobs.get_on(shift, train, job)
        if clock_s >= self._ends_s and self._plan.timetable:
            self._end_day()

    def records_to_come(self) -> Iterator[Record]:
        """Of the services that no train has yet been."""
        shift = self._shift
        seen = {train.name for train in shift.trains.values()}
        seen |= {record.name for record in shift.control.register.traffic.gone}
        for service in self.services.all:
            if service.working or service.name in seen:
                continue
            if service.entry.start_s is None and shift.state.runs[service.number].train is not None:
                yield Record(service.name, "static")  # Stock that has since left its pool under another name.
            else:
                former = None if service.formed_by is None else self.services[service.formed_by].name
                late = f"it was waiting for {f'the vehicles of {former}' if former else 'its track to be free'}"
                yield Record(service.name, "ai", False, late if shift.delay_s(service.number) else "it was not yet due")

    def _end_day(self) -> None:
        """A person may drive on for ever."""
        shift = self._shift
        player, is_overdue = shift.control.register.player, shift.clock_s > self._ends_s + RUNS_ON_S
        if player is None and (is_overdue or not any(train.is_at_work for train in shift.trains.values())):
            stuck = [train.name for train in shift.trains.values() if train.is_at_work]
            unfinished = f" These trains never got to the end of their paths: {', '.join(stuck)}." * bool(stuck)
            shift.recording.end("completed", f"The day's timetable has been run.{unfinished}")
        elif player and player.is_driven_by_computer and is_overdue:
            shift.recording.end("waiting", "The day is over, and the train is still waiting to go on.")


def _kinds(vehicles: Iterable[Vehicle]) -> list[str]:
    return sorted(str(vehicle.type.path) for vehicle in vehicles)
