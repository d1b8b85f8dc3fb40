import re

import numpy as np
import pytest
from PIL import Image

from assets.mesh import Mesh, Paint, colour
from runactivity.content.ground import GroundTile
from runactivity.content.textures import NIGHT_FLAG, Season
from runactivity.formats.coordinates import terrain_name, world_positions
from runactivity.formats.terrain import PATCH, TerrainFile, TerrainShader, on_triangles, write_terrain
from runactivity.formats.texture import Texture, write_ace
from runactivity.request import RunRequest
from runactivity.simulator.activity.weather import Conditions
from runactivity.viewer.scenery.terrain_mesh import TerrainMesher
from tests.support.commands import report_of
from tests.support.layouts import plain_line
from tests.support.stage import MIDNIGHT_S, Stage, pixels, plain
from tests.support.viewing import viewing

CORNERS = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)
BOARD_EYE, NORTH = (30, 4, 88), (0, 0, 1)


def board_stage(install, texture_file, flags=0, lighting=-8):
    """A board with a colour in each corner, which faces south."""
    stage, mesh = Stage(install), Mesh()
    mesh.face([(-4, 0, 0), (4, 0, 0), (4, 8, 0), (-4, 8, 0)], Paint("Board.ace", lighting=lighting))
    stage.place("BOARD", mesh, (30, 0, 100), texture_flags=flags)
    rgba = np.dstack([CORNERS.repeat(32, 0).repeat(32, 1), np.full((64, 64), 255, np.uint8)])
    if texture_file.endswith(".dds"):
        Image.fromarray(rgba).save(stage.folder / "TEXTURES" / texture_file)
    else:
        write_ace(stage.folder / "TEXTURES" / texture_file, Texture(rgba, 0))
    return stage


def corners(picture):
    return picture[[120, 240]][:, [260, 380]]


@pytest.mark.parametrize("texture_file", ["board.ace", "BOARD.dds"])
def test_a_texture_is_the_right_way_round_and_a_back_is_not_drawn(tmp_path, texture_file):
    with board_stage(tmp_path, texture_file).shown() as stage:
        assert corners(stage.seen(BOARD_EYE, NORTH)) == pytest.approx(CORNERS, abs=12)
        assert stage.seen((30, 4, 112), (0, 0, -1))[120, 380, 2] > 150  # Sky.


def test_a_texture_that_is_only_in_night_is_grey_by_day_and_lights_up_when_night_falls(tmp_path):
    with board_stage(tmp_path, "Night/board.ace", NIGHT_FLAG, lighting=-5).shown() as stage:
        assert np.ptp(corners(stage.seen(BOARD_EYE, NORTH))) < 25
        assert any("Board.ace is missing" in problem.message for problem in stage.problems)
        assert corners(stage.seen(BOARD_EYE, NORTH, clock_s=MIDNIGHT_S)) == pytest.approx(CORNERS, abs=12)


def test_night_is_dark_and_has_stars_and_dusk_is_red_in_the_west(tmp_path):
    with Stage(tmp_path).shown() as stage:
        day, night = (stage.seen((30, 2, 100), (0, 0.2, 1), clock_s=at_s) for at_s in (43_200, MIDNIGHT_S))
        dusk = stage.seen((30, 2, 100), (-1, 0, 0.6), clock_s=19.9 * 3600)
    assert night[300:].mean() < 0.3 * day[300:].mean()
    assert night[:200].mean() < 0.2 * day[:200].mean()
    assert 20 < (night[:200].min(axis=2) > 90).sum() < 2000
    assert day[240, :, 2].mean() > day[240, :, 0].mean()
    assert dusk[172, :, 0].mean() > dusk[172, :, 2].mean()


def test_the_ground_is_green_in_summer_and_white_in_winter(tmp_path):
    ground = {}
    for season in (Season.SUMMER, Season.WINTER):
        with Stage(tmp_path / season.name, season=season).shown() as stage:
            ground[season] = stage.seen((30, 10, 100), (0, -1, 1), clock_s=43_200).mean(axis=(0, 1))
    red, green, blue = ground[Season.SUMMER]
    assert green > red > 1.5 * blue
    assert ground[Season.WINTER].min() > 140
    assert np.ptp(ground[Season.WINTER]) < 30


def test_fog_rain_and_snow_follow_the_weather_as_it_changes(tmp_path):
    with board_stage(tmp_path, "board.ace").shown() as stage:
        far = [stage.seen((30, 4, 0), NORTH, weather=Conditions(visibility_m=far_m)) for far_m in (20_000.0, 80.0)]
        dry, rain, snow = (
            stage.seen((30, 4, 0), (0, -0.5, -1), weather=Conditions(0.9, 3000.0, fall, liquidity)).mean(axis=2)
            for fall, liquidity in ((0.0, 1.0), (1.0, 1.0), (1.0, 0.0))
        )
    assert np.ptp(far[0][172, 312]) > 200 > 20 > np.ptp(far[1][172, 312])
    streaks, flakes = (fall - dry > 12 for fall in (rain, snow))
    assert min(streaks.sum(), flakes.sum()) > 100
    assert (streaks[3:] & streaks[:-3]).sum() / streaks.sum() > (flakes[3:] & flakes[:-3]).sum() / flakes.sum()


def test_a_tunnel_is_dark_until_a_headlight_shines_in_it(tmp_path):
    layout = plain_line(1000, start_m=60)
    layout.main.tunnels = [(300, 800)]
    with Stage(tmp_path, layout).shown() as stage:
        outside, inside = (stage.seen((0, 2, at_m), (0, -0.25, 1))[200:, 280:360].mean() for at_m in (150, 500))
        scene = stage.photographer.viewer.world.scene
        assert scene.in_tunnel
        scene.set_headlights(np.array([[0, -1, 0, 200, 0, 0, 1, np.cos(0.3), 1, 1, 1, 0]]))
        stage.photographer.display.draw()
        lit = np.asarray(stage.photographer.display.picture(), float)[200:, 280:360].mean()
    assert inside < 0.15 * outside
    assert lit > 5 * inside


def test_the_high_preset_has_shadows_near_and_far_and_counts_its_masts(tmp_path):
    """A roof shades all that is left of the line, though nothing in the world file says that it casts a shadow."""
    stage, roof = Stage(tmp_path), Mesh()
    roof.box((0, 0, 0), (400, 1, 900), colour(0x808080))
    stage.place("roof", roof, (-100, 60, 250))
    at = f"--at={stage.layout.railway.origin[0]},{stage.layout.railway.origin[1]},65,0"
    options = (
        "--headless",
        "--duration",
        1,
        at,
        "--size",
        "320x360",
        "--set",
        "graphics=high",
        "--set",
        "displays=false",
    )
    report = report_of(tmp_path, stage.activity, *options, "--screenshot", tmp_path / "a.png")
    green = np.asarray(Image.open(tmp_path / "a.png"), float)[..., 1]
    for row in (355, 220, 191):  # 25, 110 and 400 m off.
        assert green[row, 90:110].mean() < 0.75 * green[row, 280:300].mean()
    assert report["scenery"] == {"objects": 1, "masts": 18}


def test_distant_mountains_stand_behind_the_near_land(tmp_path):
    stage, patches = Stage(tmp_path), np.zeros((4, 4), PATCH)
    east, north = stage.layout.railway.origin
    ridge = TerrainFile(np.full((64, 64), 0, np.float32), None, 256.0, patches, [TerrainShader("rock.ace")], None)
    ridge.heights_m[20:50] = 2000
    write_terrain(stage.folder / f"LO_TILES/{terrain_name((east, north + 8), 8)}.t", ridge)
    write_ace(stage.folder / "TERRTEX/rock.ace", plain(255, 0, 0))
    with stage.shown():
        ground, mountain, sky = stage.seen((30, 10, 0), NORTH)[[220, 150, 20], 320]
    assert (ground.argmax(), mountain.argmax(), sky.argmax()) == (1, 0, 2)


def test_the_train_shows_where_it_is_and_casts_a_shadow_away_from_the_sun(tmp_path):
    stage, views = Stage(tmp_path, vehicles=["dmu_cab"]), {}
    for shadows in (False, True):
        with stage.shown(shadows=shadows):
            views[shadows] = stage.seen((0, 40, 511), (0, -1, 1e-3)).mean(axis=2)
            red, green, _ = stage.seen((12, 1.75, 511), (-1, 0, 0))[180, 320]
    shaded = np.argwhere(views[False] - views[True] > 15)
    assert red > 2.5 * green
    assert len(shaded) > 1500
    assert shaded[:, 1].mean() < 305  # At ten in the morning, to the west.


@pytest.mark.parametrize("tolerance_m", [0.03, 1.5])
def test_simplified_terrain_has_no_cracks_and_stays_near_the_ground(tolerance_m):
    rows, columns = np.mgrid[:65, :65]
    heights_m = (9 * np.sin(rows / 9) * np.cos(columns / 13) * (rows > 20) + 4 * (columns == 40)).astype(np.float32)
    ground = GroundTile(TerrainFile(heights_m[:-1, :-1], None, 32.0, np.zeros((4, 4), PATCH), [], None), heights_m)
    mesh = TerrainMesher(ground, 4).surface(np.argwhere(np.ones((4, 4))), np.zeros(16, np.int64), tolerance_m)

    corners = mesh.vertices["position"][mesh.indices].reshape(-1, 3, 3).astype(float)
    areas_m2 = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] / 2
    corners, skirt = corners[areas_m2 != 0], corners[areas_m2 == 0]
    edges = {(*triangle[at - 1, ::2], *triangle[at, ::2]) for triangle in corners for at in range(3)}
    unshared = [edge for edge in edges if (*edge[2:], *edge[:2]) not in edges]
    assert all(abs(x0 + x1) == 2048 or abs(z0 + z1) == 2048 for x0, z0, x1, z1 in unshared)  # Only the tile's rim.
    assert len(skirt) == 2 * len(unshared)
    assert len(corners) < 2 * 64 * 64
    assert areas_m2.sum() == np.abs(areas_m2).sum() == 2048**2
    x, y, z = corners.mean(axis=1).T
    assert np.abs(on_triangles(heights_m, (x + 1024) / 32, (1024 - z) / 32) - y).max() < 2 * tolerance_m


def test_no_sky_shows_between_tiles_and_scenery_streams_in_and_out(reda_hel):
    activity = next(reda_hel.glob("ACTIVITIES/m61_R-93526*.act"))
    with viewing(RunRequest(activity, headless=True), shadows=False, view_distance_m=700) as photographer:
        counts = []
        for corner in (
            (-5393, 15062, 1024, 900, 1024),
            (-5383, 15066, -1024, 900, 1024),
            (-5393, 15062, 1024, 900, 1024),
        ):
            photographer.stand(world_positions(np.array(corner, float)), (0.3, -1, 0.2))
            picture = pixels(photographer)
            counts.append(photographer.viewer.world.tiles.object_count)
            assert (picture[..., 2] < 200).all()  # No ground or sea there is as blue as the sky.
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
            "--set",
            "graphics=low",
        )
        report = report_of(tmp_path, *options, "--headless", "--duration", "1", "--screenshot", tmp_path / "a.png")
        about_trains = [problem for problem in report["problems"] if "TRAINS" in problem["file"]]
        assert not [problem for problem in about_trains if re.search("the (shape|texture) ", problem["message"])]
        assert str(file) not in [problem["file"] for problem in report["problems"]]
        assert Image.open(tmp_path / "a.png").size == (320, 180)
        assert report["scenery"]["objects"] > 500
