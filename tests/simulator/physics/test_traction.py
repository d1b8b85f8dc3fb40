import numpy as np
import pytest

from runactivity.content.rolling_stock import Vehicle, read_vehicle_type
from runactivity.formats.units import PSI
from runactivity.simulator.physics.train_spec import train_spec
from tests.support.layouts import Drive, plain_line
from tests.support.stock import engine, wagon

LOAD = [wagon("Mass ( 90000t ) ORTSBearingType ( Low ) ORTSDavis_A ( 1 )")]  # So heavy that speed hardly changes.
STEAM = ["steam", "tender", *["coach"] * 8]


def force_at(drive, speed_mps, throttle, settle_s=0.1):
    drive.set(reverser=1, throttle=throttle).rolling_at(speed_mps).run(settle_s)
    return drive.rolling_at(speed_mps).run(0.02).now.tractive_n


def test_electric_force_is_limited_by_grip_then_power_then_top_speed(tmp_path):
    drive = Drive(tmp_path, [engine(), *LOAD])
    forces = [force_at(drive, *case) for case in ((2, 1), (2, 0.5), (40, 1), (40, 0.5), (50.1, 1))]
    assert forces == pytest.approx([200e3, 100e3, 50e3, 12.5e3, 0])


def test_diesel_power_goes_with_the_throttle_and_ignores_the_top_speed(tmp_path):
    drive = Drive(tmp_path, [engine("Diesel"), *LOAD])
    assert [force_at(drive, *case, 20) for case in ((40, 1), (40, 0.5), (80, 1))] == pytest.approx(
        [50e3, 25e3, 25e3], rel=0.01
    )


def test_a_diesel_takes_time_to_speed_up_and_burns_fuel_by_its_speed(tmp_path):
    keys = "DieselEngineIdleRPM ( 300 ) DieselEngineMaxRPM ( 900 ) DieselEngineMaxRPMChangeRate ( 40 )"
    keys += " DieselUsedPerHourAtMaxPower ( 360 )"
    drive = Drive(tmp_path, [engine("Diesel", keys), *LOAD])
    assert force_at(drive, 20, 1, 5) == pytest.approx(100e3 / 3, rel=0.02)
    before_m3 = drive.run(20).engine.fuel
    assert before_m3 - drive.run(100).engine.fuel == pytest.approx(0.010)


def test_a_diesel_stops_when_told_or_dry_and_restarts_after_cranking(tmp_path):
    drive = Drive(tmp_path, [engine("Diesel", "MaxDieselLevel ( 3 ) DieselUsedPerHourAtMaxPower ( 120 )"), *LOAD])
    assert (force_at(drive.set(engine=0), 5, 1, 20), drive.engine.rpm) == (0, 0)
    assert force_at(drive.set(engine=1), 5, 1, 3) == 0
    assert force_at(drive, 5, 1, 25) > 190e3
    assert force_at(drive, 5, 1, 120) == drive.engine.fuel == 0


def test_engines_in_multiple_follow_the_leader_whichever_way_they_face(tmp_path):
    drive = Drive(tmp_path, ["diesel", "-diesel", *LOAD])
    assert force_at(drive, 20, 1, 20) == pytest.approx(2 * 1.85e6 / 20, rel=0.01)
    assert force_at(drive.set(other_engines=0), 20, 1) == pytest.approx(1.85e6 / 20, rel=0.01)


def test_force_sinks_to_the_continuous_rating(tmp_path):
    drive = Drive(tmp_path, [engine(keys="MaxContinuousForce ( 150kN ) ORTSContinuousForceTimeFactor ( 30 )"), *LOAD])
    assert force_at(drive, 1, 1) == pytest.approx(200e3, rel=0.01)
    assert force_at(drive, 1, 1, 300) == pytest.approx(150e3, rel=0.001)


@pytest.mark.parametrize(
    "table",
    [
        "ORTSMaxTractiveForceCurves ( 0 ( 0 0 40 0 ) 0.5 ( 0 80kN 40 20kN ) 1 ( 0 160000 144kph 60000 ) )",
        "ORTSTractionCharacteristics ( 2 3 Throttle ( 0.5 1 ) Table ( 0 80000 160000  40 20000 60000 ) )",
    ],
)
def test_force_curves_are_interpolated_in_speed_and_throttle(tmp_path, table):
    assert force_at(Drive(tmp_path, [engine(keys=table), *LOAD]), 20, 0.75) == pytest.approx((50e3 + 110e3) / 2)


GEARS = "GearBoxNumberOfGears ( 2 ) GearBoxMaxSpeedForGears ( 20 60 ) GearBoxMaxTractiveForceForGears ( 90kN 30kN )"


def test_a_manual_gearbox_ties_the_engine_to_the_wheels(tmp_path):
    drive = Drive(tmp_path, [engine("Diesel", GEARS), *LOAD])
    assert force_at(drive, 6.5, 1, 10) == 0
    assert force_at(drive.set(gear=1), 6.5, 1) == pytest.approx(90e3, rel=0.01)
    assert drive.engine.rpm == pytest.approx(600 * 6.5 / 8.9408, rel=0.001)
    assert force_at(drive, 9.5, 1) == 0
    assert force_at(drive.set(gear=2), 19.5, 1) == pytest.approx(30e3, rel=0.01)


def test_an_automatic_gearbox_changes_up_and_idles_in_neutral(tmp_path):
    drive = Drive(tmp_path, [engine("Diesel", f"{GEARS} GearBoxOperation ( Automatic )")]).set(reverser=1, throttle=1)
    drive.until(lambda: drive.engine.gear == 2)
    assert drive.now.speed_mps == pytest.approx(0.85 * 8.9408, abs=0.1)
    assert drive.set(throttle=0).run(1).engine.gear == 0


def test_an_electric_needs_its_pantograph_its_breaker_and_a_wire(tmp_path):
    vehicles = [
        engine(
            keys="ORTSCircuitBreaker ( Manual ) ORTSCircuitBreakerClosingDelay ( 2 )",
            body="ORTSPantographs ( Pantograph ( Delay ( 4 ) ) )",
        ),
        *LOAD,
    ]
    drive = Drive(tmp_path / "wired", vehicles)
    assert force_at(drive.set(pantograph=0), 1, 1, 5) == 0
    assert force_at(drive.set(pantograph_2=1), 1, 1, 5) == 0
    assert force_at(drive.set(breaker=1), 1, 1, 1) == 0
    assert force_at(drive, 1, 1, 2) == 200e3
    layout = plain_line()
    layout.railway.electrified = False
    assert force_at(Drive(tmp_path / "unwired", vehicles, layout), 1, 1, 10) == 0


@pytest.mark.parametrize(("weather", "sander", "slips"), [(0, 0, False), (2, 0, True), (1, 0, True), (2, 1, False)])
@pytest.mark.parametrize("adhesion", ["advanced", "simple"])
def test_wheels_slip_in_rain_and_snow_unless_sanded(tmp_path, adhesion, weather, sander, slips):
    drive = Drive(
        tmp_path,
        [engine(keys="MaxForce ( 380kN ) MaxPower ( 9000kW )"), *LOAD],
        settings={"adhesion": adhesion},
        weather=weather,
    )
    force_n = force_at(drive.set(sander=sander), 0.5, 1, 3)
    assert drive.engine.slipping == slips
    assert force_n < 280e3 if slips else force_n == pytest.approx(380e3)
    assert not drive.set(throttle=0.2).run(15).engine.slipping


def test_a_steam_engine_starts_with_about_its_rated_force(tmp_path):
    drive = Drive(tmp_path, ["steam", *LOAD]).set(reverser=0.75, throttle=1).run(0.1)
    rated_n = 0.5**2 * 0.66 / 1.74 * 0.85 * 15.5e5
    assert drive.now.tractive_n == pytest.approx(rated_n, rel=0.1)
    closed_n = drive.now.tractive_n
    assert 0.8 * closed_n < drive.set(cylinder_cocks=1).run(0.1).now.tractive_n < 0.95 * closed_n


def test_a_boiler_can_be_run_out_of_steam_and_recovers(tmp_path):
    drive = Drive(tmp_path, STEAM, plain_line(60_000)).rolling_at(25).set(reverser=0.75, throttle=1).run(400)
    assert drive.engine.boiler_pa < 0.65 * 15.5e5
    assert drive.set(throttle=0).run(600).engine.boiler_pa > 0.95 * 15.5e5


def test_the_fireman_holds_pressure_and_uses_coal_and_water_in_proportion(tmp_path):
    drive = Drive(tmp_path, STEAM, plain_line(60_000)).rolling_at(20).set(reverser=0.22, throttle=1)
    before = drive.engine.copy()
    after = drive.run(900).engine
    assert after.boiler_pa > 0.93 * 15.5e5
    assert after.boiler_water_kg == pytest.approx(before.boiler_water_kg, rel=0.05)
    assert 6 < (before.tender_water_kg - after.tender_water_kg) / (before.fuel - after.fuel) < 9


def test_by_hand_a_hot_fire_lifts_the_safety_valve_and_injectors_cool_and_fill(tmp_path):
    drive = Drive(tmp_path, STEAM, braked=True).set(manual_firing=1, blower=1, firing_rate=0.3)
    drive.until(lambda: drive.engine.safety_valve)
    assert drive.run(200).engine.boiler_pa < 15.5e5 + PSI
    before = drive.set(blower=0, damper=0).run(60).engine.copy()
    after = drive.set(injector_1=1, injector_2=1).run(120).engine
    assert after.boiler_pa < before.boiler_pa - 5 * PSI
    assert after.boiler_water_kg - before.boiler_water_kg == pytest.approx(
        before.tender_water_kg - after.tender_water_kg, rel=0.05
    )
    assert before.fuel - drive.set(firing_rate=0, shovel=1).run(1).engine.fuel > 6


def test_an_unfed_fire_dies_and_a_dry_boiler_loses_its_fire(tmp_path):
    drive = (
        Drive(tmp_path, STEAM, plain_line(90_000))
        .rolling_at(20)
        .set(reverser=0.3, throttle=1, manual_firing=1, firing_rate=0.9)
    )
    drive.until(lambda: drive.engine.fire_kg == 0, step_s=1)
    assert drive.run(600).engine.boiler_pa < 0.5 * 15.5e5


ALERTER = "VigilanceMonitor ( MonitoringDeviceAlarmTimeLimit ( 20 ) MonitoringDeviceMonitorTimeLimit ( 25 ) )"


def test_an_ignored_alerter_stops_the_train_and_an_answered_one_does_not(tmp_path):
    drive = Drive(tmp_path, [engine(keys=ALERTER)], settings={"alerter": True}).rolling_at(20)
    assert drive.until(lambda: drive.now.alerter.alarm) == pytest.approx(20, abs=0.2)
    drive.set(alerter_reset=1).run(0.1).set(alerter_reset=0)
    assert drive.until(lambda: drive.now.alerter.penalty) == pytest.approx(25, abs=0.2)
    assert drive.stopping_distance() < 400
    assert drive.run(60).now.brake_n == 0
    assert Drive(tmp_path / "off", [engine(keys=ALERTER)]).rolling_at(20).run(60).now.brake_n == 0


def test_the_overspeed_monitor_brakes_after_its_grace_time(tmp_path):
    keys = (
        "OverspeedMonitor ( MonitoringDeviceTriggerOnOverspeed ( 72kph ) MonitoringDeviceAppliesEmergencyBrake ( 1 ) )"
    )
    assert not Drive(tmp_path / "under", [engine(keys=keys)]).rolling_at(19).run(20).now.overspeed.alarm
    drive = Drive(tmp_path, [engine(keys=keys)]).rolling_at(22)
    assert drive.until(lambda: drive.now.overspeed.penalty) == pytest.approx(5, abs=0.2)
    assert drive.run(2).bodies["pipe_pa"][0] < 10 * PSI


@pytest.mark.parametrize("kind", ["Diesel", "Electric", "Steam"])
@pytest.mark.parametrize(
    ("keys", "body"),
    [
        ("", "Mass ( 0 )"),
        ("", "Size ( 3 4 4.1.5 )"),
        ("", "TripleValveRatio ( 0 ) MaxReleaseRate ( -1 )"),
        ("", "ORTSDavis_A ( 0 ) Friction ( 1 -9 0 1 99 )"),
        ("ORTSMaxTractiveForceCurves ( )", ""),
        ("ORTSTractionCharacteristics ( 2 2 Throttle ( 1 ) )", ""),
        ("MaxPower ( 0 ) WheelRadius ( 0 ) CylinderStroke ( 0 ) DieselEngineIdleRPM ( 0 )", ""),
    ],
)
def test_a_nonsensical_figure_is_a_located_problem_and_the_train_still_runs(tmp_path, kind, keys, body):
    drive = Drive(tmp_path, [engine(kind, keys, body), wagon()]).set(reverser=1, throttle=0.5).run(30)
    assert 0.5 < drive.now.speed_mps < 60
    assert drive.problems
    assert all(problem.line and problem.file.endswith(".eng") for problem in drive.problems)


def test_every_real_vehicle_has_sane_figures(content, problems):
    files = [file for file in content.rglob("*") if file.suffix.lower() in (".eng", ".wag")]
    assert len(files) >= 50
    for file in files:
        body = train_spec([Vehicle(read_vehicle_type(file, problems))], problems).bodies[0]
        assert 10e3 < body.mass_kg < 250e3, file
        assert 10 < body.length_m < 30, file
        assert np.isfinite(body.item()).all(), file


def test_an_openrails_override_adds_to_the_file_that_it_includes(tmp_path, problems):
    (tmp_path / "OPENRAILS").mkdir()
    (tmp_path / "w.wag").write_text(wagon())
    (tmp_path / "OPENRAILS/W.wag").write_text('\ninclude ( "..\\\\w.wag" )\nWagon ( ORTSDavis_A ( 999 ) )')
    kind = read_vehicle_type(tmp_path / "w.wag", problems)
    assert (kind.file.wagon.davis_a, kind.file.wagon.mass_kg, kind.path.parent) == (999, 50e3, tmp_path)


def test_a_geared_railcar_starts_on_a_bank_and_goes_up_through_its_gears(tmp_path):
    drive = Drive(tmp_path, ["railcar"], plain_line(gradient=0.02)).set(reverser=1, throttle=1).run(90)
    assert drive.now.speed_mps > 15
