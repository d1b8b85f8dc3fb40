import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.railway.alignment import right, straight
from runactivity.simulator.physics.records import CONTROL_NAMES
from tests.support.layouts import Drive, plain_line
from tests.support.stock import NO_RESISTANCE, engine, wagon

G = 9.81
FREE_ENGINE, FREE_WAGON = engine(body=NO_RESISTANCE), wagon(NO_RESISTANCE)


def momentum(*trains):
    return sum((train.spec.bodies["mass_kg"] * train.state.bodies["speed_mps"]).sum() for train in trains)


def energy(drive):
    """Kinetic, potential, and what the couplers' springs hold."""
    spec, bodies = drive.train.spec.bodies, drive.bodies
    heights_m = drive.train.way.points_at(bodies["position_m"])[0][:, 1]
    squeeze_m = (np.abs(-np.diff(bodies["position_m"]) - spec["spacing_m"][:-1]) - spec["free_m"][:-1]).clip(0)
    return (spec["mass_kg"] * (bodies["speed_mps"] ** 2 / 2 + G * heights_m)).sum() + (
        spec["stiffness"][:-1] * squeeze_m**2
    ).sum() / 2


@pytest.mark.parametrize("wagons", [0, 30])
def test_a_free_train_gains_the_speed_of_its_fall_whatever_its_mass(tmp_path, wagons):
    drive = Drive(tmp_path, [FREE_ENGINE] + [FREE_WAGON] * wagons, plain_line(gradient=-0.01))
    drive.until(lambda: drive.now.distance_m >= 500, step_s=0.02)
    assert drive.now.speed_mps == pytest.approx(math.sqrt(2 * G * 5), rel=0.002)


def test_work_done_at_the_rail_is_energy_gained_plus_what_resistance_took(tmp_path):
    drive = Drive(tmp_path, [engine()] + [wagon()] * 10, plain_line(gradient=0.01)).set(reverser=1, throttle=1)
    before_j, work_j = energy(drive), 0.0
    for _ in range(1500):
        work_j += (drive.run(0.1).now.tractive_n - drive.now.resistance_n) * drive.now.speed_mps * 0.1
    assert energy(drive) - before_j == pytest.approx(work_j, rel=0.003)


def test_resistance_follows_davis(tmp_path):
    drive = Drive(tmp_path, [engine()]).rolling_at(30).run(0.02)
    assert drive.now.resistance_n == pytest.approx(600 + 6 * 30 + 0.6 * 900)


@pytest.mark.parametrize(
    ("friction", "at_rest_n", "at_20_n"),
    [
        ("982.7N/m/s -0.05 1.4mph 3.689N/m/s 1.759", 1380, 983 + 11.86 * 20 + 1.256 * 400),
        ("100 1 -1mph 0 1", 2307, 1153.4 + 49.358 * 20 + 1.1133 * 400),
    ],
)
def test_msts_friction(tmp_path, friction, at_rest_n, at_20_n):
    drive = Drive(tmp_path, [engine(body=f"ORTSDavis_A ( 0 ) Friction ( {friction} )")])
    assert drive.run(0.02).now.resistance_n == pytest.approx(at_rest_n, rel=0.01)
    assert drive.rolling_at(20).run(0.02).now.resistance_n == pytest.approx(at_20_n, rel=0.01)


@pytest.mark.parametrize("setting", ["curve_resistance", "tunnel_resistance"])
def test_curves_and_tunnels_hold_a_train_back_only_if_asked(tmp_path, setting):
    layout = plain_line(start_m=100, plan=[right(1000, 400)])
    layout.main.tunnels = [(50.0, 900.0)]
    off, on = (
        Drive(tmp_path / str(on), [engine()], layout, {setting: on}).rolling_at(8).run(0.02).now.resistance_n
        for on in (False, True)
    )
    assert off == pytest.approx(600 + 48 + 0.6 * 64)
    assert on > off + 50


def test_a_braked_train_stands_on_a_grade_without_creep_and_rolls_when_released(tmp_path):
    drive = Drive(tmp_path, [engine()] + [wagon()] * 20, plain_line(gradient=0.025), braked=True)
    before_m = drive.bodies["position_m"].copy()
    assert np.array_equal(drive.run(600).bodies["position_m"], before_m)
    assert drive.set(train_brake=0).run(60).now.speed_mps < -3


def test_a_standing_start_takes_up_the_slack_car_by_car(tmp_path):
    drive, started = Drive(tmp_path, [engine()] + [wagon()] * 20).set(reverser=1, throttle=0.5), np.zeros(21)
    for tick in range(1, 1000):
        started[(started == 0) & (drive.run(0.02).bodies["speed_mps"] > 0)] = tick
    assert started.all()
    assert (np.diff(started) > 0).all()


def test_two_hundred_vehicles_run_in_and_out_and_settle(tmp_path):
    drive = Drive(tmp_path, [engine()] * 3 + [wagon()] * 200).set(reverser=1, throttle=1).run(200)
    assert drive.bodies["coupler_n"][:-1].min() > 0
    assert np.ptp(drive.bodies["speed_mps"]) < 0.3
    assert drive.bodies["coupler_n"][2] == pytest.approx(600e3 * 10_000 / 10_300, rel=0.15)
    drive.set(throttle=0, engine_brake=1).run(150)
    assert drive.bodies["coupler_n"][2] < -100e3


def test_momentum_is_kept_through_coupling(tmp_path):
    layout = plain_line()
    unbraked = wagon(f"{NO_RESISTANCE} MaxBrakeForce ( 0 )")
    rolling = engine(body=f"{NO_RESISTANCE} MaxBrakeForce ( 0 )")
    drive = Drive(tmp_path, [rolling], layout, parked=[([unbraked] * 3, layout.main, 2100)]).rolling_at(2).run(90)
    assert len(drive.simulator.state.traffic.trains) == 1
    assert momentum(drive.train) == pytest.approx(100e3 * 2, rel=1e-6)
    assert drive.now.speed_mps == pytest.approx(2 * 100 / 250, rel=1e-6)
    assert (drive.recording.outcome, drive.recording.collisions) == (None, 0)


@pytest.mark.parametrize("breaking", [False, True])
def test_a_coupler_breaks_only_if_asked_and_then_both_halves_stop_themselves(tmp_path, breaking):
    weak = wagon("Coupling ( Spring ( Break ( 60kN 60kN ) ) ) Coupling ( Spring ( Break ( 1e7 1e7 ) ) )")
    drive = Drive(tmp_path, [engine(), wagon(), weak, *[wagon()] * 10], settings={"breaking_couplers": breaking})
    trains = list(drive.rolling_at(10).set(reverser=1, throttle=1).run(120).simulator.state.traffic.trains.values())
    assert [len(train.spec.vehicles) for train in trains] == ([3, 10] if breaking else [13])
    assert all(train.state.bodies["speed_mps"].any() != breaking for train in trains)


@pytest.mark.parametrize(
    ("kph", "accidents", "outcome"), [(12, "end", None), (20, "end", "failed"), (20, "warn", None)]
)
@pytest.mark.parametrize("obstacle", ["buffer stop", "STATIC"])
def test_hitting_something_at_over_15_kph_ends_the_run(tmp_path, obstacle, kph, accidents, outcome):
    layout = plain_line(start_m=60)
    parked = [([wagon()], layout.main, 20)] * (obstacle == "STATIC")
    drive = (
        Drive(tmp_path, [FREE_ENGINE], layout, {"accidents": accidents}, parked=parked).rolling_at(-kph / 3.6).run(25)
    )
    assert (drive.recording.outcome, drive.recording.collisions) == (outcome, kph > 15)
    assert any(f"hit {'the ' * (not parked)}{obstacle}" in notice.text for notice in drive.recording.notices) == (
        kph > 15
    )


@pytest.mark.parametrize(
    ("share", "limit_kph", "outcome"), [(0.97, 60, None), (1.03, 60, "failed"), (1.2, 200, None), (1.25, 200, "failed")]
)
def test_a_vehicle_overturns_when_its_weight_falls_outside_the_rail(tmp_path, share, limit_kph, outcome):
    tipping_mps = math.sqrt(G * 200 * (1.435 / 2 / 2.0 + 0.064 / 1.435))
    layout = plain_line(start_m=10, plan=[straight(100), right(200, 200), straight(2000)])
    layout.railway.limit(layout.main, 5, limit_kph)
    drive = (
        Drive(tmp_path, [engine(body=f"{NO_RESISTANCE} CentreOfGravity ( 0 2 0 )")], layout)
        .rolling_at(share * tipping_mps)
        .run(15)
    )
    assert drive.recording.outcome == outcome


SYSTEMS = ["air_single_pipe", "air_twin_pipe", "ep", "vacuum_single_pipe", "air_piped"]
own_wagons = st.builds(
    "Mass ( {}t ) Size ( 3 4 {} ) BrakeSystemType ( {} ) MaxApplicationRate ( {} ) EmergencyResCapacity ( {} )".format,
    *(st.sampled_from(choices) for choices in ([1, 20, 130], [2, 15, 30], SYSTEMS, [0.5, 60], [0.1, 30])),
).map(wagon)
consists = st.lists(
    st.one_of(own_wagons, st.sampled_from(["coach", "hopper", "-diesel", "emu_middle", "tender"])), max_size=25
)
leaders = st.sampled_from(
    ["diesel", "electric", "steam", "railcar", "emu_cab", engine(body="BrakeSystemType ( vacuum_single_pipe )")]
)
movements = st.lists(
    st.tuples(
        st.sampled_from(CONTROL_NAMES[:5] * 5 + CONTROL_NAMES),
        st.sampled_from([-1, 0, 0.4, 0.9, 1]),
        st.sampled_from([0.1, 2, 9]),
    ),
    min_size=5,
    max_size=25,
)


@given(leaders, consists, movements, st.sampled_from([0.0, -0.02, 0.03]), st.booleans())
def test_no_levers_give_a_nan_a_negative_pressure_or_energy_from_nowhere(
    tmp_path_factory, leader, vehicles, moves, gradient, breaking
):
    layout = plain_line(gradient=gradient, start_m=9000)
    drive = Drive(
        tmp_path_factory.mktemp("run"), [leader, *vehicles], layout, {"accidents": "warn"}, weather=int(breaking)
    )
    allowed_j, owners = energy(drive) + 1000, drive.train.spec.engines["vehicle"]
    for control, value, seconds in moves:
        drive.set(**{control: value})
        for _ in range(round(seconds * 50)):
            drive.run(0.02)
            allowed_j += 0.02 * (drive.train.state.engines["force_n"] * drive.bodies["speed_mps"][owners]).sum() + 5
        for rows in (drive.bodies, drive.train.state.engines):
            assert all(np.isfinite(rows[name]).all() for name in rows.dtype.names)
            assert all((rows[name] >= 0).all() for name in rows.dtype.names if name.endswith("_pa"))
        assert energy(drive) <= allowed_j
