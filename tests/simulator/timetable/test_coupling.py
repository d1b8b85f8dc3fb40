"""Trains that attach, pick up, detach and transfer."""

import pytest

from runactivity.simulator.commands import SetAutopilot, SetControl
from tests.support.timetables import DayRun, train

UNIT = ["dmu_cab", "dmu_middle", "dmu_cab"]
WAGONS = {"$static": train("BC", "", "vans")}


def test_a_train_attaches_to_one_in_the_platform_which_waits_for_it():
    host = train("BC", "00:01", "Diesel unit", B="00:03", C="00:12", dispose="$static")
    day = DayRun({"host": host, "1": train("AB", "00:02", B="00:05 $attach=host")}).to(12)

    assert day.stock("host (stock)") == ["railcar", *UNIT]
    assert day["1"] is None
    assert day.times("1", "B")[0] < day.times("host", "B")[1]
    assert day.messages == []


def test_a_train_whose_partner_is_absent_just_terminates():
    day = DayRun({"host": train("BC", "01:00"), "1": train("AB", "00:01", B="00:03", dispose="$attach=host")}).to(6)
    assert day["1"] is None
    assert day.times("1", "B")[0]


@pytest.mark.parametrize(("qualifier", "mover"), [("/firstin", "host"), ("/setback", "1")])
def test_a_train_that_arrives_first_waits_and_then_one_moves_up_to_the_other(qualifier, mover):
    host = train("AC", "00:04", "Diesel unit", B="00:07-00:12")
    day = DayRun({"1": train("AB", "00:01", B=f"00:03 $attach=host {qualifier}"), "host": host})
    day.until(lambda: day["host"] and day.times("host", "B")[0])
    before = day.extent("1")[1]
    day.until(lambda: day["1"] is None)

    assert day.stock("host") == [*UNIT, "railcar"]
    assert (day.extent("host")[1] == pytest.approx(before, abs=1)) == (mover == "host")
    assert day.until(lambda: day.extent("host")[0] > 2100) < 13


@pytest.mark.parametrize(
    ("others", "command", "stock"),
    [
        (WAGONS, "$pickup /static", ["diesel", "van", "van"]),
        ({"2": train("BC", "09:00 $create")}, "$pickup=2", ["diesel", "railcar"]),
        ({"2": train("BC", "09:00")}, "$pickup=2", ["diesel"]),
    ],
)
def test_a_train_picks_up_what_is_there_and_carries_on(others, command, stock):
    day = DayRun(others | {"1": train("AC", "00:01", "engine", B=f"00:04 {command}", dispose="$static")}).to(12)
    assert day.stock("1 (stock)") == stock
    assert day.extent("1 (stock)")[1] > 3900


def test_timetable_trains_never_couple_without_a_command():
    day = DayRun(WAGONS | {"1": train("AC", "00:01", "engine")}).to(8)
    assert day.stock("1") == ["diesel"]
    assert day.extent("1")[1] < 1750


def test_a_detached_portion_forms_its_own_train():
    through = train("AC", "00:01", "Diesel unit + Railcar", B="00:04 $detach /consist=Railcar /forms=2", C="00:08")
    day = DayRun({"1": through, "2": train("BA", "00:06", "Express", A="00:09")}).to(11)

    assert (day.entry("1")["vehicles"], day.entry("2")["vehicles"]) == (3, 1)
    assert day.times("1", "C")[0]
    assert day.times("2", "A")[0]


@pytest.mark.parametrize("row", ["note", "dispose"])
def test_a_portion_can_be_left_static_at_the_start_or_the_end(row):
    rows = {"dispose": "$static"}
    rows[row] = "$detach /nonpower /static " + rows.get(row, "")
    day = DayRun({"1": train("AB", "00:01", "engine + vans", **rows)}).to(6)

    assert day.stock("1 (stock)") == ["diesel"]
    assert (day.extent("1 (from vehicle 2)")[0] < 200) == (row == "note")


@pytest.mark.parametrize(
    ("ours", "theirs", "how", "ours_after", "theirs_after"),
    [
        ("vans + engine", "Railcar", "/give /units=1", ["diesel", "van"], ["van", "railcar"]),
        ("engine", "Railcar + vans", "/take /nonpower", ["diesel", "van", "van"], ["railcar"]),
    ],
)
def test_vehicles_are_transferred_and_both_trains_go_on(ours, theirs, how, ours_after, theirs_after):
    other = train("BC", "00:01", theirs, B="00:03", C="00:12", dispose="$static")
    day = DayRun({"2": other, "1": train("AB", "00:01", ours, B=f"00:04 $transfer=2 {how}", dispose="$static")}).to(12)

    assert (day.stock("1 (stock)"), day.stock("2 (stock)")) == (ours_after, theirs_after)
    assert day.extent("2 (stock)")[0] > 3790


def test_vehicles_can_be_taken_from_a_static_train():
    ours = train("AB", "00:01", "engine", B="00:04 $transfer /static /take /units=1", dispose="$static")
    assert DayRun(WAGONS | {"1": ours}).to(8).stock("1 (stock)") == ["diesel", "van"]


def test_a_player_who_attaches_goes_on_in_the_other_train():
    host = train("BC", "00:01", "Diesel unit", B="00:03", C="00:12")
    day = DayRun({"host": host, "1": train("AB", "00:02", B="00:05 $attach=host")}, player="1")
    day.simulator.advance(0, [SetAutopilot(True)])
    day.until(lambda: day.times("host", "C")[0])

    assert day.simulator.player is day["host"]
    assert day.entry("1")["kind"] == "player"


def test_the_speeds_for_creeping_attaching_and_detaching():
    commands = "$creep=1.5 $attach=0.5 $detach=1"
    ours = train(
        "AC", "00:01", "engine + vans", note="$detach /units=-1 /static", B="00:04 $pickup /static", speed=commands
    )
    day, fastest = DayRun(WAGONS | {"1": ours}), {}
    while day["1"] is None or len(day["1"].spec.vehicles) < 4:
        front_m = day.to(day.minutes + 1 / 60)["1"] and day.extent("1")[1]
        for low_m, high_m in ((0, 175), (1735, 1740), (1745, 1750)) if front_m else ():
            if low_m < front_m < high_m:
                fastest[low_m] = max(fastest.get(low_m, 0), day["1"].now.speed_mps)
        assert day.minutes < 12

    assert all(speed <= most for speed, most in zip(fastest.values(), (1, 1.5, 0.55), strict=True))


def test_a_person_who_buffers_up_is_coupled_only_to_the_train_that_the_timetable_names():
    def stock_after(command):
        host = train("BC", "00:01", "Diesel unit", B="00:30")
        day = DayRun({"host": host, "1": train("AB", "00:02", B=f"00:05 $callon {command}")}, player="1")
        day.simulator.advance(0, [SetAutopilot(True)])
        day.until(lambda: day.extent("1")[1] > 1725)
        levers = {"train_brake": 0, "throttle": 0}
        day.simulator.advance(0, [SetAutopilot(False), *(SetControl(*lever) for lever in levers.items())])
        day["1"].state.bodies["speed_mps"] = 1.5
        return len(day.to(day.minutes + 1)["host"].spec.vehicles), day.simulator.player.name

    assert stock_after("$attach=host") == (4, "host")
    assert stock_after("") == (3, "1")
