"""The log: a row of CSV for each second of the player's train."""

from typing import TextIO

from runactivity.formats.units import PSI
from runactivity.simulator.physics.records import CONTROL_NAMES
from runactivity.simulator.train import Train

_COLUMNS = {
    "time_s": "%d",
    "distance_m": "%.2f",
    "speed_mps": "%.3f",
    "tractive_force_n": "%.0f",
    **dict.fromkeys(("brake_pipe_first_psi", "brake_pipe_last_psi", "cylinder_first_psi", "cylinder_last_psi"), "%.2f"),
    **dict.fromkeys(("max_coupler_force_n", "brake_force_n", "resistance_n", "gravity_force_n"), "%.0f"),
    **dict.fromkeys(("main_res_psi", "boiler_psi", "engine_rpm"), "%.1f"),
    "limit_mps": "%.2f",
    **dict.fromkeys(("wheel_slip", "brake_skid"), "%d"),
}
_TRAIN_FIELDS = [
    "distance_m",
    "speed_mps",
    "impulse_ns",
    "peak_coupler_n",
    "brake_n",
    "resistance_n",
    "gravity_n",
    "main_pa",
    "limit_mps",
    "slipped",
    "skidded",
]


class RunLog:
    def __init__(self, file: TextIO) -> None:
        self._file, self._row = file, ",".join(_COLUMNS.values())
        self._controls, self._controls_text = b"", ""
        file.write(",".join([*_COLUMNS, *CONTROL_NAMES]) + "\n")

    def add_row(self, time_s: int, train: Train) -> None:
        state, lead = train.state, train.spec.lead
        distance_m, speed_mps, impulse_ns, coupler_n, brake_n, resistance_n, gravity_n, main_pa, *rest = state.whole[
            _TRAIN_FIELDS
        ].item()
        pipes_pa, cylinders_pa, engine = (
            state.bodies["pipe_pa"],
            state.bodies["cylinder_pa"],
            train.spec.whole["lead_engine"].item(),
        )
        pressures_pa = pipes_pa.item(lead), pipes_pa.item(-1), cylinders_pa.item(lead), cylinders_pa.item(-1)
        if (controls := state.whole["controls"].tobytes()) != self._controls:
            self._controls, self._controls_text = (
                controls,
                "".join(f",{value:.3g}" for value in state.whole["controls"].item()),
            )
        figures = (
            *(time_s, distance_m, speed_mps, impulse_ns, *(pressure / PSI for pressure in pressures_pa)),
            *(coupler_n, brake_n, resistance_n, gravity_n, main_pa / PSI),
            *(state.engines["boiler_pa"].item(engine) / PSI, state.engines["rpm"].item(engine), *rest),
        )
        self._file.write(f"{self._row % figures}{self._controls_text}\n")
