"""Runs the activity beside the railway: its events and weather, the crew's work, and the verdict."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from runactivity.content.scenario import Scenario
from runactivity.content.textures import Weather
from runactivity.formats.events import Restart, ServiceName
from runactivity.jit import Records
from runactivity.settings.model import Settings
from runactivity.simulator.activity import crew, guard
from runactivity.simulator.activity.commands import (
    ChangeCab,
    CrewCommand,
    InitialiseBrakes,
    RefuelAtOnce,
    SetFitting,
    Uncouple,
)
from runactivity.simulator.activity.depot import Depot
from runactivity.simulator.activity.event_checks import check_events
from runactivity.simulator.activity.events import Events
from runactivity.simulator.activity.scenery import PlatformSides
from runactivity.simulator.activity.supplies import SupplyPoints
from runactivity.simulator.activity.tables import Table, load_tables
from runactivity.simulator.activity.triggers import Situation
from runactivity.simulator.activity.view import ActivityView
from runactivity.simulator.activity.weather import STARTING_CONDITIONS, Conditions, ramped
from runactivity.simulator.cab import value_of
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.railway import Railway
from runactivity.simulator.rules import rules_from
from runactivity.simulator.state import State
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.traffic.mishaps import LONGEST_WAIT_S
from runactivity.simulator.train import Train

AT_THE_END_M = 10.0


@dataclass(frozen=True)
class Plot:
    """All that is fixed about an activity."""

    scenario: Scenario
    events: Events
    tables: list[Table]
    supplies: SupplyPoints
    platform_sides: PlatformSides
    weather_at: Callable[[float], Conditions]  # Unless an event changes it.
    rules_in: Callable[[Weather], Records]

    @classmethod
    def of(cls, scenario: Scenario, railway: Railway, settings: Settings) -> "Plot":
        route, graph, problems = scenario.route, railway.graph, railway.problems
        check_events(scenario, railway)
        starting = STARTING_CONDITIONS[scenario.weather]
        return cls(
            scenario,
            Events(scenario.events, railway),
            load_tables(route, graph, problems),
            SupplyPoints(route, problems),
            PlatformSides(route, graph, problems),
            lambda clock_s: starting,
            cache(partial(rules_from, settings, electrified=bool(railway.rules["electrified"][0]))),
        )


class Director:
    def __init__(self, plot: Plot, state: State, control: TrafficControl) -> None:
        self._plot, self._state, self._control = plot, state, control
        self._activity, self._recording, self._trains = state.activity, state.recording, state.traffic.trains
        self._railway = control.interlocking.railway
        self.depot = Depot(plot.tables, plot.supplies, state.activity, control, state.recording)

    @property
    def weather(self) -> Conditions:
        return ramped(self._plot.weather_at(self._recording.clock_s), self._activity.ramps, self._recording.clock_s)

    def beat(self) -> None:
        player = self._state.player
        self.depot.beat(player)
        if player and player.journey:
            guard.announce(player.journey, self._activity, self._recording)
        self._fire_events()
        rules = self._plot.rules_in(self.weather.kind)
        for train in self._trains.values():
            train.rules = rules
        if player:
            self._judge(player)

    def obey(self, train: Train, command: CrewCommand) -> None:
        tell = self._recording.tell
        match command:
            case Uncouple(vehicle):
                tell(self.refusal(train) or crew.why_not_uncouple(train, vehicle) or self._uncouple(train, vehicle))
            case SetFitting():
                tell(crew.set_fitting(train, command))
            case ChangeCab():
                tell(crew.change_cab(train, self._railway.problems))
            case InitialiseBrakes():
                tell(crew.initialise_brakes(train))
            case RefuelAtOnce():
                self.depot.refill(train, math.inf)

    def refusal(self, train: Train) -> str | None:
        """Why the train may not be set moving."""
        worked = self.depot.table_under(train)
        return f"Wait until the {worked.table.name} is lined up" if worked else None

    def control_moved(self, train: Train, control: str) -> None:
        if control == "turntable":
            self.depot.move_table(train, round(value_of(train, control)))
        elif control == "refuel" and value_of(train, control):
            self.depot.refill(train, 0.0)
        elif control == "refuel":
            self.depot.stop_refilling(train)
        elif control in self._plot.events.watched_controls:
            self._fire_events()

    def view(self) -> ActivityView:
        activity = self._activity
        orders = self._plot.events.work_orders(activity)
        return ActivityView(activity.messages, activity.sounds, orders, self.depot.views(), activity.refilling)

    def doors_to_show(self, train: Train) -> tuple[bool, bool] | None:
        return guard.doors_to_show(train, self._recording.clock_s, self._railway.lineside, self._plot.platform_sides)

    def closing_remarks(self) -> list[str]:
        return self._plot.events.closing_remarks(self._activity)

    def _uncouple(self, train: Train, vehicle: int) -> str:
        crew.pull_pin(train, vehicle)
        cuts = self._control.joining.split(train)
        for piece in (train, *cuts):
            piece.is_close = True
        count = sum(len(cut.spec.vehicles) for cut in cuts)
        return f"Uncoupled {count} vehicle{'s' * (count > 1)}"

    def _fire_events(self) -> None:
        if not self._plot.scenario.events:
            return
        recording, player = self._recording, self._state.player
        journey = player.journey if player else None
        stops_are_over = bool(journey and journey.calls and journey.next_call is None)
        now = Situation(recording.tick / TICKS_PER_S, player, self._trains.values(), stops_are_over, self._train_of)
        for event in self._plot.events.fire(self._activity, now, recording, self._plot.weather_at(recording.clock_s)):
            if event.restart:
                self._restart(event.restart)

    def _train_of(self, name: ServiceName) -> Train | None:
        for train in self._trains.values():
            if train.working is not None:
                working = self._plot.scenario.traffic[train.working]
                if working.service.lower() == name.service.lower() and name.start_s in (-1, working.start_s):
                    return train
        return None

    def _restart(self, restart: Restart) -> None:
        """A train that has yet to reach that waiting point will wait there only for the delay."""
        if not (train := self._train_of(restart.train)) or not (journey := train.journey):
            return
        progress, stages, waits = journey.progress, list(journey.course.stages), list(journey.stage.waits)
        at = next((at for at in range(progress.wait, len(waits)) if waits[at].value == restart.waiting_point), None)
        if at == progress.wait and progress.wait_until_s is not None:
            progress.wait_until_s = self._recording.clock_s + restart.delay_s
        elif at is not None:
            waits[at] = replace(waits[at], value=restart.delay_s)
            stages[progress.stage] = replace(journey.stage, waits=waits)
            journey.course = replace(journey.course, stages=stages)

    def _judge(self, player: Train) -> None:
        """An activity with a success event ends only by its events."""
        events, journey, recording = self._plot.events, player.journey, self._recording
        if journey and journey.orders.is_shunting:
            return
        if journey and not events.successes:
            recording.judge(journey)
        if player.id in self._state.day.jobs:
            return
        if recording.outcome or not player.is_driven_by_computer or not player.is_standing:
            return
        others = (train for train in self._trains.values() if train is not player)
        has_traffic = bool(self._state.traffic.queue) or any(
            train.journey and train.authority.waited_s < LONGEST_WAIT_S for train in others
        )
        if _is_at_end(player) and not events.may_change_in_time(self._activity, recording.tick, has_traffic):
            recording.end("waiting", f"The autopilot can go no further. {events.awaited(self._activity)}".strip())


def _is_at_end(train: Train) -> bool:
    if train.journey and train.follows_path:
        return train.journey.progress.at_end
    return train.goal_m - train.front_m < AT_THE_END_M
