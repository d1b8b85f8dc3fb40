"""How vehicles sit, move, shine and smoke."""

from dataclasses import replace

import numpy as np
import pytest

from assets.mesh import PALETTE, Mesh, colour, palette_texture
from assets.railway.alignment import left, straight
from runactivity.content.textures import Weather
from runactivity.formats.lights import Light, LightConditions, LightState
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace
from runactivity.formats.vehicle import read_vehicle
from runactivity.request import RunRequest
from runactivity.simulator.track.geometry import RAIL_TOP_M
from runactivity.viewer.trains.lights import Lamps, Running, add_lamps, is_lit
from runactivity.viewer.trains.rig import PART, Rig
from runactivity.viewer.trains.workings import running_of
from tests.support.cabs import at_midnight, player, work
from tests.support.layouts import Drive, plain_line, write_activity
from tests.support.stock import engine, wagon
from tests.support.viewing import viewing

BRIGHT_AT_NIGHT = Running(headlight=2, heading=1, penalty=1, service=2, control=2, time_of_day=2, weather=1)


def write_block(path, rgb, centre=(0, 1, 0), size=(1, 1, 1), supports=()):
    mesh = Mesh()
    mesh.box(centre, size, colour(rgb))
    for name, z in supports:
        mesh.part(name, (0, 0.5, z))
    write_shape(path, mesh.shape())
    write_ace(path.with_name(PALETTE), palette_texture())


def model_of(photographer):
    photographer.draw()
    return photographer.viewer.trains.shown[player(photographer).spec]


def look_at(photographer, vehicle, eye_m, target_m):
    frame = model_of(photographer).frame_of(vehicle)
    photographer.stand(frame[3] + eye_m @ frame[:3], np.subtract(target_m, eye_m) @ frame[:3])
    return np.asarray(photographer.picture(), int)


def count(picture, strong, weak):
    return int(((picture[..., strong].min(axis=2) - picture[..., weak].max(axis=2)) > 70).sum())


@pytest.mark.parametrize(
    ("unit", "heading", "lit"),
    [(1, 1, [1]), (2, 1, [0]), (3, 1, []), (4, 1, [2]), (5, 1, []), (2, -1, [2]), (4, -1, [0])],
)
def test_a_lights_unit_is_as_seen_from_the_end_that_leads(unit, heading, lit):
    running, facings = BRIGHT_AT_NIGHT._replace(heading=heading), (1, 1, -1)
    assert [at for at in range(3) if is_lit(LightConditions(unit=unit), running, at, 3, facings[at])] == lit


@pytest.mark.parametrize(
    ("conditions", "lit"),
    [
        *(({"headlight": choice}, choice in (0, 3, 4, 5)) for choice in range(7)),
        ({"time_of_day": 2, "control": 2, "service": 2, "penalty": 1, "weather": 1, "battery": 1}, True),
        ({"time_of_day": 2, "weather": 2}, False),
        ({"coupling": 2}, True),
        ({"coupling": 1}, False),
    ],
)
def test_a_light_shines_only_when_all_its_conditions_hold(conditions, lit):
    assert is_lit(LightConditions(**conditions), BRIGHT_AT_NIGHT, 0, 2, 1.0) == lit


def test_vehicles_with_two_one_or_no_axles_rest_on_a_curve_where_they_are_carried_and_lean_inward(tmp_path):
    kinds = {
        "two": ([("WHEELS1", 4), ("WHEELS2", -4)], (4, -4)),
        "articulated": ([("BOGIE1", 5)], (5, -7.5)),
        "none": ([], (7.5, -7.5)),
        "one": ([("WHEELS1", 0)], (1, -1)),
    }
    layout = plain_line(900, start_m=300, plan=[straight(100), left(300, 600), straight(200)])
    activity = write_activity(tmp_path, layout, ["diesel", *(wagon(f"WagonShape ( {name}.s )") for name in kinds)])
    for name, (supports, _) in kinds.items():
        write_block(tmp_path / f"TRAINS/TRAINSET/own/{name}.s", 0x808080, supports=supports)
    with viewing(RunRequest(activity, headless=True), view_distance_m=300, cant=True) as photographer:
        model, train = model_of(photographer), player(photographer)
        for vehicle, (_, pivots_m) in enumerate(kinds.values(), start=1):
            frame, at_m = model.frame_of(vehicle), train.state.bodies["position_m"][vehicle]
            rails = train.way.points_at(at_m + np.array(pivots_m, float))[0]
            resting = frame[3] + np.outer(pivots_m, frame[2]) - (RAIL_TOP_M - 0.05) * frame[1]
            assert np.abs(resting - rails)[:, ::2].max() < 0.005
            assert 0.03 < frame[0, 1] < 0.1  # On a curve to the left, the right-hand side is the higher.


def test_loads_are_drawn_where_the_wagons_file_puts_them_and_an_empty_one_is_not(tmp_path):
    keys = """WagonShape ( flat.s ) FreightAnim ( red.s 1 1 ) ORTSFreightAnims (
        FreightAnimStatic ( Shape ( blue.s ) Offset ( 0, 1, 2 ) Flip ( ) )
        FreightAnimStatic ( Shape ( gone.s ) )
        FreightAnimContinuous ( Shape ( pink.s ) MinHeight ( 1 ) MaxHeight ( 2 ) FullAtStart ( 0 ) ) )"""
    activity = write_activity(tmp_path, plain_line(900, start_m=300), ["diesel", wagon(keys)])
    for name, rgb, z in (("flat", 0x808080, 6), ("red", 0xFF0000, -3), ("blue", 0x0000FF, 2), ("pink", 0xFF00FF, 3)):
        write_block(tmp_path / f"TRAINS/TRAINSET/own/{name}.s", rgb, (0, 1, z))
    with viewing(RunRequest(activity, headless=True), view_distance_m=300) as photographer:
        picture = look_at(photographer, 1, np.array([10, 2, 0]), (0, 2, 0))
        assert any("gone.s is missing" in each.message for each in photographer.session.simulator.problems)
    assert count(picture[160:200, 300:340], [2], [0, 1]) > 1400  # Turned round and moved, it is in the middle.
    assert count(picture[180:, :240], [0], [1, 2]) > 1000
    assert count(picture, [0, 2], [1]) == 0


def test_doors_open_on_the_drivers_left_wipers_finish_their_sweep_and_a_pantograph_folds(tmp_path):
    activity = write_activity(tmp_path, plain_line(900, start_m=300), ["emu_cab", "-emu_cab"])
    with viewing(RunRequest(activity, headless=True), view_distance_m=300, shadows=False) as photographer:
        places = {
            "left": (0, (-7, 2, 4.5), (0, 2, 4.5)),
            "right": (0, (7, 2, 4.5), (0, 2, 4.5)),
            "left of the turned car": (1, (7, 2, 4.5), (0, 2, 4.5)),
            "windscreen": (0, (0, 2.5, 12.3), (0, 2.5, 0)),
        }

        def pictures():
            return {
                name: look_at(photographer, at, np.array(eye), to)[130:230, 260:380]
                for name, (at, eye, to) in places.items()
            }

        def changed(before):
            return {name for name, now in pictures().items() if (np.abs(now - before[name]) > 12).mean() > 0.005}

        shut = pictures()
        work(photographer, 3.1, doors_left=1, wipers=1)
        assert changed(shut) == {"left", "left of the turned car", "windscreen"}
        work(photographer, 3, doors_left=0, wipers=0)
        assert changed(shut) == set()

        raised = look_at(photographer, 0, np.array([5, 4.5, -7]), (0, 5, -7))[:190]
        work(photographer, 6, pantograph=0)
        assert count(look_at(photographer, 0, np.array([5, 4.5, -7]), (0, 5, -7))[:190], [0], [1, 2]) == 0
        assert count(raised, [0], [1, 2]) > 50


def test_at_night_headlights_light_the_track_and_the_last_wagon_shows_red(tmp_path):
    activity = write_activity(tmp_path, plain_line(900, start_m=300), ["diesel", "van", "van"])
    with viewing(at_midnight(RunRequest(activity)), view_distance_m=300) as photographer:
        brightness = []
        for headlight in (0, 1, 2):
            work(photographer, 1, headlight=headlight)
            brightness.append(look_at(photographer, 0, np.array([0, 8, 30]), (0, 0, 40))[150:250, 280:360].mean())
        assert brightness[0] + 10 < brightness[1] < brightness[2] - 10
        assert count(look_at(photographer, 2, np.array([0, 2, -15]), (0, 2, 0)), [0], [1, 2]) > 10
        assert count(look_at(photographer, 0, np.array([0, 2, 18]), (0, 2, 0)), [0], [1, 2]) == 0


def test_a_lamp_fades_in_over_its_time_and_a_flashing_one_keeps_its_rhythm():
    fading = Light(is_cone=True, fade_in_s=2.0, states=[LightState()])
    flashing = Light(states=[LightState(duration_s=1.0), LightState(duration_s=2.0, argb=0)])
    lamps = Lamps([add_lamps([fading, flashing], Rig(np.zeros(1, PART), [0]), [])], [0])
    lamps.switch(BRIGHT_AT_NIGHT, [1.0])
    rows, seen = np.zeros((3, 4, 4), np.float32), []
    for clock_s in (0.5, 1.5, 2.5, 3.5):
        lamps.shine(clock_s, 1.0, np.zeros((3, 4, 3)), rows)
        seen.append((*rows[1:, 0, 3], lamps.beam[8]))
    assert seen == [(0.5, 1, 0.5), (1, 0, 1), (1, 0, 1), (1, 1, 1)]


def test_the_computer_lights_the_headlights_of_a_train_in_service_but_not_of_a_stabled_one(tmp_path):
    train = Drive(tmp_path, layout=plain_line(900, start_m=300)).simulator.snapshot().player
    others = [replace(train, kind="ai", status=status) for status in ("standing", "stabled")]
    controls = {"emergency": 0, "headlight": 1}
    assert [running_of(other, controls, True, Weather.CLEAR).headlight for other in others] == [2, 0]


def test_a_diesel_smokes_when_it_is_opened_up_and_not_when_it_is_stopped(tmp_path):
    activity = write_activity(tmp_path, plain_line(900, start_m=300), ["diesel"])
    with viewing(RunRequest(activity, headless=True), view_distance_m=300) as photographer:

        def sky_above():
            return look_at(photographer, 0, np.array([20, 2, 0]), (0, 6.5, 0))[150:210, 260:380].sum(axis=2).min()

        work(photographer, 3, throttle=1)
        smoky = sky_above()
        work(photographer, 40, throttle=0, engine=0)
        assert smoky < 0.7 * sky_above()


def test_a_script_is_never_run_and_the_problem_says_what_is_used_instead(tmp_path, problems):
    keys = "ORTSPowerSupply ( Default )\nORTSTrainControlSystem ( TCS_France )\nortscircuitbreaker ( Breaker.cs )"
    (tmp_path / "e.eng").write_text(engine(keys=keys))
    read_vehicle(tmp_path / "e.eng", problems)
    first, second = problems
    assert "TCS_France is not run; using the alerter" in first.message
    assert (second.line - first.line, second.message[-26:]) == (1, "using an automatic breaker")
