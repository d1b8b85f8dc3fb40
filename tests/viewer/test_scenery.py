"""Scenery's own arithmetic and small files, with no picture."""

from types import SimpleNamespace

import numpy as np
import pytest

from runactivity.formats.problems import UnusableFile
from runactivity.formats.scenery_lists import read_board_shapes, read_car_lists, read_hazard
from runactivity.formats.track_items import FOR_BOTH, FOR_FREIGHT, LIMIT, MILEPOST, RESUME, SpeedPost
from runactivity.formats.track_profile import read_track_profile
from runactivity.viewer.batches import divided
from runactivity.viewer.merging import Stamp
from runactivity.viewer.scenery.motion import MOMENT
from runactivity.viewer.scenery.road_traffic import STEP_M, Lane, Traffic
from runactivity.viewer.scenery.speed_posts import inscription, lettering
from runactivity.viewer.surfaces import quad_triangles, surface
from runactivity.viewer.texture_pages import NEUTRAL

CROSSING_M, CLOSED, OPEN = 400.0, np.array([1.0]), np.array([0.0])


class Road:
    """600 m long and running north, with a crossing that the first state closes."""

    def __init__(self):
        points = np.outer(np.arange(0, 600, STEP_M), (0, 0, 1))
        lane = Lane(points, 15.0, 6.0, [(CROSSING_M, 0)], [([], 7.0)], seed=1)
        self.traffic = Traffic([lane], SimpleNamespace(add=lambda *_, **__: None), 0, 100)
        self.poses = np.zeros((len(self.traffic), 4, 4), np.float32)

    def after(self, seconds, states):
        """Where the cars that can be seen are."""
        self.traffic.drive(states, np.array([(0.0, seconds, False, 0, 0)], MOMENT), self.poses)
        return np.sort(self.poses[self.poses[:, 1, 1] > 0, 3, 2])


def test_cars_queue_short_of_a_closed_crossing_and_go_on_when_it_opens():
    road = Road()
    for _ in range(3):
        queue_m = road.after(40, CLOSED)
    assert CROSSING_M - 20 < queue_m[-1] < CROSSING_M - 5
    assert np.diff(queue_m) == pytest.approx(7.0, abs=0.01)
    assert len(queue_m) > 5
    assert road.after(12, OPEN)[-1] > CROSSING_M + 50


def test_cars_pass_as_often_as_the_spawner_says_and_never_touch():
    road, passed = Road(), 0
    for _ in range(1200):
        places_m = road.after(1.0, OPEN)
        passed += ((places_m >= 300) & (places_m < 315)).sum()
        assert np.diff(places_m).min() > 6.9
    assert passed == pytest.approx(1200 / 6, rel=0.15)


@pytest.mark.parametrize(
    ("flags", "value", "text"),
    [
        (LIMIT | FOR_BOTH, 80, "80"),
        (LIMIT | FOR_FREIGHT, 60, "F60"),
        (LIMIT | FOR_BOTH | 16, 80, "8"),
        (MILEPOST, 12.7, "12"),
        (MILEPOST | 512, 12.7, "12.7"),
        (RESUME, 0, ""),
    ],
)
def test_what_a_post_says(flags, value, text):
    assert inscription(SpeedPost(0, flags, value, 0.0, number=8)) == text


def test_numbers_read_from_left_to_right_on_both_faces_of_a_post():
    faces = np.array([(0, 1, -0.2, 0), (0, 1, 0.2, np.pi)])
    glyphs = lettering("16", faces, [0.3, 0.2, 0.0], (1.0, 1.0, 1.0)).vertices.reshape(2, 2, 4)
    assert glyphs["position"][..., 0].mean(axis=2) == pytest.approx(np.array([(-0.1, 0.1), (0.1, -0.1)]), abs=1e-6)
    assert glyphs["uv"][0].mean(axis=1) * 4 == pytest.approx(np.array([(1.5, 0.5), (2.5, 1.5)]))


def test_a_real_routes_small_files(reda_hel, problems):
    (cars,) = read_car_lists(reda_hel / "carspawn.dat", problems)
    assert (cars.cars[0].shape, cars.cars[0].spacing_m) == ("CitroenSaxo1.s", 15)
    assert read_board_shapes(reda_hel / "speedpost.dat", problems).end == "S_n.s"
    assert read_hazard(reda_hel / "deer.haz", problems).idle_frames == (59, 178)


def test_a_profile_reads_the_same_from_xml_as_from_stf(tmp_path, problems):
    (tmp_path / "a.stf").write_text(
        "TrProfile ( LOD ( CutoffRadius ( 700 ) LODItem ( TexName ( a.ace ) Polyline ( DeltaTexCoord ( 0 .2 )"
        " Vertex ( Position ( -2 .2 ) TexCoord ( 0 1 ) ) Vertex ( Position ( 2 .2 ) PositionControl ( None ) ) ) ) ) )"
    )
    (tmp_path / "a.xml").write_text(
        '<TrProfile xmlns="http://example.org"><LOD CutoffRadius="700"><LODItem TexName="a.ace">'
        '<Polyline DeltaTexCoord="0 .2"><Vertex Position="-2 .2 0" TexCoord="0 1"/>'
        '<Vertex Position="2 .2 0" PositionControl="None"/></Polyline></LODItem></LOD></TrProfile>'
    )
    for name in ("a.stf", "a.xml"):
        (level,) = read_track_profile(tmp_path / name, problems).levels
        (line,) = level.items[0].polylines
        assert (level.cutoff_m, level.items[0].texture, line.uv_per_m) == (700, "a.ace", (0, 0.2))
        assert [(at.position_m, at.leans) for at in line.vertices] == [((-2, 0.2), "All"), ((2, 0.2), "None")]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("<TrProfile>\n<LOD></TrProfile>", "a.xml:2: is not well-formed"),
        ("<TrProfile/>", "nothing to draw"),
    ],
)
def test_a_faulty_profile_is_refused_with_its_cause(tmp_path, problems, text, complaint):
    (tmp_path / "a.xml").write_text(text)
    with pytest.raises(UnusableFile, match=complaint):
        read_track_profile(tmp_path / "a.xml", problems)


def test_a_heavy_chunk_is_divided_without_losing_or_repeating_anything():
    sheet = surface(np.zeros((4, 3)), (0, 1, 0), (0, 0), quad_triangles(1), NEUTRAL)
    placements = np.tile(np.eye(4, 3), (1000, 1, 1))
    placements[:, 3, ::2] = np.random.default_rng(1).uniform(0, 500, (1000, 2))
    shares = list(divided([Stamp(sheet, placements[:1], 0), Stamp(sheet, placements[1:], 0)], most_triangles=200))
    eastings = [np.concatenate([stamp.placements[:, 3, 0] for stamp in share]) for share in shares]
    assert max(map(len, eastings)) <= 100
    assert max(map(np.ptp, eastings)) < 250
    assert sorted(np.concatenate(eastings)) == sorted(placements[:, 3, 0])
