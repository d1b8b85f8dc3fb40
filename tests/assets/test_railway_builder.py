"""What the builder writes, read back through the ordinary readers."""

import pytest

from assets.railway.itineraries import Move
from runactivity.formats.path import read_path
from runactivity.formats.signal_config import read_signal_config
from runactivity.formats.track_database import read_track_database
from tests.support.layouts import diamond_crossing, signalled_line, single_line, write_activity


def route_of(tmp_path, layout):
    return write_activity(tmp_path, layout).parents[1]


def test_the_arms_of_a_home_signal_are_linked_to_the_two_legs_of_its_switch(tmp_path, problems):
    heads = read_track_database(route_of(tmp_path, single_line()) / "Test.tdb", problems).items.signal_heads
    links = {(head.type_name, head.forward): head.link for head in heads if head.link}

    assert links["Home", True] == (links["RightArm", True][0], 0)
    assert links["Home", False] == (links["LeftArm", False][0], 0)
    assert links["RightArm", True][1] == links["LeftArm", False][1] == 1
    assert links["Home", True] != links["Home", False]


def test_a_layout_may_bring_its_own_types_and_scripts(tmp_path, problems):
    types = "SignalTypes ( 1 SignalType ( Own SignalFnType ( INFO ) ) )"
    route = route_of(tmp_path, signalled_line(head="Own", types=types, scripts="SCRIPT Own\n"))
    config = read_signal_config(route / "sigcfg.dat", problems)

    assert [(kind.name, kind.function) for kind in config.types] == [("Own", "INFO")]
    assert config.shapes[0].sub_objects[0].type_name == "Own"
    assert (route / config.script_files[0].name).read_text() == "SCRIPT Own\n"
    assert list(problems) == []


@pytest.mark.parametrize("direction", [1, -1])
def test_a_path_has_its_passing_loop_and_its_waiting_point(tmp_path, problems, direction):
    layout = single_line()
    ends_m = (100, 4900)[::direction]
    layout.moves = [Move([layout.main], *ends_m, direction, [(layout.main, 3000, 45)], layout.railway.tracks[1:])]
    path = read_path(route_of(tmp_path, layout) / "PATHS/test.pat", problems)
    (passing,) = path.passing
    start = path.points[0].position

    def chainage(point):
        return ends_m[0] + point.position[2] - start[2]

    assert [chainage(path.points[at]) for at in (passing.leaves, passing.rejoins)] == [2000, 2600][::direction]
    assert [point.position[0] - start[0] for point in passing.points] == [4.5]
    assert [(chainage(point), point.wait) for point in path.points if point.wait] == [(3000, 45)]


def test_a_diamond_is_an_item_on_each_track(tmp_path, problems):
    items = read_track_database(route_of(tmp_path, diamond_crossing()) / "Test.tdb", problems).items
    (pair,) = items.diamonds

    assert items.node[pair[0]] != items.node[pair[1]]
    assert items.distance_m[list(pair)] == pytest.approx([1500, 1500])
