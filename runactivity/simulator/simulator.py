"""The Simulator: builds the railway, then takes commands and gives snapshots."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from runactivity.content.scenario import Scenario
from runactivity.content.signalling import SignalObjects
from runactivity.formats.cells import DAY_S
from runactivity.formats.problems import Problems
from runactivity.settings.model import Settings
from runactivity.simulator.activity.director import Director, Plot
from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.building import build_railway
from runactivity.simulator.commands import (
    Command,
)
from runactivity.simulator.infrastructure import infrastructure_of
from runactivity.simulator.obeying import CommandDesk
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.physics.train_state import Supplies, shut_down
from runactivity.simulator.signalling.aspects import state_at_rest
from runactivity.simulator.snapshot import Snapshot
from runactivity.simulator.snapshots import Snapshots
from runactivity.simulator.state import State
from runactivity.simulator.state_tree import hash_tree
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.traffic.placing import park, release, working_train
from runactivity.simulator.train import Train

if TYPE_CHECKING:
    from runactivity.simulator.timetable.day import Day

BEAT_TICKS = TICKS_PER_S  # Python looks at the railway this often; in between only kernels run.


class Simulator:
    def __init__(
        self, scenario: Scenario, settings: Settings, problems: Problems, known: SignalObjects | None = None
    ) -> None:
        self.scenario, self.settings, self.problems = scenario, settings, problems
        built = infrastructure_of(scenario.route, problems, known)
        self.route_file, self.catalogue = built.route_file, built.catalogue
        self.railway = build_railway(
            scenario.route, built, problems, settings, scenario.weather, scenario.restricted_zones
        )
        self._plot = Plot.of(scenario, self.railway, settings)
        self.day: Day | None = None
        if scenario.day_plan:
            from runactivity.simulator.timetable import day

            self.day = day.Day(scenario, self.railway, settings)
            if self.day.forecast:
                self._plot = replace(self._plot, weather_at=self.day.forecast.at)

    def start(self, brakes_released: bool = False, progress: Callable[[float], None] = lambda share: None) -> None:
        """`progress` hears what share of the earlier traffic has been run forward."""
        recording = Recording(self.scenario.header.start_s)
        self.restore(State(recording, state_at_rest(self.railway, self.scenario.failed_signals)))
        player, arrivals = self._make_player(), self.control.arrivals
        arrivals.place_static_consists(player)
        arrivals.queue_traffic(recording.start_s)
        if self.day:
            self.day.begin()
        self._run_forward(progress)
        if player:
            self._make_ready(player, brakes_released)
            arrivals.admit_player(player)
        if self.day:
            self.day.place_stabled()
            if self.day.services.player is not None:
                self._make_ready(self._await_player(self.day), brakes_released)
        recording.notices.clear()
        self._beat()

    def restore(self, state: State) -> None:
        """Goes on from that state, which becomes the simulator's own."""
        self.state = state
        self.control = TrafficControl(
            self.railway, self.scenario, self.settings, state.signalling, state.traffic, state.recording
        )
        self.director = Director(self._plot, state, self.control)
        self._desk = CommandDesk(state, self.control, self.director)
        self._snapshots = Snapshots(state, self.control, self.director)
        if self.day:
            self.day.restore(state, self.control, self.director.depot.tables)

    @property
    def player(self) -> Train | None:
        return self.state.player

    def advance(self, ticks: int, commands: Iterable[Command] = ()) -> None:
        """The result does not depend on how a run is cut into calls."""
        recording, control = self.state.recording, self.control
        for command in commands:
            self.state.commands.append((recording.tick, command))
            self._desk.obey(command)
            for train in self.state.traffic.trains.values():
                train.authority.is_settled = False
            self._snapshots.forget()
        end = recording.tick + ticks
        while recording.tick < end:
            count = min(end - recording.tick, BEAT_TICKS - recording.tick % BEAT_TICKS)
            if (player := self.player) and (player.held or player.is_close):
                count = 1
                self._desk.slide_held_levers(player)
            if not recording.wreckage:
                control.move_trains(count)
            recording.tick += count
            if recording.tick % BEAT_TICKS == 0:
                self._beat()

    def snapshot(self) -> Snapshot:
        return self._snapshots.take()

    def state_hash(self) -> str:
        return hash_tree(self.state)

    def _make_player(self) -> Train | None:
        """A timetable brings its own."""
        if (working := self.scenario.player) is None or (self.day and self.day.services.player is not None):
            return None
        header = self.scenario.header
        # Editors write 0 for the fuels that the author's own engine did not burn, and a stand-in may differ.
        shares = (header.diesel_percent, header.coal_percent, header.water_percent)
        supplies = Supplies(*(percent / 100 or 1.0 for percent in shares))
        return working_train(self.railway, working, "player", self.scenario.passengers, supplies)

    def _make_ready(self, train: Train, brakes_released: bool) -> None:
        if brakes_released:
            release(train)
        elif train.now.speed_mps == 0:
            park(train)
            if self.settings.cold_start:
                shut_down(train.spec, train.state)

    def _run_forward(self, progress: Callable[[float], None]) -> None:
        """Trains due before the start run until then, on ticks below 0. Hours with none at work are skipped."""
        recording, trains = self.state.recording, self.state.traffic.trains
        first_tick = recording.tick = self._next_event_tick()
        while recording.tick < 0:
            self._run_a_second()
            if all(train.is_idle for train in trains.values()):
                recording.tick = max(recording.tick, self._next_event_tick())
            progress(1 - recording.tick / first_tick)

    def _run_a_second(self) -> None:
        self.control.beat()
        if self.day:
            self.director.depot.beat(None)
            self.day.beat()
        self.control.move_trains(BEAT_TICKS)
        self.state.recording.tick += BEAT_TICKS

    def _next_event_tick(self) -> int:
        """But no later than the start."""
        queue, recording = self.state.traffic.queue, self.state.recording
        next_s = min(queue[0].try_at_s if queue else math.inf, self.day.next_event_s if self.day else math.inf)
        return math.ceil(min(max(next_s, -DAY_S) - recording.start_s, 0)) * TICKS_PER_S

    def _await_player(self, day: "Day") -> Train:
        """The start is put off until the player's train is there."""
        while (train := day.board_player()) is None:
            self._run_a_second()
        recording = self.state.recording
        for bridge in self.state.activity.bridges.values():
            bridge.since_tick -= recording.tick
        recording.start_s, recording.tick = recording.clock_s, 0
        return train

    def _beat(self) -> None:
        if not self.state.recording.wreckage:
            self.control.beat()
            self.director.beat()
            if self.day:
                self.day.beat()
        self._snapshots.forget()
