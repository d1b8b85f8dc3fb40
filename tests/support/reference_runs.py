"""Open Rails' physics runs, repeated through Highball's own `run` with a script and a log."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from runactivity.request import RunRequest
from runactivity.running import Run

REFERENCE = Path(__file__).parents[3] / "shared/reference"
PHYSICS = REFERENCE / "physics"
PRESSURES = ("brake_pipe_first_psi", "brake_pipe_last_psi", "cylinder_first_psi", "cylinder_last_psi")


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def runs():
    return rows_of(PHYSICS / "runs.csv") if PHYSICS.is_dir() else []


def request_for(run, log):
    return RunRequest(
        path=PHYSICS / f"content/ROUTES/FLAT/PATHS/{run['path']}.pat",
        consist=PHYSICS / f"content/TRAINS/CONSISTS/{run['consist']}.con",
        overrides=(f"adhesion={run['adhesion']}",),
        headless=True,
        script=PHYSICS / run["script"],
        duration_s=float(run["duration_s"]),
        log=log,
    )


@dataclass
class Comparison:
    ours: np.ndarray
    theirs: np.ndarray
    script: list

    @classmethod
    def of(cls, run, folder):
        log = folder / f"{run['run']}.csv"
        assert Run(request_for(run, log)).carry_out() == 0
        traces = (
            np.genfromtxt(path, delimiter=",", names=True) for path in (log, PHYSICS / f"traces/{run['run']}.csv")
        )
        return cls(*traces, rows_of(PHYSICS / run["script"]))

    @property
    def is_standing(self):
        return self.theirs["distance_m"][-1] < 1

    def brake_times(self):
        return [(int(line["time_s"]), float(line["value"])) for line in self.script if line["control"] == "train_brake"]

    def distance_error(self):
        return self.ours["distance_m"][-1] / self.theirs["distance_m"][-1] - 1

    def speed_error(self):
        """The largest difference, as a share of the run's top speed."""
        return np.abs(self.ours["speed_mps"] - self.theirs["speed_mps"]).max() / self.theirs["speed_mps"].max()

    def stopping_error(self):
        """From the brake's application to rest. None if the run has no such stop."""
        if not self.brake_times() or self.theirs["speed_mps"][-1] > 0:
            return None
        ours, theirs = (
            trace["distance_m"][-1] - trace["distance_m"][self.brake_times()[0][0]]
            for trace in (self.ours, self.theirs)
        )
        return ours / theirs - 1

    def settled_error_psi(self):
        """Just before each movement of the handle, and at the end."""
        settled = [time for time, _ in self.brake_times()] + [-1]
        return max(np.abs(self.ours[name][settled] - self.theirs[name][settled]).max() for name in PRESSURES)

    def recharge_error(self):
        """From the release until the rear of the pipe is within 2 psi of full."""
        released = self.brake_times()[-1][0]
        ours, theirs = (np.argmax(trace["brake_pipe_last_psi"][released:] >= 88) for trace in (self.ours, self.theirs))
        return ours / theirs - 1
