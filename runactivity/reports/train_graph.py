"""Time-distance graphs of all the trains: one for the longest run, and more for the lines that it leaves out."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from runactivity.jit import Floats
from runactivity.reports.charts import Axis, Plot, chart
from runactivity.reports.markup import tag
from runactivity.reports.units import clock

WIDTH = 1000
BESIDE_M = 200.0  # A place this near a line is on it.
SHORTEST_LINE_M, SHORTEST_BRANCH_M = 200.0, 3000.0
MOST_GRAPHS = 4
MOST_LINE_POINTS = 200
HOUR_PX = 200  # A day is spread over several screens.
_CLOCK_STEPS = (60, 120, 300, 600, 900, 1800, 3600, 7200)


@dataclass(frozen=True)
class Track:
    """Where one train was. Places are (x, z)."""

    name: str
    style: str
    clock_s: Floats
    places: Floats


def train_graphs(tracks: list[Track], stations: dict[str, Floats]) -> Iterator[Element]:
    runs = [_one_way(track.places) for track in tracks]
    for count in range(MOST_GRAPHS):
        line = max(runs, key=_length_m, default=None)
        if line is None or _length_m(line) < (SHORTEST_BRANCH_M if count else SHORTEST_LINE_M):
            return
        line = line[np.linspace(0, len(line) - 1, min(len(line), MOST_LINE_POINTS)).astype(int)]
        yield _graph(line, tracks, stations)
        runs = [max(_pieces(run, np.isnan(_chainage(line, run))), key=len, default=run[:1]) for run in runs]


def _graph(line: Floats, tracks: list[Track], stations: dict[str, Floats]) -> Element:
    first_s, last_s = min(track.clock_s[0] for track in tracks), max(track.clock_s[-1] for track in tracks)
    at_m = _chainage(line, np.array(list(stations.values())).reshape(-1, 2))
    marks = [(mark, name) for mark, name in zip(at_m.tolist(), stations, strict=True) if not np.isnan(mark)]
    width = max(WIDTH, round((last_s - first_s) / 3600 * HOUR_PX))
    height = min(max(300, 22 * len(marks)), 800)
    length_m = _length_m(line)
    plot = Plot(Axis(first_s, last_s, 150, width - 25), Axis(-0.02 * length_m, 1.02 * length_m, 5, height))
    lines = [
        plot.line(piece[:, 0], piece[:, 1], track.style, track.name)
        for track in tracks
        for points in [np.column_stack([track.clock_s, _chainage(line, track.places)])]
        for piece in _pieces(points, ~np.isnan(points[:, 1]))
    ]
    times = plot.columns(plot.x.marks(70, _CLOCK_STEPS), lambda mark: clock(mark)[:5])
    graph = chart(width, height + 25, "Time-distance graph", *times, *plot.rows(marks, "station"), *lines)
    graph.set("style", f"width: {100 * width / WIDTH:.0f}%")
    return tag("div", graph, class_="wide")


def _one_way(places: Floats) -> Floats:
    """The part of a train's day that lies between its two ends, without the places at which it stood."""
    one = np.linalg.norm(places - places[0], axis=1).argmax()
    other = np.linalg.norm(places - places[one], axis=1).argmax()
    run = places[min(one, other) : max(one, other) + 1]
    return run[np.diff(run, axis=0, prepend=np.inf).any(axis=1)]


def _length_m(line: Floats) -> float:
    return float(np.linalg.norm(np.diff(line, axis=0), axis=1).sum())


def _pieces(rows: Floats, wanted: np.ndarray) -> list[Floats]:
    """Each run of two or more wanted rows."""
    edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False)).reshape(-1, 2)
    return [rows[first:end] for first, end in edges if end - first > 1]


def _chainage(line: Floats, places: Floats) -> Floats:
    """How far along the line each place is; NaN for one that is not on it."""
    starts, chords = line[:-1] @ (1, 1j), np.diff(line, axis=0) @ (1, 1j)
    lengths_m = np.maximum(np.abs(chords), 1e-9)
    offsets = ((places @ (1, 1j))[:, None] - starts) * chords.conjugate() / lengths_m
    along_m = offsets.real.clip(0, lengths_m)
    misses_m = np.abs(offsets - along_m)
    nearest = np.arange(len(places)), misses_m.argmin(axis=1)
    return np.where(misses_m[nearest] < BESIDE_M, (lengths_m.cumsum() - lengths_m + along_m)[nearest], np.nan)
