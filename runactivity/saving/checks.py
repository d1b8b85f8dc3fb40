"""Kernels check no bounds, so a state that comes from a file is checked before one sees it."""

import math
from typing import Any

import numpy as np

from runactivity.jit import Records
from runactivity.simulator.commands import Command
from runactivity.simulator.physics.records import BODY, CONTROL_NAMES, ENGINE, LIMIT, RULES, TRAIN
from runactivity.simulator.simulator import Simulator, State
from runactivity.simulator.state_tree import columns
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.train import Train


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the state is not one that the simulator could have made")


def check_state(state: State, simulator: Simulator) -> None:
    graph, signalling, traffic = simulator.railway.graph, state.signalling, state.traffic
    require(type(state.recording.tick) is int and state.recording.tick >= 0 and abs(state.recording.start_s) < 1e9)
    require(signalling.switches.dtype == np.int64 and signalling.switches.shape == graph.default_switches.shape)
    require(np.isin(signalling.switches, (0, 1)).all())
    require(len(signalling.aspects) == len(signalling.draw_states) == len(graph.database.items.node))
    require(all(0 <= due.working < len(simulator.scenario.traffic) for due in traffic.queue))
    occupied = {(section, train.id) for train in traffic.trains.values() for section in train.authority.occupied}
    require(occupied == {(section, train) for section, trains in signalling.occupants.items() for train in trains})
    held = {(section, train.id) for train in traffic.trains.values() for section in train.authority.held}
    require(held == set(signalling.holders.items()))
    named = [getattr(part, "service", None) for job in state.day.jobs.values() for part in (job, *job.tasks)]
    require(all(service is None or service in range(len(state.day.runs)) for service in named))
    check_commands(state.commands)
    for number, train in traffic.trains.items():
        require(train.id == number and train.held.keys() <= set(CONTROL_NAMES))
        _check_train(train)


def check_commands(commands: list[tuple[int, Command]]) -> None:
    """In order of their ticks, and for controls that there are."""
    ticks = [tick for tick, _ in commands]
    require(ticks == sorted(ticks) and all(type(tick) is int for tick in ticks))
    require({getattr(command, "control", "horn") for _, command in commands} <= set(CONTROL_NAMES))
    require(all(math.isfinite(getattr(command, "value", 0)) for _, command in commands))


def _check_train(train: Train) -> None:
    spec, state = train.spec, train.state
    _check_rows(train.rules, RULES, 1)
    _check_rows(train.limits, LIMIT, max(len(train.limits), 1))
    _check_rows(state.whole, TRAIN, 1)
    _check_rows(state.bodies, BODY, len(spec.bodies))
    _check_rows(state.engines, ENGINE, len(spec.engines))
    for rows in (state.whole, state.bodies, state.engines):
        require(rows.flags.writeable and not any(np.isnan(column).any() for _, column in columns(rows)))
    if train.journey:
        _check_journey(train.journey)
    require(0 <= train.now.limit_row < len(train.limits))
    require(((state.engines["gear"] >= 0) & (state.engines["gear"] <= spec.engines["gear_count"])).all())
    require(np.isfinite(state.bodies["position_m"] + state.bodies["speed_mps"]).all())
    require(0 <= train.now.controls.gear <= spec.engines["gear_count"].max(initial=0))


def _check_journey(journey: Journey) -> None:
    progress = journey.progress
    require(0 <= progress.stage < len(journey.course.stages))
    require(not (progress.has_done_stage and journey.is_on_last_stage))
    require(0 <= progress.call <= len(journey.calls) == len(progress.visits))


def _check_rows(rows: Records, kind: np.dtype[Any], count: int) -> None:
    require(rows.dtype == kind and rows.shape == (count,))
