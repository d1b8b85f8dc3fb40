"""What a run earns. docs/careers.md lists the same rates."""

from dataclasses import dataclass

from pydantic import BaseModel

from runactivity.fleet.career import Career, RunRecord
from runactivity.fleet.rules import Refused, company_named, train_of

PER_KM, PER_TONNE_KM, PER_PUNCTUAL_STOP = 5.0, 0.04, 15.0
PER_LITRE, PER_KG_OF_COAL, PER_KWH = 0.3, 0.05, 0.06
PER_SIGNAL_PASSED, PER_COLLISION, PER_SECOND_OF_OVERSPEED = 150.0, 300.0, 0.1
UNFINISHED_SHARE = 0.5


class Ticket(BaseModel, frozen=True):
    """Issued when a career run starts, and kept in its saves."""

    id: str
    career: str
    serial: str
    company: str
    train: str
    consist: str


@dataclass(frozen=True)
class Performance:
    job: str
    outcome: str | None
    state_hash: str
    distance_m: float
    load_kg: float
    score: float  # Out of 100.
    assisted: bool  # By the autopilot or a replay.
    stops: int = 0
    stops_on_time: int = 0
    diesel_l: float = 0.0
    coal_kg: float = 0.0
    energy_kwh: float = 0.0
    signals_passed: int = 0
    overspeed_s: float = 0.0
    collisions: int = 0


class Payslip(BaseModel, frozen=True):
    lines: list[tuple[str, int]] = []
    total: int = 0
    sentence: str


def pay(career: Career, ticket: Ticket, run: Performance) -> Payslip:
    """An unfinished run is paid on account, and gets only the rest when it is resumed and finished."""
    try:
        company = company_named(career, ticket.company)
        train = train_of(company, ticket.train)
    except Refused:
        return _nothing(f"train no. {ticket.train} no longer belongs to {ticket.company}")
    earlier = next((record for record in train.runs if record.ticket == ticket.id), None)
    if reason := _why_unpaid(career, ticket, run, earlier):
        return _nothing(reason)

    paid = earlier.pay if earlier else 0
    lines = [(label, amount) for label, amount in (*earnings(run), ("Paid before", -paid)) if amount]
    total = max(0, sum(amount for _, amount in lines))
    company.cash += total
    record = RunRecord(
        ticket=ticket.id,
        state_hash=run.state_hash,
        earlier_hashes=[*earlier.earlier_hashes, earlier.state_hash] if earlier else [],
        job=run.job,
        outcome=run.outcome or "quit",
        distance_m=max(run.distance_m, earlier.distance_m if earlier else 0),
        score=run.score,
        pay=paid + total,
    )
    train.runs = [*(each for each in train.runs if each is not earlier), record]
    return Payslip(lines=lines, total=total, sentence=f"{company.name} earns {total:,}, and now has {company.cash:,}.")


def earnings(run: Performance) -> list[tuple[str, int]]:
    km = run.distance_m / 1000
    fares = {
        f"Distance, {km:.1f} km": PER_KM * km,
        f"Load, {run.load_kg / 1000:,.0f} t": PER_TONNE_KM * km * run.load_kg / 1000,
        f"On time at {run.stops_on_time} of {run.stops} stops": PER_PUNCTUAL_STOP * run.stops_on_time,
    }
    scored = sum(fares.values()) * (0.5 + run.score / 200)
    share = {"completed": 1.0, "failed": 0.0}.get(run.outcome or "", UNFINISHED_SHARE)
    deductions = {
        f"Score, {run.score:.0f} of 100": sum(fares.values()) - scored,
        "The run failed" if run.outcome == "failed" else "Not finished": scored * (1 - share),
        "Fuel and power": PER_LITRE * run.diesel_l + PER_KG_OF_COAL * run.coal_kg + PER_KWH * max(run.energy_kwh, 0),
        "Signals passed at danger": PER_SIGNAL_PASSED * run.signals_passed,
        "Speeding": PER_SECOND_OF_OVERSPEED * run.overspeed_s,
        "Collisions": PER_COLLISION * run.collisions,
    }
    return [
        *((label, round(amount)) for label, amount in fares.items()),
        *((label, -round(amount)) for label, amount in deductions.items()),
    ]


def _why_unpaid(career: Career, ticket: Ticket, run: Performance, earlier: RunRecord | None) -> str | None:
    if ticket.serial != career.serial:
        return "it was started in another career of the same name"
    if run.assisted:
        return "the autopilot or a replay drove"
    if earlier and earlier.outcome == "completed":
        return "it has been paid already"
    records = (record for train in career.trains for record in train.runs)
    if any(run.state_hash in (record.state_hash, *record.earlier_hashes) for record in records):
        return "it is an exact repeat of one that has been paid"
    return None


def _nothing(reason: str) -> Payslip:
    return Payslip(sentence=f"This run earns nothing: {reason}.")
