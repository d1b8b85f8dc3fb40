"""A career run's two ends: taking a train out, and being paid."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from runactivity.content.built_in import STAND_IN_CONSIST, common_install, route_install
from runactivity.content.installs import find_consist
from runactivity.fleet.career import Career
from runactivity.fleet.pay import Payslip, Performance, Ticket, pay
from runactivity.fleet.rules import company_named, train_of
from runactivity.fleet.store import career_file, changing, load_career
from runactivity.formats.problems import Problems, UnusableFile

__all__ = ["Payslip", "Performance", "Ticket", "consist_of", "open_ticket", "settle"]


def open_ticket(name: str, company_name: str, train_id: str, installs: Iterable[Path], problems: Problems) -> Ticket:
    file = career_file(name)
    career = load_career(file)
    company = company_named(career, company_name)
    train = train_of(company, train_id)
    consist = consist_of(career, train.type, installs)
    if consist is None:
        stem = career.market.type_named(train.type).consist
        problems.warn(file, f"the consist {stem}.con is missing; using the built-in {STAND_IN_CONSIST}")
        consist = find_consist([common_install()], STAND_IN_CONSIST)
    return Ticket(
        id=uuid.uuid4().hex,
        career=str(file),
        serial=career.serial,
        company=company.name,
        train=train.id,
        consist=str(consist),
    )


def settle(ticket: Ticket, run: Performance) -> Payslip:
    try:
        with changing(Path(ticket.career)) as career:
            return pay(career, ticket, run)
    except (UnusableFile, OSError) as error:
        return Payslip(sentence=f"The run could not be paid ({error}). Resume its save to try again.")


def consist_of(career: Career, type_name: str, installs: Iterable[Path]) -> Path | None:
    stem = career.market.type_named(type_name).consist
    found = find_consist([*map(Path, career.installs), *installs, common_install()], stem)
    return found or find_consist([route_install()], stem)
