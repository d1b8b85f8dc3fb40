import numpy as np
import pytest
from PIL import Image

from assets.mesh import Mesh, Paint
from assets.railway.world_objects import WorldObjects
from runactivity.content.built_in import first_activity
from runactivity.content.ground import GroundTile
from runactivity.formats.coordinates import tile_centre, world_positions
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.terrain import PATCH, TerrainFile, on_triangles
from runactivity.formats.texture import Texture, write_ace
from runactivity.request import RunRequest
from runactivity.simulator.track.geometry import RAIL_TOP_M
from runactivity.viewer.scenery.terrain_mesh import TerrainMesher
from tests.support.commands import report_of
from tests.support.layouts import plain_line, write_activity
from tests.support.viewing import viewing

CORNERS = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)


def pixels(photographer):
    return np.asarray(photographer.picture(), float)


def board_route(install, texture_file):
    """A board with a colour in each corner, which faces south."""
    layout = plain_line(1000, start_m=500)
    activity = write_activity(install, layout)
    route, mesh, world = activity.parents[1], Mesh(), WorldObjects(layout.railway.origin)
    mesh.face([(-4, 0, 0), (4, 0, 0), (4, 8, 0), (-4, 8, 0)], Paint("Board.ace", lighting=-8))
    write_shape(route / "SHAPES/board.s", mesh.shape())
    rgba = np.dstack([CORNERS.repeat(32, 0).repeat(32, 1), np.full((64, 64), 255, np.uint8)])
    write_ace(route / "TEXTURES/other.ace", Texture(rgba, 0))
    if texture_file.endswith(".dds"):
        Image.fromarray(rgba).save(route / "TEXTURES" / texture_file)
    else:
        write_ace(route / "TEXTURES" / texture_file, Texture(rgba, 0))
    world.place("BOARD", np.array([30.0, 0.0, 100.0]), 0.0)
    world.write(route / "WORLD")
    return activity, tile_centre(layout.railway.origin) + np.array([30.0, 4.0, 100.0])


@pytest.mark.parametrize("texture_file", ["board.ace", "BOARD.dds"])
def test_a_texture_is_the_right_way_round_and_a_back_is_not_drawn(tmp_path, texture_file):
    activity, board = board_route(tmp_path, texture_file)
    with viewing(RunRequest(activity, headless=True)) as photographer:
        photographer.stand(board - (0, 0, 12), (0, 0, 1))
        assert pixels(photographer)[[120, 240]][:, [260, 380]] == pytest.approx(CORNERS, abs=12)
        photographer.stand(board + np.array([0, 0, 12]), (0, 0, -1))
        assert pixels(photographer)[120, 380, 2] > 150  # Sky.


def test_a_missing_texture_is_grey_and_a_problem(tmp_path):
    activity, board = board_route(tmp_path, "elsewhere.ace")
    with viewing(RunRequest(activity, headless=True)) as photographer:
        photographer.stand(board - (0, 0, 12), (0, 0, 1))
        assert pixels(photographer)[120, 260] == pytest.approx([128] * 3, abs=4)
        assert any("Board.ace is missing" in problem.message for problem in photographer.session.simulator.problems)


def test_the_train_shows_where_it_is_and_casts_a_shadow_away_from_the_sun(tmp_path):
    layout = plain_line(1000, start_m=500)
    activity = write_activity(tmp_path, layout, ["dmu_cab"])
    middle = tile_centre(layout.railway.origin) + np.array([0, 0, 511.0])
    views = {}
    for shadows in (False, True):
        with viewing(RunRequest(activity, headless=True), shadows=shadows) as photographer:
            photographer.stand(middle + np.array([0, 40, -0.01]), (0, -1, 1e-3))
            views[shadows] = pixels(photographer).mean(axis=2)
            photographer.stand(middle + np.array([12, 1.75, 0]), (-1, 0, 0))
            red, green, _ = pixels(photographer)[180, 320]
    shaded = np.argwhere(views[False] - views[True] > 15)
    assert red > 2.5 * green
    assert len(shaded) > 1500
    assert shaded[:, 1].mean() < 305  # At ten in the morning, to the west.


def test_bogies_ride_on_the_rails_through_a_curve():
    with viewing(RunRequest(first_activity(), headless=True, autopilot=True)) as photographer:
        train = photographer.session.simulator.player
        while train.now.distance_m < 1200:
            photographer.session.advance(50)
        photographer.draw()
        model = photographer.viewer.trains.shown[train.spec]
        assert train.way.pieces["bend"][train.state.bodies["piece"]].all()
        for vehicle, (length_m, at_m) in enumerate(
            zip(train.spec.bodies["length_m"], train.state.bodies["position_m"], strict=True)
        ):
            frame, pivots_m = model.frame_of(vehicle), np.array([-0.5, 0.5]) * (length_m - 7.2)
            rails = train.way.points_at(at_m + model.facings[vehicle] * pivots_m)[0] + (0, RAIL_TOP_M, 0)
            assert frame[3] + 0.05 * frame[1] + np.outer(pivots_m, frame[2]) == pytest.approx(rails, abs=0.01, rel=0)


@pytest.mark.parametrize("tolerance_m", [0.03, 1.5])
def test_simplified_terrain_has_no_cracks_and_stays_near_the_ground(tolerance_m):
    rows, columns = np.mgrid[:65, :65]
    heights_m = (9 * np.sin(rows / 9) * np.cos(columns / 13) * (rows > 20) + 4 * (columns == 40)).astype(np.float32)
    ground = GroundTile(TerrainFile(heights_m[:-1, :-1], None, 32.0, np.zeros((4, 4), PATCH), [], None), heights_m)
    mesh = TerrainMesher(ground, 64).surface(np.argwhere(np.ones((4, 4))), np.zeros(16, np.int64), tolerance_m)

    corners = mesh.vertices["position"][mesh.indices].reshape(-1, 3, 3).astype(float)
    edges = {(*triangle[at - 1, ::2], *triangle[at, ::2]) for triangle in corners for at in range(3)}
    unshared = [edge for edge in edges if (*edge[2:], *edge[:2]) not in edges]
    assert len(unshared) == 4 * 64  # Only the tile's own rim, which is at full detail to meet its neighbours.
    assert len(corners) < 2 * 64 * 64
    assert (np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] > 0).all()
    x, y, z = corners.mean(axis=1).T
    assert np.abs(on_triangles(heights_m, (x + 1024) / 32, (1024 - z) / 32) - y).max() < 2 * tolerance_m


def test_no_sky_shows_between_tiles_and_scenery_streams_in_and_out(reda_hel):
    activity = next(reda_hel.glob("ACTIVITIES/m61_R-93526*.act"))
    with viewing(RunRequest(activity, headless=True), shadows=False) as photographer:
        counts = []
        for corner in (
            (-5393, 15062, 1024, 900, 1024),
            (-5383, 15066, -1024, 900, 1024),
            (-5393, 15062, 1024, 900, 1024),
        ):
            photographer.stand(world_positions(np.array(corner, float)), (0.3, -1, 0.2))
            picture = pixels(photographer)
            counts.append(photographer.viewer.world.tiles.object_count)
            below_the_horizon = np.abs(picture - (194, 214, 237)).max(axis=2) < 6
            assert not below_the_horizon.any()
    assert counts[0] == counts[2] != counts[1]


def test_real_trains_appear_as_themselves(content, reda_hel, tmp_path):
    (tmp_path / "p42.con").write_text("Train ( TrainCfg ( p Engine ( EngineData ( P42_Amtk_4 NALW_P42 ) ) ) )")
    for file in (content / "TRAINS/CONSISTS/Velaro Single.con", tmp_path / "p42.con"):
        options = (
            "--path",
            reda_hel / "PATHS/Hel - Reda.pat",
            "--consist",
            file,
            "--camera",
            "front",
            "--size",
            "320x180",
        )
        report = report_of(tmp_path, *options, "--headless", "--duration", "1", "--screenshot", tmp_path / "a.png")
        assert not [
            problem for problem in report["problems"] if "TRAINS" in problem["file"] or problem["file"] == str(file)
        ]
        assert Image.open(tmp_path / "a.png").size == (320, 180)
        assert report["scenery"]["objects"] > 500
