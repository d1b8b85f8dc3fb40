"""What a run has looked like so far. Reports are drawn from it, and a replay is checked against it."""

from array import array
from dataclasses import dataclass, field

import numpy as np

from runactivity.jit import Floats
from runactivity.reports.witnesses import WITNESSES, checksums
from runactivity.simulator.physics.records import GRAVITY, TICKS_PER_S
from runactivity.simulator.simulator import Simulator

TRAFFIC_TICKS = 10 * TICKS_PER_S
_READINGS = ["distance_m", "speed_mps", "limit_mps", "gravity_n", "valve_emergency"]


@dataclass
class Sheet:
    """Rows of numbers, in order of their first column, the tick."""

    columns: tuple[str, ...]
    numbers: "array[float]" = field(default_factory=lambda: array("d"))

    def column(self, name: str) -> Floats:
        return np.array(self.numbers[self.columns.index(name) :: len(self.columns)])

    def row(self, index: int) -> dict[str, float]:
        """Empty if there is no such row."""
        first = index * len(self.columns)
        return dict(zip(self.columns, self.numbers[first : first + len(self.columns) or None], strict=False))

    def until(self, tick: int) -> "Sheet":
        count = int(self.column("tick").searchsorted(tick, side="right"))
        return Sheet(self.columns, self.numbers[: count * len(self.columns)])


@dataclass
class Journal:
    driving: Sheet = field(
        default_factory=lambda: Sheet(("tick", "distance_m", "speed_mps", "limit_mps", "gradient", "emergency"))
    )
    traffic: Sheet = field(default_factory=lambda: Sheet(("tick", "train", "node", "at_m")))
    # The number under which each train is noted, by its id, its name and "player", "passenger" or "freight".
    trains: dict[tuple[int, str, str], int] = field(default_factory=dict)
    checksums: Sheet = field(default_factory=lambda: Sheet(("tick", *WITNESSES)))

    def until(self, tick: int) -> "Journal":
        traffic = self.traffic.until(tick)
        last = traffic.column("train").max(initial=-1)
        trains = {key: at for key, at in self.trains.items() if at <= last}
        return Journal(self.driving.until(tick), traffic, trains, self.checksums.until(tick))

    def note(self, simulator: Simulator) -> None:
        """Once a second."""
        tick = simulator.state.recording.tick
        if player := simulator.player:
            distance_m, speed_mps, limit_mps, gravity_n, emergency = player.state.whole[_READINGS].item()
            emergency |= player.state.whole["controls"]["emergency"].item() > 0
            heading = np.sign(speed_mps) if speed_mps else player.now.direction
            gradient = -gravity_n * heading / (GRAVITY * player.spec.whole["mass_kg"].item())
            self.driving.numbers.extend((tick, distance_m, abs(speed_mps), limit_mps, gradient, emergency))
        if tick % TRAFFIC_TICKS == 0:
            self._note_traffic(simulator, tick)
            self.checksums.numbers.extend((tick, *checksums(simulator.state)))

    def _note_traffic(self, simulator: Simulator, tick: int) -> None:
        for train in simulator.state.traffic.trains.values():
            if train.has_driver:
                positions_m = train.state.bodies["position_m"]
                middle_m = (positions_m.item(0) + positions_m.item(-1)) / 2
                style = "player" if train.kind == "player" else "freight" if train.spec.is_freight else "passenger"
                number = self.trains.setdefault((train.id, train.name, style), len(self.trains))
                self.traffic.numbers.extend((tick, number, *train.way.place_on(train.way.index_at(middle_m), middle_m)))
