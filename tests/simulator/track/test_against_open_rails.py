import json

import numpy as np
import pytest

from runactivity.content.installs import RouteFolder
from runactivity.content.route_data import load_catalogue, load_track
from runactivity.formats.coordinates import TILE_M
from runactivity.formats.problems import Problems
from runactivity.formats.route import read_route
from runactivity.formats.tsection import EMPTY_CATALOGUE
from runactivity.reports.inspection import inspect
from runactivity.simulator.track.graph import Place, TrackGraph
from tests.support.reference_runs import rows_of


@pytest.fixture(
    scope="module", params=[("Reda-Hel_ver1", "Reda-Hel"), ("OR_DK24TEST", "OR_DK24TEST")], ids=lambda pair: pair[1]
)
def route(request, content, reference):
    folder, problems = RouteFolder.holding(content / "ROUTES" / request.param[0]), Problems()
    database = load_track(folder, read_route(folder.route_file(), problems), problems)
    return folder, TrackGraph(database, load_catalogue(folder, problems), problems), reference / request.param[1]


def near(length_m):
    return pytest.approx(float(length_m), abs=0.1, rel=5e-4)


def test_counts_and_paths(route, problems):
    folder, _, data = route
    figures, summary = inspect(folder.folder, [], problems), json.loads((data / "summary.json").read_text())
    assert all(figures[key] == summary[key] for key in ("route_id", "nodes", "vector_sections"))
    assert figures["signalling"] == {key: summary["signalling"][key] for key in ("signals", "heads")}
    assert figures["total_track_length_m"] - figures["recovered_length_m"] == near(summary["total_track_length_m"])
    ours = {path["file"]: path for path in figures["paths"]}
    theirs = [json.loads(line) for line in (data / "paths.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(ours) == len(theirs)
    for path in theirs:
        assert ours[path["file"]] == {key: path[key] for key in ("file", "status", "reversals", "nodes")} | {
            "length_m": near(path["length_m"])
        }


def test_node_lengths(route):
    _, graph, data = route
    for row in rows_of(data / "vector_nodes.csv"):
        # Open Rails gives an undefined section no length. Each here is 10 degrees of a 150 m curve.
        assert graph.length_m[int(row["node"])] == near(float(row["length_m"]) + 26.18 * int(row["missing_sections"]))


def test_track_samples(route):
    _, graph, data = route
    for row in np.genfromtxt(data / "track_samples.csv", delimiter=",", names=True):
        position, tangent = graph.point_at(Place(int(row["node"]), row["distance_m"]))
        assert (
            np.linalg.norm(position - (row["tile_x"] * TILE_M + row["x"], row["y"], row["tile_z"] * TILE_M + row["z"]))
            < 0.05
        )
        assert np.cos(np.arctan2(tangent[0], tangent[2]) - row["heading_rad"]) > np.cos(0.002)


def test_the_track_can_be_worked_out_with_no_tsection_at_all(route, problems):
    _, graph, _ = route
    assert TrackGraph(graph.database, EMPTY_CATALOGUE, problems).length_m == pytest.approx(
        graph.length_m, abs=0.5, rel=1e-3
    )


def test_roztocze_loads_with_all_its_paths(content, problems):
    figures = inspect(content / "ROUTES/Roztocze", [], problems)
    assert {path["status"] for path in figures["paths"]} == {"ok"}
    assert not problems
