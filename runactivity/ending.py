"""The end of a run: the save, the pay, the reports and the last words."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from runactivity.folders import last_report_file
from runactivity.reports.debrief import Debrief
from runactivity.reports.run_report import run_report
from runactivity.reports.summary import printable, problem_lines, summary_lines
from runactivity.reports.writing import write_report
from runactivity.request import RunRequest
from runactivity.saving.saver import with_thumbnail
from runactivity.session import Session
from runactivity.simulator.physics.records import TICKS_PER_S

Json = dict[str, Any]


def end_run(session: Session, request: RunRequest, timing: Json, scenery: Json | None) -> int:
    """Returns the exit status."""
    session.finish()
    simulator, debrief = session.simulator, session.debrief()
    if request.save:
        with_thumbnail(session.moment(), session.thumbnail).write(request.save, simulator)
    pay = _pay(session, debrief)
    if request.reports or session.attended:
        simulated_s = max(session.tick - session.first_tick, 0) / TICKS_PER_S
        timing = timing | {"simulate_s": round(session.simulate_s, 4)}
        report = run_report(simulator, debrief, simulated_s, timing)
        extras = {"scenery": scenery, "pay": pay, "replay_difference": session.replay and session.replay.difference}
        report |= {name: part for name, part in extras.items() if part}
        _write_reports(session, request.reports, report, debrief)
    words = [*session.news, debrief.reason, *([pay["sentence"]] if pay else [])]
    print(*problem_lines(simulator.problems), *map(printable, words), sep="\n", file=sys.stderr)
    if request.headless:
        score = [("Score", f"{debrief.score} of 100")] * (debrief.score is not None)
        print(*summary_lines([("Outcome", str(debrief.outcome)), *score, *debrief.rows]), sep="\n")
    return int(debrief.outcome == "failed")


def _write_reports(session: Session, paths: tuple[Path, ...], report: Json, debrief: Debrief) -> None:
    for path in paths:
        write_report(path, report, debrief, session.simulator, session.journal)
    for suffix in (".json", ".html") if session.attended else ():
        with suppress(OSError):  # Nobody asked for these, so a full disk need not end the run in an error.
            write_report(last_report_file(suffix), report, debrief, session.simulator, session.journal)


def _pay(session: Session, debrief: Debrief) -> Json | None:
    if session.origin.ticket is None:
        return None
    from runactivity.fleet.runs import Performance, Ticket, settle

    simulator, conduct = session.simulator, debrief.conduct
    performance = Performance(
        job=simulator.scenario.header.name,
        outcome=debrief.outcome,
        state_hash=simulator.state_hash(),
        distance_m=conduct.distance_m,
        load_kg=float(simulator.player.spec.whole["mass_kg"][0]) if simulator.player else 0.0,
        score=debrief.score or 0,
        assisted=conduct.assisted,
        stops=len(debrief.stops),
        stops_on_time=sum(stop.is_on_time for stop in debrief.stops),
        diesel_l=conduct.diesel_l,
        coal_kg=conduct.coal_kg,
        energy_kwh=conduct.energy_kwh,
        signals_passed=conduct.signals_passed,
        overspeed_s=conduct.overspeed_s,
        collisions=conduct.collisions,
    )
    return settle(Ticket.model_validate(session.origin.ticket), performance).model_dump()
