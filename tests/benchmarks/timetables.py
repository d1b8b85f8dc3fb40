"""Joining the built-in day, and how the cost of a timetable grows with its size."""

import tempfile
import time
from itertools import pairwise
from pathlib import Path

from assets.railway.alignment import Line, Pose, straight
from assets.railway.itineraries import Move
from assets.railway.layout import Railway
from assets.railway.timetables import clock
from runactivity.content.built_in import route_install
from runactivity.content.catalogue import timetable_files
from tests.support.commands import report_of
from tests.support.timetables import DayRun, train, write_line

LINES, HOURS, HEADWAY_MINUTES = 20, 4, 15


def branch_lines(install):
    """Separate lines, each with a loop where its two shuttles meet."""
    railway, paths = Railway("Test"), {}
    for number in range(LINES):
        line = Line([straight(10_000)], start=Pose(100.0 * number))
        main = railway.track(line, 0, 10_000)
        loop = railway.track(line, 4700, 5300, 4.5, main, main)
        for track, at_m, station in ((main, 20, "A"), (main, 4900, "B"), (loop, 4900, "B"), (main, 9780, "C")):
            railway.platform(track, at_m, at_m + 200, station)
        for track, at_m, direction in ((main, 300, 1), (main, 5200, 1), (main, 9700, -1), (loop, 4800, -1)):
            railway.signal(track, at_m, direction=direction)
        paths[f"out {number}"] = [Move([main], 100, 9950)]
        paths[f"back {number}"] = [Move([main, loop, main], 9900, 50, -1)]
    return write_line(install, railway, paths)


def shuttles(lines):
    trains, starts = {}, range(1, 60 * HOURS + 2, HEADWAY_MINUTES)
    for number in range(lines):
        for start, following in pairwise(starts):
            for way, home, ends in (("out", "back", "AC"), ("back", "out", "CA")):
                times = {ends[0]: clock(start + 1), "B": clock(start + 6), ends[1]: clock(start + 10)}
                then = f"$forms={home} {number} {following}" if following < starts[-1] else "$static"
                trains[f"{way} {number} {start}"] = train(f"{way} {number}", clock(start), dispose=then, **times)
    return trains


def seconds_per_train_hour(route, lines):
    start_s = time.process_time()
    day = DayRun(shuttles(lines), route=route).to(60 * HOURS)
    spent_s = time.process_time() - start_s
    assert not day.messages
    assert all(run.is_over for run in day.simulator.state.day.runs)
    return spent_s / (2 * lines * HOURS)


def measure(table, content):
    day = timetable_files(next(route_install().glob("ROUTES/*")))[0]
    with tempfile.TemporaryDirectory() as name:
        # A seed that has not been used before has no start in the cache.
        joining = ("--timetable", day, "--train", "1800 Stopper to Aldwater", "--seed", time.time_ns() % 10**9)
        first_s, second_s = (
            report_of(Path(name), *joining, "--headless", "--duration", 0)["timing"]["load_s"] for _ in range(2)
        )
        table.time("Joining the built-in day at 18:00", "s", first_s, 30)
        table.time("Joining it a second time", "s", second_s, 2)
        route = branch_lines(Path(name))
        seconds_per_train_hour(route, 1)
        small_s, large_s = (seconds_per_train_hour(route, lines) for lines in (LINES // 10, LINES))
        table.time("A train-hour of a timetable of 64 trains", "ms", 1000 * small_s)
        table.amount("A train-hour with ten times the trains", "times as long", large_s / small_s, 1.0)
