import csv
import io
import json
import os
import re
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest

from runactivity.reports.log import RunLog
from runactivity.reports.score import Conduct, Stop, penalties
from runactivity.reports.train_graph import Track, train_graphs
from runactivity.simulator.commands import SetAutopilot, SetControl
from tests.support.commands import HIGHBALL, highball
from tests.support.layouts import plain_line, write_activity
from tests.support.sessions import run, session_of
from tests.support.timetables import DayRun, train

NAMES = "=1+1<script>alert(1)</script>", "Łódź & <b>"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.words = [], set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.words.append(data)


@pytest.fixture
def two_stops(tmp_path):
    layout = plain_line(5000, 0.01)
    layout.railway.limit(layout.main, 1900, 60)
    berths = [
        layout.railway.platform(layout.main, at_m, at_m + 100, name)
        for at_m, name in zip((2500, 4000), NAMES, strict=True)
    ]
    return write_activity(tmp_path / "install", layout, stops=list(zip(berths, (3, 6), strict=True)))


def test_the_reports_agree_and_names_stay_text_in_a_page_that_needs_nothing_else(two_stops, tmp_path):
    files = [tmp_path / f"r.{suffix}" for suffix in ("html", "json", "csv")]
    result = highball("run", two_stops, "--headless", "--autopilot", *(f"--report={file}" for file in files))
    page, report = Page(files[0].read_text("utf-8")), json.loads(files[1].read_text())
    assert (report["outcome"], report["score"]) == ("completed", 100)
    assert set(NAMES) <= set(page.words)
    assert page.tags.count("svg") == 2
    assert "script" not in page.tags
    assert not page.attributes & {"src", "href"}
    rows = list(csv.DictReader(files[2].read_text("utf-8-sig").splitlines()))
    assert [(row["station"], row["booked_departure"]) for row in rows] == [
        (f"'{NAMES[0]}", "10:03:00"),
        (NAMES[1], "10:06:00"),
    ]
    assert "2 of 2" in result.stdout


def test_bad_driving_is_counted_and_costs_points(two_stops):
    session = run(
        session_of(two_stops),
        60,
        *(SetControl(*lever) for lever in (("train_brake", 0), ("reverser", 1), ("throttle", 1))),
    )
    debrief = run(session, 40, SetControl("emergency", 1)).debrief()
    assert [stop.verdict for stop in debrief.stops] == ["Missed", "Not reached"]
    assert debrief.conduct.harsh_stops == 1
    assert debrief.conduct.overspeed_s == pytest.approx((debrief.speed_mps > 60 / 3.6 + 1).sum(), abs=2)
    assert debrief.conduct.overspeed_s > 5
    assert debrief.conduct.diesel_l > 0
    assert debrief.score == 100 - 10 - 2 - round(debrief.conduct.overspeed_s / 4)
    assert debrief.gradient[10:60] == pytest.approx(0.01, abs=1e-4)


@pytest.mark.parametrize(
    ("late_s", "error_m", "lost"),
    [(-90, 0, []), (60, -10, []), (360, 0, [("Late running", 25)]), (0, -30, [("Stopping accuracy", 5)])],
)
def test_a_minute_late_and_ten_metres_out_are_free(late_s, error_m, lost):
    assert penalties([Stop("A", 1000, 1030, 1000 + late_s, None, error_m, False)], Conduct(), False) == lost


def test_a_branch_gets_a_graph_of_its_own():
    clock_s, along_m = np.arange(0, 1000, 10.0), np.linspace(0, 20_000, 100)
    main = Track("main", "passenger", clock_s, np.column_stack([0 * along_m, along_m]))
    branch = Track("branch", "freight", clock_s, np.column_stack([(along_m - 5000).clip(0) / 2, along_m.clip(0, 5000)]))
    graphs = train_graphs([main, branch], {"Junction": np.array([0, 5000.0]), "Quarry": np.array([7000, 5000.0])})
    stations = [{"Junction", "Quarry"} & set(graph.itertext()) for graph in graphs if graph.tag == "div"]
    assert stations == [{"Junction"}, {"Junction", "Quarry"}]


def test_a_long_day_is_cut_into_graphs_and_its_empty_hours_are_left_out():
    along_m = np.linspace(0, 20_000, 100)
    places = np.column_stack([0 * along_m, along_m])
    tracks = [Track(f"at {hour}", "passenger", 3600 * hour + along_m / 20, places) for hour in (5, 6, 22)]
    names = [{text for text in graph.itertext() if text.startswith("at ")} for graph in train_graphs(tracks, {})]
    assert names == [{"at 5", "at 6"}, {"at 22"}]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no pseudo-terminals")
def test_a_terminal_is_shown_a_progress_bar(two_stops):
    ours, theirs = os.openpty()
    command = [HIGHBALL, "run", two_stops, "--headless", "--autopilot", "--duration", "30"]
    subprocess.run(command, stderr=theirs, stdout=subprocess.DEVNULL, env=os.environ | {"TERM": "xterm"}, check=True)
    assert b"Running: 10:00:30" in os.read(ours, 65536)


def test_stops_that_all_have_the_start_time_are_not_late(tmp_path):
    layout = plain_line(4000, start_m=100)
    platforms = [layout.railway.platform(layout.main, at_m, at_m + 100, str(at_m)) for at_m in (1000, 2000, 3000)]
    activity = write_activity(tmp_path, layout, stops=[(platform, 0) for platform in platforms])
    activity.write_text(re.sub(r"(ArrivalTime|DepartTime) \( \d+", r"\1 ( 36000", activity.read_text("utf-16")))
    assert [stop.verdict for stop in session_of(activity, 600, autopilot=True).debrief().stops] == ["On time"] * 3


def test_a_stop_with_both_times_left_at_zero_is_neither_waited_for_nor_late(tmp_path):
    layout = plain_line(3000, start_m=100)
    stops = [(layout.railway.platform(layout.main, at_m, at_m + 100, str(at_m)), 0) for at_m in (1000, 2000)]
    activity = write_activity(tmp_path, layout, stops=stops)
    text = re.sub(r"(ArrivalTime|DepartTime) \( \d+", r"\1 ( 0", activity.read_text("utf-16"))
    for hour in (10, 21):
        activity.write_text(text.replace("( 10 0 0 )", f"( {hour} 0 0 )").replace("( 36000", f"( {hour * 3600}"))
        debrief = session_of(activity, 600, autopilot=True).debrief()
        assert (debrief.outcome, debrief.score) == ("completed", 100)


def test_the_log_goes_on_when_the_players_train_has_lost_its_engine():
    trains = {"Mine": train("AC", "00:01", "engine + coaches", B="00:05 $detach /power /static")}
    day, text = DayRun(trains, player="Mine"), io.StringIO()
    day.simulator.advance(0, [SetAutopilot(True)])
    day.until(lambda: not len(day["Mine"].spec.engines))
    RunLog(text).add_row(7, day["Mine"])
    assert next(csv.DictReader(text.getvalue().splitlines()))["engine_rpm"] == "0.0"
