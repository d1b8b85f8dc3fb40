"""Uncoupling, the brake pipe's fittings, changing cab, doors, supplies and tables."""

import numpy as np
import pytest

from assets.railway.alignment import Line, straight
from assets.railway.layout import Railway
from assets.railway.operations import Move
from runactivity.formats.activity import WaitingPassengers
from runactivity.formats.coordinates import tile_centre, world_file_name
from runactivity.formats.units import POUND, PSI
from runactivity.formats.world import object_node, write_world
from runactivity.formats.writer import Node
from runactivity.simulator.activity.commands import ChangeCab, InitialiseBrakes, RefuelAtOnce, SetFitting, Uncouple
from runactivity.simulator.commands import SetAutopilot
from tests.support import stock
from tests.support.layouts import Drive, Layout, plain_line
from tests.support.sessions import saved, session_of

GOODS = ["diesel", "van", "van", "van"]


def order(drive, *commands):
    drive.simulator.advance(0, commands)
    return drive


def notice(drive):
    return drive.simulator.snapshot().notice.text


def cut_of(drive):
    return drive.simulator.snapshot().trains[-1].state.bodies


def test_a_cut_brakes_itself_and_stays_while_the_engine_draws_off_and_is_picked_up_again(tmp_path):
    drive = order(Drive(tmp_path, GOODS), Uncouple(1)).set(reverser=1, throttle=0.125).run(15)
    assert len(drive.bodies) == 2
    assert drive.now.speed_mps > 0.5
    assert drive.bodies["pipe_pa"].min() > 65 * PSI
    assert cut_of(drive)["cylinder_pa"].min() > 5 * PSI
    assert not cut_of(drive)["speed_mps"].any()
    drive.set(throttle=0).rolling_at(-1.5).until(lambda: len(drive.bodies) == 4)
    assert drive.run(120).bodies["cylinder_pa"].max() < PSI


def test_a_cut_with_its_cock_shut_rolls_away_unless_a_handbrake_is_on(tmp_path):
    for handbrake in (False, True):
        drive = Drive(tmp_path / str(handbrake), GOODS, plain_line(gradient=0.01))
        order(drive, SetFitting(3, "front_cock", False), SetFitting(3, "handbrake", handbrake), Uncouple(2))
        assert (cut_of(drive.set(train_brake=0.9).run(30))["speed_mps"][0] < -1) != handbrake


def test_wagons_behind_a_shut_cock_do_not_brake_and_a_parted_hose_stops_them_all(tmp_path):
    drive = order(Drive(tmp_path, GOODS), SetFitting(1, "rear_cock", False)).set(train_brake=0.9).run(30)
    assert (drive.bodies["cylinder_pa"] > 30 * PSI).tolist() == [True, True, False, False]
    order(drive.set(train_brake=0), SetFitting(1, "rear_cock", True), SetFitting(2, "hose", False)).run(30)
    assert drive.bodies["cylinder_pa"].min() > 30 * PSI
    assert order(drive, InitialiseBrakes()).set(train_brake=0).run(60).bodies["cylinder_pa"].max() < PSI


def test_bleeding_releases_one_vehicles_brake(tmp_path):
    drive = order(Drive(tmp_path, GOODS).set(emergency=1).run(20), SetFitting(2, "bleed_valve", True)).run(10)
    assert (drive.bodies["cylinder_pa"] > 30 * PSI).tolist() == [True, True, False, True]
    assert not drive.bodies["bleeding"].any()


def test_an_engine_that_is_cut_out_does_not_pull(tmp_path):
    drive = order(Drive(tmp_path, ["diesel", "diesel"]), SetFitting(1, "power", False))
    assert (drive.set(reverser=1, throttle=1).run(10).train.state.engines["force_n"] > 0).tolist() == [True, False]


@pytest.mark.parametrize(
    "command", [Uncouple(3), Uncouple(-1), SetFitting(3, "hose", False), SetFitting(9, "power", True)]
)
def test_a_fitting_that_is_not_there_is_refused(tmp_path, command):
    assert notice(order(Drive(tmp_path, GOODS), command)).startswith("There is no")


@pytest.mark.parametrize("vehicles", [["railcar"], ["emu_cab", "emu_middle", "-emu_cab"]])
def test_from_the_other_cab_forward_is_the_other_way(tmp_path, vehicles):
    drive = order(Drive(tmp_path, vehicles).rolling_at(2), ChangeCab())
    assert "stop the train" in notice(drive)
    order(drive.rolling_at(0), ChangeCab()).set(train_brake=0, reverser=1, throttle=1).run(15)
    assert drive.train.spec.lead == len(vehicles) - 1
    assert drive.now.speed_mps < -1


def test_open_doors_cut_the_power_and_stay_locked_on_the_move(tmp_path):
    drive = Drive(tmp_path).set(doors_left=1, reverser=1, throttle=1).run(5)
    assert drive.now.speed_mps == 0
    assert not drive.set(doors_left=0).run(10).set(doors_left=1).now.controls.doors_left


def test_the_guard_says_how_the_train_is_running_and_when_to_go(tmp_path):
    layout = plain_line(5000)
    stops = [
        (layout.railway.platform(layout.main, at_m, at_m + 100, name), 3)
        for at_m, name in ((2200, "Ash"), (4000, "Elm"))
    ]
    drive = order(Drive(tmp_path, layout=layout, stops=stops), SetAutopilot(True))
    drive.until(lambda: drive.simulator.snapshot().player.state.whole[0].controls.doors_left, 200, 1)
    assert "Ash" in notice(drive)
    assert "early" in notice(drive)
    drive.until(lambda: drive.now.speed_mps > 1, 300, 1)
    assert "depart" in notice(drive)
    assert "late" in " ".join(each.text for each in drive.autopilot().recording.notices)


def test_a_cold_engine_has_no_power_until_it_is_started(tmp_path):
    drive = Drive(tmp_path, ["diesel"], settings={"cold_start": True}, braked=True)
    assert drive.set(train_brake=0, reverser=1, throttle=1).run(30).now.speed_mps == 0
    assert drive.set(engine=1).run(60).now.speed_mps > 1


def test_water_flows_at_the_cranes_rate_into_a_tender_that_stands_beside_it(tmp_path):
    layout = plain_line(start_m=500)
    drive = Drive(tmp_path, ["steam", "tender"], layout, water_percent=10.0, coal_percent=10.0)
    fields = Node("PickupType", 5, 0), Node("PickupCapacity", 1e6, 100 / POUND)
    crane = object_node("Pickup", 1, layout.main.point(498, 3), 0.0, 0.0, *fields)
    write_world(drive.activity.parent.parent / "WORLD" / world_file_name(layout.railway.origin), [crane])
    water_kg, coal_kg = drive.engine.tender_water_kg, drive.engine.fuel
    assert drive.set(refuel=1).run(10).simulator.snapshot().activity.refilling == "water"
    assert drive.set(refuel=0).run(5).engine.tender_water_kg == pytest.approx(water_kg + 1000, abs=50)
    assert drive.engine.fuel <= coal_kg
    assert order(drive, RefuelAtOnce()).engine.tender_water_kg == pytest.approx(10 * water_kg)
    assert "no supply" in notice(drive.rolling_at(5).run(20).rolling_at(0).set(refuel=1))


def under_a_chute(tmp_path, pickup_type, kg_s, more=""):
    """Two hoppers of 20 t that hold 60 t of grain. The rear one's middle is at the chute."""
    load = f"IntakePoint ( 0 2 FreightGrain ) FreightWeightWhenFull ( 60t ) FullMaxBrakeForce ( 90kN ) {more}"
    keys = f"ORTSFreightAnims ( WagonEmptyWeight ( 20t ) EmptyMaxBrakeForce ( 30kN ) FreightAnimContinuous ( {load} ) )"
    layout = plain_line(start_m=500)
    drive = Drive(tmp_path, ["diesel", *[stock.wagon(keys)] * 2], layout, braked=True)
    fields = Node("PickupType", pickup_type, 0), Node("PickupCapacity", 1e6, kg_s / POUND)
    chute = object_node("Pickup", 1, layout.main.point(509, 3), 0.0, 0.0, *fields)
    write_world(drive.activity.parent.parent / "WORLD" / world_file_name(layout.railway.origin), [chute])
    return drive


def test_a_wagon_under_a_chute_gains_weight_and_brake_force_with_its_load_and_a_save_keeps_that(tmp_path):
    drive = under_a_chute(tmp_path, 1, 1000).set(refuel=1).run(30).set(refuel=0)
    assert drive.train.spec.bodies["mass_kg"][1:] == pytest.approx([20_000, 50_000], abs=1)
    assert drive.train.spec.bodies["brake_n"][1:] == pytest.approx([30_000, 60_000], abs=1)
    assert notice(drive) == "Vehicle 3: 50% full (grain)"
    assert drive.set(refuel=1).run(40).train.spec.bodies["mass_kg"][2] == 80_000
    session = session_of(drive.activity)
    session.advance(0, [RefuelAtOnce()])
    resumed = session_of(resume=saved(session, tmp_path / "s.save"))
    assert resumed.simulator.player.spec.bodies["mass_kg"][2] == 80_000


@pytest.mark.parametrize(("pickup_type", "mass_kg"), [(1, 20_000), (2, 80_000)])
def test_a_point_with_a_negative_rate_unloads_only_its_own_cargo(tmp_path, pickup_type, mass_kg):
    drive = order(under_a_chute(tmp_path, pickup_type, -1000, "FullAtStart ( 1 )"), RefuelAtOnce())
    assert drive.train.spec.bodies["mass_kg"][1:].tolist() == [80_000, mass_kg]


def on_a_turntable(tmp_path, start_m=89, vehicles=("diesel",)):
    railway = Railway("Test")
    main = railway.track(Line([straight(300)]), 0, 300)
    railway.turntable(main, 100, 26, {30: 100})
    return Drive(tmp_path, vehicles, Layout(railway, [Move([main], start_m, 290)]))


def place_and_heading(drive):
    view = drive.simulator.snapshot().player
    (point,), (tangent,) = view.way.points_at(view.state.bodies["position_m"][:1])
    return point - tile_centre((-6100, 14900)), np.degrees(np.arctan2(tangent[0], tangent[2])) % 360


def test_a_turntable_carries_an_engine_round_at_three_degrees_a_second_and_lets_it_off(tmp_path):
    drive = on_a_turntable(tmp_path).set(turntable=1).run(5)
    assert place_and_heading(drive)[1] == pytest.approx(15)
    assert drive.simulator.snapshot().activity.tables[0].share == pytest.approx(1 - 15 / 360)
    assert not drive.set(throttle=1).now.controls.throttle
    assert place_and_heading(drive.run(60).set(turntable=0).run(10))[1] == pytest.approx(210)
    drive.set(reverser=-1, throttle=0.125).until(lambda: drive.now.distance_m > 50)
    point, _ = place_and_heading(drive)
    assert point[0] == pytest.approx((point[2] - 100) * np.tan(np.radians(30)), abs=0.01)
    assert point[0] > 20


def test_a_turntable_will_not_move_under_half_a_train_and_a_train_does_not_cross_its_open_pit(tmp_path):
    assert "whole train" in notice(on_a_turntable(tmp_path / "long", vehicles=GOODS).set(turntable=1))
    drive = on_a_turntable(tmp_path / "pit", start_m=40).set(turntable=1).run(1).set(turntable=0).run(15)
    drive.set(reverser=1, throttle=0.125).run(60)
    assert place_and_heading(drive)[0][2] < 100 - 13 - 5
    assert any("pit" in each.text for each in drive.recording.notices)


def test_a_transfer_table_slides_an_engine_to_the_next_track_and_a_save_keeps_it_under_way(tmp_path):
    railway, line = Railway("Test"), Line([straight(300)])
    tracks = [railway.track(line, 0, 300, offset_m) for offset_m in (0, 5, 10)]
    railway.transfer_table(tracks, 100, 26)
    activity = Drive(tmp_path, ["diesel"], Layout(railway, [Move(tracks[:1], 89, 290)])).activity
    (script := tmp_path / "s.csv").write_text("time_s,control,value\n0,turntable,1\n2,turntable,0\n")
    session = session_of(None, 20, resume=saved(session_of(activity, 4, script=script), tmp_path / "s.save"))
    assert place_and_heading(session)[0][0] == pytest.approx(5, abs=1e-3)
    assert session.simulator.snapshot().activity.tables[0].share == pytest.approx(0.5, abs=1e-3)


def test_wagons_that_were_parked_with_their_brakes_on_run_free_once_they_are_coupled(tmp_path):
    layout = plain_line()
    drive = Drive(tmp_path, ["diesel"], layout, parked=[(["van"] * 5, layout.main, 2035)])
    drive.rolling_at(1).until(lambda: len(drive.bodies) == 6)
    assert not drive.run(60).bodies["cylinder_pa"].any()


@pytest.mark.parametrize(("platform_m", "boarding_s"), [(200, 10 * 60 / 5), (50, 10 * 60 / 2)])
def test_passengers_board_only_the_carriages_that_are_at_the_platform(tmp_path, platform_m, boarding_s):
    layout, length = plain_line(start_m=500), "Size ( 3 4 25 )"
    platform = layout.railway.platform(layout.main, 500, 500 + platform_m, "Halt")
    vehicles = [stock.engine(body=length), *[stock.wagon(f"Type ( Carriage ) {length}")] * 5]
    waiting = {"passengers": [WaitingPassengers(platform_item=item, count=60) for item in (0, 1)]}
    drive = Drive(tmp_path, vehicles, layout, stops=[(platform, 0)], braked=True, more=waiting)
    assert drive.train.journey.progress.leave_at_s - drive.recording.start_s == boarding_s
