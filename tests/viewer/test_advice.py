"""What the displays tell the driver, without drawing them."""

import pytest

from runactivity.formats.coordinates import TILE_M
from runactivity.formats.globe import on_the_globe
from runactivity.simulator.commands import HoldSignal, SetAutopilot
from runactivity.simulator.physics.records import CONTROL_NAMES
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.hud import announcements, readings
from runactivity.viewer.hud.braking import next_braking
from runactivity.viewer.hud.hindrances import alarm, hindrance
from runactivity.viewer.hud.units import DisplayUnits
from runactivity.viewer.hud.windows.aid import advice
from tests.support.layouts import Drive, Move, plain_line, signalled_line
from tests.support.stock import engine, wagon


def seen(drive):
    return Footplate(drive.simulator.snapshot(), 25_000)


@pytest.mark.parametrize(
    ("vehicle", "levers", "reason"),
    [
        ("electric", {"reverser": 0}, "reverser is in neutral"),
        ("electric", {"pantograph": 0}, "pantograph is down"),
        ("electric", {"breaker": 0}, "circuit breaker is open"),
        ("electric", {"doors_right": 1}, "right doors are open"),
        ("electric", {"emergency": 1}, "emergency button"),
        ("electric", {"handbrakes": 1}, "Handbrakes are on"),
        ("electric", {"train_brake": 0.7}, "train brake is on"),
        ("electric", {"engine_brake": 1}, "engine brake is on"),
        ("electric", {"hoses": 0}, "hose is open"),
        ("diesel", {"engine": 0}, "engine is stopped"),
        (engine("Diesel", "GearBoxNumberOfGears ( 1 ) GearBoxMaxSpeedForGears ( 20 )"), {}, "gearbox is in neutral"),
        ("steam", {"reverser": 0.01}, "cut-off is too short"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_train_that_will_not_move_says_why(tmp_path, vehicle, levers, reason):
    drive = Drive(tmp_path, [vehicle, "coach", "coach"]).set(**({"reverser": 1} | levers)).run(20)
    drive.set(throttle=0.03).run(3)
    assert drive.now.distance_m < 0.1
    assert reason in hindrance(seen(drive))


def test_nothing_is_said_once_the_train_moves_or_when_it_has_been_stopped_on_purpose(tmp_path):
    drive = Drive(tmp_path).set(reverser=1)
    assert "open the throttle" in hindrance(seen(drive))
    assert hindrance(seen(drive.set(throttle=1).run(10))) == alarm(seen(drive)) == ""
    drive.stopping_distance(throttle=0, train_brake=0.7)
    assert hindrance(seen(drive)) == ""


@pytest.mark.parametrize(
    ("vehicles", "speed_mps"), [(["emu_cab"], 30), ([engine(), *[wagon()] * 12], 15)], ids=["unit", "freight"]
)
def test_braking_when_the_aid_says_so_stops_the_train_short_of_a_red_signal_but_not_far_short(
    tmp_path, vehicles, speed_mps
):
    drive = before_a_red_signal(tmp_path, vehicles, 400).rolling_at(speed_mps).run(1)
    drive.until(lambda: next_braking(seen(drive))[0] <= 0, step_s=0.5)
    target = next_braking(seen(drive))[1]
    assert target.name == "the signal"
    assert 0.25 * target.away_m < drive.stopping_distance(train_brake=0.85) < target.away_m


def before_a_red_signal(tmp_path, vehicles, start_m):
    layout = signalled_line((3000,), length_m=4000)
    layout.moves = [Move([layout.main], start_m, 3990)]
    drive = Drive(tmp_path, vehicles, layout).run(1)
    drive.simulator.advance(0, [HoldSignal(seen(drive).next_signal.number, True)])
    return drive.set(reverser=1).run(1)


def test_once_the_brake_is_on_the_aid_says_whether_it_is_enough_and_where_the_train_will_stop(tmp_path):
    drive, units = before_a_red_signal(tmp_path, ["emu_cab"], 1500).rolling_at(30), DisplayUnits(True)
    drive.until(lambda: advice(seen(drive), units)[0] == "Brake now for the signal")
    drive.set(train_brake=drive.train.levers["train_brake"].tapped(0, 1)).run(4)
    assert advice(seen(drive), units)[0] == "Not yet slowing enough for the signal"
    words = advice(seen(drive.set(emergency=1).run(5)), units)[0].split()
    drive.stopping_distance()
    assert words[0] == "Stopping"
    assert float(words[1]) == pytest.approx(seen(drive).next_signal.at_m - drive.train.front_m, rel=0.2)


def test_a_newcomer_is_not_told_to_open_the_throttle_in_front_of_a_red_signal(tmp_path):
    assert hindrance(seen(before_a_red_signal(tmp_path, ["railcar"], 2900))).startswith("Wait for the signal")


@pytest.mark.parametrize("levers", [{"throttle": 0.5}, {"throttle": 0.5, "reverser": -1}, {"dynamic_brake": 0.5}])
def test_the_acceleration_shown_is_the_rate_at_which_the_speed_changes(tmp_path, levers):
    drive = Drive(tmp_path, ["electric", "coach"], plain_line(gradient=0.005)).set(reverser=levers.get("reverser", 1))
    before = seen(drive.rolling_at(20 * drive.now.controls.reverser).set(**levers).run(15))
    gained_mps = seen(drive.run(0.5)).speed_mps - before.speed_mps
    assert before.acceleration_mps2 == pytest.approx(gained_mps / 0.5, rel=0.05)


def test_the_brake_handle_is_seen_to_move_when_the_autopilot_brakes(tmp_path):
    drive = before_a_red_signal(tmp_path, ["emu_cab"], 2400)
    drive.simulator.advance(0, [SetAutopilot(True)])
    assert readings.position("train_brake", seen(drive.run(5))) == "Release"
    drive.until(lambda: drive.bodies["cylinder_pa"].max() > 1e5)
    assert readings.position("train_brake", seen(drive)).lower().count("service")


def test_the_autopilots_creep_up_to_wagons_is_shown_as_no_limit_and_the_limit_is_there_from_the_start(tmp_path):
    layout = plain_line(700, start_m=300)
    drive = Drive(tmp_path, ["diesel"], layout, parked=[(["coach"], layout.main, 600)], top_kph=72)
    drive.simulator.advance(0, [SetAutopilot(True)])
    while len(drive.train.spec.vehicles) == 1 and drive.recording.tick < 10_000:
        cab = seen(drive)
        assert (cab.now.limit_mps, cab.snapshot.next_limit) == (pytest.approx(20), None)
        drive.run(1)
    assert cab.speed_mps < 1
    assert len(drive.train.spec.vehicles) == 2


def test_the_speed_and_the_signal_are_announced_in_whole_words(tmp_path):
    snapshot = Drive(tmp_path, layout=signalled_line((600, 2000))).rolling_at(10).run(0.02).simulator.snapshot()
    assert announcements.speed(snapshot, DisplayUnits(True)).startswith("36 kilometres an hour.")
    assert announcements.speed(snapshot, DisplayUnits(False)).startswith("22 miles an hour.")
    assert announcements.signal(snapshot, DisplayUnits(True)).startswith("Signal in 4")
    assert " metres: C" in announcements.signal(snapshot, DisplayUnits(True))
    assert announcements.stop(snapshot, DisplayUnits(True)) == "No more stops."


@pytest.mark.parametrize("vehicle", ["electric", "steam"])
def test_every_control_is_confirmed_in_words_that_change_when_it_moves(tmp_path, vehicle):
    drive = Drive(tmp_path, [vehicle], plain_line(1000, start_m=100))
    for control in sorted(set(CONTROL_NAMES) - {"gear", "dynamic_brake", "refuel", "turntable"}):
        cab = seen(drive)
        before, value = readings.position(control, cab), cab.control(control)
        cab = seen(drive.set(**{control: float(not value)}))
        assert readings.position(control, cab) != before, control


def test_the_compass_gives_the_latitude_and_longitude_of_reda_hels_start():
    assert on_the_globe(-5383 * TILE_M - 272, 15067 * TILE_M - 208) == pytest.approx((54.3399, 18.5192), abs=1e-4)
