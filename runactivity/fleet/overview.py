"""A career as `fleet show` and the menu present it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from runactivity.fleet.career import Career, Train
from runactivity.fleet.market import Charter
from runactivity.fleet.rules import reserved_for, title_of


class Offer(NamedTuple):
    """One way to spend a certificate. A dual certificate makes two."""

    certificate: str
    type: str
    price: int
    phase: int
    note: str


def offers(career: Career) -> Iterator[Offer]:
    for certificate in [*career.bank, *(each for each in career.market.certificates if each.id in career.pool)]:
        heir = reserved_for(career, certificate)
        notes = {
            "dual": len(certificate.types) > 1,
            "in the pool": certificate.id in career.pool,
            f"kept for {heir}": heir,
            f"starts phase {certificate.phase}": certificate.phase > career.phase,
        }
        note = ", ".join(text for text, applies in notes.items() if applies)
        for kind in map(career.market.type_named, certificate.types):
            yield Offer(certificate.id, kind.name, kind.price, certificate.phase, note)


def charter_state(career: Career, charter: Charter) -> str:
    for company in career.companies:
        if charter.name in company.charters:
            return f"held by {company.name}"
    if charter.before_phase is None:
        return "on offer"
    return f"on offer until phase {charter.before_phase}" if career.phase < charter.before_phase else "lapsed"


def overview(career: Career) -> dict[str, Any]:
    companies = [
        {"name": each.name, "cash": each.cash, "trains": list(map(_train, each.trains)), "charters": each.charters}
        for each in career.companies
    ]
    bank = [certificate.id for certificate in career.bank]
    return {"phase": career.phase, "bank": bank, "pool": career.pool, "companies": companies}


def overview_lines(career: Career) -> Iterator[str]:
    yield f"Phase {career.phase}. A company may hold {career.market.train_limit} trains."
    for company in career.companies:
        yield f"{company.name}: {company.cash:,} in cash"
        for train in company.trains:
            paper = f"certificate {train.certificate}" if train.certificate else "not tradable"
            yield f"  {title_of(train)}, {paper}, {train.mileage_m / 1000:,.1f} km, runs: {len(train.runs)}"
    founded = {company.name for company in career.companies}
    yield from (f"{each.name}: not founded" for each in career.market.companies if each.name not in founded)
    yield "For sale:"
    for offer in offers(career):
        yield f"  {offer.certificate:<5} {offer.type:<24} {offer.price:>7,}  {offer.note}".rstrip()
    for charter in career.market.charters:
        yield f"Charter {charter.name}: {charter.grants} for {charter.price:,}, {charter_state(career, charter)}"


def _train(train: Train) -> dict[str, Any]:
    return {
        "id": train.id,
        "type": train.type,
        "certificate": train.certificate,
        "tradable": train.certificate is not None,
        "mileage_m": round(train.mileage_m, 1),
        "runs": [run.model_dump(exclude={"ticket", "state_hash"}) for run in train.runs],
    }
