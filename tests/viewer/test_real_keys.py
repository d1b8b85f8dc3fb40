"""Under Xvfb. Each scene is played in one process that is kept for them all."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from runactivity.request import RunRequest
from tests.support.layouts import passing_loop, plain_line, write_activity
from tests.support.seat import needs_screen, seated, theatre

pytestmark = needs_screen
TRAINS = {"electric": ["electric", "coach"], "diesel": ["diesel", "coach"], "steam": ["steam", "tender", "steam"]}


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    with theatre(tmp_path_factory.mktemp("home")) as play:
        yield play


def start_from_cold(seat, kind):
    if kind == "electric":
        assert "pantograph is down" in seat.messages
        seat.press("p")
        seat.until(lambda: "circuit breaker is open" in seat.messages, most_s=30)
        seat.press("o")
    elif kind == "diesel":
        assert "engine is stopped" in seat.messages
        seat.press("shift+y")
    else:
        assert "boiler pressure is too low" in seat.messages
    seat.until(lambda: "reverser is in neutral" in seat.messages, most_s=3000)


def drive_and_stop(seat, kind):
    seat.hold("w", 8 if kind == "steam" else 0.1)
    seat.press("d")
    assert "train brake is on" in seat.messages
    seat.press("ctrl+semicolon")
    seat.until(lambda: seat.cab.train.state.bodies["cylinder_pa"].max() < 1e4)
    seat.press(*"dddddddd")
    seat.until(lambda: seat.cab.speed_mps > 3)
    heading = np.sign(seat.cab.now.speed_mps)
    seat.press("ctrl+a")
    seat.press(*["apostrophe"] * 3)
    seat.hold("apostrophe", 3)
    seat.until(lambda: seat.cab.speed_mps == 0, most_s=60)
    return heading


def there_and_back(activity, kind):
    with seated(activity, cold_start=True) as seat:
        start_from_cold(seat, kind)
        out = drive_and_stop(seat, kind)
        seat.settle()
        cab_before = seat.viewer.cameras.view
        seat.press("ctrl+e")
        seat.settle()
        assert np.linalg.norm(seat.viewer.cameras.view.eye - cab_before.eye) > 10
        is_turned = seat.viewer.cameras.view.forward @ cab_before.forward < 0
        assert drive_and_stop(seat, kind) == (-out if is_turned else out)
        return is_turned


@pytest.mark.parametrize("kind", TRAINS)
def test_a_train_is_started_from_cold_driven_stopped_and_driven_from_the_other_end(play, tmp_path, kind):
    activity = write_activity(tmp_path, plain_line(3000, start_m=1000), TRAINS[kind])
    assert play(there_and_back, activity, kind) == (kind != "steam")


def drag_the_throttle(request, keys):
    with seated(request, driving_display=False) as seat:
        seat.press("w", *keys)
        cabs = seat.viewer.cabs
        grip = next(grip for grip in cabs.form.grips() if grip.switch.control == "throttle")
        seat.drag(grip.middle, *(0.6 * np.array(grip.travel)))
        commands = [command for _, command in seat.session.simulator.state.commands]
        return type(cabs.form).__name__, seat.cab.controls.throttle, commands[-1].value


@pytest.mark.parametrize(("keys", "form"), [((), "SolidCab"), (("alt+1",), "FlatCab")])
def test_a_lever_is_dragged_in_a_built_in_cab_and_the_drag_is_a_command(play, tmp_path, keys, form):
    shown, throttle, logged = play(
        drag_the_throttle, write_activity(tmp_path, plain_line(1000, start_m=100), ["diesel"]), keys
    )
    assert (shown, logged) == (form, throttle)
    assert 0.2 < throttle < 0.9


def test_a_lever_is_dragged_in_the_velaro(play, tmp_path, content):
    path = write_activity(tmp_path, plain_line(2000, start_m=500)).parents[1] / "PATHS/test.pat"
    request = RunRequest(path=path, consist=content / "TRAINS/CONSISTS/Velaro Single.con", installs=(content,))
    assert 0.2 < play(drag_the_throttle, request, ())[1] < 0.9


def roll_between_keys(activity):
    with seated(activity) as seat:
        seat.do("keydown", "bracketleft", "keydown", "bracketright", "keyup", "bracketleft")
        before = seat.cab.controls.engine_brake
        seat.run(2)
        seat.do("keyup", "bracketright")
        return seat.cab.controls.engine_brake - before


def test_a_lever_follows_the_key_that_is_still_held_when_the_opposite_one_is_let_go(play, tmp_path):
    assert play(roll_between_keys, write_activity(tmp_path, plain_line(1000, start_m=100), ["diesel"])) > 0.1


def work_the_windows(activity):
    with seated(activity) as seat:
        seat.press("F9", "F8", "ctrl+m")
        seat.run(1)
        seat.click_in("operations", "Vehicle 2")
        seat.click_in("operations", "Handbrake off")
        assert seat.snapshot.player.state.bodies["handbrake"].tolist() == [0, 0, 1]
        seat.click_in("operations", "Coupler 1")
        assert [len(train.spec.vehicles) for train in seat.snapshot.trains] == [2, 1]

        switch = seat.snapshot.outlook.switch_ahead
        seat.click_in("switches", "Ahead")
        assert seat.snapshot.outlook.switch_ahead.text != switch.text
        seat.press("g")
        assert seat.snapshot.outlook.switch_ahead.text == switch.text

        before = seat.viewer.hud.windows["switches"].left
        scale = seat.viewer.desk.overlay.scale
        seat.drag(((before + 50) * scale, (seat.viewer.hud.windows["switches"].top + 10) * scale), -100, 0)
        assert seat.viewer.hud.windows["switches"].left == pytest.approx(before - 100 / scale, abs=2)


def test_the_mouse_sets_a_handbrake_uncouples_throws_a_switch_and_moves_a_window(play, tmp_path):
    play(work_the_windows, write_activity(tmp_path, passing_loop(), ["diesel", "coach", "coach"]))


def click_in_the_world(activity):
    with seated(activity, driving_display=False, driving_aid=False) as seat:
        seat.press("ctrl+m", "2")
        seat.run(1)
        before = seat.viewer.cameras.view
        seat.drag((300, 200), -60, 0, button=3)
        seat.do("click", 4)
        assert np.linalg.norm(seat.viewer.cameras.view.eye - before.eye) > 5
        assert seat.viewer.cameras.view.field_of_view_deg < before.field_of_view_deg

        def click_on(point, key):
            seat.viewer.cameras.go_to(point[0], point[2])
            seat.do("keydown", key)
            seat.point(*seat.viewer.cameras.view.project(point[None], 640, 360)[0][0])
            seat.do("click", 1, "keyup", key)

        train, places = seat.snapshot.player, seat.viewer.desk.places
        click_on(train.way.points_at(train.state.bodies["position_m"][1:].mean(keepdims=True))[0][0], "u")
        assert [len(train.spec.vehicles) for train in seat.snapshot.trains] == [2, 1]
        lay = seat.snapshot.signalling.switches[places.junctions[1]]
        click_on(places.junction_points[1], "alt")
        assert seat.snapshot.signalling.switches[places.junctions[1]] != lay, seat.messages


def test_the_mouse_turns_and_zooms_the_view_and_picks_a_coupler_and_a_switch_in_it(play, tmp_path):
    play(click_in_the_world, write_activity(tmp_path, passing_loop(), ["diesel", "coach", "coach"]))


def pause_rebind_save_and_rewind(activity):
    with seated(activity) as seat:
        seat.press("Escape", "Escape")  # The first closes the briefing.
        assert seat.viewer.updater.paused
        seat.press("Down", "Down", "Down", "Return")
        seat.click_in("settings", "Imperial")
        seat.click_in("settings", "Keys")
        seat.click_in("help", "horn_hold")
        seat.press("shift+j", "Escape", "Escape", "Escape")
        assert not seat.viewer.updater.paused
        seat.do("keydown", "space")
        assert seat.cab.controls.horn == 0
        seat.do("keyup", "space", "keydown", "shift+j")
        assert seat.cab.controls.horn == 1  # In the first frame after the key, and with no tick between.
        seat.do("keyup", "shift+j")

        seat.run(45)
        seat.press("F2")
        seat.session.saver.wait()
        seat.press("F3")
        assert 10 <= seat.snapshot.tick / 50 <= 15
        home = Path(os.environ["XDG_CONFIG_HOME"])
        return json.loads((home / "highball/settings.json").read_text()), list(home.glob("highball/saves/**/*.*"))


def test_the_menu_pauses_a_key_is_changed_and_the_run_is_saved_and_rewound(play, tmp_path):
    stored, saves = play(pause_rebind_save_and_rewind, write_activity(tmp_path, plain_line(1000, start_m=100)))
    assert (stored["units"], stored["keys"], len(saves)) == ("imperial", {"horn_hold": "shift-j"}, 1)
