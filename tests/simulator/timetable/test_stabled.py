"""Stabled trains, rule by rule. The Yard runs due north from 310 to 700 m, so its left end is the southern."""

from datetime import date

import pytest

from assets.railway.alignment import Line, Pose, straight
from assets.railway.itineraries import Move
from assets.railway.layout import Railway
from runactivity.simulator.commands import SetControl, TakeTrain
from tests.support.timetables import RAILCAR_M, DayRun, train, write_line

ROW = {"TrainID": "S", "ConsistTemplate": "Railcar", "TrackID": "Yard", "TrackPosition": 100, "Direction": 1}
LINKED, STAFFED = {"LinkToTrainID": 7}, {"IsStaffed": "yes"}
SERVICE = train("yard to C", "00:02", "Express", B="00:05", C="00:09", dispose="$static")


def stabled(*rows, item=None, orders=(), trains=None, start="00:00", more_tables=None, **run):
    """The player's train, far away in the shed, sets the start."""
    tables = {
        "StabledTrains": [ROW | row for row in rows or [{}]],
        "TimeTable": [{"ID": 7, "TrainID": "S"} | (item or {})],
        "MovementOrders": [
            {"Index": index, "Order": order, "Target": target} | (owner[0] if owner else {"Train_ID_Soft": "S"})
            for index, (order, target, *owner) in enumerate(orders, start=1)
        ],
    }
    trains = {"player": train("shed", f"{start} $activated")} | (trains or {})
    return DayRun(trains, player="player", tables=tables | (more_tables or {}), **run)


@pytest.mark.parametrize(("direction", "front_m"), [(1, 410 + RAILCAR_M), (0, 410)])
def test_it_stands_so_far_from_the_left_end_facing_its_direction(direction, front_m):
    day = stabled({"Direction": direction, "SteeringID": "1A"})
    assert day.extent("S") == pytest.approx((410, 410 + RAILCAR_M), abs=0.01)
    assert day.points("S")[0] == pytest.approx((5, front_m), abs=0.01)
    assert [day.entry("S")[key] for key in ("kind", "placed", "steering_id")] == ["stabled", True, "1A"]


@pytest.mark.parametrize(("bearing", "from_start_m"), [(1.0, 100), (-1.0, 300), (-0.01, 300), (3.14159265, 300)])
def test_the_left_end_is_the_western_or_else_the_southern(tmp_path, bearing, from_start_m):
    railway = Railway("Test")
    track = railway.track(Line([straight(1000)], start=Pose(0, 0, bearing)), 0, 1000)
    railway.siding(track, 0, 400, "Yard")
    day = stabled({"Direction": 0}, route=write_line(tmp_path, railway, {"shed": [Move([track], 800, 900)]}))
    assert day.points("S")[0] == pytest.approx(track.point(from_start_m)[::2], abs=0.05)


def test_the_station_tells_apart_tracks_with_one_name(tmp_path):
    railway = Railway("Test")
    track = railway.track(Line([straight(3000)]), 0, 3000)
    for at_m, station in ((0, "South"), (2000, "North")):
        railway.platform(track, at_m, at_m + 100, station)
        railway.siding(track, at_m + 200, at_m + 500, "Yard")
    route = write_line(tmp_path, railway, {"shed": [Move([track], 2800, 2900)]})
    day = stabled(
        {"StationID": "north"},
        {"TrainID": "T"},
        {"TrainID": "U", "StationID": "South", "TrackID": "1", "TrackPosition": 9},
        route=route,
    )

    assert (day.extent("S")[0], day.extent("U")[0]) == pytest.approx((2300, 9), abs=0.01)
    assert "2 tracks are called 'Yard'" in day.entry("T")["reason"]


@pytest.mark.parametrize(
    ("row", "start", "is_there"),
    [
        ({"StartTime": "6:05", "EndTime": "9:00"}, "06:05", True),
        ({"StartTime": "6:05", "EndTime": "9:00"}, "06:04", False),
        ({"StartTime": "1999-01-01 6:05", "EndTime": "9:00"}, "09:01", False),
        ({"StartTime": "22:00", "EndTime": "4:00"}, "23:00", True),
        ({"StartTime": "22:00", "EndTime": "4:00"}, "03:00", True),
        ({"StartTime": "22:00", "EndTime": "4:00"}, "12:00", False),
        ({"PeriodStart": "2027-01-04 23:00", "PeriodEnd": "2027-01-04 00:00"}, "12:00", True),
        ({"PeriodStart": "2027-01-05"}, "12:00", False),
        ({"PeriodEnd": "2027-01-03"}, "12:00", False),
    ],
)
def test_it_exists_only_within_its_times_and_its_period(row, start, is_there):
    entry = stabled(row, start=start).entry("S")
    assert entry["placed"] == is_there
    assert is_there or "outside its" in entry["reason"]


def test_the_linked_items_days_count_even_when_the_link_is_then_dropped():
    item = {"TrainID": "another", "Days": "Sat Sun", "SteeringID": "9Z"}
    assert stabled(LINKED, item=item).entry("S")["reason"] == "it does not run on a Monday"
    assert stabled(LINKED, item=item, day=date(2027, 1, 3)).entry("S")["steering_id"] == "9Z"
    assert stabled(LINKED | {"SteeringID": "own"}, item=item).entry("S")["steering_id"] == "own"


@pytest.mark.parametrize(
    ("name", "consist", "delay", "renamed"),
    [("Lok>1", "engine", 6, "diesel"), ("loc>1", 1, 5.5, "diesel+2"), ("Lok>1", 1, 5, "Lok>1"), ("S", 1, 60, "S")],
)
def test_an_engine_whose_item_is_late_is_named_after_its_first_vehicle(name, consist, delay, renamed):
    templates = {"ConsistTemplates": [{"ID": 1, "Consist": "engine + vans $reverse"}]}
    row = LINKED | {"TrainID": name, "ConsistTemplate": consist}
    assert stabled(row, item={"TrainID": "other", "Delay": delay}, more_tables=templates)[renamed]


def test_a_rejected_series_is_judged_by_the_new_name():
    row, settings = LINKED | {"TrainID": "Lok>1", "ConsistTemplate": "engine"}, {"rejected_series": ["x", "DIES*"]}
    assert "rejected series 'DIES*'" in stabled(row, item={"Delay": 9}, settings=settings).entry("diesel")["reason"]
    assert stabled(row, settings=settings)["Lok>1"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"TrackPosition": 370}, "it does not fit"),
        ({"TrackPosition": -1}, "it does not fit"),
        ({"TrackPosition": 110}, "the track is not free: first is there"),
        ({"TrackID": "Shed", "TrackPosition": 360}, "the track is not free: player is there"),
        ({"TrackID": "Yrad"}, "there is no track 'Yrad'; the nearest is 'Yard'"),
        ({"ConsistTemplate": "Railcra"}, "the nearest are 'Railcar'"),
        ({"PhysicsID": 3}, "TrainTypes has no row '3'"),
        ({"LinkToTrainID": 8}, "TimeTable has no row '8'"),
        ({"PeriodStart": "03/04/2027"}, "is ambiguous"),
    ],
)
def test_a_row_that_cannot_be_placed_says_why_in_the_report_and_in_a_located_problem(row, cause):
    day = stabled({"TrainID": "first"}, row)
    (problem,) = day.problems

    assert not day.entry("S")["placed"]
    assert cause in day.entry("S")["reason"]
    assert cause in problem.message
    assert (problem.file.endswith("StabledTrains.csv"), problem.line) == (True, 3)


def test_a_linked_train_works_its_service_which_is_not_created_again():
    day = stabled(LINKED | STAFFED, item={"Destination": "The sea"}, trains={"S": SERVICE}).to(11)
    entry = day.entry("S")

    assert (entry["kind"], entry["vehicles"], entry["destination"]) == ("stabled", 1, "The sea")
    assert day.times("S", "B")[1] == pytest.approx(5, abs=0.1)
    assert day.times("S", "C")[0]


def test_a_service_runs_as_usual_if_its_stabled_train_is_not_placed():
    day = stabled(LINKED | STAFFED | {"TrackPosition": 900}, trains={"S": SERVICE}).to(3)
    assert len(day["S"].spec.vehicles) == 8


def test_a_linked_run_begins_at_start_nx_and_ends_at_end_nx():
    service = train("AC", "00:01", A="00:02", B="00:05", C="00:09", dispose="$static")
    day = stabled(LINKED | STAFFED, item={"StartNX": "B 1", "EndNX": "B 1"}, trains={"S": service}).to(8)

    assert [stop["station"] for stop in day.entry("S")["stops"]] == ["B"]
    assert 1700 < day.extent("S (stock)")[0] < 1900


@pytest.mark.parametrize(
    ("row", "item", "ends_m"),
    [
        (LINKED, {}, 1800),
        (LINKED | {"StartAtMovementOrder": 2}, {}, 120),
        (LINKED, {"TrainID": "another"}, 3890),
        ({}, {}, 3890),
    ],
)
def test_whose_orders_it_takes(row, item, ends_m):
    orders = [("move", "B 2", {"Train_ID": 7}), ("wait", "09:00", {"Train_ID": 7}), ("move", "C 1")]
    if "StartAtMovementOrder" in row:
        orders[1] = ("move", "A 1", {"Train_ID": 7})
        orders[0] = ("wait", "09:00", {"Train_ID": 7})
    day = stabled(row | STAFFED, item=item, orders=orders).to(5)
    assert sum(day.extent("S")) / 2 == pytest.approx(ends_m, abs=2)


def test_orders_to_wait_couple_move_reverse_and_uncouple():
    engine = STAFFED | {"ConsistTemplate": "engine"}
    wagons = {"TrainID": "Vans", "ConsistTemplate": "vans", "TrackPosition": 20}
    orders = [("wait", "0:02"), ("couple", "Vans"), ("move", "B 2"), ("uncouple", 1), ("reverse", ""), ("move", "A 1")]
    day = stabled(engine, wagons, orders=orders)
    assert day.to(1.9)["S"].now.distance_m == 0
    day.until(lambda: not day.simulator.state.day.jobs.get(day["S"].id))

    assert day.stock("S") == ["van", "diesel"]
    assert day.extent("S")[1] < 220
    assert day.points("S (from vehicle 3)")[0] == pytest.approx((4.5, 1790), abs=10)
    assert day.messages == []


def test_it_is_driven_as_its_train_type_says():
    types = {"TrainTypes": [{"ID": 2, "MaxSpeedKmh": 36, "Acceleration": 0.2, "Deceleration": 0.1}]}
    day = stabled(STAFFED | {"PhysicsID": 2}, orders=[("move", "B 1")], more_tables=types)
    assert day.to(0.7)["S"].now.speed_mps - day.to(0.7 + 1 / 6)["S"].now.speed_mps == pytest.approx(-2, abs=0.6)
    day.until(lambda: day.extent("S")[1] > 1612)

    assert day["S"].now.speed_mps == pytest.approx((2 * 0.1 * 200) ** 0.5, rel=0.15)
    assert day.entry("S")["max_speed_mps"] == pytest.approx(10, abs=0.5)


def test_without_a_driver_it_stands_until_the_player_takes_it():
    day = stabled(orders=[("move", "B 1")]).to(2)
    assert day["S"].now.distance_m == 0
    levers = {"reverser": 1, "train_brake": 0, "throttle": 0.6}
    day.simulator.advance(0, [TakeTrain("S"), *(SetControl(*lever) for lever in levers.items())])

    assert day.to(3).simulator.player is day["S"]
    assert day["S"].now.distance_m > 50


def test_an_order_that_cannot_be_carried_out_is_a_located_problem():
    day = stabled(STAFFED, orders=[("move", "Shde")]).to(1)
    assert "there is no track or signal 'Shde'; the nearest is 'Shed'" in day.messages[-1]
    assert day["S"].now.distance_m == 0


@pytest.mark.parametrize("owner", [{"Train_ID_Soft": "SS"}, {"Train_ID": 77}])
def test_an_order_for_no_train_is_a_problem(owner):
    (message,) = stabled(orders=[("reverse", "", owner)]).messages
    assert message.startswith("this order is not used")
