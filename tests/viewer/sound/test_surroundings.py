"""Track types, fixed sources, crossings, the weather and an activity's sounds."""

from dataclasses import replace

import numpy as np
import pytest

from assets.railway.alignment import left, straight
from runactivity.formats.coordinates import tile_centre, tile_of, world_file_name
from runactivity.formats.world_sounds import RegionItem, SoundRegion, SoundSource, WorldSounds
from runactivity.formats.writer import declared_node, write_text
from runactivity.simulator.activity.view import ActivityView, SoundCue
from runactivity.simulator.activity.weather import Conditions
from tests.support import stock
from tests.support.layouts import plain_line, signalled_line
from tests.support.listening import RATE, level_at, strongest_hz, tune, write_notes

MUTE = stock.engine("None")
A, B, C = 500, 1000, 1500


@pytest.fixture
def route(tmp_path):
    folder = tmp_path / "ROUTES/Test"
    for stem, note in zip("abc", (A, B, C), strict=True):
        write_notes(folder / f"SOUND/{stem}.wav", (note, 0.2))
        (folder / f"SOUND/{stem}.sms").write_text(
            "Tr_SMS ( ScalabiltyGroup ( 0 Activation ( ExternalCam ( ) CabCam ( ) Distance ( 100 ) )"
            " Deactivation ( Distance ( 100 ) ) Streams ( 1 Stream ( Triggers ( 1"
            f" Initial_Trigger ( StartLoop ( 1 File ( {stem}.wav -1 ) ) ) ) ) ) ) )"
        )
    (folder / "SOUND/none.sms").write_text("Tr_SMS ( )")
    return folder


def write_track_types(route):
    (route / "ttype.dat").write_text("3 " + " ".join(f"TrackType ( x {stem}.sms none.sms )" for stem in "abc"))


def write_tile(route, position, **contents):
    path = route / f"WORLD/{world_file_name(tile_of(position[0], position[2]))}s"
    write_text(path, "W0", declared_node("Tr_Worldsoundfile", WorldSounds(**contents)))


def show(ear, **changes):
    """From now on, snapshots have those fields."""
    plain = type(ear.simulator).snapshot
    ear.simulator.snapshot = lambda: replace(plain(ear.simulator), **changes)


def notes_of(samples):
    return [note for note, seconds in tune(samples, (A, B, C)) if seconds > 0.1]


def test_the_track_sounds_as_the_region_that_it_is_in(listen, route):
    write_track_types(route)
    layout = plain_line(2000, start_m=100)
    layout.railway.crossings += [(layout.main, at_m) for at_m in (50, 150, 150.001, 190, 230)]
    drive, ear = listen(MUTE, layout=layout)
    items = drive.simulator.railway.graph.database.items.crossings
    # The two in one place are told apart only by their headings. Between unlike markers lies type 0.
    markers = zip(items, (1, 2, 1, 2, 1), (0, 0, np.pi, np.pi, 0), strict=True)
    regions = [
        SoundRegion(heading=heading, track_type=kind, items=[RegionItem(item=item), RegionItem(item=10**9)])
        for item, kind, heading in markers
    ]
    write_tile(route, ear.position_of(), regions=regions)
    drive.rolling_at(40)
    assert notes_of(ear.hear(4)) == [B, C, A, B]


def test_a_route_may_name_a_type_for_sharp_curves(listen, route):
    write_track_types(route)
    drive, ear = listen(MUTE, layout=plain_line(500, start_m=100, plan=[straight(140), left(40, 250), straight(320)]))
    drive.simulator.route_file.__dict__["curve_track_type"] = 2
    drive.rolling_at(30)
    assert notes_of(ear.hear(3.5)) == [A, C, A]


def test_a_fixed_source_is_heard_only_within_its_distance_and_a_missing_one_is_located(listen, route):
    drive, ear = listen(MUTE)
    there = ear.position_of() + np.array([300, 0, 0])
    position = tuple(there - tile_centre(tile_of(there[0], there[2])))
    write_tile(route, there, sources=[SoundSource(position=position, file_name=name) for name in ("B.SMS", "no.sms")])
    assert [notes_of(ear.stand(east_m).hear(0.5)) for east_m in (150, 295, 450)] == [[], [B], []]
    assert any(
        problem.file.endswith(".ws") and problem.line and "no.sms" in problem.message for problem in drive.problems
    )


def test_a_crossing_rings_while_it_is_closed(listen):
    layout = plain_line()
    layout.railway.crossings.append((layout.main, 2050))
    drive, ear = listen(MUTE, layout=layout)
    signalling, levels = drive.simulator.snapshot().signalling, []
    for closed in ((), drive.simulator.railway.graph.database.items.crossings, ()):
        show(ear, signalling=replace(signalling, closed_crossings=frozenset(closed)))
        levels.append(ear.hear(3)[-RATE // 2 :].std())
    assert levels[1] > 0.003 > 30 * max(levels[0], levels[2])


def test_a_semaphore_clanks_when_its_arm_moves(listen):
    drive, ear = listen(MUTE, layout=signalled_line((140,), 1000, head="Home"))
    signalling = drive.simulator.snapshot().signalling
    show(ear, signalling=signalling)
    assert ear.hear(1.5)[-RATE // 2 :].std() < 1e-4
    show(ear, signalling=replace(signalling, draw_states=signalling.draw_states + 1))
    assert np.abs(ear.hear(1)).max() > 0.003


def test_rain_comes_with_the_weather_and_is_duller_inside(listen):
    _, ear = listen(MUTE)
    assert ear.hear(0.3).std() < 1e-4
    show(ear, weather=Conditions(precipitation=0.5))
    inside, outside = ear.hear(1), ear.stand(10).hear(1)[RATE // 10 :]
    assert outside.std() > inside.std() > 0.005
    assert np.diff(outside).std() / outside.std() > 1.3 * np.diff(inside).std() / inside.std()


@pytest.mark.parametrize(
    ("heard", "in_cab", "outside"), [("everywhere", 1, 1), ("cab", 1, 0), ("passenger", 0, 0), ("at", 1, 1)]
)
def test_an_activitys_sound_plays_once_where_it_should(listen, route, heard, in_cab, outside):
    _, ear = listen(MUTE)
    cue = SoundCue(1, "A.wav", heard, tuple(ear.position_of()))
    ear.hear(0.1)
    show(ear, activity=ActivityView(sounds=(cue,)))
    assert notes_of(ear.hear(1)) == [A] * in_cab
    show(ear, activity=ActivityView(sounds=(cue, cue)))
    assert notes_of(ear.stand(5).hear(1)) == [A] * outside


def test_the_guard_whistles_when_it_is_time_to_leave(listen):
    drive, ear = listen(MUTE)
    show(ear, leave_at_s=drive.recording.clock_s + 1)
    assert level_at(ear.hear(0.9), 2900) < 1e-5
    assert strongest_hz(ear.hear(1)) == pytest.approx(2900, abs=200)
