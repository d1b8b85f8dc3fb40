"""What .sms files mean, heard through waves that are pure notes."""

import numpy as np
import pytest
from pytest import approx

from tests.support import stock
from tests.support.listening import RATE, level_at, strongest_hz, tune, write_notes

A, B, C = 500, 1000, 1500
NOTES = A, B, C
EVERY_CAMERA = "Activation ( ExternalCam ( ) CabCam ( ) PassengerCam ( ) ) Deactivation ( Distance ( 1000 ) )"
OUTSIDE = "Activation ( ExternalCam ( ) Distance ( 400 ) ) Deactivation ( CabCam ( ) Distance ( 400 ) )"


def play(kind, *stems):
    return f"{kind} ( {len(stems)} {' '.join(f'File ( {stem}.wav -1 )' for stem in stems)} )"


def stream(*triggers, more=""):
    return f"Stream ( Triggers ( {len(triggers)} {' '.join(triggers)} ) {more} )"


def group(*streams, keys=f"{EVERY_CAMERA} Ignore3D ( )", level=5):
    return f"ScalabiltyGroup ( {level} {keys} Streams ( {len(streams)} {' '.join(streams)} ) )"


def drone(stem, more=""):
    return stream(f"Initial_Trigger ( {play('StartLoop', stem)} )", more=more)


def on_horn(command, release=""):
    return stream(f"Discrete_Trigger ( 8 {command} )", *[f"Discrete_Trigger ( 9 {release} ( ) )"] * bool(release))


@pytest.fixture
def folder(tmp_path):
    """With silent track, and short waves named after their notes."""
    for stem, note in zip("abc", NOTES, strict=True):
        write_notes(tmp_path / f"SOUND/{stem}.wav", (note, 0.2))
    write_notes(tmp_path / "SOUND/abc.wav", (A, 0.2), (B, 0.6), (C, 0.2), markers=(0.2, 0.4, 0.6, 0.8))
    (tmp_path / "ROUTES/Test").mkdir(parents=True)
    (tmp_path / "ROUTES/Test/ttype.dat").write_text("1 TrackType ( quiet none.sms none.sms )")
    (tmp_path / "SOUND/none.sms").write_text("Tr_SMS ( )")
    return tmp_path / "SOUND"


@pytest.fixture
def engine(listen, folder):
    def start(cab="", outside="", **options):
        for name, groups in (("cab", cab), ("out", outside)):
            (folder / f"{name}.sms").write_text(f"Tr_SMS (\n{groups} )")
        drive, ear = listen(stock.engine(keys="Sound ( CAB.sms )", body="Sound ( out.sms )"), **options)
        ear.opening = ear.hear(0.2)
        return drive, ear

    return start


def hoot(drive, ear, held_s, after_s=1.0):
    drive.set(horn=1)
    during = ear.hear(held_s)
    drive.set(horn=0)
    return np.concatenate([during, ear.hear(after_s)])


@pytest.mark.parametrize(
    ("start", "release", "expected"),
    [
        ("StartLoopRelease", "ReleaseLoopRelease", [(A, 0.2), (B, 1.2), (C, 0.2)]),
        ("StartLoopRelease", "ReleaseLoopReleaseWithJump", [(A, 0.2), (B, 0.8), (C, 0.2)]),
        ("StartLoop", "ReleaseLoopRelease", [(A, 0.2), (B, 0.6), (C, 0.2)]),
        ("PlayOneShot", "", [(A, 0.2), (B, 0.6), (C, 0.2)]),
    ],
)
def test_a_loop_is_left_as_its_markers_and_its_release_say_and_with_no_click(engine, start, release, expected):
    heard = hoot(*engine(group(on_horn(play(start, "abc"), release))), 0.9)
    assert tune(heard, NOTES) == [(note, approx(seconds, abs=0.03)) for note, seconds in expected]
    assert np.abs(np.diff(heard)).max() < 1.1 * heard.max() * 2 * np.pi * C / RATE


def test_a_stream_plays_one_thing_at_a_time_with_no_gap_and_takes_its_files_in_turn(engine):
    drive, ear = engine(group(on_horn(play("PlayOneShot", "a", "b", "c"))))
    heard = np.concatenate([*(hoot(drive, ear, 0.02, 0.02) for _ in range(3)), ear.hear(0.7)])
    assert tune(heard, NOTES) == [(note, approx(0.2, abs=0.05)) for note in NOTES]
    assert np.abs(heard[: RATE // 2]).reshape(-1, 105).max(axis=1).min() > 0.1


def test_variable_triggers_fire_in_their_own_direction_and_electric_throttles_go_to_100(engine):
    triggers = (
        f"Variable_Trigger ( Variable1_Inc_Past 50 {play('PlayOneShot', 'a')} )",
        f"Variable_Trigger ( Variable1_Dec_Past 50 {play('PlayOneShot', 'b')} )",
    )
    drive, ear = engine(group(stream(*triggers)))
    heard = []
    for throttle in (0.4, 0.6, 0.9, 0.2):
        drive.set(throttle=throttle)
        heard.append([note for note, _ in tune(ear.hear(0.3), NOTES)])
    assert heard == [[], [A], [], [B]]


def test_random_triggers_keep_their_delay_and_distance_triggers_their_spacing(engine):
    timed = stream(f"Random_Trigger ( Delay_Min_Max ( 0.7 0.8 ) {play('PlayOneShot', 'a')} )")
    spaced = stream(f"Dist_Travelled_Trigger ( Dist_Min_Max ( 19 20 ) {play('PlayOneShot', 'b')} )")
    drive, ear = engine(group(timed, spaced))
    assert len(tune(ear.hear(3.2), [A])) == 4
    drive.rolling_at(40)
    assert len(tune(ear.hear(2.2), [B])) == 4


def test_triggers_can_be_disabled_by_their_number_and_set_the_volume(engine):
    triggers = (
        f"Discrete_Trigger ( 8 {play('PlayOneShot', 'a')} ) Skip ( not counted )",
        "Discrete_Trigger ( 10 DisableTrigger ( 1 ) )",
        "Discrete_Trigger ( 11 EnableTrigger ( 1 ) )",
        "Discrete_Trigger ( 11 SetStreamVolume ( 0.25 ) )",
    )
    drive, ear = engine(group(stream(*triggers)))
    peaks = []
    for bell in (0, 1, 0):
        drive.set(bell=bell)
        ear.hear(0.04)
        peaks.append(hoot(drive, ear, 0.1, 0.3).max())
    assert np.array(peaks) / peaks[0] == approx([1, 0, 0.25], abs=0.01)


@pytest.mark.parametrize(("keys", "factor"), [("Ignore3D ( )", 1), ("Stereo ( )", 2)])
def test_curves_are_linear_then_flat_and_a_frequency_is_a_playback_rate(engine, keys, factor):
    curves = (
        "VolumeCurve ( SpeedControlled CurvePoints ( 2 0 0.2 20 1 ) ) Volume ( 0.5 )"
        f" FrequencyCurve ( SpeedControlled CurvePoints ( 2 0 {RATE} 20 {2 * RATE} ) )"
    )
    drive, ear = engine(group(drone("a", curves), keys=f"{EVERY_CAMERA} {keys}"))
    quietest = ear.hear(0.2).std()
    for speed_mps, volume, pitch in ((10, 0.6, 1.5), (30, 1.0, 2.0)):
        drive.rolling_at(speed_mps)
        heard = ear.hear(0.4)[RATE // 10 :]
        assert heard.std() / quietest == approx(volume / 0.2, rel=0.05)
        assert strongest_hz(heard) == approx(A * pitch * factor, rel=0.01)


@pytest.mark.parametrize(("detail", "note"), [(5, A), (4, B), (0, C)])
def test_the_first_group_within_the_detail_setting_is_used(engine, detail, note):
    groups = "".join(group(drone(stem), level=level) for stem, level in (("a", 5), ("b", 3), ("c", 0)))
    _, ear = engine(groups, settings={"sound_detail": detail})
    assert [heard for heard, _ in tune(ear.hear(0.2), NOTES)] == [note]


def test_a_stray_bracket_loses_no_stream_but_those_beyond_the_count_are_dropped(engine):
    _, ear = engine(group(drone("a") + " ) )", drone("b") + drone("c")))
    heard = ear.hear(0.2)
    assert [level_at(heard, note) > 0.1 for note in NOTES] == [True, True, False]


def test_the_camera_chooses_the_inside_or_outside_file_and_a_loop_begun_unheard_is_there(engine):
    inside = "Activation ( CabCam ( ) ) Deactivation ( ExternalCam ( ) ) Ignore3D ( )"
    drive, ear = engine(group(drone("a"), keys=inside), group(on_horn(play("StartLoop", "b")), keys=OUTSIDE))
    drive.set(horn=1)
    assert level_at(ear.hear(0.3), B) < 0.001 < 0.3 < level_at(ear.hear(0.3), A)
    ear.stand(5).hear(0.1)
    assert level_at(ear.hear(0.3), A) < 0.001 < 0.3 < level_at(ear.hear(0.3), B)


def test_level_falls_with_distance_to_a_fortieth_and_comes_from_the_right_side(engine):
    _, ear = engine(outside=group(drone("a"), keys=OUTSIDE))
    levels = [level_at(ear.stand(0, -away_m).hear(0.3)[RATE // 10 :], A) for away_m in (50, 200, 399, 410)]
    fading = [8 / (8 + 8 * 39 / 392 * (away_m - 8)) for away_m in (50, 200, 399)]
    assert np.array(levels) / levels[2] == approx([*np.array(fading) / 0.025, 0], rel=0.05, abs=0.01)
    left, right = ear.stand(-30).hear_both_ears(0.3)[RATE // 10 :].std(axis=0)
    assert right > 2 * left


def test_a_passing_train_is_sharp_and_then_flat_but_not_to_its_driver(engine):
    drive, ear = engine(outside=group(drone("b"), keys=EVERY_CAMERA))
    drive.rolling_at(40)
    assert strongest_hz(ear.hear(0.5)) == approx(B, abs=1)
    heard = ear.stand(4, 80).hear(4)
    assert strongest_hz(heard[RATE // 10 : RATE]) == approx(B * 343 / (343 - 40), rel=0.005)
    assert strongest_hz(heard[-RATE:]) == approx(B * 343 / (343 + 40), rel=0.005)


def test_a_device_with_few_sources_plays_the_loudest_and_never_clips(engine, folder):
    notes = range(300, 2300, 100)
    for note in notes:
        write_notes(folder / f"{note}.wav", (note, 0.2))
    _, ear = engine(group(*(drone(note, f"Volume ( {note / 2200} )") for note in notes)), sources=8)
    heard = ear.hear(0.5)
    assert [note for note in notes if level_at(heard, note) > 0.01] == list(notes[-6:])
    assert np.abs(ear.hear_both_ears(0.5)).max() < 1


def test_a_pause_is_silent_and_loses_nothing(engine):
    drive, ear = engine(group(on_horn(play("PlayOneShot", "abc"))))
    before = hoot(drive, ear, 0.2, 0.2)
    assert not tune(ear.hear(1.0, paused=True), NOTES)
    assert tune(np.concatenate([before, ear.hear(1)]), NOTES) == [(A, approx(0.2)), (B, approx(0.6)), (C, approx(0.2))]


def test_a_damaged_wave_curve_or_trigger_costs_only_itself_and_is_located(engine, folder):
    (folder / "b.wav").write_bytes(b"RIFF\0\0\0\0WAVEjunk")
    odd = stream(f"Variable_Trigger ( Mood_Inc_Past 1 {play('PlayOneShot', 'a')} )")
    drive, ear = engine(group(drone("a", "\nVolumeCurve ( Whim )"), drone("b"), "\n" + drone("gone"), "\n" + odd))
    assert tune(ear.hear(0.2), NOTES) == [(A, approx(0.2))]
    found = sorted((problem.file.rpartition("/")[2], problem.line or 0) for problem in drive.problems)
    assert found == [("b.wav", 0), ("cab.sms", 3), ("cab.sms", 4), ("cab.sms", 5)]


def test_a_missing_horn_is_replaced_by_the_built_in_one_and_the_rest_is_kept(engine):
    drive, ear = engine(group(drone("c"), on_horn(play("StartLoop", "gone")), keys=f"{EVERY_CAMERA} Stereo ( )"))
    heard = hoot(drive, ear, 0.6, 0.02)
    assert min(level_at(heard, hertz) for hertz in (310, 370, C)) > 0.05


def test_an_unreadable_file_is_replaced_by_the_built_in_one(engine, folder):
    drive, ear = engine()
    (folder / "none.sms").write_bytes(b"\xff" * 100)
    drive, ear = engine()
    drive.rolling_at(20)
    assert ear.hear(0.5).std() > 0.01
    assert [problem.file.rpartition("/")[2] for problem in drive.problems] == ["none.sms"]
