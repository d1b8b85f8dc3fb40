"""Pictures of what follows the railway's state, and of the track itself."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from assets.mesh import FULL_BRIGHT, Mesh, Paint, colour
from assets.railway.alignment import left, straight
from assets.route.depot import turntable
from assets.route.structures import crossing_barrier
from runactivity.formats.activity import RestrictedZone
from runactivity.formats.coordinates import quaternion
from runactivity.formats.shape import CLAMP, MIRROR, WRAP
from runactivity.formats.shape_animation import Keys
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace
from runactivity.formats.world import ANIMATED
from runactivity.formats.writer import Node
from runactivity.simulator.commands import HoldSignal
from tests.support.layouts import passing_loop, plain_line, signalled_line
from tests.support.stage import MIDNIGHT_S, Stage, plain

DOWN, NORTH = (0, -1, 1e-3), (0, 0, 1)
MAGENTA = colour(0xFF00FF, FULL_BRIGHT)


def where_strongly(picture, channel):
    return picture[..., channel] - np.delete(picture, channel, axis=2).max(axis=2) > 70


def magenta(picture):
    return np.argwhere(picture[..., ::2].min(axis=2) - picture[..., 1] > 120)


def signalling(stage, **changes):
    return replace(stage.session.simulator.snapshot().signalling, **changes)


def test_a_lamp_is_green_for_a_clear_line_and_red_once_it_is_held_and_cannot_be_seen_from_behind(tmp_path):
    with Stage(tmp_path, signalled_line((400, 600, 800), 900)).shown() as stage:
        stage.session.advance(100)
        views = [stage.seen((-2.4, 4.5, 385), NORTH, clock_s=MIDNIGHT_S)]
        stage.session.advance(100, [HoldSignal(0, True)])
        views += [stage.seen((-2.4, 4.5, z), (0, 0, 400 - z), clock_s=MIDNIGHT_S + z) for z in (385, -300, 415)]
    clear, held, far_off, behind = ([where_strongly(view, channel).sum() for channel in (0, 1)] for view in views)
    assert clear[0] == 0 < clear[1]
    assert held[0] > 0 == held[1]
    assert far_off[0] > 0
    assert behind == [0, 0]


def test_a_flashing_lamp_keeps_its_types_time(tmp_path):
    types = """SignalTypes ( 1 SignalType ( Automatic SigFlashDuration ( 3 1 )
        SignalLights ( 1 SignalLight ( 0 Red Position ( 0 0 0.5 ) Radius ( 0.3 ) ) )
        SignalDrawStates ( 1 SignalDrawState ( 0 Lit DrawLights ( 1 DrawLight ( 0 SignalFlags ( FLASHING ) ) ) ) )
    ) )"""
    layout = signalled_line((400,), 900, types=types, scripts="SCRIPT Automatic\ndraw_state = 0;")
    with Stage(tmp_path, layout).shown() as stage:
        views = [stage.seen((-2.4, 4.5, 385), NORTH, clock_s=MIDNIGHT_S + at_s) for at_s in (0.5, 2.5, 3.5, 4.5)]
    assert [where_strongly(view, 0).any() for view in views] == [True, True, False, True]


def test_a_semaphore_arm_is_level_at_danger_and_slopes_when_clear(tmp_path):
    heights = {}
    with Stage(tmp_path, signalled_line((400,), 900, "Home")).shown() as stage:
        for held in (False, True):
            stage.session.advance(1500, [HoldSignal(0, held)])
            heights[held] = np.ptp(np.argwhere(where_strongly(stage.seen((-2.4, 6, 390), NORTH), 0))[:, 0])
    assert heights[False] > 1.5 * heights[True]


def test_only_the_parts_of_a_signal_that_are_fitted_are_drawn(tmp_path):
    layout, mast = plain_line(900, start_m=100), Mesh()
    for at_m, features in ((300, ()), (600, ("NUMBER_PLATE",))):
        layout.railway.signal(layout.main, at_m, "Automatic", shape="plated", features=features)
    stage = Stage(tmp_path, layout)
    mast.box((0, 2, 0), (0.2, 4, 0.2), colour(0x808080))
    mast.part("NUMBER_PLATE", (0, 2, 0)).box((0, 2, -0.2), (1, 1, 0.1), MAGENTA)
    write_shape(stage.folder / "SHAPES/plated.s", mast.shape())
    with stage.shown():
        assert [len(magenta(stage.seen((-2.4, 2, z - 10), NORTH))) > 0 for z in (300, 600)] == [False, True]


def test_the_blade_that_is_open_stands_away_from_its_stock_rail(tmp_path):
    """The loop leaves to the right, so the straight way has a gap inside its left rail."""
    layout = passing_loop()
    stage = Stage(tmp_path, layout)
    write_ace(stage.folder / "TEXTURES/acleantrack2.ace", plain(255, 0, 255))
    with stage.shown():
        graph, rails_m = stage.session.simulator.railway.graph, {}
        for leg in (0, 1):
            view = signalling(stage, switches=np.full(len(graph.nodes), leg))
            picture = stage.seen((0, 4.325, 1000.5), DOWN, signalling=view, clock_s=36_000 + 60 * leg)
            rails_m[leg] = (magenta(picture[180:181])[:, 1] - 320) * 4 * 2 * np.tan(np.radians(22.5)) / 360
    open_blades_m = [rails[np.abs(rails) < 0.66].mean() for rails in rails_m.values()]
    assert open_blades_m == pytest.approx([-0.57, 0.57], abs=0.04)


def test_a_barrier_takes_its_time_to_fall_and_rises_again(tmp_path):
    layout = plain_line(1000, start_m=50)
    layout.railway.crossings.append((layout.main, 700))
    stage, barrier = Stage(tmp_path, layout), crossing_barrier()
    barrier.parts[1].box((-0.28, 5.0, 0), (0.3, 0.3, 0.3), MAGENTA)
    stage.place(
        "barrier", barrier, (5, 0, 700), Node("TrItemId", 0, 0), Node("LevelCrTiming", 60, 60, 6), kind="LevelCr"
    )
    with stage.shown():
        rows = []
        for at_s, closed in ((0, ()), (3, (0,)), (7, (0,)), (14, ())):
            view = signalling(stage, closed_crossings=frozenset(closed))
            rows.append(
                magenta(stage.seen((17, 3, 702), (-1, 0, 0), signalling=view, clock_s=36_000 + at_s))[:, 0].mean()
            )
    heights_m = 3 + (180 - np.array(rows)) * 12.28 * 2 * np.tan(np.radians(22.5)) / 360
    assert heights_m == pytest.approx([5, 1 + 4 * np.sqrt(0.5), 1, 5], abs=0.1)


def test_a_turntables_bridge_is_where_the_snapshot_says(tmp_path):
    layout, pit = plain_line(1000, start_m=50), turntable()
    layout.railway.turntable(layout.main, 500, 24, {90: 30})
    stage = Stage(tmp_path, layout)
    pit.parts[1].box((0, 2, 10), (1, 1, 1), MAGENTA)
    write_shape(stage.folder / "SHAPES/turntable.s", pit.shape())
    with stage.shown():
        activity, offsets = stage.session.simulator.snapshot().activity, []
        for share in (0.0, 0.25):
            turned = replace(activity, tables=(replace(activity.tables[0], share=share),))
            offsets.append(magenta(stage.seen((0, 40, 500), DOWN, activity=turned)).mean(axis=0) - (180, 320))
    assert np.array(offsets) / np.linalg.norm(offsets[0]) == pytest.approx(np.array([(-1, 0), (0, -1)]), abs=0.03)


def test_an_animation_loops_only_where_the_world_file_asks(tmp_path):
    stage, mill = Stage(tmp_path), Mesh()
    sail = mill.part("SAIL", (0, 4, 0))
    sail.box((2, 4, 0), (0.5, 0.5, 0.5), MAGENTA)
    sail.keys = Keys(np.array([(60 * at, *quaternion(at * np.pi / 2)) for at in range(5)]), np.zeros((0, 4)))
    stage.place("mill", mill, (30, 0, 100), flags=ANIMATED)
    stage.place("mill", mill, (60, 0, 100))
    with stage.shown():
        turning, still = (
            [
                magenta(stage.seen((x, 20, 100), DOWN, clock_s=36_000 + at_s)).mean(axis=0) - (180, 320)
                for at_s in (1, 3, 5)
            ]
            for x in (30, 60)
        )
    assert np.array(turning) == pytest.approx(np.array([turning[0], -turning[0], turning[0]]), abs=2)
    assert np.ptp(still, axis=0).max() == 0


def test_a_hazard_runs_off_when_it_is_neared(tmp_path):
    stage, deer = Stage(tmp_path), Mesh()
    deer.box((0, 1, 0), (3, 2, 3), MAGENTA)
    write_shape(tmp_path / "GLOBAL/SHAPES/deer.s", deer.shape())
    (stage.folder / "deer.haz").write_text("Tr_Worldfile ( FileName ( deer.s ) Distance ( 20 ) Speed ( 10 ) )")
    stage.add("Hazard", (30, 0, 100), Node("FileName", "deer.haz"))
    with stage.shown():
        rows = [
            magenta(stage.seen((30, 100, z), (0, -100, 100 - z), clock_s=36_000 + at_s))[:, 0].mean()
            for at_s, z in ((0, -100), (5, -100), (10, 99.9))
        ]
    assert rows[0] == rows[1] == pytest.approx(180, abs=3)
    assert rows[2] == pytest.approx(180 - 20 / 99 * 180 / np.tan(np.radians(22.5)), abs=3)


def test_a_temporary_restriction_has_its_boards_to_the_right(tmp_path):
    layout = plain_line(1000, start_m=50)
    zone = RestrictedZone(start=(*layout.railway.origin, 0, 500), end=(*layout.railway.origin, 0, 700))
    stage = Stage(tmp_path, layout, more={"restricted_zones": [zone]})
    route_file = next(stage.folder.glob("*.trk"))
    route_file.write_text(
        route_file.read_text("utf-16")
        .replace("RouteID", "TempRestrictedSpeed ( 8 ) RouteID")
        .replace("TempRestrictedSpeed ( 0 )", ""),
        "utf-16",
    )
    with stage.shown():
        start, end = (stage.seen((0, 2.2, z - 8), NORTH, clock_s=MIDNIGHT_S) for z in (500, 700))
    assert where_strongly(start, 0)[180, 440]
    assert where_strongly(end, 1)[180, 440]


def test_track_leans_into_a_curve_unless_that_is_turned_off(tmp_path):
    layout = plain_line(900, 0.0, 50, [straight(200), left(700, 600)])
    stage, rises_m = Stage(tmp_path, layout), {}
    write_ace(stage.folder / "TEXTURES/acleantrack2.ace", plain(255, 0, 255))
    eye, ahead = (layout.main.point(at_m) for at_m in (500, 501))
    for cant in (True, False):
        with stage.shown(cant=cant):
            rails = magenta(stage.seen(eye + np.array([0, 0.8, 0]), ahead - eye)[:, [140, 499]])
        # Each rail crosses one of those columns where it is 1.8 m ahead or so, and the lower one does so lower down.
        left_m, right_m = ((rails[rails[:, 1] == side, 0].min() - 180) / 180 * 0.755 for side in (0, 1))
        rises_m[cant] = left_m - right_m
    assert rises_m == pytest.approx({True: 0.102, False: 0.0}, abs=0.03)


def test_a_routes_own_track_profile_is_used(content, tmp_path):
    stage = Stage(tmp_path)
    (stage.folder / "TrackProfiles").mkdir()
    shutil.copy(content / "samples/track-profiles/TrProfile_DR2b.stf", stage.folder / "TrackProfiles/TrProfile.stf")
    for name in ("DR_Rails2.ace", "DR_Track2.ace"):
        write_ace(stage.folder / "TEXTURES" / name, plain(255, 0, 255))
    with stage.shown():
        columns = magenta(stage.seen((0, 10, 200), DOWN)[180:181])[:, 1]
    assert np.ptp(columns) * 10 * 2 * np.tan(np.radians(22.5)) / 360 == pytest.approx(6.8, abs=0.2)


def test_masts_give_way_to_the_authors_own_unless_the_setting_is_on(tmp_path):
    stage, mast, counts = Stage(tmp_path), Mesh(), {}
    mast.box((0, 4, 0), (0.3, 8, 0.3), colour(0x808080))
    mast.box((-1.6, 7, 0), (3.4, 0.1, 0.1), colour(0x808080))
    for at_m in range(0, 480, 50):
        stage.place("own_mast", mast, (3, 0, at_m))
    for setting in ("on", "auto", "off"):
        with stage.shown(catenary=setting):
            picture = stage.seen((0, 4, 600), (0, 1, 0.2))
            counts[setting] = stage.world.census()["masts"], bool((picture[..., 2] < 110).any())
    assert counts == {"on": (18, True), "auto": (9, True), "off": (0, False)}


def test_a_spout_swings_out_while_the_train_beside_it_is_filled(tmp_path):
    stage, crane = Stage(tmp_path), Mesh()
    spout = crane.part("SPOUT", (0, 6, 0))
    spout.box((0, 6, 2), (0.5, 0.5, 0.5), MAGENTA)
    spout.keys = Keys(np.array([(8 * at, *quaternion(at * np.pi / 2)) for at in range(2)]), np.zeros((0, 4)))
    for z in (500, 100):
        stage.place("crane", crane, (5, 0, z), Node("PickupType", 5, 0), Node("PickupAnimData", 3, 0.5), kind="Pickup")
    with stage.shown():
        idle = stage.session.simulator.snapshot().activity
        beside, elsewhere = (
            [
                magenta(stage.seen((5, 25, z), DOWN, activity=replace(idle, refilling=supply))).mean(axis=0)
                - (180, 320)
                for supply in ("", "water", "")
            ]
            for z in (500, 100)
        )
    assert np.abs(beside) / np.linalg.norm(beside[0]) == pytest.approx(np.array([(1, 0), (0, 1), (1, 0)]), abs=0.05)
    assert np.ptp(elsewhere, axis=0).max() == 0


def test_telegraph_poles_stand_evenly_along_their_row_with_a_wire_between(tmp_path):
    stage, pole = Stage(tmp_path), Mesh()
    pole.box((0, 3, 0), (0.4, 6, 0.4), MAGENTA)
    write_shape(stage.folder / "SHAPES/pole.s", pole.shape())
    kinds = 'TPoleConfigData ( 2 TPoleConfig ( 0 ) TPoleConfig ( 1 Filename ( "pole.s" ) Wire ( 0 6 1 ) ) )'
    (stage.folder / "telepole.dat").write_text(kinds)
    ends = Node("StartPosition", 30, 0, 80), Node("EndPosition", 30, 0, 120)
    for kind in (1, 7):
        stage.add("Telepole", (30, 0, 100), Node("Population", 3), *ends, Node("Config", kind))
    with stage.shown():
        columns = np.unique(magenta(stage.seen((70, 3, 100), (-1, 0, 0)))[:, 1])
        sky = stage.seen((30, 2, 110), (0, 1, 1e-3)).mean(axis=(0, 2))
        assert ["no such kind of pole" in str(problem) for problem in stage.problems].count(True) == 1
    poles = [pole.mean() - 320 for pole in np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)]
    assert poles == pytest.approx(np.array([-1, 0, 1]) * 20 / 40 * 180 / np.tan(np.radians(22.5)), abs=3)
    assert sky.min() < 0.7 * np.median(sky)


def test_a_texture_repeats_mirrors_or_stretches_beyond_its_edge(tmp_path):
    stage, board, image = Stage(tmp_path), Mesh(), plain(255, 0, 0)
    image.rgba[:, 8:, :2] = 0, 255
    write_ace(stage.folder / "TEXTURES/halves.ace", image)
    board.box((0, 3, 0), (8, 4, 0.1), Paint("halves.ace", (0, 0, 2, 1), lighting=FULL_BRIGHT))
    shape, expected = board.shape(), {WRAP: "RGRG", MIRROR: "RGGR", CLAMP: "RGGG"}
    for address in expected:
        stage.place(f"board{address}", board, (30 * address, 0, 100))
        materials = [replace(material, address=address) for material in shape.materials]
        write_shape(stage.folder / f"SHAPES/board{address}.s", replace(shape, materials=materials))
    with stage.shown():
        for address, colours in expected.items():
            row = stage.seen((30 * address, 3, 90), NORTH)[180]
            assert "".join("RGB"[row[320 + round(43.5 * x_m)].argmax()] for x_m in (-3, -1, 1, 3)) == colours
