"""Nothing floats, sinks or stands on the track. Everything here is read back from the route's files."""

from collections import defaultdict
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from runactivity.content.built_in import route_install
from runactivity.content.ground import Ground
from runactivity.content.installs import RouteFolder
from runactivity.content.route_data import load_catalogue, load_roads, load_track
from runactivity.formats.coordinates import tile_centre
from runactivity.formats.problems import Problems
from runactivity.formats.route import read_route
from runactivity.formats.shape import read_shape
from runactivity.formats.track_database import VECTOR
from runactivity.formats.world import read_world
from runactivity.simulator.track.geometry import RAIL_TOP_M, divide, lay_sections, points_on
from runactivity.simulator.track.graph import Place, TrackGraph
from runactivity.viewer.scenery.ground_cover import tree_placements
from runactivity.viewer.shape_surfaces import placed_matrices

HALF_WIDTH_M, HEIGHT_M = 1.55, 4.6  # The loading gauge, from the rails up.
WATER_M, CELL_M = 10.0, 4.0


def samples(sections, apart_m):
    counts = np.ceil(sections["length_m"] / apart_m).astype(int)
    rows, numbers = divide(counts)
    return rows, *points_on(sections, rows, (numbers + 0.5) / counts[rows] * sections["length_m"][rows])


@pytest.fixture(scope="module")
def route():
    problems, folder = Problems(), RouteFolder.holding(next(route_install().glob("ROUTES/*")))
    trk, catalogue = read_route(folder.route_file(), problems), load_catalogue(folder, problems)
    graph = TrackGraph(load_track(folder, trk, problems), catalogue, problems)
    ground, placements, trees = Ground(folder.folder, list, problems), defaultdict(list), []
    for file in folder.folder.glob("WORLD/*.w"):
        world, tile = read_world(file, problems), (int(file.name[1:8]), int(file.name[8:15]))
        for name, placement in zip(world.file_names, world.objects["placement"], strict=True):
            placements[name[:-2]].append(placement + np.outer((0, 0, 0, 1), tile_centre(tile)))
        trees += [
            tree_placements(wood, world.objects["placement"][wood.row], tile, ground)[:, 3] + tile_centre(tile)
            for wood in world.forests
        ]
    del placements[""]

    @cache
    def triangles(name):
        shape = read_shape(folder.shape(f"{name}.s", False), problems)
        parts = [
            (shape.points[shape.vertices[p.triangles, 0]], placed_matrices(shape)[shape.materials[p.material].matrix])
            for p in shape.primitives
        ]
        return np.concatenate([corners @ matrix[:3] + matrix[3] for corners, matrix in parts])

    yield SimpleNamespace(
        graph=graph,
        roads=lay_sections(load_roads(folder, trk, problems), catalogue),
        height=lambda points: ground.heights_at(points[..., 0].ravel(), points[..., 2].ravel()).reshape(
            points.shape[:-1]
        ),
        placements={name: np.array(rows) for name, rows in placements.items()},
        triangles=triangles,
        trees=np.concatenate(trees),
    )
    assert list(problems) == []


def placed(points, placements):
    return points @ placements[:, :3] + placements[:, None, 3]


def near_any(points, centres, reach_m):
    return np.linalg.norm(points[:, None, ::2] - centres[:, ::2], axis=2).min(axis=1) < reach_m


def test_the_route_has_what_was_promised(route):
    sections, items = route.graph.sections, route.graph.database.items
    assert 65e3 < sections["length_m"].sum() < 85e3  # 27 km of double track, 13 km of single, and sidings.
    assert len({end.station for end in items.platforms}) >= 7
    assert np.abs(sections["gradient"]).max() == pytest.approx(0.02, abs=5e-4)
    assert sections["length_m"][sections["in_tunnel"]].sum() == pytest.approx(1600, abs=1)
    assert items.sidings
    assert items.crossings


def test_the_track_has_no_gap_or_kink(route):
    graph = route.graph
    sections = graph.sections
    ends, tangents = points_on(sections, np.arange(len(sections)), sections["length_m"])
    within_node = np.diff(sections["node"]) == 0
    assert np.linalg.norm(ends[:-1] - sections["start"][1:], axis=1)[within_node].max() < 0.005
    assert np.linalg.norm(tangents[:-1] - sections["axes"][1:, 2], axis=1)[within_node].max() < 0.008
    for node in np.flatnonzero(graph.nodes["kind"] == VECTOR):
        for pin, at_m in enumerate((0, graph.length_m[node])):
            assert graph.point_at(Place(node, at_m))[0] == pytest.approx(
                graph.nodes["position"][graph.nodes["pin_node"][node, pin]], abs=0.005, rel=0
            )


def test_the_ground_meets_the_ballast_except_on_the_viaduct_and_in_the_tunnel(route):
    rows, points, tangents = samples(route.graph.sections, 4.0)
    in_tunnel, on_viaduct = (
        route.graph.sections["in_tunnel"][rows],
        near_any(points, route.placements["viaduct_arch"][:, 3], 12.5),
    )
    for aside_m in (-2.5, 0, 2.5):
        above_m = route.height(points + np.cross((0, 1, 0), tangents) * aside_m) - points[:, 1]
        assert np.abs(above_m[~in_tunnel & ~on_viaduct]).max() < 0.15
        assert -35 < above_m[on_viaduct].min() < -20
        assert above_m[on_viaduct].max() < 0.15
        assert above_m[in_tunnel & ~near_any(points, route.placements["tunnel_portal"][:, 3], 25)].min() > 9


def test_roads_lie_on_dry_ground(route):
    _, points, tangents = samples(route.roads, 4.0)
    assert points[:, 1].min() > WATER_M + 0.5
    for aside_m in (-2.5, 0, 2.5):
        above_m = route.height(points + np.cross((0, 1, 0), tangents) * aside_m) - points[:, 1]
        assert np.abs(above_m).max() < 0.6
        assert np.mean(above_m < 0.12) > 0.99  # The road's surface is that much above its line.


def test_nothing_floats_or_sinks(route):
    viaduct = route.placements["viaduct_arch"][:, 3]
    for name, placements in route.placements.items():
        if name in ("yacht", "launch"):
            assert (placements[:, 3, 1] == WATER_M).all()
            assert route.height(placements[:, 3]).max() < WATER_M - 0.5
        elif name not in ("wire_span", "tunnel_lining"):
            corners = np.unique(route.triangles(name).reshape(-1, 3), axis=0)
            placements = placements[(name == "viaduct_arch") | ~near_any(placements[:, 3], viaduct, 12.5)]
            feet = placed(corners[corners[:, 1] < corners[:, 1].min() + 0.02], placements)
            # A tree's sheets are wide, but only its trunk, in their middle, need touch the ground.
            feet = (
                feet.mean(axis=1, keepdims=True) if name.split("_")[0] in ("oak", "birch", "spruce", "bush") else feet
            )
            assert (feet[..., 1] - route.height(feet)).max() < 0.06, f"{name} floats"
            assert (route.height(placements[:, 3]) - placements[:, 3, 1]).max() < 0.25, f"{name} sinks"
            assert placements[:, 3, 1].min() > WATER_M, f"{name} is under water"


def cells_of(points):
    return np.floor(points[..., 0] / CELL_M).astype(np.int64) * 2**26 + np.floor(points[..., 2] / CELL_M).astype(
        np.int64
    )


def test_nothing_stands_on_the_track(route):
    rows, track, tangents = samples(route.graph.sections, 0.5)
    shifts = CELL_M * np.array([(x, 0, z) for x in (-1, 0, 1) for z in (-1, 0, 1)])
    corridor = np.unique(cells_of(track[:, None] + shifts))
    # Every place within the gauge, on a fine grid, with the height of the rails there.
    gauge = (
        track[:, None] + np.cross((0, 1, 0), tangents)[:, None] * np.linspace(-1, 1, 9)[:, None] * (HALF_WIDTH_M - 0.6)
    ).reshape(-1, 3)
    keys, firsts = np.unique(cells_of(gauge * CELL_M / 0.4), return_index=True)
    assert not np.isin(
        cells_of(route.trees), cells_of(track[~route.graph.sections["in_tunnel"][rows], None] + shifts)
    ).any()

    weights = np.array([(a, b, 6 - a - b) for a in range(7) for b in range(7 - a)]) / 6
    for name, placements in route.placements.items():
        points = np.unique((weights @ route.triangles(name)).reshape(-1, 3).round(2), axis=0)
        reach = np.linspace(points.min(axis=0), points.max(axis=0), 12)
        outline = np.array([(x, 0, z) for x in reach[:, 0] for z in reach[:, 2]])
        points = placed(
            points, placements[np.isin(cells_of(placed(outline, placements)), corridor).any(axis=1)]
        ).reshape(-1, 3)
        fine = cells_of(points * CELL_M / 0.4)
        found = keys.searchsorted(fine).clip(0, len(keys) - 1)
        above_rails_m = (points[:, 1] - gauge[firsts[found], 1] - RAIL_TOP_M)[keys[found] == fine]
        in_the_way = ((above_rails_m > 0.03) & (above_rails_m < HEIGHT_M)).any()
        assert name == "turntable" or not in_the_way, name  # Its bridge lies across the roads that it does not serve.
