import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assets.railway.alignment import Line, Pose, left, right, straight
from assets.railway.network import Network
from assets.railway.route_files import write_route_files
from assets.railway.world_objects import WorldObjects
from runactivity.content.installs import RouteFolder
from runactivity.content.route_data import load_catalogue, load_track
from runactivity.formats.coordinates import tile_centre
from runactivity.formats.problems import Problems
from runactivity.formats.route import RouteFile, read_route
from runactivity.simulator.track.geometry import lay_sections, points_along
from runactivity.viewer.scenery.catenary.overhead_line import wire_height
from runactivity.viewer.scenery.catenary.spans import control_points, wire_plan
from runactivity.viewer.scenery.catenary.supports import MAST, NOTHING, PORTAL, ROOF, Obstacles, choose_supports
from runactivity.viewer.scenery.chords import Ruler
from tests.support.layouts import passing_loop, plain_line

CLEARANCE_M, PANTOGRAPH_HALF_M = 2.4, 0.45


def laid(route):
    route_file = read_route(route.route_file(), Problems())
    database = load_track(route, route_file, Problems())
    return database, lay_sections(database, load_catalogue(route, Problems()))


def written(railway):
    with tempfile.TemporaryDirectory() as folder:
        network = Network(railway, WorldObjects(railway.origin))
        return laid(RouteFolder.holding(write_route_files(Path(folder), network)))


@dataclass
class Wiring:
    sections: np.ndarray
    points: np.ndarray
    spans: np.ndarray
    kinds: np.ndarray
    masts: np.ndarray
    masts_of: np.ndarray

    @property
    def span_lengths_m(self):
        return np.linalg.norm(np.diff(self.points["position"][self.spans], axis=1)[:, 0], axis=1)


def wired(track, roads=None):
    database, sections = track
    points, spans = control_points(database.nodes, Ruler(sections, len(database.nodes)), np.unique(sections["node"]))
    supports = choose_supports(points, Obstacles(sections, sections[:0] if roads is None else roads[1]))
    return Wiring(sections, points, spans, supports.kinds, supports.masts, supports.masts_of)


def nearest_m(points, others):
    """In plan, by brute force."""
    return np.array([np.hypot(*(others - point)[:, ::2].T).min() for point in points])


@st.composite
def railways(draw):
    """Straight through a yard of loops, and then winding, perhaps with a second line beside it."""
    bend = st.builds(lambda way, radius, length: way(length, radius), st.sampled_from([left, right]), *_BENDS)
    plan = [straight(700), *draw(st.lists(bend | st.builds(straight, st.integers(5, 200)), max_size=4))]
    layout = plain_line(700, draw(st.sampled_from([0.0, 0.001, 0.01])), 50, plan)
    railway, host = layout.railway, layout.main
    spacing_m = draw(st.sampled_from([4.0, 4.5, 5.5, 7.0]))
    for number in range(draw(st.integers(0, 3))):
        inset_m = 20 + 80 * number + draw(st.integers(0, 3))
        host = railway.track(host.line, inset_m, 700 - inset_m, spacing_m * (number + 1), leaves=host, joins=host)
    if draw(st.booleans()):
        railway.track(host.line, 0, host.line.length_m, -spacing_m)
    return railway


_BENDS = st.integers(120, 3000), st.integers(20, 150)


@settings(max_examples=20)
@given(railways())
def test_the_rules_hold_on_any_layout(railway):
    line = wired(written(railway))
    track = points_along(line.sections, 0.1)

    assert nearest_m(line.masts, track).min() >= CLEARANCE_M - 0.01
    assert min(nearest_m([mast], line.masts[at + 1 :])[0] for at, mast in enumerate(line.masts[:-1])) > 2.0
    assert NOTHING not in line.kinds
    assert line.span_lengths_m.max() < 70
    assert line.span_lengths_m.sum() == pytest.approx(line.sections["length_m"].sum(), rel=0.002)
    start, end = np.moveaxis(wire_plan(line.points)[line.spans], 1, 0)
    assert max(nearest_m(start + share * (end - start), track).max() for share in (0.25, 0.5)) < PANTOGRAPH_HALF_M


def test_straight_and_level_track_has_half_as_many_masts():
    plans = {"level": (0.0, None), "rising": (0.005, None), "curved": (0.0, [left(3000, 2000)])}
    lines = {name: wired(written(plain_line(3000, rise, 50, plan).railway)) for name, (rise, plan) in plans.items()}
    assert {name: len(line.masts) for name, line in lines.items()} == {"level": 51, "rising": 101, "curved": 101}


def test_where_level_track_meets_a_curve_either_spans_request_is_enough():
    """The third span is plain and would skip its far end, but the fourth is curved and asks for it."""
    line = wired(written(plain_line(300, 0.0, 50, [straight(90), left(210, 1000)]).railway))
    assert line.span_lengths_m[:4] == pytest.approx([60, 30, 30, 30], abs=0.01)


def test_spans_are_shorter_on_a_tight_curve():
    assert wired(written(plain_line(400, 0.0, 50, [right(400, 150)]).railway)).span_lengths_m.max() < 20


def test_the_three_tracks_at_a_switch_share_one_point():
    line = wired(written(passing_loop().railway))
    assert sorted(np.bincount(line.spans.ravel()))[-3:] == [2, 3, 3]


def test_masts_keep_to_one_side_square_to_the_track_and_stand_in_pairs_outside_double_track():
    layout = plain_line(1200)
    origin = tile_centre(layout.railway.origin)
    assert len(set((wired(written(layout.railway)).masts - origin)[:, 0].round(2))) == 1

    layout.railway.track(layout.main.line, 17, 1150, 4.5)
    x, _, z = (wired(written(layout.railway)).masts - origin).T
    assert set(x.round(2)) == {-3.1, 7.6}
    assert set(z[(x > 0) & (z > 100) & (z < 1050)].round(1)) < set(z[x < 0].round(1))


def test_one_portal_carries_the_wires_of_a_yards_middle_tracks():
    layout = plain_line(600, start_m=50)
    for number in range(1, 6):
        layout.railway.track(layout.main.line, 0, 600, 4.5 * number)
    line = wired(written(layout.railway))
    x, _, z = (line.points["position"] - tile_centre(layout.railway.origin)).T
    along, middle = (z > 1) & (z < 599), (x > 1) & (x < 21)

    assert set(line.kinds[along & middle]) == {PORTAL}
    assert set(line.kinds[along & ~middle]) == {MAST}
    assert len(np.unique(line.masts_of[along])) == 2 * 9


@pytest.mark.parametrize("bearing", [np.pi / 2, np.pi / 4])
def test_no_mast_stands_on_a_road(bearing):
    layout, road = plain_line(600, start_m=50), plain_line(200, start_m=50)
    across = Line([straight(200)], start=Pose(-100 * np.sin(bearing), 300 - 100 * np.cos(bearing), bearing))
    road.railway.tracks[:] = []
    road.railway.track(across, 0, 200)
    roads = written(road.railway)
    line = wired(written(layout.railway), roads)
    assert nearest_m(line.masts, points_along(roads[1], 0.1)).min() > 2.55  # Half a lane.
    assert set(line.kinds) == {MAST}


def test_in_a_tunnel_the_wire_hangs_from_the_roof():
    layout = plain_line(900, start_m=50)
    layout.main.tunnels = [(290, 610)]
    line = wired(written(layout.railway))
    z = line.points["position"][:, 2] - tile_centre(layout.railway.origin)[2]
    assert ((line.kinds == ROOF) == ((z > 290) & (z < 610))).all()
    assert len(line.masts) == (line.kinds == MAST).sum()


def test_every_point_of_a_real_route_is_held_and_every_mast_is_clear(reda_hel):
    line = wired(laid(RouteFolder.holding(reda_hel)))
    masts, track = line.masts[::150], points_along(line.sections, 1.0)
    level_with = (track[np.abs(track[:, 1] - mast[1]) < 6] for mast in masts)
    assert min(nearest_m([mast], near)[0] for mast, near in zip(masts, level_with, strict=True)) >= CLEARANCE_M - 0.01
    assert (line.kinds == NOTHING).mean() < 0.001
    assert line.span_lengths_m.max() < 70


@pytest.mark.parametrize(
    ("electrified", "height_m", "setting", "expected"),
    [(1, 6.2, "auto", 6.2), (1, 500, "auto", None), (1, 500, "on", 5.6), (1, 6.2, "off", None), (0, 6.2, "on", None)],
)
def test_the_setting_and_the_route_decide_whether_there_is_a_wire(electrified, height_m, setting, expected):
    assert wire_height(RouteFile(electrified=electrified, wire_height_m=height_m), setting) == expected
