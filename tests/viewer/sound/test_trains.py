"""The built-in sounds follow what the trains are doing."""

import shutil

import numpy as np
import pytest
from pytest import approx

from assets.railway.alignment import left, straight
from runactivity.formats.plain_text import read_text
from runactivity.simulator.activity.commands import ChangeCab, Uncouple
from tests.support import stock
from tests.support.layouts import Move, Other, plain_line
from tests.support.listening import RATE, level_at, strongest_hz


def pulse_hz(samples, low, high):
    """The rate at which the level rises and falls."""
    treble = np.abs(np.diff(samples))
    return strongest_hz(treble - treble.mean(), low, high)


def band(samples, low, high):
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) / len(samples)
    return np.linalg.norm(spectrum[(hertz > low) & (hertz < high)])


@pytest.mark.parametrize(("vehicle", "note"), [("electric", 310), ("diesel", 470), ("railcar", 660), ("steam", 520)])
def test_the_horn_sounds_while_it_is_held(listen, vehicle, note):
    drive, ear = listen(vehicle)
    levels = []
    for horn in (0, 1, 0):
        drive.set(horn=horn)
        levels.append(level_at(ear.hear(1.0)[-RATE // 2 :], note))
    assert levels[1] > 10 * max(levels[0], levels[2])


def test_a_train_that_has_long_stood_still_is_heard_to_hoot(listen):
    drive, ear = listen("electric", braked=True)
    drive.run(60)
    ear.stand(20).hear(3.5)
    drive.set(horn=1)
    assert level_at(ear.hear(0.3), 310) > 0.02


def test_a_diesels_note_follows_its_speed_and_dies_with_it(listen):
    drive, ear = listen("diesel")
    idle_hz, idle_rpm = pulse_hz(ear.hear(1.5)[RATE // 2 :], 20, 120), drive.engine.rpm
    drive.set(throttle=1).run(20)
    assert pulse_hz(ear.hear(1.5)[RATE // 2 :], 20, 120) / idle_hz == approx(drive.engine.rpm / idle_rpm, rel=0.03)
    drive.set(throttle=0, engine=0).run(20)
    assert ear.hear(5)[-RATE // 2 :].std() < 0.001


@pytest.mark.parametrize("speed_mps", [4, 12, 25])
def test_a_steam_engine_beats_four_times_a_turn(listen, speed_mps):
    drive, ear = listen("steam", "tender")
    drive.set(reverser=0.15, throttle=1)
    heard = np.concatenate([(drive.rolling_at(speed_mps), ear.hear(0.1))[1] for _ in range(30)])
    turns_hz = speed_mps * drive.train.spec.engines["revolutions_per_m"][0]
    assert pulse_hz(heard, 2.5 * turns_hz, 30) == approx(4 * turns_hz, rel=0.04)


def test_rolling_grows_louder_with_speed(listen):
    drive, ear = listen(stock.engine("None"), "coach")
    levels = [(drive.rolling_at(speed_mps), ear.hear(1.5).std())[1] for speed_mps in (0, 3, 10, 30)]
    assert levels[0] < 1e-4
    assert (np.diff(levels) > 0.3 * np.array(levels[:-1])).all()


def test_flanges_sing_only_in_a_sharp_curve(listen):
    drive, ear = listen(
        "railcar", layout=plain_line(900, start_m=100, plan=[straight(300), left(150, 300), straight(300)])
    )
    drive.rolling_at(10)
    straight_on = band(ear.hear(2), 2900, 2960)
    drive.run(25)
    assert band(ear.hear(2), 2900, 2960) > 5 * straight_on


def test_brakes_squeal_as_the_train_stops_and_hiss_as_they_come_off(listen):
    drive, ear = listen(stock.engine("None"), braked=True)
    drive.set(train_brake=0.9).run(10)
    assert ear.hear(0.5).std() < 0.001
    drive.rolling_at(2)
    assert strongest_hz(ear.hear(1), 800) in (approx(1120, abs=10), approx(2260, abs=10))
    drive.run(5).set(train_brake=0)
    assert band(ear.hear(4)[-RATE:], 3000, 6000) > 0.002


def test_another_train_is_heard_and_half_as_loud_from_the_cab(listen):
    layout = plain_line()
    _, ear = listen(stock.engine("None"), layout=layout, parked=[(["diesel"], layout.main, 2060)])
    inside = ear.hear(3.5)[RATE // 2 :].std()
    assert inside > 0.002
    assert inside / ear.stand().hear(3.5)[RATE // 2 :].std() == approx(0.5, rel=0.05)


def test_a_train_in_traffic_is_heard_to_come_and_go(listen):
    layout = plain_line(6000, start_m=3000)
    other = layout.railway.track(layout.main.line, 0, 6000, 4.5)
    drive, ear = listen(stock.engine("None"), layout=layout, traffic=[Other("passing", [Move([other], 100, 5990)])])
    levels = []
    for _ in range(24):
        levels.append(ear.hear(0.3)[-RATE // 10 :].std())
        drive.run(10)
    assert max(levels) > 0.003 > 30 * max(levels[0], levels[-1])


def test_uncoupling_clanks_and_the_engine_runs_on_through_a_change_of_cab(listen):
    drive, ear = listen("electric", "van", braked=True)
    steady = ear.hear(1)[RATE // 2 :].std()
    drive.simulator.advance(0, [Uncouple(0)])
    assert band(ear.hear(0.6), 2000, 5000) > 5 * band(ear.hear(2)[-RATE // 2 :], 2000, 5000)
    drive.simulator.advance(0, [ChangeCab()])
    assert ear.hear(0.5)[: RATE // 2 // 441 * 441].reshape(-1, 441).std(axis=1).min() > 0.4 * steady


def test_a_long_train_passing_at_full_power_with_every_noise_does_not_clip(listen):
    drive, ear = listen(*["diesel"] * 3, *["hopper"] * 40, weather=True, settings={"volume": 1.0})
    drive.set(reverser=1, throttle=1, horn=1, bell=1, sander=1).run(12).rolling_at(30)
    assert 0.3 < np.abs(ear.stand(2.5, 40).hear_both_ears(6)).max() < 1


@pytest.mark.parametrize(("folder", "borrows"), [("Velaro", False), ("NALW_P42", True)])
def test_real_engines_hum_and_hoot_with_their_own_waves_or_borrowed_ones(listen, content, tmp_path, folder, borrows):
    source = content / "TRAINS/TRAINSET" / folder
    (tmp_path / "TRAINS/TRAINSET").mkdir(parents=True)
    shutil.copytree(source, tmp_path / "TRAINS/TRAINSET/own", ignore=shutil.ignore_patterns("*.ace", "*.s"))
    drive, ear = listen(read_text(min(source.glob("*.eng"))).replace("Engine (", "\nEngine ("))
    quiet = ear.hear(1).std()
    drive.set(horn=1)
    heard = ear.hear(1)
    assert heard.std() > 1.5 * quiet > 0.002
    assert (min(level_at(heard, hertz) for hertz in (310, 370)) > 0.03) == borrows
