"""What companies may do. Each rule makes all its checks, then its changes, and returns what happened in words."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeVar

from runactivity.failures import Refusal
from runactivity.fleet.career import Career, Company, Train
from runactivity.fleet.market import Certificate, Prospectus, TrainType, same

Item = TypeVar("Item")


class Refused(Refusal):
    status = 1


def found(career: Career, name: str, chosen_type: str | None = None) -> str:
    market, prospectus = career.market, _prospectus(career, name)
    if any(same(company.name, name) for company in career.companies):
        raise Refused(f"{prospectus.name} has already been founded")
    company = Company(name=prospectus.name, cash=market.starting_cash)
    due: list[tuple[TrainType, str | None]] = []
    if prospectus.initial:
        certificate = _certificate(career, prospectus.initial)
        due.append((_type_for(career, certificate, chosen_type or certificate.types[0]), certificate.id))
    if prospectus.fixed:
        due.append((market.type_named(prospectus.fixed), None))
    price = sum(kind.price for kind, certificate_id in due if certificate_id is None)
    _require_means(career, company, price, len(due))

    company.cash -= price
    career.companies.append(company)
    trains = [_make_train(career, company, *each) for each in due]
    return f"{company.name} is founded, with {', '.join(trains) or 'no train'} and {company.cash:,} in cash."


def buy(career: Career, buyer: str, certificate_id: str, chosen_type: str | None = None) -> str:
    company, certificate = company_named(career, buyer), _certificate(career, certificate_id)
    if holding := _holding(career, certificate):
        raise Refused(f"{certificate.id} belongs to {holding[0].name}: it can be traded, but not bought")
    if heir := reserved_for(career, certificate):
        raise Refused(f"{certificate.id} is kept for {heir}, which gets it when it is founded")
    kind = _type_for(career, certificate, chosen_type)
    _require_means(career, company, kind.price)

    company.cash -= kind.price
    career.pool = [each for each in career.pool if each != certificate.id]
    news = f" Phase {certificate.phase} begins." * (certificate.phase > career.phase)
    career.phase = max(career.phase, certificate.phase)
    return f"{company.name} has bought {_make_train(career, company, kind, certificate.id)} for {kind.price:,}.{news}"


def trade(career: Career, certificate_id: str, buyer: str, price: int) -> str:
    (seller, train), company = _held(career, certificate_id), company_named(career, buyer)
    if company is seller:
        raise Refused(f"{train.certificate} already belongs to {seller.name}")
    if price < 0:
        raise Refused("A price cannot be below 0")
    _require_means(career, company, price)

    company.cash -= price
    seller.cash += price
    seller.trains.remove(train)
    company.trains.append(train)
    return f"{seller.name} has sold {title_of(train)} to {company.name} for {price:,}."


def discard(career: Career, certificate_id: str) -> str:
    company, train = _held(career, certificate_id)
    company.trains.remove(train)
    career.pool.append(str(train.certificate))
    return f"{company.name} has scrapped {title_of(train)}, and {train.certificate} is in the pool."


def charter(career: Career, buyer: str, name: str) -> str:
    company = company_named(career, buyer)
    terms = _named("charter", name, {each.name: each for each in career.market.charters})
    for holder in career.companies:
        if terms.name in holder.charters:
            raise Refused(f"{terms.name} has already been bought by {holder.name}")
    if terms.before_phase is not None and career.phase >= terms.before_phase:
        raise Refused(f"{terms.name} was on offer before phase {terms.before_phase}, and this is phase {career.phase}")
    _require_means(career, company, terms.price)

    company.cash -= terms.price
    company.charters.append(terms.name)
    train = _make_train(career, company, career.market.type_named(terms.grants), None)
    return f"{company.name} has bought {terms.name} for {terms.price:,}, and with it {train}."


def company_named(career: Career, name: str) -> Company:
    for company in career.companies:
        if same(company.name, name):
            return company
    raise Refused(f"{_prospectus(career, name).name} has not been founded")


def train_of(company: Company, train_id: str) -> Train:
    for train in company.trains:
        if same(train.id, train_id):
            return train
    raise Refused(f"{company.name} has no train {train_id}; it has {_listed(map(title_of, company.trains))}")


def reserved_for(career: Career, certificate: Certificate) -> str | None:
    """The company, not yet founded, whose initial certificate this is."""
    founded = {company.name for company in career.companies}
    heirs = (each.name for each in career.market.companies if same(each.initial or "", certificate.id))
    return next((name for name in heirs if name not in founded), None)


def title_of(train: Train) -> str:
    return f"{train.type} no. {train.id}"


def _make_train(career: Career, company: Company, kind: TrainType, certificate_id: str | None) -> str:
    company.trains.append(Train(id=str(career.next_number), type=kind.name, certificate=certificate_id))
    career.next_number += 1
    return title_of(company.trains[-1])


def _require_means(career: Career, company: Company, price: int, trains: int = 1) -> None:
    if len(company.trains) + trains > career.market.train_limit:
        raise Refused(f"{company.name} would pass the train limit of {career.market.train_limit}")
    if price > company.cash:
        raise Refused(f"{company.name} cannot pay {price:,}: it has {company.cash:,} in cash")


def _prospectus(career: Career, name: str) -> Prospectus:
    """A market that names no companies lets the player name them."""
    if not career.market.companies and 0 < len(name.strip()) <= 200:
        return Prospectus(name=name)
    return _named("company", name, {each.name: each for each in career.market.companies})


def _certificate(career: Career, certificate_id: str) -> Certificate:
    return _named("certificate", certificate_id, {each.id: each for each in career.market.certificates})


def _type_for(career: Career, certificate: Certificate, chosen: str | None) -> TrainType:
    choices = " or ".join(certificate.types)
    if chosen is None and len(certificate.types) > 1:
        raise Refused(f"{certificate.id} is a dual certificate: choose {choices} with --as")
    if chosen is not None and not any(same(name, chosen) for name in certificate.types):
        raise Refused(f"{certificate.id} stands for {choices}, not for {chosen}")
    return career.market.type_named(chosen or certificate.types[0])


def _holding(career: Career, certificate: Certificate) -> tuple[Company, Train] | None:
    owned = ((company, train) for company in career.companies for train in company.trains)
    return next(((company, train) for company, train in owned if train.certificate == certificate.id), None)


def _held(career: Career, certificate_id: str) -> tuple[Company, Train]:
    if not any(same(each.id, certificate_id) for each in career.market.certificates):
        for train in career.trains:
            if train.certificate is None and (same(train.id, certificate_id) or same(train.type, certificate_id)):
                raise Refused(f"{title_of(train)} has no certificate, so it cannot be traded or discarded")
    certificate = _certificate(career, certificate_id)
    if holding := _holding(career, certificate):
        return holding
    raise Refused(
        f"No company holds {certificate.id}: it is in the {'pool' if certificate.id in career.pool else 'bank'}"
    )


def _named(kind: str, name: str, items: dict[str, Item]) -> Item:
    for key, item in items.items():
        if same(key, name):
            return item
    nearest = get_close_matches(name, items, n=8, cutoff=0)
    raise Refused(f"The market has no {kind} '{name}'; it has {_listed(nearest)}{' and more' * (len(items) > 8)}")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"
