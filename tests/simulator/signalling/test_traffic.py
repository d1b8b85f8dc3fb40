"""Trains that the computer drives."""

import pytest

from assets.railway.operations import Move
from runactivity.formats.activity import WaitingPassengers
from runactivity.formats.signal_config import Aspect
from runactivity.simulator.commands import SetAutopilot
from tests.support.layouts import Drive, Other, passing_loop, plain_line, signalled_line, single_line
from tests.support.signals import ask, aspect_at, chainage, record_of, train_named

TEN_S = 10 * 3600


def beside(layout):
    """The player stands on a track of its own."""
    layout.moves = [Move([layout.railway.track(layout.main.line, 0, 500, 30)], 100, 400)]
    return layout


def until_gone(drive, *names):
    drive.until(lambda: all(record_of(drive, name) for name in names), step_s=1)
    assert (drive.recording.collisions, drive.simulator.state.traffic.deadlocks) == (0, 0)
    return [record_of(drive, name) for name in names]


def test_a_train_due_before_the_start_is_where_it_would_have_got_to(tmp_path):
    layout = beside(plain_line(9000))
    early, later = (
        Drive(tmp_path / str(at), layout=layout, traffic=[Other("ai", [Move([layout.main], 100, 8900)], at)])
        for at in (-3, 1)
    )
    assert train_named(later.run(59), "ai") is None
    assert chainage(early, train_named(early, "ai")) == pytest.approx(
        chainage(later, train_named(later.run(181), "ai"))
    )


@pytest.mark.parametrize("signalled", [True, False])
def test_opposing_trains_meet_at_the_loop_by_a_passing_path(tmp_path, signalled):
    layout = single_line([2200], signalled=signalled)
    main, loop = layout.railway.tracks
    drive = Drive(tmp_path, layout=layout, traffic=[Other("down", [Move([main], 4900, 100, -1, passing=[loop])], -0.1)])
    ask(drive, SetAutopilot(True))
    down = train_named(drive.run(7), "down")
    drive.until(lambda: chainage(drive, down) < chainage(drive, drive.train), step_s=1)
    assert 2200 < chainage(drive, down) < 2800
    assert until_gone(drive, "down")[0].signals_passed_at_danger == 0


def test_a_train_keeps_to_the_main_line_when_nothing_is_coming(tmp_path):
    layout = single_line([2200])
    main, loop = layout.railway.tracks
    layout.moves = [Move([main], 100, 4900, passing=[loop])]
    assert Drive(tmp_path, layout=layout).autopilot().train.journey.course.loops == ()


def test_a_stop_moves_to_the_loop_s_platform(tmp_path):
    layout = single_line([2200])
    main, loop = layout.railway.tracks
    platform, _ = (layout.railway.platform(track, 2400, 2600, "Halt") for track in (main, loop))
    down = Other("down", [Move([main], 4900, 100, -1, passing=[loop])], stops=[(platform, 4)])
    drive = Drive(tmp_path, layout=layout, traffic=[down])
    ask(drive, SetAutopilot(True))
    ((_, visit),) = until_gone(drive, "down")[0].stops
    assert TEN_S + 240 <= visit.departure_s < TEN_S + 250


def test_a_train_that_could_never_get_past_is_not_placed_and_says_why(tmp_path):
    layout = plain_line(5000, start_m=100)
    traffic = [
        Other("against", [Move([layout.main], 4900, 20, -1)], 1),
        Other("on top", [Move([layout.main], 110, 900)], 1),
    ]
    drive = Drive(tmp_path, layout=layout, traffic=traffic, braked=True)
    assert drive.until(lambda: record_of(drive, "against") and record_of(drive, "on top"), step_s=10) == 960
    assert [(record.placed, "Test" in record.reason) for record in drive.simulator.state.traffic.gone] == [
        (False, True)
    ] * 2


def test_a_train_waits_to_be_placed_until_the_one_before_has_gone(tmp_path):
    layout = beside(signalled_line())
    drive = Drive(
        tmp_path, layout=layout, traffic=[Other(name, [Move([layout.main], 100, 4900)]) for name in ("a", "b")]
    )
    assert all(record.placed and record.distance_m > 4700 for record in until_gone(drive, "a", "b"))


def test_the_player_s_place_is_kept_from_earlier_traffic(tmp_path):
    layout = signalled_line([1000, 3000], 9000)
    layout.moves = [Move([layout.main], 3500, 8900)]
    drive = Drive(
        tmp_path, layout=layout, traffic=[Other("behind", [Move([layout.main], 100, 8000)], -0.5)], braked=True
    )
    behind = train_named(drive, "behind")
    drive.until(lambda: behind.now.speed_mps == 0, step_s=1)
    assert 2950 < chainage(drive, behind) < 3000


def test_it_leaves_on_time_with_its_exit_signal_held_until_two_minutes_before(tmp_path):
    layout = signalled_line([2050, 4000], head="Controlled")
    platform = layout.railway.platform(layout.main, 1800, 2000, "Halt")
    drive = Drive(
        tmp_path, layout=layout, stops=[(platform, 8), (layout.railway.platform(layout.main, 4500, 4700, "End"), 12)]
    )
    ask(drive, SetAutopilot(True))
    assert drive.until(lambda: aspect_at(drive, 2050) > Aspect.STOP, step_s=1) == 6 * 60
    assert drive.until(lambda: drive.now.speed_mps > 0.2, step_s=1) == pytest.approx(2 * 60 + 4, abs=4)


def test_it_shortens_its_dwell_when_late(tmp_path):
    dwells_s = []
    for minutes in (1, 5.5):
        layout = plain_line(5000, start_m=100)
        stops = [(layout.railway.platform(layout.main, at_m, at_m + 200, str(at_m)), minutes) for at_m in (1800, 4000)]
        waiting = {"passengers": [WaitingPassengers(platform_item=0, count=10)]}
        visit = (
            Drive(tmp_path / str(minutes), layout=layout, stops=stops, more=waiting)
            .autopilot()
            .train.journey.progress.visits[0]
        )
        dwells_s.append(visit.departure_s - visit.arrival_s)
    assert dwells_s[0] == 50
    assert dwells_s[1] >= 100


def test_a_waiting_point_holds_the_signal_beyond_it(tmp_path):
    layout = signalled_line([2050], head="Controlled")
    layout.moves = [Move([layout.main], 100, 4900, waits=[(layout.main, 2000, 90)])]
    drive = Drive(tmp_path, layout=layout)
    ask(drive, SetAutopilot(True))
    drive.run(20).until(lambda: drive.now.speed_mps < 0.2, step_s=1)
    assert chainage(drive, drive.train) == pytest.approx(2000, abs=3)
    assert drive.until(lambda: aspect_at(drive, 2050) > Aspect.STOP, step_s=1) == pytest.approx(90, abs=1)


def test_a_wait_until_a_time_and_the_horn(tmp_path):
    layout = beside(plain_line(5000))
    move = Move([layout.main], 100, 4900, waits=[(layout.main, 500, 31005), (layout.main, 1500, 60014)])
    drive = Drive(tmp_path, layout=layout, traffic=[Other("ai", [move])])
    ai = train_named(drive, "ai")
    assert drive.until(lambda: chainage(drive, ai) > 505, step_s=1) == pytest.approx(305, abs=5)
    drive.until(lambda: ai.now.controls.horn, step_s=1)
    assert (chainage(drive, ai), ai.now.speed_mps > 10) == (pytest.approx(1500, abs=30), True)
    assert drive.until(lambda: not ai.now.controls.horn, step_s=1) == 4


def test_an_engine_runs_round_its_train_by_the_codes_in_its_path(tmp_path):
    layout = beside(passing_loop())
    main, loop = layout.railway.tracks[:2]
    moves = [
        Move([main], 100, 1700, waits=[(main, 1400, 40110)]),
        Move([main, loop, main], 1700, 900, -1),
        Move([main], 900, 1350),
        Move([main], 1350, 200, -1),
    ]
    drive = Drive(tmp_path, layout=layout, traffic=[Other("ai", moves, vehicles=("diesel", "van", "van", "van"))])
    ai = train_named(drive, "ai")
    drive.until(lambda: len(ai.spec.vehicles) == 1, step_s=1)
    drive.until(lambda: len(ai.spec.vehicles) == 4, step_s=1)
    assert 0 < ai.now.speed_mps < 0.6 or ai.authority.direction < 0
    drive.until(lambda: chainage(drive, ai) < 600, step_s=1)
    assert ai.spec.vehicles[0 if ai.authority.direction > 0 else -1].type.file.engine
    assert until_gone(drive, "ai 10:00")[0].vehicles in (3, 4)


def test_a_train_whose_path_ends_at_wagons_stays_with_them(tmp_path):
    layout = beside(signalled_line())
    traffic = [Other("ai", [Move([layout.main], 100, 2510)], vehicles=("diesel",))]
    drive = Drive(tmp_path, layout=layout, traffic=traffic, parked=[(["van", "van"], layout.main, 2500)])
    assert until_gone(drive, "ai")[0].signals_passed_at_danger == 0
    left = train_named(drive, "ai")
    assert (left.kind, len(left.spec.vehicles)) == ("static", 3)


def test_a_shunter_hands_its_wagons_to_a_waiting_train_and_goes_back(tmp_path):
    layout = beside(plain_line(5000))
    main = layout.main
    goods = Other("goods", [Move([main], 2000, 4900, waits=[(main, 2050, 600)])], vehicles=("diesel", "van"))
    shunter = Other("shunter", [Move([main], 600, 2030), Move([main], 2030, 600, -1)], 1, ("van", "hopper", "diesel"))
    drive = Drive(tmp_path, layout=layout, traffic=[goods, shunter])
    assert [record.vehicles for record in until_gone(drive, "goods 10", "shunter 10:01")] in ([4, 1], [4, 2])


def test_a_banker_rides_on_and_takes_up_its_own_path_when_it_is_left(tmp_path):
    layout = beside(plain_line(6000))
    main = layout.main
    waits = [(main, 2050, 400), (main, 4000, 40205)]
    goods = Other("goods", [Move([main], 2000, 5900, waits=waits)], vehicles=("diesel", "van"))
    there_and_back = [Move([main], 600, 2030, waits=[(main, 900, 60001)]), Move([main], 2030, 600, -1)]
    drive = Drive(tmp_path, layout=layout, traffic=[goods, Other("banker", there_and_back, 1, ("diesel",))])
    drive.until(lambda: len(train_named(drive, "goods").spec.vehicles) == 3, step_s=1)
    assert [record.vehicles for record in until_gone(drive, "goods", "banker")] == [2, 1]


@pytest.mark.parametrize(("moves_off_s", "missed"), [(2, True), (22, False)])
def test_a_driver_who_pulls_away_during_boarding_has_not_served_the_stop(tmp_path, moves_off_s, missed):
    layout = plain_line(5000, start_m=100)
    drive = Drive(tmp_path, layout=layout, stops=[(layout.railway.platform(layout.main, 90, 500, "Halt"), 0)])
    drive.run(moves_off_s).set(reverser=1, throttle=0.5).run(25)
    (visit,) = drive.train.journey.progress.visits
    assert visit.missed == missed
    assert visit.departure_s == pytest.approx(TEN_S + min(moves_off_s, 20), abs=4)


def test_the_autopilot_does_not_wait_for_ever_in_a_platform_for_wagons_beyond_the_signal(tmp_path):
    layout = signalled_line((1000, 3000))
    stops = [(layout.railway.platform(layout.main, at_m, at_m + 150, str(at_m)), 0) for at_m in (820, 4000)]
    drive = Drive(tmp_path, layout=layout, stops=stops, parked=[(["van"], layout.main, 2000)]).autopilot()
    assert drive.recording.outcome == "waiting"
    assert "shunted" in drive.recording.reason


def test_a_wait_until_a_time_after_midnight_is_kept(tmp_path):
    layout = plain_line(3000)
    layout.moves = [Move([layout.main], 100, 2900, waits=[(layout.main, 500, 30005)])]
    drive = Drive(tmp_path, layout=layout)
    drive.activity.write_text(drive.activity.read_text("utf-16").replace("( 10 0 0 )", "( 23 55 0 )"))
    assert 600 < drive.reload().autopilot().recording.tick / 50 < 900
