"""The simulator's state as named fields, and back again on a railway that it must fit."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from runactivity.content.rolling_stock import Vehicle, VehicleType
from runactivity.formats.problems import UnusableFile
from runactivity.saving.checks import check_state, require
from runactivity.saving.content_files import ContentFinder, name_of
from runactivity.saving.fit import changed, check_fit, fit_of
from runactivity.saving.rebuilding import Rebuilder
from runactivity.simulator.physics.train_spec import TrainSpec, train_spec
from runactivity.simulator.simulator import Simulator, State
from runactivity.simulator.state_tree import Flattener
from runactivity.simulator.track.graph import Step, TrackGraph
from runactivity.simulator.track.way import Way

Json = dict[str, Any]
_LISTS = {VehicleType: "vehicle_types", TrainSpec: "specs", Way: "ways"}
SAME_LENGTH_M = 0.05


def flat_state(state: State, simulator: Simulator) -> tuple[Json, list[Path]]:
    """Returns the vehicles' files too."""
    lists: dict[str, list[Json]] = {name: [] for name in _LISTS.values()}
    files = []

    def listed(shared: Any, flat: Json) -> int:
        if isinstance(shared, VehicleType):
            files.append(shared.path)
            flat["file"] = name_of(shared.path)
        lists[_LISTS[type(shared)]].append(flat)
        return len(lists[_LISTS[type(shared)]]) - 1

    return {"fit": fit_of(simulator), "state": Flattener(listed).flatten(state), **lists}, files


def flat_contents(state: State) -> Json:
    """For comparing: ways, specs and vehicle types are written out wherever they are used."""
    flat: Json = Flattener(lambda _, contents: contents).flatten(state)
    return flat


def rebuilt_state(flat: Json, simulator: Simulator, finder: ContentFinder, source: Path) -> State:
    """`source` is the activity, timetable or path that the run began with."""
    railway = simulator.railway
    check_fit(flat["fit"], simulator, source)
    shared: dict[type, list[Any]] = {
        VehicleType: [_vehicle_type(stored, simulator, finder) for stored in flat["vehicle_types"]],
        Way: [_way(stored, railway.graph) for stored in flat["ways"]],
    }
    rebuilder, shared[TrainSpec] = Rebuilder(shared), []
    for stored in flat["specs"]:
        vehicles = rebuilder.rebuild(list[Vehicle], stored["vehicles"])
        require(0 <= stored["lead"] < len(vehicles) and all(0 <= vehicle.load_share <= 1 for vehicle in vehicles))
        shared[TrainSpec].append(train_spec(vehicles, simulator.problems, stored["lead"], stored["rear_cab"]))
    state: State = rebuilder.rebuild(State, flat["state"])
    check_state(state, simulator)
    return state


def _vehicle_type(stored: Json, simulator: Simulator, finder: ContentFinder) -> VehicleType:
    path = finder.find(stored["file"])
    if not path.is_file():
        raise UnusableFile(path, "the save needs this vehicle, which is missing")
    kind = simulator.railway.stock.type_at(path)
    same_length = abs(kind.file.wagon.size_m[2] - stored["length_m"]) < SAME_LENGTH_M
    if not same_length or (kind.file.engine is not None) != stored["is_engine"]:
        raise changed(path, "this vehicle")
    return kind


def _way(stored: Json, graph: TrackGraph) -> Way:
    nodes = np.abs(np.array(stored["steps"], np.int64))
    require(len(nodes) > 0 and bool((graph.nodes["section_count"][nodes] > 0).all()))
    steps = [Step(abs(node), node > 0) for node in stored["steps"]]
    require(all(after in graph.choices_after(before) for before, after in pairwise(steps)))
    return Way(graph, steps, float(stored["start_m"]))
