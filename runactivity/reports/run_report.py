"""The run report, as docs/command-line.md describes it."""

import sys
from dataclasses import asdict
from typing import Any

import numpy as np

from runactivity.reports.debrief import Debrief
from runactivity.simulator.simulator import Simulator

Json = dict[str, Any]


def run_report(simulator: Simulator, debrief: Debrief, simulated_s: float, timing: Json) -> Json:
    recording = simulator.state.recording
    return {
        "title": simulator.scenario.header.name,
        "route": simulator.route_file.name,
        "outcome": debrief.outcome,
        "reason": debrief.reason,
        "waiting_for": debrief.reason if debrief.outcome == "waiting" else None,
        "score": debrief.score,
        "penalties": debrief.penalties,
        "figures": debrief.rows,
        "simulated_s": simulated_s,
        "state_hash": simulator.state_hash(),
        "collisions": recording.collisions,
        "deadlocks": 0,
        "trains": _trains(simulator),
        "problems": [asdict(problem) for problem in simulator.problems],
        "timing": timing | {"peak_memory_mb": _peak_memory_mb()},
    }


def frame_timing(first_frame_s: float, frame_s: list[float], draw_calls: list[int]) -> Json:
    p50, p99, longest = (
        np.percentile(np.array(frame_s) * 1000, (50, 99, 100)).round(2).tolist() if frame_s else (None,) * 3
    )
    return {
        "first_frame_s": first_frame_s,
        "frames": len(frame_s),
        "frame_ms": {"p50": p50, "p99": p99, "max": longest},
        "draw_calls": {"p50": int(np.median(draw_calls)), "max": max(draw_calls)},
    }


def _entry(name: str, kind: str, reason: str | None = None, /, **figures: Any) -> Json:
    blank = {"vehicles": 0, "steering_id": None, "distance_m": 0.0, "max_speed_mps": 0.0, "overspeed_s": 0.0}
    return (
        {"name": name, "kind": kind, "placed": reason is None, "reason": reason}
        | blank
        | {"signals_passed_at_danger": 0, "stops": []}
        | figures
    )


def _trains(simulator: Simulator) -> list[Json]:
    state = simulator.state
    trains = [
        _entry(
            train.name,
            train.kind,
            vehicles=len(train.spec.vehicles),
            **{name: round(float(train.now[name]), 3) for name in ("distance_m", "max_speed_mps", "overspeed_s")},
        )
        for train in (*state.trains, *state.absorbed)
    ]
    trains[0]["stops"] = [
        {
            "station": call.station,
            "booked_arrival_s": call.booked_arrival_s,
            "booked_departure_s": call.booked_departure_s,
            "arrival_s": visit.arrival_s,
            "departure_s": visit.departure_s,
        }
        for call, visit in zip(state.journey.calls, state.journey.progress.visits, strict=True)
    ]
    trains += [_entry(name, "static", reason) for name, reason in state.unplaced.items()]
    return trains + [
        _entry(f"{name} {start_s}", "ai", "AI trains are queued but do not run yet") for start_s, name in state.queue
    ]


def _peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), 1)
