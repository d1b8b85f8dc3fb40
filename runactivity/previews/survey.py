"""A journey before it is made: its map, its gradients, its train, and what is missing."""

from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from runactivity.content.day_plan import timetable_scenario
from runactivity.content.installs import RouteFolder, install_of
from runactivity.content.rolling_stock import RollingStock, Vehicle
from runactivity.content.scenario import Scenario, activity_scenario, explore_scenario
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.consist import read_consist
from runactivity.formats.problems import Problems
from runactivity.formats.route import RouteFile
from runactivity.formats.spreadsheet import name_key
from runactivity.jit import Floats
from runactivity.previews.gaps import gaps
from runactivity.previews.pictures import train_picture
from runactivity.simulator.track.geometry import points_on
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.paths import TrackPath, fit_path
from runactivity.simulator.track.reading import read_graph
from runactivity.simulator.track.way import Way

Json = dict[str, Any]
_SAMPLES = 400


def survey(installs: list[str], consist: str | None = None, **choice: str) -> Json:
    """`choice` is an activity, a path, or a timetable and a train. `consist` takes the place of its own."""
    problems = Problems()
    scenario = _scenario(
        choice, consist, [*map(Path, installs), *([install_of(Path(consist))] if consist else [])], problems
    )
    assert scenario.player
    route_file, graph = _track(scenario.route)
    path = fit_path(graph, scenario.player.path)
    stock = RollingStock(scenario.route.installs, bool(route_file.electrified), problems)
    vehicles = stock.vehicles_of(scenario.player.consist)
    points, stations = _along(graph, path, {stop.platform_item for stop in scenario.player.stops})
    booked = scenario.day_plan.player.calls if scenario.day_plan and scenario.day_plan.player else ()
    for station in stations:
        station["stop"] |= any(
            call.arrival_s is not None and name_key(call.station) == name_key(station["name"]) for call in booked
        )
    return {
        "track": _lines(graph, float(np.ptp(points[:, ::2], axis=0).max()) / _SAMPLES),
        "path": points.round(2).tolist(),
        "length_m": path.length_m,
        "metric": route_file.metric,
        "stations": stations,
        "train": _figures(scenario.player.consist.name or scenario.player.consist.identifier, vehicles),
        "picture": train_picture(vehicles, stock),
        "gaps": list(gaps(scenario.route, vehicles, points, problems)),
    }


def _scenario(choice: dict[str, str], consist: str | None, installs: list[Path], problems: Problems) -> Scenario:
    if "path" in choice:
        return explore_scenario(Path(choice["path"]), Path(consist or ""), ActivityHeader(), installs, problems)
    own = Problems() if consist else problems
    if "timetable" in choice:
        day = date.fromisoformat(choice["date"])
        scenario = timetable_scenario(Path(choice["timetable"]), choice["train"], day, ActivityHeader(), installs, own)
    else:
        scenario = activity_scenario(Path(choice["activity"]), installs, own)
    if consist and scenario.player:
        return replace(scenario, player=replace(scenario.player, consist=read_consist(Path(consist), problems)))
    return scenario


@lru_cache(2)
def _track(route: RouteFolder) -> tuple[RouteFile, TrackGraph]:
    return read_graph(route, Problems())


def _along(graph: TrackGraph, path: TrackPath, stops: set[int]) -> tuple[Floats, list[Json]]:
    """Evenly spaced points of the path, and the stations on it."""
    items, distances_m = graph.database.items, np.linspace(0, path.length_m, _SAMPLES)
    points, start_m = np.zeros((_SAMPLES, 3)), 0.0
    stations: dict[str, Json] = {}
    for leg in path.legs:
        way, later = Way(graph, leg.steps, start_m - leg.start_m), distances_m >= start_m
        points[later] = way.points_at(distances_m[later])[0]
        indices = {step.node: index for index, step in enumerate(leg.steps)}
        for end in items.platforms:
            if (index := indices.get(int(items.node[end.item]))) is not None:
                at_m = way.distance_of(index, float(items.distance_m[end.item]))
                if start_m - 300 <= at_m <= start_m + leg.length_m + 300:
                    name = end.station or end.name
                    station = stations.setdefault(name, {"name": name, "at_m": at_m, "stop": False})
                    station["stop"] |= end.item in stops
        start_m += leg.length_m
    return points, sorted(stations.values(), key=lambda station: station["at_m"])


def _lines(graph: TrackGraph, finest_m: float) -> list[list[list[float]]]:
    """All the track from above, with about a point for each `finest_m`."""
    sections = graph.sections
    ends = points_on(sections, np.arange(len(sections)), sections["length_m"])[0]
    cells = (sections["offset_m"] + sections["length_m"]) // max(finest_m, 1)
    is_last = np.append(np.diff(sections["node"]) != 0, True)
    kept = is_last | (cells != sections["offset_m"] // max(finest_m, 1))
    lines: dict[int, list[list[float]]] = {}
    starts = sections["start"][graph.nodes["first_section"][sections["node"][kept]]]
    for node, start, end in zip(
        sections["node"][kept].tolist(), starts[:, ::2].round().tolist(), ends[kept, ::2].round().tolist(), strict=True
    ):
        lines.setdefault(node, [start]).append(end)
    return list(lines.values())


def _figures(name: str, vehicles: list[Vehicle]) -> Json:
    wagons = [vehicle.type.file.wagon for vehicle in vehicles]
    return {
        "name": name,
        "vehicles": len(wagons),
        "mass_kg": sum(wagon.mass_kg for wagon in wagons),
        "length_m": sum(wagon.size_m[2] for wagon in wagons),
    }
