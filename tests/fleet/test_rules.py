import tomllib

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from runactivity.fleet import rules
from runactivity.fleet.career import Career
from runactivity.fleet.market import Market
from runactivity.fleet.overview import overview
from runactivity.fleet.pay import Ticket, pay
from runactivity.fleet.rules import Refused
from tests.support.careers import MARKET, performance

PRICES = {"Railcar": 300, "Express": 600, "Goods": 450}


def new_career(**changes):
    return Career(market=Market.model_validate(tomllib.loads(MARKET) | changes))


@pytest.fixture
def career():
    career = new_career()
    rules.found(career, "North")
    rules.found(career, "South")
    return career


def fleet(career, company):
    return [(train.type, train.certificate) for train in rules.company_named(career, company).trains]


def cash(career):
    return [company.cash for company in career.companies]


def test_a_career_starts_with_certificates_and_no_trains():
    assert overview(new_career()) == {"phase": 1, "bank": ["A1", "A2", "D1", "E1"], "pool": [], "companies": []}


def test_founding_gives_the_initial_train_free_and_charges_for_the_fixed_one(career):
    assert fleet(career, "North") == [("Railcar", "A1"), ("Shunter", None)]
    assert cash(career) == [900, 1000]


def test_the_choice_of_a_dual_certificate_sets_the_price_and_starts_its_phase(career):
    rules.buy(career, "south", "d1", "GOODS")
    assert (fleet(career, "South"), cash(career), career.phase) == ([("Goods", "D1")], [900, 550], 2)


def test_a_trade_moves_the_very_same_train(career):
    rules.buy(career, "South", "D1", "Goods")
    train = career.companies[1].trains[0]
    rules.trade(career, "D1", "North", 70)
    assert (career.companies[0].trains[-1], fleet(career, "South"), cash(career)) == (train, [], [830, 620])


def test_after_a_discard_the_next_buyer_pays_in_full_chooses_afresh_and_gets_a_new_train(career):
    rules.buy(career, "South", "D1", "Goods")
    number = career.companies[1].trains[0].id
    rules.discard(career, "D1")
    assert (career.pool, cash(career)) == (["D1"], [900, 550])
    rules.buy(career, "North", "D1", "Express")
    assert (career.pool, cash(career), fleet(career, "North")[-1]) == ([], [300, 550], ("Express", "D1"))
    assert number not in [train.id for train in career.trains]


def test_a_charter_grants_a_train_until_its_phase(career):
    late = career.model_copy(deep=True)
    rules.charter(career, "South", "Quarry line")
    assert (fleet(career, "South"), cash(career)) == ([("Tank engine", None)], [900, 800])
    rules.buy(late, "South", "E1")
    with pytest.raises(Refused, match="before phase 3"):
        rules.charter(late, "North", "Quarry line")


@pytest.mark.parametrize(
    ("action", "arguments", "why"),
    [
        (rules.found, ["North"], "already"),
        (rules.found, ["Nort"], "it has North"),
        (rules.buy, ["South", "A1"], "belongs to North"),
        (rules.buy, ["South", "D1"], "Express or Goods"),
        (rules.buy, ["South", "A2", "Goods"], "stands for Railcar"),
        (rules.trade, ["A1", "North", 1], "already belongs"),
        (rules.trade, ["A1", "South", 1001], "cannot pay 1,001"),
        (rules.trade, ["A1", "South", -1], "below 0"),
        (rules.trade, ["Shunter", "South", 1], "no certificate"),
        (rules.discard, ["102"], "no certificate"),
        (rules.discard, ["A2"], "in the bank"),
    ],
)
def test_a_refusal_says_why(career, action, arguments, why):
    with pytest.raises(Refused, match=why):
        action(career, *arguments)


@pytest.mark.parametrize(("changes", "why"), [({"starting_cash": 99}, "cannot pay"), ({"train_limit": 1}, "limit")])
def test_a_company_that_cannot_take_its_first_trains_is_not_founded(changes, why):
    career = new_career(**changes)
    with pytest.raises(Refused, match=why):
        rules.found(career, "North")
    assert career == new_career(**changes)


def test_an_initial_certificate_waits_for_its_company():
    career = new_career()
    rules.found(career, "South")
    with pytest.raises(Refused, match="kept for North"):
        rules.buy(career, "South", "A1")


companies, certificates = st.sampled_from(["North", "South"]), st.sampled_from(["A1", "A2", "D1", "E1"])


class Trading(RuleBasedStateMachine):
    """Keeps its own books, from the market's prices."""

    def __init__(self):
        super().__init__()
        self.career, self.books, self.types, self.phase = new_career(), {}, {}, 1

    def attempt(self, action, *arguments):
        before = self.career.model_copy(deep=True)
        try:
            return action(self.career, *arguments)
        except Refused:
            assert self.career == before

    @rule(company=companies)
    def found(self, company):
        if self.attempt(rules.found, company):
            self.books[company] = {"North": 900, "South": 1000}[company]

    @rule(company=companies, certificate=certificates, choice=st.sampled_from([None, "Express", "Goods"]))
    def buy(self, company, certificate, choice):
        if self.attempt(rules.buy, company, certificate, choice):
            self.books[company] -= PRICES[choice or {"A": "Railcar", "E": "Express"}[certificate[0]]]
            self.phase = max(self.phase, {"D1": 2, "E1": 3}.get(certificate, 1))

    @rule(company=companies, certificate=certificates, price=st.integers(-5, 1200))
    def trade(self, company, certificate, price):
        holders = {train.certificate: each.name for each in self.career.companies for train in each.trains}
        if self.attempt(rules.trade, certificate, company, price):
            self.books[company] -= price
            self.books[holders[certificate]] += price

    @rule(certificate=certificates)
    def discard(self, certificate):
        self.attempt(rules.discard, certificate)

    @rule(company=companies)
    def charter(self, company):
        if self.attempt(rules.charter, company, "Quarry line"):
            assert self.phase < 3
            self.books[company] -= 200

    @rule(company=companies, train=st.integers(101, 106), run=st.integers(0, 5))
    def drive(self, company, train, run):
        ticket = Ticket(id=str(run), career="", serial="", company=company, train=str(train), consist="")
        if earned := pay(self.career, ticket, performance(state_hash=str(run))).total:
            self.books[company] += earned

    @invariant()
    def every_certificate_is_in_exactly_one_place(self):
        shown = overview(self.career)
        held = [train["certificate"] for each in shown["companies"] for train in each["trains"] if train["tradable"]]
        assert sorted(shown["bank"] + shown["pool"] + held) == ["A1", "A2", "D1", "E1"]

    @invariant()
    def every_train_has_one_owner_and_keeps_its_type(self):
        numbers = [train.id for train in self.career.trains]
        assert len(numbers) == len(set(numbers))
        assert all(self.types.setdefault(train.id, train.type) == train.type for train in self.career.trains)
        assert all(len(company.trains) <= 4 for company in self.career.companies)

    @invariant()
    def money_changes_only_by_prices_and_earnings(self):
        assert {company.name: company.cash for company in self.career.companies} == self.books
        assert all(amount >= 0 for amount in self.books.values())
        assert self.career.phase == self.phase


TestTrading = Trading.TestCase
TestTrading.settings = settings(max_examples=30, stateful_step_count=40)
