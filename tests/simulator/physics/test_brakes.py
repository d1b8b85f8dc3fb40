import numpy as np
import pytest

from runactivity.formats.units import INCH_OF_MERCURY, PSI
from tests.support.layouts import Drive, plain_line
from tests.support.stock import NO_RESISTANCE, NOTCHES, engine, wagon

SOUND_MPS = 343


def train(system="air_single_pipe", wagons=5, body="", keys="", notches=NOTCHES):
    body = f"BrakeSystemType ( {system} ) {body}"
    return [engine(keys=keys, body=body, notches=notches)] + [wagon(body)] * wagons


def psi(drive, name="cylinder_pa"):
    return drive.bodies[name][-1] / PSI


def test_the_cylinder_takes_the_reduction_times_the_valve_ratio(tmp_path):
    drive = Drive(tmp_path, train()).set(train_brake=0.5).run(40)
    assert psi(drive, "pipe_pa") == pytest.approx(90 - 16, abs=0.2)
    assert psi(drive) == pytest.approx(16 * 2.5, abs=2.5)


@pytest.mark.parametrize(
    ("system", "body", "graduated_release", "left_psi"),
    [
        ("air_single_pipe", "", False, 0),
        ("air_single_pipe", "", True, 15),
        ("air_single_pipe", "BrakeEquipmentType ( distributor )", False, 15),
        ("air_twin_pipe", "", False, 15),
    ],
)
def test_a_triple_valve_releases_altogether_and_a_distributor_in_steps(
    tmp_path, system, body, graduated_release, left_psi
):
    drive = Drive(tmp_path, train(system, body=body), settings={"graduated_release": graduated_release})
    assert psi(drive.set(train_brake=0.8).run(30).set(train_brake=0.1).run(40)) == pytest.approx(left_psi, abs=2)
    assert psi(drive.set(train_brake=0).run(60)) == 0


@pytest.mark.parametrize(("system", "kept"), [("air_single_pipe", False), ("air_twin_pipe", True)])
def test_repeated_braking_exhausts_a_single_pipe_but_not_a_twin_pipe(tmp_path, system, kept):
    drive = Drive(tmp_path, train(system, body="MaxAuxilaryChargingRate ( 0.2 )"))
    first = psi(drive.set(train_brake=0.5).run(20))
    again = psi(drive.set(train_brake=0).run(15).set(train_brake=0.5).run(20))
    assert (again > 0.8 * first) == kept


@pytest.mark.parametrize("handle", [0.9, 1.0])
def test_a_pressure_drop_travels_no_faster_than_sound(tmp_path, handle):
    drive = Drive(tmp_path, train(wagons=100)).set(train_brake=handle)
    seconds = drive.until(lambda: psi(drive, "pipe_pa") < 89.9, step_s=0.02)
    assert 200 < drive.train.spec.length_m / seconds < SOUND_MPS


@pytest.mark.parametrize(("wagons", "gain"), [(5, 0.95), (60, 0.85)])
def test_emergency_stops_a_train_sooner_than_full_service(tmp_path, wagons, gain):
    service_m, emergency_m, button_m = (
        Drive(tmp_path / str(number), train(wagons=wagons)).rolling_at(15).stopping_distance(**levers)
        for number, levers in enumerate(({"train_brake": 0.9}, {"train_brake": 1}, {"emergency": 1}))
    )
    assert emergency_m < gain * service_m
    assert button_m == pytest.approx(emergency_m, rel=0.01)


def test_full_brakes_give_their_force_at_any_speed(tmp_path):
    drive = Drive(tmp_path, train(body=NO_RESISTANCE)).set(train_brake=0.9).run(30).rolling_at(30)
    assert drive.stopping_distance() == pytest.approx(30**2 / (2 * 0.8), rel=0.01)


def test_an_ep_brake_comes_on_all_along_the_train_at_once(tmp_path):
    drive = (
        Drive(tmp_path, train("ep", 60, notches=NOTCHES.replace("GraduatedSelfLapLimited", "EPOnly")))
        .set(train_brake=0.5)
        .run(0.2)
    )
    assert psi(drive) == pytest.approx(0.2 * 8, rel=0.05)
    assert (psi(drive.run(10)), psi(drive, "pipe_pa")) == (pytest.approx(32), pytest.approx(90))
    assert psi(drive.set(train_brake=0.3).run(10)) == pytest.approx(16)


def test_a_vacuum_brake_graduates_both_ways(tmp_path):
    notches = NOTCHES.replace("GraduatedSelfLapLimited", "VacuumContinuousService")
    drive = Drive(
        tmp_path, train("vacuum_single_pipe", keys="TrainBrakesControllerMaxSystemPressure ( 21 )", notches=notches)
    )
    assert drive.bodies["pipe_pa"][-1] == pytest.approx(21 * INCH_OF_MERCURY)
    forces = [drive.set(train_brake=handle).run(60).now.brake_n / 280e3 for handle in (0.7, 0.3, 0.9, 0)]
    assert forces == pytest.approx([0.75, 0.25, 1, 0], abs=0.02)


def test_a_through_pipe_passes_the_air_on_but_does_not_brake(tmp_path):
    drive = Drive(tmp_path, [engine(), wagon("BrakeSystemType ( air_piped )"), wagon()]).set(train_brake=0.9).run(30)
    assert drive.bodies["brake_n"] == pytest.approx([80e3, 0, 40e3])


def test_handbrakes_hold_a_train_with_no_air_brake(tmp_path):
    drive = Drive(tmp_path, train(), plain_line(gradient=0.02)).set(handbrakes=1).run(60)
    assert (drive.now.brake_n, abs(drive.now.speed_mps)) == (6 * 20e3, 0)


@pytest.mark.parametrize(("position", "kept_psi"), [(3, 20), (2, 10), (0, 0)])
def test_retainers_keep_some_pressure_while_the_pipe_recharges(tmp_path, position, kept_psi):
    drive = Drive(tmp_path, train(body='BrakeEquipmentType ( "triple_valve, retainer_4_position" )'))
    drive.set(retainers=position, train_brake=0.9).run(30).set(train_brake=0).run(200)
    assert (psi(drive), psi(drive, "pipe_pa")) == (pytest.approx(kept_psi), pytest.approx(90, abs=0.1))


def test_the_engine_brake_and_bail_off_act_on_the_engine_alone(tmp_path):
    drive = Drive(tmp_path, train(wagons=1))
    assert drive.set(engine_brake=0.5).run(30).bodies["cylinder_pa"] / PSI == pytest.approx([32, 0])
    drive.set(engine_brake=0, train_brake=0.5).run(30).set(bail_off=1).run(10)
    assert drive.set(bail_off=0).run(10).bodies["cylinder_pa"] / PSI == pytest.approx([0, 40], abs=2.5)


def test_the_compressor_cuts_in_and_out_and_needs_power(tmp_path):
    drive = Drive(tmp_path, train(wagons=40)).set(pantograph=0, train_brake=1).run(30).set(train_brake=0).run(200)
    assert drive.now.main_pa < 110 * PSI
    assert not drive.now.compressor_on
    assert drive.set(pantograph=1).run(1).now.compressor_on
    drive.until(lambda: not drive.now.compressor_on)
    assert drive.now.main_pa == pytest.approx(130 * PSI, rel=0.01)


def test_an_opened_hose_stops_the_train_until_it_is_connected(tmp_path):
    drive = Drive(tmp_path, train()).rolling_at(10)
    assert drive.stopping_distance(hoses=0) < 150
    assert psi(drive.set(hoses=1).run(200)) == 0


@pytest.mark.parametrize(
    ("state", "from_full_psi", "from_reduced_psi"),
    [
        *((name, 90, 90) for name in ("Release", "FullQuickRelease")),
        *(
            (name, 90, 64)
            for name in (
                "Running",
                "Hold",
                "HoldLapped",
                "SelfLap",
                "EPHold",
                "NeutralHandleOff",
                "EPOnly",
                "EPFullService",
            )
        ),
        ("MinimalReduction", 84, 64),
        *((name, 0, 0) for name in ("Apply", "Emergency")),
        *((name, 64, 64) for name in ("FullService", "SlowService")),
        *((name, 74, 74) for name in ("GraduatedSelfLapLimited", "EPApply")),
        *((name, 74, 64) for name in ("GraduatedSelfLapLimitedHolding", "Suppression", "ContinuousService")),
        ("Overcharge", 95, 95),
        *((name, 45, 45) for name in ("VacuumContinuousService", "VacuumApplyContinuousService", "ManualBraking")),
    ],
)
def test_each_notch_sets_the_equalising_reservoir_as_the_rule_book_says(
    tmp_path, state, from_full_psi, from_reduced_psi
):
    drive = Drive(tmp_path, train(wagons=0, notches=NOTCHES.replace("GraduatedSelfLapLimited", state)))
    assert drive.set(train_brake=0.5).run(60).now.equalising_pa / PSI == pytest.approx(from_full_psi)
    drive.set(train_brake=0).run(200).set(train_brake=0.9).run(30)
    assert drive.set(train_brake=0.5).run(60).now.equalising_pa / PSI == pytest.approx(from_reduced_psi)


def test_an_overbraked_wagon_skids_and_takes_longer_to_stop(tmp_path):
    stops_m = {}
    for force in ("150kN", "600kN"):
        drive = Drive(
            tmp_path / force, [engine(body=f"MaxBrakeForce ( {force} ) MaxApplicationRate ( 99 )")]
        ).rolling_at(20)
        assert drive.set(train_brake=1).run(3).bodies["skidding"][0] == (force == "600kN")
        stops_m[force] = drive.stopping_distance()
    assert stops_m["600kN"] > 1.5 * stops_m["150kN"]


DYNAMIC = (
    "DynamicBrakesMaximumForce ( 100kN ) DynamicBrakesFadingSpeed ( 20 ) DynamicBrakesDelayTimeBeforeEngaging ( 3 )"
)


def test_the_dynamic_brake_waits_then_holds_back_and_fades_at_a_crawl(tmp_path):
    drive = Drive(tmp_path, train(keys=DYNAMIC)).rolling_at(20).set(reverser=1, dynamic_brake=0.5)
    assert drive.run(2).now.tractive_n == 0
    assert drive.run(2).now.tractive_n == pytest.approx(-50e3)
    assert drive.rolling_at(1).run(0.1).now.tractive_n == 0


def test_a_blended_brake_follows_the_train_brake_and_bails_off_the_engine(tmp_path):
    keys = f'{DYNAMIC} BrakesEngineControllers ( "Train, Dynamic, Blended" ) DynamicBrakeHasAutoBailOff ( 1 )'
    drive = Drive(tmp_path, train(keys=keys)).rolling_at(35).set(train_brake=0.9).run(12)
    assert drive.now.tractive_n == pytest.approx(-100e3)
    assert np.sign(drive.bodies["brake_n"]).tolist() == [0, 1, 1, 1, 1, 1]
