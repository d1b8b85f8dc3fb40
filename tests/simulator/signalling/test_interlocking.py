"""The rule book."""

import pytest

from assets.railway.operations import Move
from runactivity.formats.activity import FailedSignal, RestrictedZone
from runactivity.formats.coordinates import tile_rows
from runactivity.formats.signal_config import Aspect
from runactivity.simulator.commands import AskToPass, HoldSignal, SetAutopilot, SetManualMode, ThrowSwitch
from tests.support.layouts import Drive, Other, diamond_crossing, passing_loop, plain_line, signalled_line, single_line
from tests.support.signals import ask, aspect_at, chainage, record_of, scripted_line, signal_at, train_named

KPH = 1 / 3.6


def autopilot_to(drive, at_m, end="front_m"):
    drive.simulator.advance(0, [] if drive.now.autopilot else [SetAutopilot(True)])
    drive.until(lambda: chainage(drive, drive.train, end) > at_m, step_s=1)
    return drive


def next_switch(drive):
    return drive.simulator.snapshot().outlook.switch_ahead


def test_a_signal_shows_stop_until_the_last_vehicle_has_left_its_block(tmp_path):
    drive = Drive(tmp_path, ["diesel", *["coach"] * 8], signalled_line(), top_kph=60)
    assert aspect_at(drive, 1000) == Aspect.CLEAR_2
    assert aspect_at(autopilot_to(drive, 1000), 1000) == Aspect.STOP
    assert aspect_at(autopilot_to(drive, 1960, "rear_m"), 1000) == Aspect.STOP
    assert aspect_at(autopilot_to(drive, 2000, "rear_m"), 1000) == Aspect.APPROACH_1
    assert aspect_at(autopilot_to(drive, 3000, "rear_m"), 1000) == Aspect.CLEAR_2


def test_passing_a_signal_at_danger_applies_the_brakes_and_is_recorded(tmp_path):
    drive = Drive(tmp_path, layout=signalled_line())
    ask(drive, HoldSignal(signal_at(drive, drive.layout.main, 1000).number, True))
    drive.rolling_at(15).set(reverser=1, throttle=0.3).until(lambda: drive.now.speed_mps < 0.01)
    assert 1000 < chainage(drive, drive.train) < 1400
    assert drive.train.authority.passed_at_danger == 1
    assert drive.run(2).now.controls.emergency == 0


def test_leave_is_given_to_draw_up_to_wagons_beyond_a_signal(tmp_path):
    layout = signalled_line()
    drive = Drive(tmp_path, layout=layout, parked=[(["van"], layout.main, 1800)]).run(1)
    assert aspect_at(drive, 1000) == Aspect.STOP
    assert ask(drive, AskToPass()).answer == "granted"
    drive.rolling_at(12).set(reverser=1, throttle=0.2).until(lambda: chainage(drive, drive.train) > 1200)
    assert (drive.train.authority.passed_at_danger, drive.now.controls.emergency) == (0, 0)


def test_leave_is_refused_against_an_oncoming_train(tmp_path):
    layout = single_line([2000])
    main, loop = layout.railway.tracks
    layout.moves = [Move([loop, main], 2200, 4900)]
    drive = Drive(tmp_path, layout=layout, traffic=[Other("down", [Move([main], 4900, 100, -1)], -0.5)]).run(5)
    assert aspect_at(drive, 2510, loop) == Aspect.STOP
    assert ask(drive, AskToPass()).answer == "refused"


def test_a_failed_signal_stays_at_danger_and_is_passed_by_leave(tmp_path):
    drive = Drive(tmp_path, layout=signalled_line(), more={"failed_signals": [FailedSignal(item=1)]})
    assert aspect_at(drive.run(1), 1000) == Aspect.APPROACH_1
    autopilot_to(drive, 1950).until(lambda: drive.now.speed_mps == 0)
    assert aspect_at(drive, 2000) == Aspect.STOP
    assert (drive.autopilot().recording.outcome, drive.train.authority.passed_at_danger) == ("completed", 0)


def test_a_signal_cannot_be_put_back_in_front_of_a_train_that_could_not_stop(tmp_path):
    drive = autopilot_to(Drive(tmp_path, layout=signalled_line(), top_kph=80), 1800)
    near, far = (signal_at(drive, drive.layout.main, at_m).number for at_m in (2000, 3000))
    assert [ask(drive, HoldSignal(number, True)).answer for number in (near, far)] == ["refused", None]
    drive.until(lambda: drive.now.speed_mps == 0, step_s=1)
    assert 2950 < chainage(drive, drive.train) < 3000
    ask(drive, HoldSignal(far, False))
    assert drive.autopilot().recording.outcome == "completed"


def test_a_switch_is_locked_by_a_route_and_by_a_train_and_freed_behind_it(tmp_path):
    layout = passing_loop()
    stop = layout.railway.platform(layout.main, 2600, 2800, "End")
    drive = Drive(tmp_path, layout=layout, stops=[(stop, 10)], top_kph=40)
    throw = ThrowSwitch(next_switch(drive).number)
    assert "locked in your route" in ask(drive, throw).text
    assert "is on it" in ask(autopilot_to(drive, 1005), throw).text
    assert ask(autopilot_to(drive, 1100, "rear_m"), throw).text == "Switch thrown"


def test_in_manual_mode_the_player_throws_switches_and_asks_for_signals(tmp_path):
    drive = Drive(tmp_path, layout=single_line([2000]))
    main, loop = drive.layout.railway.tracks
    ask(drive, SetManualMode(True))
    assert aspect_at(drive.run(1), 1920) == Aspect.STOP
    assert next_switch(drive).text == "left"
    ask(drive, ThrowSwitch(next_switch(drive).number))
    assert next_switch(drive.run(1)).text == "right"
    ask(drive, AskToPass())
    assert aspect_at(drive.run(1), 1920) == Aspect.RESTRICTING
    drive.rolling_at(6).set(reverser=1, throttle=0.1).until(lambda: chainage(drive, drive.train) > 2200, step_s=1)
    front = (
        drive.train.way.points_at(drive.bodies["position_m"])[0][0] - drive.simulator.railway.graph.sections["start"][0]
    )
    assert front[0] == pytest.approx(loop.offset_m, abs=0.1)
    assert (drive.train.authority.passed_at_danger, aspect_at(drive, 2510, loop)) == (0, Aspect.STOP)
    assert "off your path" in ask(drive, SetManualMode(False)).text
    assert aspect_at(drive.run(1), 2510, loop) > Aspect.STOP
    assert aspect_at(drive, 2510, main) == Aspect.STOP


def test_a_train_that_sets_back_goes_as_the_switches_lie_and_is_given_its_path_again(tmp_path):
    layout = passing_loop()
    layout.moves = [Move([layout.main], 1700, 2900)]
    drive = Drive(tmp_path, layout=layout)
    ask(drive, ThrowSwitch(drive.simulator.snapshot().outlook.switch_behind.number))
    drive.set(reverser=-1).rolling_at(-5).until(lambda: drive.now.distance_m > 350)
    middle = (
        drive.train.way.points_at(drive.bodies["position_m"])[0][0] - drive.simulator.railway.graph.sections["start"][0]
    )
    assert (middle[0], drive.train.authority.mode) == (pytest.approx(4.5, abs=0.1), "explorer")
    drive.rolling_at(5).set(reverser=1).until(lambda: chainage(drive, drive.train) > 1700)
    assert drive.autopilot().recording.outcome == "completed"


@pytest.mark.parametrize("signalled", [True, False])
def test_one_train_at_a_time_has_a_diamond(tmp_path, signalled):
    layout = diamond_crossing(signalled)
    drive = Drive(tmp_path, layout=layout, traffic=[Other("cross", [Move([layout.railway.tracks[1]], 100, 2900)])])
    cross = train_named(drive.run(1), "cross")
    waiting, first = sorted([drive.train, cross], key=lambda train: train.authority.end_m)
    assert waiting.authority.end_m < 1400 < first.authority.end_m
    drive.autopilot().until(lambda: record_of(drive, "cross"), step_s=1)
    assert (drive.recording.outcome, drive.recording.collisions) == ("completed", 0)


def limits_met(drive, places):
    return [round(autopilot_to(drive, at_m).now.limit_mps / KPH) for at_m in places]


def test_a_signal_s_limit_begins_at_the_front_and_ends_behind_the_rear(tmp_path):
    slow = ("state = 3;", "NORMAL", "SignalNumClearAhead ( 3 )", 'SignalAspect ( APPROACH_1 "s3" SpeedKPH ( 40 ) )')
    heads, vehicles = {"Slow": slow, "Free": "state = 7;"}, ["diesel", *["coach"] * 8]
    drive = scripted_line(tmp_path, heads, {2000: "Slow", 2500: "Free"}, vehicles=vehicles, top_kph=100)
    assert limits_met(drive, [1900, 2010, 2600, 2800]) == [100, 40, 40, 100]
    assert drive.now.overspeed_s == 0


def test_a_speed_signal_acts_as_a_post_until_it_is_reset(tmp_path):
    listed = 'SignalAspect ( CLEAR_1 "s6" SpeedMPH ( 25 ) ) SignalAspect ( CLEAR_2 "s7" SignalFlags ( OR_SPEEDRESET ) )'
    heads = {
        name: (f"state = {state};", "SPEED", "", listed) for name, state in (("Set", 6), ("Keep", 5), ("Reset", 7))
    }
    drive = scripted_line(tmp_path, heads, {1500: "Set", 2000: "Keep", 2500: "Reset"}, top_kph=90)
    assert limits_met(drive, [1400, 1600, 2200, 2600]) == [90, 40, 40, 90]


def test_a_temporary_restriction_binds_one_direction(tmp_path):
    layout = plain_line(5000, start_m=100)
    layout.moves = [Move([layout.main], 100, 3000), Move([layout.main], 3000, 100, -1)]
    drive = Drive(tmp_path, layout=layout, top_kph=90)
    origin = drive.simulator.railway.graph.sections["start"][0]
    start, end = (
        (x, z, a, b) for at_m in (1500, 1800) for x, z, a, _, b in [tile_rows(origin + layout.main.point(at_m))]
    )
    drive = Drive(
        tmp_path, layout=layout, top_kph=90, more={"restricted_zones": [RestrictedZone(start=start, end=end)]}
    )
    route_file = drive.simulator.scenario.route.route_file()
    route_file.write_text(
        route_file.read_text("utf-16").replace("SpeedLimit", "TempRestrictedSpeed ( 8.34 ) SpeedLimit"), "utf-16"
    )
    assert limits_met(drive.reload(), [1400, 1600, 1900]) == [90, 30, 90]
    drive.until(lambda: drive.train.authority.direction < 0 and chainage(drive, drive.train) < 1700, step_s=1)
    assert (round(drive.now.limit_mps / KPH), drive.now.overspeed_s) == (90, 0)


def test_a_level_crossing_closes_in_good_time_and_opens_behind_the_train(tmp_path):
    layout = plain_line(5000, start_m=100)
    layout.railway.crossings.append((layout.main, 3000))
    drive = Drive(tmp_path, layout=layout, top_kph=72)
    ask(drive, SetAutopilot(True))
    drive.until(lambda: drive.simulator.snapshot().signalling.closed_crossings, step_s=1)
    assert 20 < (3000 - chainage(drive, drive.train)) / 20 < 60
    drive.until(lambda: not drive.simulator.snapshot().signalling.closed_crossings, step_s=1)
    assert 3000 < chainage(drive, drive.train, "rear_m") < 3050


def test_a_state_below_the_lowest_aspect_is_danger(tmp_path):
    drive = autopilot_to(scripted_line(tmp_path, {"Odd": "state = -1;"}, {1000: "Odd"}), 900)
    drive.until(lambda: drive.now.speed_mps == 0, step_s=1)
    assert chainage(drive, drive.train) < 1000
