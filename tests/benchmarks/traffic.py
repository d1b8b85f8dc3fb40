"""Signals and other trains, through `highball run --headless --autopilot`."""

import tempfile
import time
from pathlib import Path

from assets.railway.operations import Move
from tests.support.commands import report_of
from tests.support.layouts import Other, plain_line, single_line, write_activity

LINE_M, APART_M = 330_000, 5000


def double_track(trains):
    layout = plain_line(LINE_M, start_m=100)
    tracks = {1: layout.main, -1: layout.railway.track(layout.main.line, 0, LINE_M, 4.5)}
    for direction, track in tracks.items():
        for at_m in range(1000, LINE_M, 1000):
            layout.railway.signal(track, at_m, "Automatic", direction=direction)
    places = [(1 - 2 * (number % 2), APART_M * (number + 3) + 500) for number in range(trains - 1)]
    return layout, [Move([tracks[way]], at_m, at_m + 15_000 * way, way) for way, at_m in places]


def single_track(trains):
    """Each train starts in a loop, and has three more to pass and the other trains to meet there."""
    layout = single_line(range(APART_M, LINE_M, APART_M), LINE_M)
    main, *loops = layout.railway.tracks
    moves = []
    for number, loop in enumerate(loops[3 : trains + 2], start=3):
        way = 1 - 2 * (number % 2)
        passing = [loops[number + way * further] for further in (1, 2)]
        moves.append(Move([loop, main], loop.start_m + 300, loop.start_m + 300 + 12_500 * way, way, passing=passing))
    return layout, moves


def train_second_us(folder, railway, trains):
    layout, moves = railway(trains)
    traffic = [Other(f"t{number}", [move], top_kph=80) for number, move in enumerate(moves)]
    activity = write_activity(folder / f"{railway.__name__}{trains}", layout, traffic=traffic)
    reports = [report_of(folder, activity, "--headless", "--autopilot", "--duration", 500) for _ in range(2)]
    assert all(train["distance_m"] > 100 for train in reports[0]["trains"])
    return min(report["timing"]["simulate_s"] for report in reports) / 500 / trains * 1e6


def measure(table, content):
    activity = next(content.glob("ROUTES/Reda-Hel_ver1/ACTIVITIES/m61_SKM59750*.act"))
    with tempfile.TemporaryDirectory() as name:
        folder, runs = Path(name), []
        for _ in range(3):
            start_s = time.perf_counter()
            report = report_of(folder, activity, "--headless", "--autopilot")
            runs.append((time.perf_counter() - start_s, report["simulated_s"], report["timing"]))
        whole_s, simulated_s, timing = min(runs)
        table.rate("SKM59750 with its traffic", "s/s", simulated_s / timing["simulate_s"], 1600, 391)
        table.time("Its process start to simulator started", "s", timing["load_s"], 1.0, 1.01)
        table.time("Its whole process", "s", whole_s, 4.5, 14.3)
        start_s = time.perf_counter()
        report_of(folder, activity, "--headless", "--autopilot", "--seed", time.time_ns() % 10**9)  # Not in the cache.
        table.time("The same, with the earlier traffic to run", "s", time.perf_counter() - start_s, 4.5, 14.3)
        table.amount("Its peak memory", "MB", timing["peak_memory_mb"], 400)
        for railway in (double_track, single_track):
            few_us, title = train_second_us(folder, railway, 6), railway.__name__.replace("_", " ")
            table.amount(f"One train's second, of 6 on {title}", "µs", few_us)
            table.amount(f"One train's second, of 60 on {title}", "µs", train_second_us(folder, railway, 60), few_us)
