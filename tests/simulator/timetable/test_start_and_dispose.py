"""How trains come to be, and what becomes of them."""

import pytest

from runactivity.formats.problems import UnusableFile
from tests.support.timetables import RAILCAR_M, DayRun, train

HAULED = "engine + coaches"
COACHES = ["coach"] * 3


@pytest.mark.parametrize(("start", "appears"), [("00:04", 4), ("00:04 $create=00:02", 2), ("00:04 $create", 0)])
def test_a_created_train_stands_until_its_start(start, appears):
    day = DayRun({"1": train("AB", start)})
    assert day.until(lambda: day["1"]) == pytest.approx(appears, abs=0.02)
    assert day.until(lambda: day["1"].now.speed_mps > 0.1) == pytest.approx(4.1, abs=0.12)


def test_a_train_is_created_ahead_of_another_on_the_same_siding():
    starts = {"3": "00:20 $create /ahead=2", "2": "00:30 $create /ahead=1", "1": "00:40 $create"}
    day = DayRun({name: train("yard to C", start) for name, start in starts.items()})
    assert [day.extent(ahead)[0] - day.extent(behind)[1] for ahead, behind in ("32", "21")] == pytest.approx([3, 3])


def test_static_trains_never_move():
    day = DayRun({"$static": train("yard", "", "vans"), "named": train("shed", "$static")}).to(3)
    assert [(each.kind, each.now.distance_m) for each in day.simulator.state.traffic.trains.values()] == [
        ("static", 0)
    ] * 2


def test_next_means_after_the_midnight_that_ends_the_day():
    trains = {"late": train("shed", "23:59"), "early": train("AB", "00:01"), "next": train("CB", "00:01 $next")}
    day = DayRun(trains, player="late").to(24 * 60 + 2)
    assert (day["early"], day["next"].now.speed_mps > 0) == (None, True)


def test_a_train_that_cannot_be_placed_is_given_up_after_a_quarter_of_an_hour():
    day = DayRun({"$static": train("AB", "", "vans"), "1": train("AB", "00:01")})
    assert "waiting for its track" in day.to(15).entry("1")["reason"]
    assert "was on the track where it starts" in day.to(17).entry("1")["reason"]


@pytest.mark.parametrize(("command", "vehicles"), [("forms", 1), ("triggers", 3)])
def test_a_train_forms_another_with_its_vehicles_or_triggers_it_with_others(command, vehicles):
    back = train("BA", "00:02", "Diesel unit", B="00:02", A="00:05")
    day = DayRun({"1": train("AB", "00:01", B="00:03", dispose=f"${command}=2"), "2": back}).to(9)

    assert day.entry("2")["vehicles"] == vehicles
    assert day.times("1", "B")[1] < day.times("2", "B")[1] < day.times("2", "A")[0]
    assert day.entry("1")["distance_m"] == pytest.approx(1812 - 124, abs=3)


def test_a_train_whose_former_is_cancelled_starts_with_its_own_consist():
    day = DayRun({"1": train("nowhere", "00:01", dispose="$forms=2"), "2": train("BA", "00:02", "Diesel unit")}).to(3)
    assert "nowhere.pat, which is missing" in day.entry("1")["reason"]
    assert day.entry("2")["distance_m"] > 100


def test_the_engine_runs_round_at_its_time_and_speed():
    out = train("AB", "00:01", HAULED, B="00:03", dispose="$forms=2 /runround=round B /rrtime=00:06 /speed=8")
    day = DayRun({"1": out, "2": train("BA", "00:15", HAULED, A="00:18")})
    assert day.to(5.9).stock("1") == [*COACHES, "diesel"]
    assert 7 < max(day.to(6 + tenth / 10)["1"].now.speed_mps for tenth in range(20)) < 8
    day.until(lambda: day["2"])

    assert day.stock("2") == ["diesel", *COACHES]
    assert day.until(lambda: day.times("2", "A")[0]) < 19


@pytest.mark.parametrize(
    ("qualifier", "front_m", "stops"), [("", 1890, 0), ("/atstation", 1812, 0), ("/setstop", 1812, 1)]
)
def test_a_train_without_stops_can_end_at_the_first_of_the_next(qualifier, front_m, stops):
    day = DayRun({"1": train("AB", "00:01", dispose=f"$forms=2 {qualifier}"), "2": train("BA", "00:09", B="00:09")}).to(
        6
    )
    assert day.extent("2")[1] == pytest.approx(front_m, abs=2)
    assert len(day.entry("1")["stops"]) == stops


@pytest.mark.parametrize(("qualifier", "front_m"), [("", 3400), ("/closeup", 3497)])
def test_a_train_stays_as_a_static_one_at_the_end_of_its_path_or_at_the_buffers(qualifier, front_m):
    day = DayRun({"1": train("B to shed", "00:01", dispose=f"$static {qualifier}")}).to(5)
    assert day.extent("1 (stock)")[1] == pytest.approx(front_m, abs=2)


def test_a_train_is_stabled_and_stays():
    dispose = "$stable /out_path=B to shed /out_time=00:06 /static /name=Empties /speed=15"
    day = DayRun({"1": train("AB", "00:01", B="00:03", dispose=dispose)})
    assert day.to(5.9).extent("Empties")[1] < 1900
    assert day.to(10).extent("Empties (stock)")[1] == pytest.approx(3400, abs=2)
    assert 14 < day.entry("Empties")["max_speed_mps"] < 15


@pytest.mark.parametrize(("command", "vehicles"), [("forms", 1), ("triggers", 3)])
def test_a_stabled_train_comes_back_at_its_time(command, vehicles):
    dispose = f"$stable /out_path=B to shed /in_path=shed to B /in_time=00:08 /{command}=2"
    back = train("BA", "00:12", "Diesel unit", B="00:12", A="00:15")
    day = DayRun({"1": train("AB", "00:01", B="00:03", dispose=dispose), "2": back}).to(7.9)
    (away,) = day.simulator.state.traffic.trains.values()

    assert day.extent(away.name)[0] > 3300
    assert len(away.spec.vehicles) == vehicles
    assert day.to(16).times("2", "B")[1] == pytest.approx(12, abs=0.1)
    assert day.times("2", "A")[0]


def test_a_stabling_move_can_end_with_a_run_round():
    dispose = "$stable /out_path=B to shed /in_path=shed to B /forms=2 /runround=round B /rrpos=in"
    day = DayRun({"1": train("B to shed", "00:00", HAULED, dispose=dispose), "2": train("BA", "01:00")})
    day.until(lambda: day["2"])
    assert day.stock("2") == ["diesel", *COACHES]


def test_a_stabling_move_can_begin_with_a_run_round():
    dispose = "$stable /out_path=B to shed /in_path=shed to B /in_time=00:40 /forms=2 /runround=round B /rrpos=out"
    day = DayRun({"1": train("AB", "00:01", HAULED, B="00:03", dispose=dispose), "2": train("BA", "01:00")})
    day.until(lambda: day["1"] and day.extent("1")[0] > 3100)
    assert day.stock("1") == ["diesel", *COACHES]


@pytest.mark.parametrize(("qualifier", "gets_in"), [("", False), ("/callon", True)])
def test_a_stabled_train_is_called_on_into_an_occupied_platform(qualifier, gets_in):
    dispose = f"$stable /out_path=B to shed /in_path=shed to B /in_time=00:06 /forms=2 {qualifier}"
    trains = {"1": train("B to shed", "00:00", dispose=dispose), "2": train("BA", "01:00")}
    day = DayRun(trains | {"3": train("AB", "00:01", B="00:03 $stoptime=3000")}).to(11)
    assert (day["2"] is not None) == gets_in


@pytest.mark.parametrize(("note", "turns_at_m"), [("", 2180 + RAILCAR_M + 15), ("$forcereversal", 2190)])
def test_a_train_reverses_behind_the_signal_for_its_return_unless_forced(note, turns_at_m):
    day = DayRun({"1": train("there and back", "00:01", note=note)})
    day.until(lambda: day["1"] and day["1"].journey.progress.stage)
    assert day.extent("1")[1] == pytest.approx(turns_at_m, abs=2)


def test_the_players_start_is_put_off_until_the_forming_train_is_in_and_has_the_players_own_consist():
    ours, then = train("BA", "00:02", "Diesel unit", dispose="$forms=3"), train("AB", "00:02")
    day = DayRun({"1": train("AB", "00:01", B="00:02", dispose="$forms=2"), "2": ours, "3": then}, player="2")

    assert day.minutes > day.times("1", "B")[0] > 2
    assert day.simulator.state.recording.tick == 0
    assert (day.simulator.player.name, len(day.simulator.player.spec.vehicles)) == ("2", 3)
    assert day.to(day.minutes + 1)["3"] is None


def test_a_players_train_that_cannot_start_by_midnight_is_refused():
    with pytest.raises(UnusableFile, match="1 cannot start: it was not ready by midnight"):
        DayRun({"$static": train("AB", "", "vans"), "1": train("AB", "23:50")}, player="1")
    with pytest.raises(UnusableFile, match="has no train 'Exress'; the nearest is 'Express'"):
        DayRun({"Express": train("AB", "23:50")}, player="Exress")


def test_a_command_that_names_no_train_is_a_located_problem():
    day = DayRun({"1": train("AB", "00:01", dispose="$forms=Bakc"), "Back": train("BA", "01:00")})
    (problem,) = day.problems
    assert "$forms of 1 is ignored: there is no other train 'Bakc'; the nearest is 'Back'" in problem.message
    assert problem.line == 7


def test_a_first_train_that_is_created_with_no_time_runs_on_time_before_the_player_joins():
    day = DayRun({"First": train("AC", "06:00 $create", B="06:04"), "Mine": train("AC", "07:00")}, player="Mine")
    assert day.times("First", "B")[1] == pytest.approx(6 * 60 + 4, abs=0.5)
