"""Station commands. Platform B runs from 1700 to 1900 m, and its exit signal northward stands at 2010 m."""

import pytest

from assets.railway.itineraries import Move
from runactivity.formats.signal_config import Aspect
from runactivity.simulator.commands import HoldSignal
from tests.support.layouts import plain_line
from tests.support.timetables import RAILCAR_M, DayRun, train, write_line


def next_signal(day, name):
    control = day.simulator.control
    return control.interlocking.line_of(day[name]).normal_signal_after(day[name].front_m)[1]


def aspect_ahead(day, name):
    return day.simulator.control.interlocking.aspects.shown(next_signal(day, name))


@pytest.fixture(scope="module")
def sparse(tmp_path_factory):
    """Near has a signal within its platform. The only one beyond Far is a long way off."""
    railway = plain_line(4000).railway
    (main,) = railway.tracks
    railway.platform(main, 400, 700, "Near")
    railway.platform(main, 1200, 1400, "Far")
    for at_m in (500, 2400):
        railway.signal(main, at_m)
    return write_line(tmp_path_factory.mktemp("sparse"), railway, {"along": [Move([main], 100, 3900)]})


def test_a_train_keeps_its_times_and_leaves_the_railway_at_its_end():
    day = DayRun({"1": train("AC", "00:01", A="00:02", B="00:04-00:06", C="00:09")}).to(12)

    assert day.times("1", "A") == pytest.approx((1, 2), abs=0.05)
    assert day.times("1", "B")[1] == pytest.approx(6, abs=0.05)
    assert day.times("1", "C")[0] == pytest.approx(9, abs=1)
    assert day["1"] is None
    assert day.messages == []


@pytest.mark.parametrize(("commands", "dwell_s"), [("", 30), ("$stoptime=100", 100), ("$stoptime=5", 5)])
def test_a_late_train_still_stands_for_the_least_dwell(commands, dwell_s):
    arrival, departure = DayRun({"1": train("AC", "00:01", B=f"00:01 {commands}")}).to(6).times("1", "B")
    assert 60 * (departure - arrival) == pytest.approx(dwell_s, abs=1.1)


@pytest.mark.parametrize(
    ("row", "cell", "is_held"),
    [("B", "", False), ("B", "$hold", True), ("B $hold", "", True), ("B $hold", "$nohold", False)],
)
def test_the_exit_signal_is_held_only_by_command_and_until_two_minutes_before_departure(row, cell, is_held):
    day = DayRun({"1": train("AC", "00:01") | {row: f"00:08 {cell}"}}, settings={"hold_exit_signals": False})
    assert (aspect_ahead(day.to(5.8), "1") == Aspect.STOP) == is_held
    assert aspect_ahead(day.to(6.2), "1") > Aspect.STOP


@pytest.mark.parametrize(("command", "is_held"), [("$hold", False), ("$forcehold", True)])
def test_forcehold_holds_a_signal_that_is_no_exit_signal(sparse, command, is_held):
    day = DayRun({"1": train("along", "00:01", Far=f"00:08 {command}")}, route=sparse).to(5)
    assert (aspect_ahead(day, "1") == Aspect.STOP) == is_held


@pytest.mark.parametrize(
    ("row", "cell", "leaves"),
    [("B", "", False), ("B $nowaitsignal", "", True), ("B $nowaitsignal", "$waitsignal", False)],
)
def test_a_train_waits_in_the_platform_for_its_exit_signal_unless_told_not_to(row, cell, leaves):
    crawler = train("B to shed", "00:00", speed="$max=0.9")
    day = DayRun({"ahead": crawler, "1": train("AC loop", "00:01") | {row: f"00:04 {cell}"}})
    assert (day.to(6).times("1", "B")[1] is not None) == leaves


@pytest.mark.parametrize(("command", "leaves"), [("", True), ("$forcewait", False)])
def test_forcewait_waits_for_a_signal_that_is_far_away(sparse, command, leaves):
    day = DayRun({"1": train("along", "00:01", Far=f"00:04 {command}")}, route=sparse)
    day.simulator.advance(0, [HoldSignal(1, True)])
    assert (day.to(6).times("1", "Far")[1] is not None) == leaves


@pytest.mark.parametrize(
    ("commands", "front_m"),
    [
        ("", 1800 + RAILCAR_M / 2),
        ("$extendplatformtosignal", (1700 + 2006 + RAILCAR_M) / 2),
        ("$keepclear /front=20", 1880),
        ("$keepclear /rear=30", 1730 + RAILCAR_M),
        ("$keepclear /front=195", 1700 + RAILCAR_M),
        ("$keepclear /front=195 /force", 1705),
        ("$keepclear /rear=400", 1896 + RAILCAR_M),
        ("$terminal", 1800 + RAILCAR_M / 2),  # There are junctions on both sides.
    ],
)
def test_where_the_front_stops(commands, front_m):
    day = DayRun({"1": train("AC", "00:01", B=f"00:09 {commands}")}).to(4.5)
    assert day.extent("1")[1] == pytest.approx(front_m, abs=2)


def test_at_a_terminal_a_train_draws_up_to_the_dead_end():
    day = DayRun({"1": train("BC", "00:01", dispose="$static") | {"C $terminal": "00:04"}}).to(5)
    assert day.extent("1 (stock)")[1] == pytest.approx(3990, abs=2)


@pytest.mark.parametrize(("command", "front_m"), [("", 562), ("$restrictplatformtosignal", 460)])
def test_a_platform_can_be_cut_back_to_a_signal_within_it(sparse, command, front_m):
    day = DayRun({"1": train("along", "00:01", Near=f"00:09 {command}")}, route=sparse).to(3)
    assert day.extent("1")[1] == pytest.approx(front_m, abs=2)


@pytest.mark.parametrize(("command", "front_m"), [("", 485), ("$closeupsignal", 492)])
def test_a_train_that_only_just_fits_can_close_up_to_the_signal(sparse, command, front_m):
    cell = f"00:09 $restrictplatformtosignal $hold {command}"
    day = DayRun({"1": train("along", "00:01", "Electric unit", Near=cell)}, route=sparse).to(3)
    assert day.extent("1")[1] == pytest.approx(front_m, abs=2)


def test_endstop_ends_the_run_although_the_path_goes_on():
    day = DayRun({"1": train("AC", "00:01", B="00:03 $endstop", dispose="$static")}).to(7)
    assert 1700 < day.extent("1 (stock)")[0] < 1900


@pytest.mark.parametrize(("commands", "gap_m"), [("", None), ("$callon", 20), ("$callon $closeup", 3)])
def test_only_a_train_that_is_called_on_joins_another_in_the_platform(commands, gap_m):
    day = DayRun({"in": train("BC", "00:01", B="00:30"), "1": train("AC", "00:01", B=f"00:09 {commands}")}).to(6)
    if gap_m:
        assert day.extent("in")[0] - day.extent("1")[1] == pytest.approx(gap_m, abs=1.6)
        assert day.times("1", "B")[0]
    else:
        assert day.extent("1")[1] < 1420


def test_a_station_that_is_not_on_the_route_or_the_path_is_a_located_problem():
    day = DayRun({"1": train("AB", "00:01", Bb="00:03", C="00:05")}).to(2)
    unknown, elsewhere = day.problems

    assert "the route has no station 'Bb'; the nearest is 'B'" in unknown.message
    assert "passes no platform at C" in elsewhere.message
    assert elsewhere.line == unknown.line + 1


def test_a_train_that_parked_vehicles_keep_from_its_platform_is_taken_off_after_an_hour():
    run = DayRun({"$static": train("BC", "", "vans"), "Out": train("AC", "00:01", C="00:10")})
    assert run.to(55)["Out"]
    assert "waited an hour" in run.to(70).entry("Out")["reason"]


def test_times_that_run_backward_along_the_path_are_a_problem():
    run = DayRun({"Out": train("AC", "00:01", B="00:10", C="00:05")}).to(2)
    assert any("due at C before it leaves B" in message for message in run.messages)


def test_a_departure_before_its_own_arrival_is_a_problem():
    run = DayRun({"Out": train("AC", "00:01", B="00:10-00:07", C="00:20")}).to(2)
    assert any("due out of B before it arrives" in message for message in run.messages)
