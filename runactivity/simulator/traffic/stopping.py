"""A timetable's say in where a train stops at a platform."""

from dataclasses import dataclass

from runactivity.simulator.signalling.line import Line
from runactivity.simulator.traffic.course import BUFFER_GAP_M, CLOSEST_GAP_M, Stage, stopping_place_m


@dataclass(frozen=True, slots=True)
class StopRule:
    terminal: bool = False
    closes_up_to_signal: bool = False
    extends_to_signal: bool = False
    restricts_to_signal: bool = False
    clear_ahead_m: float | None = None
    clear_behind_m: float | None = None
    forces_clearance: bool = False
    holds_any_signal: bool = False

    def platform_end_m(self, line: Line, from_m: float, to_m: float) -> float:
        signal_m = line.block_end_m(from_m + CLOSEST_GAP_M)
        moves = self.extends_to_signal if signal_m > to_m else self.restricts_to_signal
        return signal_m - CLOSEST_GAP_M if moves and signal_m <= line.plain_end_m(from_m) else to_m

    def stop_m(
        self, line: Line, stage: Stage, length_m: float, platform_m: tuple[float, float], signal_m: float | None
    ) -> float | None:
        """For the front. None leaves it at the usual place."""
        from_m, to_m = platform_m
        furthest_m = stage.end_m
        if signal_m is not None:
            near_m = (
                signal_m - CLOSEST_GAP_M if self.closes_up_to_signal else stopping_place_m(line, signal_m, length_m)
            )
            furthest_m = min(furthest_m, near_m)
        if self.clear_behind_m is not None:
            return min(
                min(from_m + self.clear_behind_m, to_m - CLOSEST_GAP_M) + length_m,
                stage.end_m if self.forces_clearance else furthest_m,
            )
        if self.clear_ahead_m is not None:
            least_m = from_m + (0.0 if self.forces_clearance else length_m)
            return min(max(to_m - self.clear_ahead_m, least_m), stage.end_m if self.forces_clearance else furthest_m)
        if self.terminal and line.plain_end_m(to_m) > stage.end_m and line.block_end_m(to_m) >= stage.end_m:
            return min(to_m, line.bounds_m[-1] - BUFFER_GAP_M)
        if self.terminal and line.plain_end_m(stage.start_m) > from_m:
            return min(from_m + length_m, furthest_m)
        return min((from_m + to_m + length_m) / 2, furthest_m) if self.closes_up_to_signal else None


USUAL_STOP = StopRule()
