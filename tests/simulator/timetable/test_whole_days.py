"""Timetables as a player meets them: whole days, joining, changing trains, saves and weather."""

from datetime import date

import pytest

from assets.railway.itineraries import Move
from assets.railway.timetables import write_tables
from runactivity.content.built_in import route_install
from runactivity.content.catalogue import timetable_files
from runactivity.content.day_plan import timetable_scenario, with_tables
from runactivity.formats.activity import ActivityHeader
from runactivity.reports.run_report import train_entries
from runactivity.settings.model import Settings
from runactivity.simulator.commands import SetAutopilot, SetControl, TakeTrain
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.timetable.checking import check_day
from tests.support.layouts import Other, plain_line, write_activity
from tests.support.sessions import run, saved, session_of
from tests.support.timetables import MONDAY, DayRun, train, written

WHOLE_DAY_S = 30 * 3600


def built_in_day():
    return timetable_files(next(route_install().glob("ROUTES/*")))[0]


def watched(file):
    simulator = session_of(timetable=file, day=MONDAY, seconds=WHOLE_DAY_S).simulator
    recording, entries = simulator.state.recording, train_entries(simulator)
    assert (recording.outcome, recording.clock_s) == ("completed", 86_400)
    assert (recording.collisions, simulator.state.traffic.deadlocks) == (0, 0)
    services = [entry for entry in entries if entry["kind"] == "ai"]
    assert all(entry["placed"] and not entry["reason"] and not entry["signals_passed_at_danger"] for entry in services)
    return simulator, services


def test_the_built_in_day_makes_every_call_on_time():
    simulator, services = watched(built_in_day())
    stops = [stop for entry in services for stop in entry["stops"]]
    errors_s = [abs(stop["arrival_s"] - stop["booked_arrival_s"]) for stop in stops]

    assert len(services) >= 60
    assert len(stops) == sum(bool(call.arrival_s) for each in simulator.day.services.all for call in each.entry.calls)
    assert sum(error_s <= 60 for error_s in errors_s) >= 0.95 * len(stops)
    assert not simulator.state.day.jobs
    assert list(simulator.problems) == []


def test_other_trains_are_stabled_on_a_sunday():
    def standing(day):
        entries = train_entries(session_of(timetable=built_in_day(), day=day).simulator)
        return {entry["name"] for entry in entries if entry["kind"] == "stabled" and entry["placed"]}

    weekday, sunday = standing(MONDAY), standing(date(2027, 1, 3))
    assert "Sunday steam" in sunday - weekday
    assert "Yard pilot" in weekday - sunday
    assert "Spare engine" in weekday & sunday


@pytest.mark.parametrize(("year", "trains"), [(2001, 10), (2024, 2)])
def test_roztoczes_timetables_run_through_with_stand_ins(content, year, trains):
    _, services = watched(content / f"ROUTES/Roztocze/ACTIVITIES/Openrails/Roztocze {year}.timetable-or")
    assert len(services) == trains
    assert all(entry["distance_m"] > 30_000 and all(stop["arrival_s"] for stop in entry["stops"]) for entry in services)


TURN_ROUND = {
    "1": train("AB", "00:01", "engine + coaches", B="00:03", dispose="$forms=2 /runround=round B"),
    "2": train("BA", "00:12", B="00:12", A="00:15"),
    "3": train("CB", "00:20", B="00:23"),
}


def test_a_run_ends_at_its_last_stop_but_a_player_who_stays_goes_on_with_the_next_train():
    file = written(TURN_ROUND)
    assert session_of(timetable=file, train="1", autopilot=True, seconds=3000).debrief().outcome == "completed"

    simulator = session_of(timetable=file, train="1", autopilot=True, attended=True, seconds=12 * 60).simulator
    assert (simulator.player.name, simulator.state.recording.outcome) == ("2", None)
    assert simulator.player.now.speed_mps * simulator.player.spec.whole["facing"][0] > 5


def test_a_save_made_while_the_engine_runs_round_goes_on_as_the_unbroken_run_does(tmp_path):
    whole = session_of(timetable=written(TURN_ROUND), seconds=330)
    resumed = session_of(resume=saved(whole, tmp_path / "round.save"))

    assert len(whole.simulator.state.traffic.trains) == 2
    assert run(resumed, 700).simulator.state_hash() == run(whole, 700).simulator.state_hash()


def test_the_player_moves_to_another_train_and_the_computer_takes_over_the_first():
    day = DayRun({"1": train("AB loop", "00:01", B="00:04"), "2": train("CB", "00:01", B="00:04")}, player="1").to(1.5)
    day.simulator.advance(0, [TakeTrain("2"), SetControl("throttle", 0), SetControl("train_brake", 1)])

    assert day.to(6).times("1", "B")[0]
    assert (day.simulator.player.name, day.entry("1")["kind"]) == ("2", "ai")
    assert day.times("2", "B") == (None, None)
    day.simulator.advance(0, [SetAutopilot(True)])
    assert day.to(12).times("2", "B")[0]


def test_a_weather_file_sets_the_weather(tmp_path):
    file = tmp_path / "mist.weather-or"
    file.write_text('{"Changes": [{"Type": "Fog", "Time": "00:00", "FogVisibility": 80}]}')
    day = DayRun({"1": train("AB", "09:00")}, player="1", settings={"weather_file": str(file)})
    assert day.simulator.snapshot().weather.visibility_m == 80


def test_tables_beside_an_activity_let_a_stabled_train_work_one_of_its_services(tmp_path):
    layout = plain_line(6000, start_m=100)
    platform = layout.railway.platform(layout.main, 5000, 5200, "Halt")
    layout.railway.siding(layout.main, 3000, 3300, "Lay-by")
    goods = Other("goods", [Move([layout.main], 3000, 5900)], 1, ("diesel", "van"), [(platform, 5)])
    activity = write_activity(tmp_path, layout, traffic=[goods])
    row = {"TrainID": "goods", "LinkToTrainID": 1, "ConsistTemplate": "Railcar", "TrackID": "Lay-by", "IsStaffed": 1}
    write_tables(activity, {"StabledTrains": [row], "TimeTable": [{"ID": 1, "TrainID": "goods"}]})
    _, entry = train_entries(session_of(activity, seconds=400).simulator)

    assert (entry["name"], entry["kind"], entry["vehicles"]) == ("goods", "stabled", 1)
    assert entry["stops"][0]["departure_s"] == pytest.approx(10 * 3600 + 300, abs=20)


def test_a_check_finds_the_bad_names_of_trains_that_have_not_run_yet(problems):
    trains = {"1": train("AB", "12:00 $pool=Nowhere", C="12:05", dispose="$stable /out_path=lost /static")}
    rows = [{"TrainID": "S", "ConsistTemplate": "vans", "TrackID": "Yrad", "PeriodStart": "2099-01-01"}]
    file = written(trains, {"StabledTrains": rows})
    scenario = timetable_scenario(file, None, MONDAY, ActivityHeader(), [], problems)
    scenario = with_tables(scenario, file.with_suffix(".tables"), MONDAY, problems)
    check_day(scenario, Simulator(scenario, Settings(), problems).railway)

    found = " ".join(problem.message for problem in problems)
    assert all(name in found for name in ("no pool 'Nowhere'", "lost.pat", "no track 'Yrad'"))


def test_a_train_that_has_done_its_work_leaves_the_railway_only_once_the_player_has_left_it():
    day = DayRun({"1": train("AB", "00:01", B="00:03"), "2": train("shed", "01:00 $create")}, player="1")
    day.simulator.advance(0, [SetAutopilot(True)])
    assert day.to(6).simulator.player is day["1"]
    day.simulator.advance(0, [TakeTrain("2")])
    assert day.to(6.1)["1"] is None
