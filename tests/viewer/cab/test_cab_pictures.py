"""What is seen in a cab, measured in pixels."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.mesh import FULL_BRIGHT, Mesh, Paint
from runactivity.content.cabs import has_rear_cab, own_cabs
from runactivity.formats.cab_view import KINDS
from runactivity.formats.problems import Problems
from runactivity.formats.shape_animation import Keys
from runactivity.formats.shape_writer import write_shape
from runactivity.request import RunRequest
from runactivity.simulator.activity.commands import ChangeCab
from runactivity.viewer.cab.flat_cab import FlatCab
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.cab.hand import Hold
from runactivity.viewer.cab.readings import EFFORTS, MEASURES, SHARES, STATES
from runactivity.viewer.cab.solid_cab import SolidCab
from tests.support.cabs import (
    BLUE,
    FRONT,
    GREEN,
    GREY,
    RED,
    at_midnight,
    cab_file,
    engine_with_cab,
    paint,
    player,
    work,
)
from tests.support.layouts import plain_line, write_activity
from tests.support.sessions import session_of
from tests.support.viewing import viewing

FOUR_BY_THREE = {"window_width": 640, "window_height": 480, "view_distance_m": 300}
SWITCH = "TwoState ( Type ( {} X ) Position ( {} 400 40 40 ) Graphic ( {} ) NumFrames ( 2 2 1 ) MouseControl ( 1 ) )"


def pixels(photographer):
    return np.asarray(photographer.picture(), int)


def where(picture, colour):
    """The x and the y of each pixel of that colour."""
    return np.nonzero(np.abs(picture - colour[:3]).sum(axis=2) < 60)[::-1]


def needle_deg(picture, hub, length):
    """The direction, clockwise from 12 o'clock, that is brightest all the way out from the hub."""
    angles, reaches = np.radians(np.arange(360))[:, None], np.linspace(0.35, 1, 12) * length
    x, y = hub[0] + reaches * np.sin(angles), hub[1] - reaches * np.cos(angles)
    brightness = np.sort(picture.sum(axis=2)[y.astype(int), x.astype(int)], axis=1)[:, :6].mean(axis=1)
    return math.degrees(np.angle((np.exp(1j * angles[:, 0]) * (brightness > 0.9 * brightness.max())).sum()))


def apart_deg(one, other):
    return abs((one - other + 180) % 360 - 180)


def drive(photographer, seconds):
    work(photographer, seconds, reverser=1, train_brake=0, engine_brake=0, throttle=1)
    return 3.6 * abs(player(photographer).state.whole["speed_mps"][0])


def place_of(cabs, control):
    return next(grip.middle for grip in cabs.form.grips() if grip.switch.control == control)


def test_each_kind_of_control_is_drawn_where_and_as_its_file_says(tmp_path):
    request, folder = engine_with_cab(
        tmp_path,
        SWITCH.format("HORN", 20, "two.ace"),
        "Dial ( Type ( THROTTLE DIAL ) Position ( 197 300 6 40 ) Graphic ( needle.ace )"
        " ScalePos ( 0 180 ) Pivot ( 40 ) )",
        "Gauge ( Type ( THROTTLE GAUGE ) Position ( 300 300 10 100 ) Style ( SOLID ) Orientation ( 1 )"
        " DirIncrease ( 1 ) PositiveColour ( 1 ControlColour ( 255 0 255 ) ) )",
        "Gauge ( Type ( THROTTLE GAUGE ) Position ( 400 300 100 10 ) Style ( POINTER ) Area ( 0 0 4 10 )"
        " Graphic ( pointer.ace ) )",
        "Digital ( Type ( THROTTLE DIGITAL ) Position ( 500 400 100 40 ) ScaleRange ( 0 100 ) ORTSFont ( 20 )"
        " Justification ( 3 ) PositiveColour ( 1 ControlColour ( 0 255 255 ) ) )",
        "DialClock ( Type ( CLOCK X ) Hours ( Position ( 97 300 6 40 ) Graphic ( hand.ace ) Pivot ( 40 ) ) )",
        "ScreenDisplay ( Type ( ORTS_ETCS X ) Position ( 330 410 100 60 ) )",
    )
    paint(folder / "two.ace", [[RED, GREEN]])
    for name, colour in (("needle", BLUE), ("pointer", (255, 255, 0, 255)), ("hand", (0, 0, 0, 255))):
        paint(folder / f"{name}.ace", [[colour]], (6, 40))
    with viewing(request, **FOUR_BY_THREE) as photographer:
        assert tuple(pixels(photographer)[420, 40]) == pytest.approx(RED[:3], abs=30)
        work(photographer, throttle=0.5, horn=1)
        cab = pixels(photographer) * (np.arange(480) > 245)[:, None, None] + 99 * (np.arange(480) <= 245)[:, None, None]
        assert not [problem for problem in photographer.session.simulator.problems if problem.file.endswith(".cvf")]

    def bounds(colour):
        x, y = where(cab, colour)
        return pytest.approx((x.min(), y.min(), x.max() + 1, y.max() + 1), abs=1.5)

    assert bounds(GREEN) == (20, 400, 60, 440)
    assert bounds(BLUE) == (200, 337, 240, 343)  # Half way from 12 o'clock to 6 is 3.
    assert bounds((255, 0, 255)) == (300, 350, 310, 400)
    assert bounds((255, 255, 0)) == (448, 300, 452, 310)
    x, y = where(cab, (0, 255, 255))
    assert 560 < x.min() < x.max() < 600
    assert y.mean() == pytest.approx(420, abs=3)
    x, y = where(cab, (0, 0, 0))
    assert apart_deg(math.degrees(math.atan2(x.mean() + 0.5 - 100, 340 - y.mean() - 0.5)), 300) < 2  # Ten o'clock.
    assert (cab[410:470, 330:430] > 240).all(axis=2).any()


def test_a_damaged_control_costs_only_itself_and_gives_a_located_problem(tmp_path):
    request, folder = engine_with_cab(
        tmp_path,
        SWITCH.format("HORN", 20, "absent.ace"),
        SWITCH.format("TEAPOT", 80, "two.ace"),
        SWITCH.format("BELL", "here", "two.ace"),
        SWITCH.format("BELL", 140, "torn.ace"),
        SWITCH.format("SANDERS", 200, "two.ace"),
    )
    paint(folder / "two.ace", [[RED, GREEN]])
    (folder / "torn.ace").write_bytes((folder / "two.ace").read_bytes()[:30])
    with viewing(request, **FOUR_BY_THREE) as photographer:
        x, _ = where(pixels(photographer)[245:], RED)
        problems = photographer.session.simulator.problems
        assert {problem.line for problem in problems if "leaving out this control" in problem.message} == {3, 4, 5, 6}
        assert (x.min(), x.max()) == (200, 239)
        assert [photographer.viewer.cabs.control_at(x, 420) for x in (40, 220)] == [None, "sander"]


def test_the_night_picture_is_shown_in_the_dark_and_the_lit_one_under_the_cab_light(tmp_path):
    request, folder = engine_with_cab(tmp_path, SWITCH.format("HORN", 20, "two.ace"))
    paint(folder / "two.ace", [[GREY, GREY]])
    paint(folder / "Night/front.ace", [[BLUE]])
    paint(folder / "CabLight/FRONT.ace", [[RED]])
    with viewing(at_midnight(request), **FOUR_BY_THREE) as photographer:
        dark = pixels(photographer)
        work(photographer, cab_light=1)
        lit = pixels(photographer)
    assert (tuple(dark[300, 300]), tuple(lit[300, 300]), tuple(lit[420, 40])) == (BLUE[:3], RED[:3], GREY[:3])
    assert 30 < dark[420, 40, 0] < 100  # It has no night picture, so it is dimmed.


def test_a_side_view_has_its_own_picture_and_direction_and_no_controls(tmp_path):
    views = FRONT + " CabViewFile ( left.ace ) Direction ( 0 -60 0 ) CabViewFile ( gone.ace ) Direction ( 0 60 0 )"
    request, folder = engine_with_cab(tmp_path, SWITCH.format("HORN", 20, "left.ace"), views=views)
    paint(folder / "left.ace", [[GREEN, BLUE]])
    with viewing(request, **FOUR_BY_THREE) as photographer:
        photographer.draw()
        cabs, ahead = photographer.viewer.cabs, photographer.viewer.cameras.view.forward
        cabs.step_view(1)
        assert cabs.viewpoint(45).yaw == 0
        cabs.step_view(-1)
        assert tuple(pixels(photographer)[100, 600]) == pytest.approx(BLUE[:3], abs=30)
        assert np.cross(photographer.viewer.cameras.view.forward, ahead)[1] == pytest.approx(
            math.sin(math.pi / 3), 0.01
        )
        assert not cabs.press(40, 420)


def test_the_speedometer_of_a_built_in_cab_agrees_with_the_simulator_in_3d_and_in_2d(tmp_path):
    request = RunRequest(write_activity(tmp_path, plain_line(5000, start_m=100), ["diesel"]), headless=True)
    with viewing(request, window_width=960, window_height=540, view_distance_m=300) as photographer:
        cabs = photographer.viewer.cabs
        for seconds in (14, 14):
            speed_kph = drive(photographer, seconds)
            # The dial is painted from 0 to 160 km/h over three quarters of a turn, and is straight ahead.
            expected_deg = -135 + 270 * speed_kph / 160
            assert 15 < speed_kph < 125
            for form in (SolidCab, FlatCab):
                picture = pixels(photographer)
                assert isinstance(cabs.form, form)
                red_x, red_y = where(picture[270:, 400:560], (208, 40, 32))
                radius = (red_x.max() + 400 - 480) / 0.94
                hub = 480, 270 + red_y[red_x >= red_x.max() - 1].mean() + 0.5
                assert apart_deg(needle_deg(picture, hub, 0.5 * radius), expected_deg) < 6
                cabs.swap_2d_3d()


def test_the_velaros_needle_agrees_with_the_simulator_and_the_p42_borrows_a_cab(tmp_path, content):
    path = write_activity(tmp_path, plain_line(9000, start_m=500)).parents[1] / "PATHS/test.pat"
    request = RunRequest(path=path, consist=content / "TRAINS/CONSISTS/Velaro Single.con", headless=True)
    with viewing(request, **FOUR_BY_THREE) as photographer:
        at_rest, speed_kph = pixels(photographer), drive(photographer, 60)
        moved = np.maximum(pixels(photographer) - at_rest, 0)
        # Its needle hangs down from the hub, so that the file's 55 to 296 degrees are seen half a turn on.
        assert speed_kph > 40
        assert apart_deg(needle_deg(moved, (490, 328), 24), 180 + 55 + 241 * speed_kph / 350) < 8

    consist = tmp_path / "p42.con"
    consist.write_text("Train ( TrainCfg ( p42 Engine ( UiD ( 0 ) EngineData ( P42_Amtk_3 NALW_P42 ) ) ) )")
    with viewing(replace(request, consist=consist, installs=(content,)), **FOUR_BY_THREE) as photographer:
        photographer.draw()
        cabs, problems = photographer.viewer.cabs, photographer.session.simulator.problems
        assert any("using that of the built-in diesel" in problem.message for problem in problems)
        assert cabs.viewpoint(45).eye_m == pytest.approx((1, 3.862, 8.8))  # As its own .cvf has it.
        assert cabs.control_at(*place_of(cabs, "train_brake")) == "train_brake"


def test_changing_cab_goes_through_2d_3d_rear_and_borrowed_cabs_each_of_which_can_be_driven_from(tmp_path):
    others = ["electric", "steam", "railcar", "emu_cab", "dmu_cab"]
    request, folder = engine_with_cab(tmp_path, others=others)
    (folder / "e_rv.cvf").write_text(cab_file(views="CabViewFile ( no.ace ) Position ( 0 3 -6 ) Direction ( 0 180 0 )"))
    with viewing(request, view_distance_m=300) as photographer:
        photographer.draw()
        cabs, ahead = photographer.viewer.cabs, photographer.viewer.cameras.view.forward
        assert isinstance(cabs.form, FlatCab)
        for looks_back in (True, False, True, False, False, True, False, False):
            photographer.session.advance(1, [ChangeCab()])
            photographer.draw()
            assert isinstance(cabs.form, SolidCab)
            assert (photographer.viewer.cameras.view.forward @ ahead < 0) == looks_back
            for control in ("throttle", "reverser", "train_brake", "engine_brake", "horn"):
                x, y = place_of(cabs, control)
                assert 0 < x < 640
                assert 0 < y < 360
                assert cabs.control_at(x, y) == control
        assert {problem.file[-8:] for problem in photographer.session.simulator.problems} <= {"e_rv.cvf", "n/v0.eng"}


def test_an_engine_whose_only_cab_looks_backward_has_a_rear_cab(tmp_path):
    request, _ = engine_with_cab(tmp_path, views="CabViewFile ( front.ace ) Direction ( 0 -180 0 )", others=["emu_cab"])
    with viewing(request, view_distance_m=300) as photographer:
        assert [has_rear_cab(vehicle.type) for vehicle in player(photographer).spec.vehicles] == [True, False]


def test_a_3d_cab_of_someone_elses_making_has_its_bar_its_door_and_its_night_texture(tmp_path):
    gauge = "Gauge ( Type ( THROTTLE GAUGE ) Style ( SOLID ) PositiveColour ( 1 ControlColour ( 255 0 255 ) ) )"
    seat = "ORTS3DCab ( ORTS3DCabFile ( Cab.s ) ORTS3DCabHeadPos ( 0 3 5 ) )"
    request, _ = engine_with_cab(tmp_path, gauge, body=seat)
    folder, mesh = tmp_path / "TRAINS/TRAINSET/own/CabView3D", Mesh()
    mesh.box((0, 3, 7.5), (9, 9, 1), Paint("wall.ace"))
    mesh.part("throttle:0:50:400-left", (0, 3, 6))
    door = mesh.part("LEFTDOOR", (0, 0, 0))
    door.box((-0.3, 3, 6), (0.1, 0.1, 0.01), Paint("door.ace", lighting=FULL_BRIGHT))
    door.keys = Keys(np.zeros((0, 5)), np.array([(0, 0, 0, 0), (4, 0, 0.2, 0)], float))
    write_shape(folder / "cab.s", mesh.shape())
    for name, colour in (("wall", GREY), ("NIGHT/wall", BLUE), ("door", GREEN)):
        paint(folder / f"{name}.ace", [[colour]])
    with viewing(at_midnight(request), **FOUR_BY_THREE) as photographer:
        photographer.draw()
        work(photographer, 2, throttle=0.5, doors_left=1)
        picture, view_deg = pixels(photographer), photographer.viewer.cameras.view.field_of_view_deg
    per_m = 240 / math.tan(math.radians(view_deg) / 2)  # At the bar and the door, which are a metre away.
    x, y = where(picture, (255, 0, 255))
    assert (x.min(), x.max() + 1, y.min()) == pytest.approx((320, 320 + 0.2 * per_m, 240 - 0.05 * per_m), abs=1.5)
    assert where(picture, GREEN)[1].mean() == pytest.approx(240 - 0.2 * per_m, abs=2)
    assert tuple(picture[400, 500]) == BLUE[:3]


NUMBERS = st.lists(st.sampled_from(["0", "1", "-1", "2", "0.5", "1e-320", "1e29", "70000", "-1e9", "x"]), max_size=5)
KEYS = st.sampled_from(
    (
        *("Position", "ScaleRange", "ScalePos", "Pivot", "Area", "NumFrames", "NumPositions", "NumValues", "States"),
        *("Accuracy", "LeadingZeros", "ORTSFont", "ORTSAngle", "ORTSCycleTime", "PositiveColour", "Hours"),
    )
)
CONTROLS = st.builds(
    lambda kind, name, keys: (
        f"{kind} ( Type ( {name} X ) Position ( 1 1 9 9 ) Graphic ( front.ace ) FuelCoal ( front.ace ) "
        + "".join(f"{key} ( {' '.join(numbers)} ) " for key, numbers in keys)
        + ")"
    ),
    st.sampled_from(KINDS),
    st.sampled_from([*MEASURES, *EFFORTS, *SHARES, *STATES]),
    st.lists(st.tuples(KEYS, NUMBERS), max_size=5),
)


def test_no_figures_in_a_cab_file_stop_it_from_being_shown_and_worked(tmp_path):
    request, folder = engine_with_cab(tmp_path)
    paint(folder / "front.ace", [[GREY]])
    snapshot = session_of(request.activity).simulator.snapshot()
    now = Footplate(snapshot)

    @given(st.lists(CONTROLS, min_size=10, max_size=15))
    def check(controls):
        (folder / "e.cvf").write_text(cab_file(*controls, SWITCH.format("BELL", 20, "front.ace")))
        problems = Problems()
        cab = FlatCab(own_cabs(now.train.spec.vehicles[0].type, False, problems)[0], 45.0, problems)
        cab.indicate(now)
        for grip in cab.grips():
            assert all(math.isfinite(command.value) for command in Hold(grip, (0, 0), now).drag((30, 30)))
        assert cab.grips()[-1].switch.control == "bell"

    check()
