import numpy as np
import pytest

from assets.railway.operations import Move
from runactivity.content.built_in import route_install
from runactivity.simulator.commands import PushLever, SetAutopilot, SetControl
from tests.support import stock
from tests.support.commands import report_of
from tests.support.layouts import Drive, junction, passing_loop, plain_line

TRAINS = {
    "unit": ["emu_cab", "-emu_cab"],
    "railcar": ["railcar"],
    "steam": ["steam", "tender", "old_coach", "old_coach"],
    "vacuum engine with air coaches": ["steam", "tender", *["coach"] * 4],
    "goods": ["diesel", *["hopper"] * 12],
    "direct release": [stock.engine("Diesel"), *[stock.wagon()] * 25],
    "vacuum": [
        stock.engine(body="BrakeSystemType ( vacuum_single_pipe ) BrakeCylinderPressureForMaxBrakeBrakeForce ( 21 )"),
        *[stock.wagon("BrakeSystemType ( vacuum_single_pipe )")] * 6,
    ],
}


def front_point(drive):
    return (
        drive.train.way.points_at(np.array([drive.train.high_m]))[0][0]
        - drive.simulator.railway.graph.sections["start"][0]
    )


@pytest.mark.parametrize("gradient", [0.0, -0.015, 0.008])
@pytest.mark.parametrize("vehicles", TRAINS.values(), ids=TRAINS)
def test_the_autopilot_keeps_to_limits_and_calls_at_platforms(tmp_path, vehicles, gradient):
    layout = plain_line(9000, gradient, start_m=200)
    for at_m, kph in ((100, 80), (3000, 30), (3400, 90)):
        layout.railway.limit(layout.main, at_m, kph)
    stops = [
        (layout.railway.platform(layout.main, at_m, at_m + 250, name), 0) for at_m, name in ((5000, "A"), (7500, "B"))
    ]

    drive = Drive(tmp_path, vehicles, layout, stops=stops, braked=True).autopilot()

    assert drive.recording.outcome == "completed"
    assert drive.now.overspeed_s == 0
    assert all(visit.departure_s - visit.arrival_s >= 20 for visit in drive.train.journey.progress.visits)
    assert 200 + (drive.train.low_m + drive.train.high_m) / 2 == pytest.approx(7625, abs=60)


def test_a_train_waits_for_its_booked_departure(tmp_path):
    layout = plain_line(3000, start_m=100)
    stops = [
        (layout.railway.platform(layout.main, at_m, at_m + 100, "Halt"), minutes)
        for at_m, minutes in ((1000, 6), (2000, 9))
    ]
    first, _ = Drive(tmp_path, layout=layout, stops=stops).autopilot().train.journey.progress.visits
    assert first.departure_s == 10 * 3600 + 6 * 60 > first.arrival_s + 120


def test_a_lower_limit_starts_at_the_front_and_a_higher_one_after_the_rear(tmp_path):
    layout = plain_line(start_m=0)
    for at_m, kph, direction in ((1000, 36, 1), (1500, 72, 1), (1200, 18, -1)):
        layout.railway.limit(layout.main, at_m, kph, direction)
    drive = Drive(tmp_path, ["diesel", *["coach"] * 8], layout).rolling_at(9).set(reverser=1, throttle=0.125)
    drive.until(lambda: drive.now.limit_mps == 10)
    assert drive.train.high_m == pytest.approx(1000, abs=3)
    drive.until(lambda: drive.now.limit_mps != 10)
    assert (drive.train.low_m, drive.now.limit_mps) == (pytest.approx(1500, abs=3), 20)


def test_running_past_the_last_stop_fails_the_activity(tmp_path):
    layout = plain_line()
    drive = Drive(tmp_path, layout=layout, stops=[(layout.railway.platform(layout.main, 2500, 2600, "Halt"), 1)])
    drive.set(reverser=1, throttle=1).run(120)
    assert (drive.recording.outcome, "Halt" in drive.recording.reason) == ("failed", True)


@pytest.mark.parametrize(("through_loop", "aside_m"), [(False, 0.0), (True, 4.5)])
def test_a_path_takes_the_side_of_the_loop_that_it_names(tmp_path, through_loop, aside_m):
    layout = passing_loop()
    main, loop = layout.railway.tracks
    layout.moves = [Move([main, loop, main] if through_loop else [main], 100, 2900)]
    drive = Drive(tmp_path, layout=layout).rolling_at(10).set(reverser=1, throttle=0.3)
    drive.until(lambda: drive.train.high_m > 1200)
    assert front_point(drive)[0] == pytest.approx(aside_m, abs=0.01)


def test_a_train_clears_the_switch_before_it_reverses_into_the_branch(tmp_path):
    layout = junction()
    main, branch = layout.railway.tracks
    layout.moves = [Move([main], 2000, 980, -1), Move([main, branch], 980, 700)]
    drive = Drive(tmp_path, ["diesel", *["coach"] * 6], layout).autopilot()
    tail = (
        drive.train.way.points_at(np.array([drive.train.low_m]))[0][0]
        - drive.simulator.railway.graph.sections["start"][0]
    )
    assert drive.recording.outcome == "completed"
    assert tail == pytest.approx(branch.point(700), abs=8)
    assert drive.now.distance_m > 1000 + 700 - drive.train.spec.length_m


def test_a_static_consist_stands_where_its_file_says_and_holds_up_the_autopilot(tmp_path):
    layout = plain_line(5000, -0.01, start_m=100)
    drive = Drive(tmp_path, layout=layout, parked=[(["van", "van", "hopper"], layout.main, 3000)]).autopilot()
    static = drive.simulator.state.traffic.trains[1]
    points = (
        static.way.points_at(static.state.bodies["position_m"])[0] - drive.simulator.railway.graph.sections["start"][0]
    )
    assert points[:, 2] == pytest.approx([3000, 3016.5, 3031.5], abs=0.3)
    assert static.now.tick == 0
    assert (drive.recording.outcome, drive.recording.collisions) == ("waiting", 0)


def test_a_run_is_the_same_however_it_is_cut_into_steps(tmp_path):
    commands = {
        0: [SetControl("reverser", 1), PushLever("throttle", 1)],
        230: [PushLever("throttle", 0)],
        2001: [SetAutopilot(True)],
    }
    hashes = set()
    for stride in (1, 7, 5000):
        simulator = Drive(tmp_path / str(stride), ["electric", "coach", "coach"]).simulator
        for start, end in zip(commands, [*list(commands)[1:], 4000], strict=True):
            simulator.advance(0, commands[start])
            for tick in range(start, end, stride):
                simulator.advance(min(stride, end - tick))
        hashes.add(simulator.state_hash())
    simulator.advance(1)
    assert len(hashes) == 1
    assert simulator.state_hash() not in hashes


def assert_completed(report, stops):
    player = report["trains"][0]
    assert (report["outcome"], report["collisions"], player["overspeed_s"]) == ("completed", 0, 0)
    assert len(player["stops"]) == stops
    assert all(stop["arrival_s"] < stop["departure_s"] for stop in player["stops"])


@pytest.mark.parametrize(
    ("name", "stops"), [("TLK", 7), ("m61_R-93526", 22), ("m61_SKM95667", 28), ("m61_SKM59750", 28)]
)
def test_reda_hel_activities_run_to_their_last_stop(reda_hel, tmp_path, name, stops):
    report = report_of(tmp_path, next(reda_hel.glob(f"ACTIVITIES/{name}*.act")), "--headless", "--autopilot")
    assert_completed(report, stops)
    assert sum(train["kind"] == "ai" for train in report["trains"]) == (10 if name == "m61_SKM59750" else 0)


@pytest.mark.parametrize(("number", "stops"), [(1, 1), (2, 6), (3, 3), (4, 0), (5, 4)])
def test_built_in_activities_run_to_time_with_no_problem(tmp_path, number, stops):
    report = report_of(
        tmp_path, next(route_install().glob(f"ROUTES/*/ACTIVITIES/{number} *.act")), "--headless", "--autopilot"
    )
    assert_completed(report, stops)
    assert all(stop["arrival_s"] <= stop["booked_arrival_s"] for stop in report["trains"][0]["stops"])
    assert all(train["placed"] for train in report["trains"])
    assert report["problems"] == []
