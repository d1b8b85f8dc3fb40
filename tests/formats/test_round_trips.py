"""What a writer writes, its reader reads back."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.mesh import Mesh, colour
from assets.trains.figures import vehicle_files
from runactivity.formats import activity, cab_view, consist, environment, path, route, service, terrain, tsection, world
from runactivity.formats.coordinates import quaternion
from runactivity.formats.declared import Block, field_types
from runactivity.formats.problems import Problems
from runactivity.formats.shape import read_descriptor, read_shape
from runactivity.formats.shape_animation import Keys
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import Texture, read_texture, write_ace
from runactivity.formats.track_database import JUNCTION, LAID_SECTION, NODE, VECTOR, read_track_database
from runactivity.formats.track_database_writer import write_track_database
from runactivity.formats.track_items import PlatformEnd, SidingEnd, SignalHead, SpeedPost, TrackItems
from runactivity.formats.vehicle import read_vehicle, write_vehicle
from runactivity.formats.writer import Node, write_binary

texts = st.text(st.sampled_from('ab Zé1Łж()"\\+#_.\n'), min_size=1, max_size=14)
eighths = st.integers(1, 8000).map(lambda number: number / 8)
counts = st.integers(0, 86_400)
seeds = st.integers(0, 2**32)


def blocks(kind, **fields):
    return st.fixed_dictionaries(fields).map(lambda values: kind(**values))


entries = st.one_of(
    *(
        blocks(
            consist.ConsistEntry,
            keyword=st.just(kind),
            uid=counts,
            flipped=st.booleans(),
            **{f"{kind}_stem": texts, f"{kind}_folder": texts},
        )
        for kind in ("engine", "wagon")
    )
)
consists = blocks(
    consist.Consist,
    identifier=texts,
    name=texts,
    max_velocity=st.tuples(eighths, eighths),
    vehicles=st.lists(entries, max_size=4),
)
stops = st.lists(blocks(service.BookedStop, arrival_s=counts, departure_s=counts, platform_item=counts), max_size=3)
activities = blocks(
    activity.Activity,
    header=blocks(
        activity.ActivityHeader,
        name=texts,
        briefing=texts,
        season=st.integers(0, 3),
        start_time=st.tuples(*[st.integers(0, 23)] * 3),
    ),
    player=blocks(
        activity.PlayerService, service=texts, timetable=blocks(activity.PlayerTimetable, start_s=counts, stops=stops)
    ),
    static_consists=st.lists(
        blocks(activity.StaticConsist, consist=consists, id=counts, place=st.tuples(counts, counts, eighths, eighths)),
        max_size=2,
    ),
)
layers = st.lists(blocks(environment.WaterLayer, height_m=eighths, shader=texts, texture=texts), min_size=1, max_size=3)
views = st.lists(
    blocks(cab_view.Viewpoint, eye_m=st.tuples(*[eighths] * 3), direction_deg=st.tuples(*[eighths] * 3)), max_size=3
)
DECLARED = [
    (consists, consist.write_consist, consist.read_consist),
    (activities, activity.write_activity, activity.read_activity),
    (
        blocks(service.Service, name=texts, consist=texts, path=texts, starting_speed_mps=eighths),
        service.write_service,
        service.read_service,
    ),
    (
        blocks(
            route.RouteFile,
            name=texts,
            description=texts,
            electrified=st.integers(0, 1),
            metric=st.booleans(),
            speed_limit_mps=eighths,
        ),
        route.write_route,
        route.read_route,
    ),
    (
        blocks(environment.EnvironmentFile, water=blocks(environment.WaterLayers, count=counts, layers=layers)),
        environment.write_environment,
        environment.read_environment,
    ),
    (blocks(cab_view.CabView, viewpoints=views), cab_view.write_cab_view, cab_view.read_cab_view),
]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "file.x"


def clean(read, file):
    problems = Problems()
    result = read(file, problems)
    assert list(problems) == []
    return result


@pytest.mark.parametrize(("values", "write", "read"), DECLARED, ids=[read.__name__ for _, _, read in DECLARED])
@given(data=st.data())
def test_declared_blocks(file, values, write, read, data):
    value = data.draw(values)
    write(file, value)
    assert clean(read, file) == value


def flattened(value, skip=()):
    if isinstance(value, Block):
        names = (name for name in field_types(type(value)) if name not in ("where", *skip))
        return flattened([getattr(value, name) for name in names])
    return [item for part in value for item in flattened(part)] if isinstance(value, list | tuple) else [value]


@pytest.mark.parametrize("vehicle", vehicle_files().values(), ids=vehicle_files())
def test_vehicles(file, vehicle):
    write_vehicle(file, vehicle)
    back = clean(read_vehicle, file)
    # A vacuum brake shares its keys with the air brake's, which then mean nothing.
    unused = field_types(type(vehicle.vacuum))
    for part, skip in (("wagon", unused), ("engine", ()), ("vacuum", ())):
        ours, theirs = (flattened(getattr(file, part), skip) for file in (vehicle, back))
        assert theirs == pytest.approx(ours)


@given(
    texts,
    st.lists(
        st.tuples(
            st.tuples(*[st.integers(-(10**7), 10**7).map(float)] * 3),
            st.booleans(),
            st.sampled_from([None, "turn", 0, 30_915]),
        ),
        min_size=2,
        max_size=6,
    ),
)
def test_paths(file, name, rows):
    points = [
        path.PathPoint(at, junction, kind == "turn", None if kind == "turn" else kind) for at, junction, kind in rows
    ]
    path.write_path(file, path.PathFile(name, name, name, points))
    assert clean(path.read_path, file) == path.PathFile(name, name, name, points)


@given(seeds, st.sampled_from([(1, 1), (3, 5), (16, 16), (9, 64)]), st.sampled_from([0, 1, 8]))
def test_textures(file, seed, size, alpha_bits):
    rgba = np.random.default_rng(seed).integers(0, 256, (*size, 4), np.uint8)
    rgba[..., 3] = {0: 255, 1: rgba[..., 3] // 128 * 255, 8: rgba[..., 3]}[alpha_bits]
    write_ace(file, Texture(rgba, alpha_bits))
    back = read_texture(file)
    assert back.alpha_bits == alpha_bits
    assert np.array_equal(back.rgba, rgba)


@given(seeds, eighths)
def test_terrain(tmp_path_factory, seed, relief_m):
    random, file = np.random.default_rng(seed), tmp_path_factory.mktemp("tile") / "-1.t"
    patches = np.zeros((2, 2), terrain.PATCH)
    patches["flags"], patches["shader"], patches["uv"] = [0, 0xC0], [[0], [1]], random.integers(0, 16, (2, 2, 6)) / 16
    shaders = [terrain.TerrainShader("a.ace"), terrain.TerrainShader("łąka.ace", "m.ace", 8.0)]
    heights_m = random.uniform(-relief_m, relief_m, (32, 32)).astype(np.float32)
    tile = terrain.TerrainFile(heights_m, random.random((32, 32)) < 0.1, 64.0, patches, shaders, (1.0, 2.0, 3.0, 4.0))
    terrain.write_terrain(file, tile)
    back = clean(terrain.read_terrain, file)
    assert back.heights_m == pytest.approx(heights_m, abs=(relief_m + 1) / 30_000)
    assert np.array_equal(back.holes, tile.holes)
    assert np.array_equal(back.patches, patches)
    assert (back.shaders, back.water_m, back.spacing_m) == (shaders, tile.water_m, 64.0)


@given(seeds)
def test_shapes(tmp_path, seed):
    random, mesh = np.random.default_rng(seed), Mesh(750.0)
    mesh.box(random.uniform(-9, 9, 3), random.uniform(1, 9, 3), colour(0x336699))
    part = mesh.part("WHEELS1", random.uniform(-9, 9, 3))
    part.tube(*random.uniform(-9, 9, (2, 3)), 0.5, replace(colour(0), image="b c.ace", cut_out=True, lighting=-8))
    part.keys = Keys(np.array([(0, *quaternion(0)), (4, *quaternion(1))]), np.array([(0, 1.0, 2.0, 3.0)]))
    shape = mesh.shape()
    write_shape(tmp_path / "a.s", shape, 257)

    back = clean(read_shape, tmp_path / "a.s")
    assert (back.materials, back.levels, back.matrix_names, back.parents) == (
        shape.materials,
        shape.levels,
        ["MAIN", "WHEELS1"],
        [-1, 0],
    )
    assert back.matrices == pytest.approx(shape.matrices)
    assert back.animation.nodes[1].rotations == pytest.approx(part.keys.rotations, abs=1e-6)
    for column, table in enumerate(("points", "normals", "uvs")):
        ours, theirs = (
            np.concatenate([getattr(s, table)[s.vertices[p.triangles, column]] for p in s.primitives])
            for s in (shape, back)
        )
        assert theirs == pytest.approx(ours, abs=1e-5)
    assert clean(read_descriptor, tmp_path / "a.sd").texture_flags == 257


@given(st.lists(st.tuples(eighths, st.sampled_from([0, 1 / 300, -1 / 1250])), min_size=1, max_size=5))
def test_track_sections(file, rows):
    sections = np.array([(40_000 + 2 * at, *row) for at, row in enumerate(rows)], tsection.SECTION)
    tsection.write_route_tsection(file, sections)
    assert np.array(clean(tsection.read_tsection, file).sections.tolist()) == pytest.approx(np.array(sections.tolist()))
    pieces = np.array(
        [(at, at % 2, length_m, bend > 0, bend < 0) for at, (length_m, bend) in enumerate(rows)], tsection.PIECE
    )
    tsection.write_global_tsection(file, pieces)
    assert clean(tsection.read_tsection, file).pieces.tolist() == pieces.tolist()


@given(seeds, texts)
def test_track_databases(file, seed, name):
    random = np.random.default_rng(seed)
    nodes, sections = np.zeros(3, NODE), np.zeros(4, LAID_SECTION)
    nodes["kind"][1:], nodes["section_count"][1], nodes["first_section"][2], nodes["piece"][2] = (
        (VECTOR, JUNCTION),
        4,
        4,
        7,
    )
    nodes["pin_node"][1:], nodes["pin_forward"][1:] = (
        [(2, 2, 0), (1, 1, 1)],
        [(True, False, False), (False, True, True)],
    )
    nodes["position"][2], sections["start"] = (
        random.integers(-(10**7), 10**7, 3),
        random.integers(-(10**7), 10**7, (4, 3)),
    )
    sections["id"], sections["owner"], sections["angles"] = (
        random.integers(0, 10**5, 4),
        random.integers(-9999, 9999, (4, 3)),
        0.125,
    )
    items = TrackItems(
        np.ones(6, np.int64),
        random.integers(0, 999, 6) / 4,
        [PlatformEnd(0, 1, name, name, 30.0, 5), PlatformEnd(1, 0, name, name, 30.0, 5)],
        [SidingEnd(2, 2, name)],
        [SpeedPost(3, 130, 60.0, 1.5)],
        [SignalHead(4, False, name)],
        [5],
    )
    write_track_database(file, nodes, sections, items, np.zeros((6, 3)))
    back = clean(read_track_database, file)
    assert np.array_equal(back.nodes, nodes)
    assert np.array_equal(back.sections, sections)
    assert np.array_equal(back.items.distance_m, items.distance_m)
    assert replace(back.items, node=0, distance_m=0) == replace(items, node=0, distance_m=0)


@pytest.mark.parametrize("form", ["text", "binary", "compressed"])
@given(name=texts, yaw=st.floats(-3, 3), pitch=st.floats(-1, 1))
def test_world_files(file, form, name, yaw, pitch):
    wood = world.Forest(1, name, 40, (64.0, 32.0), (9.0, 20.0), (0.75, 1.25))
    fields = {
        "TreeTexture": [name],
        "Population": [40],
        "Area": [64, 32],
        "TreeSize": [9, 20],
        "ScaleRange": [0.75, 1.25],
    }
    objects = [
        world.object_node("Static", 7, np.array([1.5, 2.0, -3.0]), yaw, pitch, Node("FileName", name), flags=0x200180),
        world.object_node("Forest", 8, np.zeros(3), 0, 0, *(Node(key, *values) for key, values in fields.items())),
    ]
    if form == "text":
        world.write_world(file, objects)
    else:
        write_binary(file, "w0", Node("Tr_Worldfile", *objects), compress=form == "compressed")
    back = clean(world.read_world, file)
    forward = (math.sin(yaw) * math.cos(pitch), -math.sin(pitch), math.cos(yaw) * math.cos(pitch))
    assert (back.file_names[0], back.objects["uid"].tolist(), back.objects["flags"][0], back.forests) == (
        name,
        [7, 8],
        0x200180,
        [wood],
    )
    assert back.objects["placement"][0, 2:] == pytest.approx(np.array([forward, (1.5, 2, -3)]), abs=1e-5)


def test_a_field_is_written_as_its_declared_kind_whatever_kind_it_was_given(file):
    given = {"electrified": False, "metric": np.False_, "wire_height_m": 5, "start": np.arange(4), "name": "A"}
    route.write_route(file, route.RouteFile(**given, curve_track_type=np.float64(0)))

    assert clean(route.read_route, file) == route.RouteFile(**given | {"start": (0, 1, 2, 3)}, curve_track_type=0)
