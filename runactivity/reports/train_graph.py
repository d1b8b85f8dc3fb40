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
MOST_LINES = 4
MOST_LINE_POINTS = 200
SPAN_S, DETOUR_S = 4 * 3600, 300
_CLOCK_STEPS = (60, 120, 300, 600, 900, 1800, 3600, 7200)


@dataclass(frozen=True)
class Track:
    """Where one train was. Places are (x, z)."""

    name: str
    style: str
    clock_s: Floats
    places: Floats


def train_graphs(tracks: list[Track], stations: dict[str, Floats]) -> Iterator[Element]:
    for line in _lines([_one_way(track.places) for track in tracks]):
        at_m = _chainage(line, np.array(list(stations.values())).reshape(-1, 2))
        marks = sorted((mark, name) for mark, name in zip(at_m.tolist(), stations, strict=True) if not np.isnan(mark))
        if len(marks) > 1:
            yield tag("h3", f"{marks[0][1]} to {marks[-1][1]}")
        paths = [(track, path) for track in tracks for path in _paths_along(line, track)]
        for first_s, last_s in _spans([path for _, path in paths]):
            yield _graph(_length_m(line), marks, paths, first_s, last_s)


def _lines(runs: list[Floats]) -> Iterator[Floats]:
    """Each is the run that has the most track that those before it left out."""
    left_out = list(runs)
    for count in range(MOST_LINES if runs else 0):
        lengths_m = list(map(_length_m, left_out))
        if max(lengths_m) < (SHORTEST_BRANCH_M if count else SHORTEST_LINE_M):
            return
        line = runs[int(np.argmax(lengths_m))]
        line = line[np.linspace(0, len(line) - 1, min(len(line), MOST_LINE_POINTS)).astype(int)]
        yield line
        left_out = [_longest_piece(run, np.isnan(_chainage(line, run))) for run in left_out]


def _paths_along(line: Floats, track: Track) -> list[Floats]:
    """Rows of (clock, chainage) for each spell on the line. A short way round by other track does not break one."""
    points = np.column_stack([track.clock_s, _chainage(line, track.places)])
    points = points[~np.isnan(points[:, 1])]
    return [path for path in np.split(points, np.flatnonzero(np.diff(points[:, 0]) > DETOUR_S) + 1) if len(path) > 1]


def _spans(paths: list[Floats]) -> list[tuple[float, float]]:
    """The times in which anything moved, cut into lengths that fit the page."""
    moving = [path[np.flatnonzero(np.diff(path[:, 1]))[:, None] + (0, 1), 0].ravel() for path in paths]
    if not len(clock_s := np.concatenate([[], *moving])):
        return []
    if np.ptp(clock_s) <= SPAN_S:
        return [(clock_s.min(), clock_s.max())]
    first_s = clock_s.min() // 3600 * 3600
    return [(start_s, start_s + SPAN_S) for start_s in first_s + SPAN_S * np.unique((clock_s - first_s) // SPAN_S)]


def _graph(
    length_m: float, marks: list[tuple[float, str]], paths: list[tuple[Track, Floats]], first_s: float, last_s: float
) -> Element:
    height = min(max(260, 22 * len(marks)), 800)
    plot = Plot(Axis(first_s, last_s, 150, WIDTH - 25), Axis(-0.02 * length_m, 1.02 * length_m, 5, height))
    shown = ((track, path[(path[:, 0] >= first_s) & (path[:, 0] <= last_s)]) for track, path in paths)
    lines = (plot.line(path[:, 0], path[:, 1], track.style, track.name) for track, path in shown if len(path) > 1)
    times = plot.columns(plot.x.marks(60, _CLOCK_STEPS), lambda mark: clock(mark)[:5])
    graph = chart(WIDTH, height + 25, "Time-distance graph", *times, *plot.rows(marks, "station"), *lines)
    return tag("div", graph, class_="wide")


def _one_way(places: Floats) -> Floats:
    """The part of a train's day that lies between its two ends, without the places at which it stood."""
    one = np.linalg.norm(places - places[0], axis=1).argmax()
    other = np.linalg.norm(places - places[one], axis=1).argmax()
    run = places[min(one, other) : max(one, other) + 1]
    return run[np.diff(run, axis=0, prepend=np.inf).any(axis=1)]


def _length_m(line: Floats) -> float:
    return float(np.linalg.norm(np.diff(line, axis=0), axis=1).sum())


def _longest_piece(rows: Floats, wanted: np.ndarray) -> Floats:
    edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False)).reshape(-1, 2)
    return max((rows[first:end] for first, end in edges), key=len, default=rows[:1])


def _chainage(line: Floats, places: Floats) -> Floats:
    """How far along the line each place is; NaN for one that is not on it."""
    starts, chords = line[:-1] @ (1, 1j), np.diff(line, axis=0) @ (1, 1j)
    lengths_m = np.maximum(np.abs(chords), 1e-9)
    offsets = ((places @ (1, 1j))[:, None] - starts) * chords.conjugate() / lengths_m
    along_m = offsets.real.clip(0, lengths_m)
    misses_m = np.abs(offsets - along_m)
    nearest = np.arange(len(places)), misses_m.argmin(axis=1)
    return np.where(misses_m[nearest] < BESIDE_M, (lengths_m.cumsum() - lengths_m + along_m)[nearest], np.nan)
