import itertools
import math

import numpy as np
import pytest

from runactivity.request import RunRequest
from runactivity.viewer.cameras.camera import Steering
from tests.support.layouts import Move, Other, plain_line, write_activity
from tests.support.viewing import viewing

NAMES = ("cab", "head_out", "head_out_back", "front", "rear", "trackside", "platform", "passenger", "brakeman", "free")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """A train at speed, northward, and another standing far up the line."""
    layout = plain_line(6000, start_m=200)
    other = Other("Far", [Move([layout.main], 5000, 5900)])
    activity = write_activity(tmp_path_factory.mktemp("line"), layout, ["diesel", "coach", "coach"], traffic=[other])
    with viewing(RunRequest(activity, headless=True, autopilot=True), view_distance_m=300) as photographer:
        photographer.session.advance(30 * 50)
        photographer.draw()
        yield photographer


@pytest.fixture
def viewer(running):
    for name in NAMES:
        running.viewer.cameras.choose(name)
        running.viewer.desk.act("reset_view")
    running.viewer.cameras.choose("cab")
    running.viewer.frame(Steering())
    return running.viewer


def look(viewer, *actions, **steering):
    for action in actions:
        viewer.desk.act(action)
    return viewer.frame(Steering(**{"elapsed_s": 10.0} | steering)).view


def middles(viewer):
    train = viewer.cameras.train
    return train.way.points_at(train.state.bodies["position_m"].copy())


@pytest.mark.parametrize("name", NAMES)
def test_no_camera_can_be_steered_under_the_ground(viewer, name):
    viewer.cameras.choose(name)
    for up, ahead, tilt in itertools.product((-5, 0), (-3, 3), (-2, 2)):
        view = look(viewer, up=up, ahead=ahead, tilt=tilt, right=0.3)
        assert view.eye[1] > viewer.world.ground.height_at(view.eye[0], view.eye[2]) + 0.5
        assert np.linalg.norm(view.forward) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "sense", "vehicle"), [("cab", 1, 0), ("head_out", 1, 0), ("head_out_back", -1, 0), ("brakeman", 1, 0)]
)
def test_those_on_the_engine_look_along_the_line(viewer, name, sense, vehicle):
    view, (points, tangents) = look(viewer, f"camera_{name}"), middles(viewer)
    assert view.forward @ tangents[vehicle] * sense > 0.9
    assert math.dist(view.eye, points[vehicle]) < 13
    assert view.in_cab == (name == "cab")


def test_a_passenger_has_a_seat_on_each_side_of_each_coach_and_none_on_the_engine(viewer):
    views = [
        look(viewer, action) for action in ("camera_passenger", "next_seat", "camera_passenger", "camera_passenger")
    ]
    assert [view.inside for view in views] == [1, 1, 2, 1]
    assert math.dist(views[0].eye, views[1].eye) > 0.5


def test_the_outside_camera_steps_along_the_train_and_stops_at_its_end(viewer):
    def watched(*actions):
        pixels, _ = look(viewer, *actions).project(middles(viewer)[0], 640, 360)
        return int(np.abs(pixels[:, 0] - 320).argmin())

    steps = ["camera_front", "vehicle_behind", "last_vehicle", "vehicle_behind", "vehicle_ahead", "first_vehicle"]
    assert [watched(step) for step in steps] == [0, 1, 2, 2, 1, 0]


@pytest.mark.parametrize("name", ["cab", "front"])
def test_between_ticks_the_eye_moves_evenly(running, viewer, name, monkeypatch):
    viewer.cameras.choose(name)
    now_s, eyes = [1e6], []
    monkeypatch.setattr("time.perf_counter", lambda: now_s[0])
    viewer.updater.update()
    for _ in range(40):
        now_s[0] += 1 / 144
        viewer.updater.update()
        eyes.append(look(viewer).eye)
    speed_mps = viewer.desk.snapshot.player.state.whole["speed_mps"][0]
    assert speed_mps > 5
    assert np.linalg.norm(np.diff(eyes[5:], axis=0), axis=1) * 144 == pytest.approx(speed_mps, rel=0.03)
    viewer.updater._due_s = 0.0
    monkeypatch.undo()
    viewer.updater.refresh()


def test_an_earlier_free_view_is_recalled(viewer):
    first = look(viewer, "camera_free", ahead=2)
    look(viewer, "camera_rear")
    look(viewer, "camera_free")
    assert look(viewer, "earlier_free_view").eye == pytest.approx(first.eye)


def test_a_distant_train_is_followed_and_the_cab_key_comes_home(running, viewer):
    look(viewer, "next_train")
    running.draw()
    assert viewer.cameras.train.name.startswith("Far")
    assert math.dist(look(viewer).eye, middles(viewer)[0][0]) < 40
    assert look(viewer, "camera_cab").in_cab
