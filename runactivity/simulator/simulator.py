"""The Simulator: builds the railway, then takes commands and gives snapshots."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from runactivity.content.rolling_stock import RollingStock
from runactivity.content.route_data import load_catalogue, load_track
from runactivity.content.scenario import Scenario
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.route import read_route
from runactivity.jit import Ints
from runactivity.settings.model import Settings
from runactivity.simulator import cab
from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.activity.weather import STARTING_CONDITIONS
from runactivity.simulator.commands import Command, PushLever, SetAutopilot, SetControl, ToggleControl
from runactivity.simulator.physics.records import TICK_S, TICKS_PER_S
from runactivity.simulator.physics.train_state import Supplies
from runactivity.simulator.rules import rules_from
from runactivity.simulator.signalling.views import Outlook, SignallingView
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.simulator.state_tree import hash_tree
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.lineside import Lineside
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.traffic.placing import Railway, park, place_static, place_working, static_name
from runactivity.simulator.train import Train

BEAT_TICKS = TICKS_PER_S  # Python looks at the railway this often; in between only kernels run.
REPEAT_AFTER_TICKS = 12


@dataclass
class State:
    """All that changes."""

    recording: Recording
    switches: Ints
    journey: Journey
    trains: list[Train]
    absorbed: list[Train] = field(default_factory=list)  # Those that have been coupled into another.
    unplaced: dict[str, str] = field(default_factory=dict)  # Static consists, and why.
    queue: list[tuple[int, str]] = field(default_factory=list)
    commands: list[tuple[int, Command]] = field(default_factory=list)
    held_since: int = 0


class Simulator:
    def __init__(self, scenario: Scenario, settings: Settings, problems: Problems) -> None:
        self.scenario, self.settings, self.problems = scenario, settings, problems
        self.route_file = read_route(scenario.route.route_file(), problems)
        database = load_track(scenario.route, self.route_file, problems)
        self.catalogue = load_catalogue(scenario.route, problems)
        graph = TrackGraph(database, self.catalogue, problems)
        electrified = bool(self.route_file.electrified)
        self.railway = Railway(
            graph,
            Lineside(graph, problems),
            RollingStock(scenario.route.installs, electrified, problems),
            rules_from(settings, scenario.weather, electrified),
            self.route_file.speed_limit_mps,
            problems,
        )

    def start(self, brakes_released: bool = False) -> None:
        recording = Recording(self.scenario.header.start_s)
        switches = self.railway.graph.default_switches.copy()
        journey = self._place_player(recording, switches, brakes_released)
        self.state = State(recording, switches, journey, [journey.train])
        self._place_static_consists()
        self.state.queue = sorted((run.start_s, run.service) for run in self.scenario.traffic)
        self.restore(self.state)
        self._beat()

    def restore(self, state: State) -> None:
        self.state, recording, switches = state, state.recording, state.switches
        state.journey.train = state.trains[0]
        self._control = TrafficControl(
            self.railway, self.state.trains, self.state.absorbed, recording, self.settings.accidents == "end"
        )
        nothing = np.zeros(len(self.railway.graph.database.items.node), np.int64)
        self._signalling = SignallingView(switches, frozenset(), nothing, nothing, frozenset(), frozenset())

    @property
    def player(self) -> Train:
        return self.state.journey.train

    def advance(self, ticks: int, commands: Iterable[Command] = ()) -> None:
        """The result does not depend on how a run is cut into calls."""
        recording = self.state.recording
        for command in commands:
            self.state.commands.append((recording.tick, command))
            self._obey(command)
        end = recording.tick + ticks
        while recording.tick < end:
            closely = self._control.contact_is_near or self.player.held
            count = 1 if closely else min(end - recording.tick, BEAT_TICKS - recording.tick % BEAT_TICKS)
            self._slide_held_levers()
            if not recording.wreckage:
                self._control.move_trains(count)
            recording.tick += count
            if recording.tick % BEAT_TICKS == 0:
                self._beat()

    def snapshot(self) -> Snapshot:
        recording, journey = self.state.recording, self.state.journey
        call = journey.next_call
        return Snapshot(
            recording.tick,
            recording.clock_s,
            tuple(
                TrainView(n, t.name, t.kind, t.spec, t.way, t.state if t.now.asleep else t.state.copy())
                for n, t in enumerate(self.state.trains)
            ),
            self.player.levers,
            journey.next_limit,
            call,
            call.stop_m - journey.front_m if call and call.stage == journey.progress.stage else float("nan"),
            journey.progress.leave_at_s,
            recording.notices[-1] if recording.notices else None,
            recording.wreckage or (recording.reason if recording.outcome in ("completed", "failed") else ""),
            bool(recording.wreckage),
            self._signalling,
            Outlook(),
            journey.front_m,
            STARTING_CONDITIONS[self.scenario.weather],
        )

    def state_hash(self) -> str:
        return hash_tree(self.state)

    def _place_player(self, recording: Recording, switches: Ints, brakes_released: bool) -> Journey:
        header, working = self.scenario.header, self.scenario.player
        # Editors write 0 for the fuels that the author's own engine did not burn, and a stand-in may differ.
        shares = (header.diesel_percent, header.coal_percent, header.water_percent)
        supplies = Supplies(*(percent / 100 or 1.0 for percent in shares))
        journey = place_working(self.railway, working, switches, recording.clock_s, self.scenario.passengers, supplies)
        if not brakes_released and working.starting_speed_mps == 0:
            park(journey.train)
        return journey

    def _place_static_consists(self) -> None:
        for static in self.scenario.static_consists:
            try:
                self.state.trains.append(place_static(self.railway, static, self.state.switches, self.state.trains))
            except UnusableFile as error:
                self.state.unplaced[static_name(static)] = error.problem.message
                self.problems.warn(static.where, f"{static_name(static)} is left out: {error.problem.message}")

    def _beat(self) -> None:
        state = self.state
        may_go_to_m = state.journey.update(state.recording.clock_s, state.switches)
        self._control.supervise(state.journey, may_go_to_m, state.switches)
        state.recording.judge(state.journey)

    def _obey(self, command: Command) -> None:
        train = self.player
        match command:
            case SetAutopilot(on):
                cab.hand_over(train, on)
                self.state.recording.tell(f"Autopilot {'on' if on else 'off'}")
            case SetControl(control, value):
                self._move(control, value)
            case ToggleControl(control):
                self._move(control, float(not cab.value_of(train, control)))
            case PushLever(control, 0):
                train.held.pop(control, None)
            case PushLever(control, direction):
                if self._move(control, train.levers[control].tapped(cab.value_of(train, control), direction)):
                    train.held[control], self.state.held_since = direction, self.state.recording.tick

    def _slide_held_levers(self) -> None:
        train = self.player
        if self.state.recording.tick - self.state.held_since >= REPEAT_AFTER_TICKS:
            for control, direction in train.held.items():
                lever = train.levers[control]
                value = lever.held(cab.value_of(train, control), direction, TICK_S)
                if cab.refusal(train, control, value) is None:
                    cab.set_control(train, control, value)

    def _move(self, control: str, value: float) -> bool:
        if reason := cab.refusal(self.player, control, value):
            self.state.recording.tell(reason)
        else:
            cab.set_control(self.player, control, value)
        return reason is None
