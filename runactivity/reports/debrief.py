"""How the player's run has gone so far, for the screen and for the report."""

from dataclasses import dataclass
from itertools import starmap

import numpy as np

from runactivity.jit import Floats
from runactivity.reports.journal import Journal
from runactivity.reports.score import HARSH_MPS2, Conduct, Stop, penalties
from runactivity.reports.units import Units, lapse
from runactivity.simulator.activity.guard import ON_TIME_S
from runactivity.simulator.activity.recording import Outcome
from runactivity.simulator.activity.view import WorkOrder
from runactivity.simulator.commands import SetAutopilot
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.traffic.calls import Call
from runactivity.simulator.traffic.journey import Visit

J_PER_KWH = 3.6e6


@dataclass(frozen=True)
class Debrief:
    outcome: Outcome | None
    reason: str
    score: int | None  # None if nobody drove.
    penalties: list[tuple[str, int]]
    conduct: Conduct
    rows: list[tuple[str, str]]  # The main figures, in words.
    stops: list[Stop]
    work_orders: tuple[WorkOrder, ...]
    remarks: list[str]  # The activity's own closing words.
    distance_m: Floats  # This and the rest have a value for each second.
    speed_mps: Floats
    limit_mps: Floats
    gradient: Floats


def units_of(simulator: Simulator) -> Units:
    return Units.chosen(simulator.settings.units, simulator.route_file.metric)


def debrief(simulator: Simulator, journal: Journal, outcome: Outcome | None, reason: str) -> Debrief:
    driving, recording = journal.driving, simulator.state.recording
    speed_mps = driving.column("speed_mps")
    # The player may move to another train, whose odometer reads differently.
    steps_m = np.diff(driving.column("distance_m"), prepend=0.0)
    distance_m = np.where((steps_m >= 0) & (steps_m < speed_mps + 10), steps_m, 0.0).cumsum()
    stops = _stops(simulator, recording.start_s + driving.column("tick") / TICKS_PER_S, distance_m)
    conduct = _conduct(simulator, _harsh_stops(speed_mps, driving.column("emergency")))
    drove = len(speed_mps) > 0
    lost = penalties(stops, conduct, outcome == "failed") if drove else []
    rows = [("Time", lapse(recording.tick / TICKS_PER_S))]
    rows += _rows(conduct, stops, units_of(simulator)) if drove else _traffic_rows(simulator)
    return Debrief(
        outcome,
        reason,
        max(0, 100 - sum(points for _, points in lost)) if drove else None,
        lost,
        conduct,
        rows,
        stops,
        simulator.director.view().work_orders,
        simulator.director.closing_remarks() if outcome else [],
        distance_m,
        speed_mps,
        driving.column("limit_mps"),
        driving.column("gradient"),
    )


def _stops(simulator: Simulator, clock_s: Floats, distance_m: Floats) -> list[Stop]:
    start_s = simulator.state.recording.start_s

    def stop(call: Call, visit: Visit) -> Stop:
        """The driver does not answer for when and where the train stood at the start."""
        arrival_s, error_m = visit.arrival_s, visit.stop_error_m
        at_m = None if arrival_s is None else float(np.interp(arrival_s, clock_s, distance_m))
        is_timed = arrival_s is None or call.is_timed(arrival_s)
        if arrival_s == start_s:
            arrival_s, error_m = min(start_s, call.booked_arrival_s) if is_timed else start_s, 0.0
        due_s, due_out_s = (call.booked_arrival_s, call.booked_departure_s) if is_timed else (None, None)
        return Stop(call.station, due_s, due_out_s, arrival_s, visit.departure_s, error_m, visit.missed, at_m)

    return list(starmap(stop, simulator.player.stops)) if simulator.player and len(clock_s) else []


def _harsh_stops(speed_mps: Floats, emergency: Floats) -> int:
    """Each spell of emergency braking on the move, or of slowing harder than passengers can stand up in."""
    harsh = (np.diff(speed_mps, prepend=0.0) < -HARSH_MPS2) | ((emergency > 0) & (speed_mps > 1))
    return int((np.diff(np.flatnonzero(harsh), prepend=-np.inf) > 10).sum())


def _conduct(simulator: Simulator, harsh_stops: int) -> Conduct:
    state, player = simulator.state, simulator.player
    if player is None:
        return Conduct(collisions=state.recording.collisions)
    now = player.now
    return Conduct(
        distance_m=float(now.distance_m),
        max_speed_mps=float(now.max_speed_mps),
        overspeed_s=float(now.overspeed_s),
        signals_passed=player.authority.passed_at_danger,
        collisions=state.recording.collisions,
        harsh_stops=harsh_stops,
        diesel_l=float(now.diesel_m3) * 1000,
        coal_kg=float(now.coal_kg),
        water_kg=float(now.water_kg),
        energy_kwh=float(now.electric_j) / J_PER_KWH,
        assisted=any(command == SetAutopilot(True) for _, command in state.commands),
    )


def _traffic_rows(simulator: Simulator) -> list[tuple[str, str]]:
    traffic, recording = simulator.state.traffic, simulator.state.recording
    records = traffic.records
    calls = [(call, visit) for record in records for call, visit in record.stops]
    late_s = [visit.arrival_s - call.booked_arrival_s for call, visit in calls if visit.arrival_s is not None]
    overdue = [call for call, visit in calls if visit.arrival_s is None and call.booked_arrival_s < recording.clock_s]
    rows = {
        "Trains that ran": str(sum(record.distance_m > 0 for record in records)),
        "Trains taken off": str(sum(record.placed and bool(record.reason) for record in records) or ""),
        "Distance": units_of(simulator).distance(sum(record.distance_m for record in records)),
        "Calls on time": f"{sum(seconds <= ON_TIME_S for seconds in late_s)} of {len(late_s) + len(overdue)}",
        "Collisions": str(recording.collisions),
        "Deadlocks": str(traffic.deadlocks),
    }
    return [(label, text) for label, text in rows.items() if text]


def _rows(conduct: Conduct, stops: list[Stop], units: Units) -> list[tuple[str, str]]:
    used = (
        ("Energy", conduct.energy_kwh, "kWh"),
        ("Diesel", conduct.diesel_l, "l"),
        ("Coal", conduct.coal_kg, "kg"),
        ("Water", conduct.water_kg, "l"),
    )
    rows = {
        "Distance": units.distance(conduct.distance_m),
        "Top speed": units.speed(conduct.max_speed_mps),
        "Stops on time": f"{sum(stop.is_on_time for stop in stops)} of {len(stops)}" if stops else "",
        "Overspeed": lapse(conduct.overspeed_s),
        "Signals passed at danger": str(conduct.signals_passed),
        "Harsh braking": str(conduct.harsh_stops),
        "Collisions": str(conduct.collisions or ""),
        **{name: f"{amount:,.0f} {symbol}" for name, amount, symbol in used if amount >= 1},
        "Autopilot": "used" * conduct.assisted,
    }
    return [(label, text) for label, text in rows.items() if text]
