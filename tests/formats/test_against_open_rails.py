"""Real files give what Open Rails reads from them."""

import numpy as np
import pytest

from runactivity.content.ground import Ground
from runactivity.formats.coordinates import TILE_M, axes_from_quaternions, latitude, terrain_name, world_file_name
from runactivity.formats.shape import read_shape
from runactivity.formats.world import read_world
from runactivity.reports.inspection import inspect
from runactivity.viewer.shape_surfaces import placed_matrices
from tests.support.reference_runs import rows_of

COLUMNS = {
    "static": ("Static", "CollideObject"),
    "track": ("TrackObj",),
    "levelcrossing": ("LevelCr",),
    "carspawner": ("CarSpawner",),
}
COLUMNS |= {
    kind.lower(): (kind,)
    for kind in ("Dyntrack", "Forest", "Gantry", "Platform", "Siding", "Signal", "Speedpost", "Transfer")
}


def test_tile_names_and_places():
    assert world_file_name((-5394, 15063)) == "w-005394+015063.w"
    assert [terrain_name((-5394, 15063), span) for span in (1, 2, 8, 16)] == [
        "-11dd6250",
        "_11dd625",
        "_11dd62",
        "-11dd60",
    ]
    assert np.degrees(latitude(15067 * TILE_M - 208)) == pytest.approx(54.3399, abs=1e-4)
    forward = axes_from_quaternions(np.array([[-0.00251587, 0.27657, -0.000724065, 0.96099]]))[0, 2]
    assert forward == pytest.approx([-0.531558, -0.005236, 0.847005], abs=1e-5)


@pytest.mark.parametrize(("route", "data"), [("Reda-Hel_ver1", "Reda-Hel"), ("OR_DK24TEST", "OR_DK24TEST")])
def test_world_object_counts(content, reference, problems, route, data):
    for row in rows_of(reference / data / "world_files.csv"):
        world = read_world(content / "ROUTES" / route / "WORLD" / row["file"], problems)
        assert len(world.objects) == int(row["total"])
        assert all(len(world.of_kind(*kinds)) == int(row.get(column, 0)) for column, kinds in COLUMNS.items()), row


def test_shape_counts_and_bounds(reda_hel, reference, problems):
    rows = [row for row in rows_of(reference / "Reda-Hel/shapes.csv") if (reda_hel / "SHAPES" / row["file"]).exists()]
    assert len(rows) > 600
    for row in rows:
        figures = inspect(reda_hel / "SHAPES" / row["file"], [], problems)
        assert all(figures[key] == int(row[key]) for key in ("lods", "vertices", "triangles", "matrices")), row
        shape = read_shape(reda_hel / "SHAPES" / row["file"], problems)
        matrices, points = placed_matrices(shape), []
        for primitive in (primitive for primitive in shape.primitives if primitive.level == 0):
            matrix = matrices[shape.materials[primitive.material].matrix]
            points.append(shape.points[shape.vertices[primitive.triangles.ravel(), 0]] @ matrix[:3] + matrix[3])
        size = [float(row[f"max_{axis}"]) - float(row[f"min_{axis}"]) for axis in "xyz"]
        assert np.ptp(np.concatenate(points), axis=0) == pytest.approx(size, abs=0.01), row
    assert not problems


def test_texture_sizes_and_means(reda_hel, reference, problems):
    rows = [row for row in rows_of(reference / "Reda-Hel/textures.csv") if (reda_hel / row["file"]).exists()]
    assert len(rows) > 700
    for row in rows:
        figures = inspect(reda_hel / row["file"], [], problems)
        assert (figures["width"], figures["height"]) == (int(row["width"]), int(row["height"]))
        assert figures["mean_rgba"] == pytest.approx([float(row[f"mean_{band}"]) for band in "rgba"], abs=2), row


def test_terrain_heights(reda_hel, reference, problems):
    samples = np.genfromtxt(reference / "Reda-Hel/terrain_samples.csv", delimiter=",", names=True, usecols=range(5))
    ground = Ground(reda_hel, lambda: np.zeros((1, 3)), problems)
    heights_m = ground.heights_at(*(samples[f"tile_{axis}"] * TILE_M + samples[axis] for axis in "xz"))
    assert heights_m == pytest.approx(samples["elevation_m"], abs=0.02)


def test_dds_textures_load(content, problems):
    from PIL import Image

    for file in content.glob("samples/**/*.dds"):
        assert inspect(file, [], problems)["width"] == Image.open(file).width
