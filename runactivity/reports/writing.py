"""Writes the run report in the form that its file's name asks for."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from runactivity.folders import write_atomically
from runactivity.jit import Floats
from runactivity.reports.debrief import Debrief, units_of
from runactivity.reports.journal import Journal
from runactivity.reports.page import report_page
from runactivity.reports.train_graph import Track, train_graphs
from runactivity.reports.units import clock
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.track.graph import TrackGraph

Json = dict[str, Any]
_TIMES = ("booked_arrival", "booked_departure", "arrival", "departure")


def write_report(path: Path, report: Json, debrief: Debrief, simulator: Simulator, journal: Journal) -> None:
    match path.suffix.lower():
        case ".json":
            text = json.dumps(report, indent=1, allow_nan=False) + "\n"
        case ".csv":
            text = stops_table(report)
        case _:
            graphs = train_graphs(list(_tracks(simulator, journal)), _stations(simulator))
            text = report_page(report, debrief, graphs, units_of(simulator))
    write_atomically(path, text)


def stops_table(report: Json) -> str:
    """Every train's stops. The mark at the start tells a spreadsheet that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(("train", "station", *_TIMES))
    for train in report["trains"]:
        for stop in train["stops"]:
            times = ("" if (seconds := stop[f"{name}_s"]) is None else clock(seconds) for name in _TIMES)
            writer.writerow((_as_text(train["name"]), _as_text(stop["station"]), *times))
    return "\ufeff" + text.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def _tracks(simulator: Simulator, journal: Journal) -> Iterator[Track]:
    traffic = journal.traffic
    clock_s = simulator.state.recording.start_s + traffic.column("tick") / TICKS_PER_S
    places = _places(simulator.railway.graph, traffic.column("node"), traffic.column("at_m"))
    trains = traffic.column("train")
    for (_, name, style), train in journal.trains.items():
        if len(rows := np.flatnonzero(trains == train)):
            yield Track(name, style, clock_s[rows], places[rows])


def _stations(simulator: Simulator) -> dict[str, Floats]:
    """Each at the middle of its first platform."""
    platforms = {platform.station: platform for platform in reversed(simulator.railway.lineside.platforms.values())}
    middles = np.array([(p.start.node, p.start.distance_m + p.length_m / 2) for p in platforms.values()]).reshape(-1, 2)
    return dict(zip(platforms, _places(simulator.railway.graph, *middles.T), strict=True))


def _places(graph: TrackGraph, nodes: Floats, distances_m: Floats) -> Floats:
    """(x, z) of many places at once. Those from a save may be anywhere."""
    return graph.positions_at(nodes.clip(0, len(graph.nodes) - 1).astype(np.int64), distances_m)[:, ::2]
