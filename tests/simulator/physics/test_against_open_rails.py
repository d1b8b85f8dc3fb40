import pytest

from tests.support.reference_runs import Comparison, runs

DISTANCE_TOLERANCE = {"diesel": 0.05, "electric": 0.10, "steam": 0.15}


@pytest.mark.parametrize("run", runs(), ids=lambda run: run["run"])
def test_a_reference_run(tmp_path, run):
    result = Comparison.of(run, tmp_path)
    kind, has_train = run["consist"].split("_")[0].rstrip("2"), "_" in run["consist"]
    if result.is_standing:
        assert result.settled_error_psi() <= 3
        assert abs(result.recharge_error()) <= 0.25
    elif run["adhesion"] == "simple":
        assert result.speed_error() <= 0.02
        assert abs(result.stopping_error() or 0) <= 0.03
    elif has_train or kind == "steam":
        assert abs(result.distance_error()) <= DISTANCE_TOLERANCE[kind]
    else:
        # Open Rails adds mass to a light engine under power: 23 t to this diesel and 40 t to this electric.
        assert 0 < result.distance_error() < {"diesel": 23 / 170, "electric": 40 / 84}[kind]
