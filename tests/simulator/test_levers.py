import pytest

from runactivity.simulator.commands import PushLever
from tests.support.layouts import Drive


def push(drive, control, direction, seconds=0.02):
    drive.simulator.advance(round(seconds * 50), [PushLever(control, direction)])
    drive.simulator.advance(0, [PushLever(control, 0)])
    return drive.now.controls[control]


def test_a_notched_lever_moves_one_notch_however_long_it_is_held(tmp_path):
    drive = Drive(tmp_path, ["diesel"])
    assert [push(drive, "throttle", way, 2) for way in (1, 1, -1, -1, -1)] == [0.125, 0.25, 0.125, 0, 0]


def test_a_smooth_lever_moves_five_steps_a_second(tmp_path):
    drive = Drive(tmp_path, ["electric"])
    assert push(drive, "throttle", 1, 2) == pytest.approx(2 * 5 * 0.05, abs=0.02)
    assert push(drive, "throttle", -1, 9) == 0


def test_a_held_brake_goes_all_the_way_to_release_but_never_into_emergency(tmp_path):
    drive = Drive(tmp_path, ["electric"], braked=True)
    assert push(drive, "train_brake", -1, 5) == 0
    assert push(drive, "train_brake", 1, 10) == pytest.approx(0.9, abs=1e-4)
    assert not drive.now.valve_emergency


def test_throttle_and_dynamic_brake_lock_each_other_out(tmp_path):
    drive = Drive(tmp_path, ["electric"]).set(throttle=0.5, dynamic_brake=1)
    assert drive.now.controls.dynamic_brake == 0
    assert drive.recording.notices[-1].text == "Close the throttle first"
    assert drive.set(throttle=0, dynamic_brake=1).set(throttle=1).now.controls.throttle == 0
