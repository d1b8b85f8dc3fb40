"""The run report, as docs/command-line.md describes it."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from runactivity.reports.debrief import Debrief
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.traffic.register import Record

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
        "deadlocks": simulator.state.traffic.deadlocks,
        "trains": train_entries(simulator),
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


def train_entries(simulator: Simulator) -> list[Json]:
    """The player's comes first."""
    traffic, workings = simulator.state.traffic, simulator.scenario.traffic
    records = traffic.records
    for due in traffic.queue:
        reason = "it was waiting for its track to be free" if due.try_at_s > due.booked_s else "it was not yet due"
        records.append(Record(workings[due.working].name, "ai", False, reason))
    records += simulator.day.records_to_come() if simulator.day else ()
    return [_entry(record) for record in sorted(records, key=lambda record: record.kind != "player")]


def _entry(record: Record) -> Json:
    stops = [
        {
            "station": call.station,
            "booked_arrival_s": call.booked_arrival_s,
            "booked_departure_s": call.booked_departure_s,
            "arrival_s": visit.arrival_s,
            "departure_s": visit.departure_s,
        }
        for call, visit in record.stops
    ]
    figures = {name: round(value, 3) if isinstance(value, float) else value for name, value in vars(record).items()}
    return figures | {"stops": stops}


def _peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    if sys.platform == "linux":  # There getrusage counts the memory of the process that started this one.
        return round(int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**10, 1)
    import resource

    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20, 1)
