"""How near the physics comes to Open Rails' reference runs: the table and the plot in docs/physics.md."""

import contextlib
import io
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.support.reference_runs import Comparison, runs

PLOT = Path(__file__).parents[2] / "docs/pictures/physics.png"
PLOTTED = {
    "diesel_10c_service_simple": "speed_mps",
    "electric_10c_service": "speed_mps",
    "steam_10c_climb": "speed_mps",
    "diesel2_100w_service": "speed_mps",
    "diesel_50w_steps": "cylinder_last_psi",
    "diesel2_100w_recharge": "brake_pipe_last_psi",
}


def errors_of(run, result):
    """(What is compared, its tolerance, the difference)."""
    kind = run["consist"].split("_")[0].rstrip("2")
    if result.is_standing:
        yield "Standing brake runs: settled pressures, psi", "3", result.settled_error_psi()
        yield "Standing brake runs: recharge time, %", "25", 100 * result.recharge_error()
    elif run["adhesion"] == "simple":
        yield "Simple adhesion: speed, % of the run's top speed", "2", 100 * result.speed_error()
        if (error := result.stopping_error()) is not None:
            yield "Simple adhesion: stopping distance, %", "3", 100 * error
    elif "_" in run["consist"]:
        tolerance = {"diesel": "5", "electric": "10", "steam": "15"}[kind]
        yield f"{kind.title()} with a train: distance, %", tolerance, 100 * result.distance_error()
    else:
        yield f"Light {kind} engine: distance, %", "none", 100 * result.distance_error()


def measure(table, content):
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        results = {run["run"]: (run, Comparison.of(run, Path(folder))) for run in runs()}
    groups = defaultdict(list)
    for name, (run, result) in results.items():
        for what, tolerance, error in errors_of(run, result):
            groups[what, tolerance].append((abs(error), error, name))
    print("\n| Compared | Runs | Worst difference | Tolerance | In |\n|---|---|---|---|---|")
    for (what, tolerance), errors in sorted(groups.items()):
        _, error, name = max(errors)
        print(f"| {what} | {len(errors)} | {error:+.1f} | {tolerance} | `{name}` |")
    plot({name: results[name][1] for name in PLOTTED})


def plot(results):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 5.6), layout="constrained")
    for axes, (name, column) in zip(figure.subplots(2, 3).flat, PLOTTED.items(), strict=True):
        ours, theirs = results[name].ours, results[name].theirs
        axes.plot(theirs["time_s"], theirs[column], color="0.7", linewidth=4, label="Open Rails 1.4")
        axes.plot(ours["time_s"], ours[column], color="#c02a26", linewidth=1.2, label="Highball")
        axes.set(title=name, xlabel="time_s", ylabel=column)
    figure.axes[0].legend()
    figure.savefig(PLOT, dpi=80)
