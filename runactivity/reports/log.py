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
_MOTION = ["distance_m", "speed_mps", "impulse_ns"]
_FORCES = ["peak_coupler_n", "brake_n", "resistance_n", "gravity_n"]
_WARNINGS = ["limit_mps", "slipped", "skidded"]


class RunLog:
    def __init__(self, file: TextIO) -> None:
        self._file, self._row = file, ",".join(_COLUMNS.values())
        self._controls, self._controls_text = b"", ""
        file.write(",".join([*_COLUMNS, *CONTROL_NAMES]) + "\n")

    def add_row(self, time_s: int, train: Train) -> None:
        now, lead, engine = train.now, train.spec.lead, train.spec.whole["lead_engine"].item()
        pipes_pa, cylinders_pa = train.state.bodies["pipe_pa"], train.state.bodies["cylinder_pa"]
        pressures_pa = pipes_pa.item(lead), pipes_pa.item(-1), cylinders_pa.item(lead), cylinders_pa.item(-1)
        engines = train.state.engines
        boiler_pa, rpm = (engines[name].item(engine) if len(engines) else 0.0 for name in ("boiler_pa", "rpm"))
        figures = (
            time_s,
            *(now[name] for name in _MOTION),
            *(pressure_pa / PSI for pressure_pa in pressures_pa),
            *(now[name] for name in _FORCES),
            *(now.main_pa / PSI, boiler_pa / PSI, rpm),
            *(now[name] for name in _WARNINGS),
        )
        self._file.write(f"{self._row % figures}{self._levers(train)}\n")

    def _levers(self, train: Train) -> str:
        """They seldom move, and there are many."""
        controls = train.state.whole["controls"]
        if (present := controls.tobytes()) != self._controls:
            self._controls, self._controls_text = present, "".join(f",{value:.3g}" for value in controls.item())
        return self._controls_text
