import pytest

from runactivity.content.built_in import common_install
from runactivity.fleet import rules
from runactivity.fleet.market import read_market
from runactivity.fleet.markets import market_for
from runactivity.fleet.runs import consist_of, open_ticket, settle
from runactivity.fleet.store import changing, create_career, load_career
from tests.support.careers import MARKET, performance


@pytest.fixture
def file(tmp_path):
    (tmp_path / "market.toml").write_text(MARKET)
    create_career(tmp_path / "c.career", read_market(tmp_path / "market.toml"))
    with changing(tmp_path / "c.career") as career:
        rules.found(career, "North")
    return tmp_path / "c.career"


@pytest.fixture
def ticket(file, problems):
    return open_ticket(str(file), "north", "101", [], problems)


def earned(file):
    return load_career(file).companies[0].cash - 900


@pytest.mark.parametrize(
    ("changes", "total"),
    [
        ({}, 120),
        ({"score": 50}, 90),
        ({"stops_on_time": 0}, 90),
        ({"diesel_l": 100}, 90),
        ({"overspeed_s": 100}, 110),
        ({"signals_passed": 1}, 0),
        ({"outcome": "failed"}, 0),
        ({"assisted": True}, 0),
    ],
)
def test_what_a_run_pays(file, ticket, changes, total):
    assert settle(ticket, performance(**changes)).total == earned(file) == total


def test_a_run_pays_once_however_often_it_is_resumed(file, ticket):
    halfway = performance(outcome="quit", distance_m=4000, stops_on_time=0, state_hash="h")
    endings = [halfway, performance(), performance(state_hash="b", distance_m=12_000)]
    assert [settle(ticket, ending).total for ending in endings] == [18, 102, 0]
    train = load_career(file).trains[0]
    assert (earned(file), train.mileage_m, len(train.runs)) == (120, 10_000, 1)


def test_a_job_pays_again_unless_the_run_is_an_exact_repeat(file, problems):
    runs = [(open_ticket(str(file), "North", "101", [], problems), performance(state_hash=end)) for end in "aab"]
    assert [settle(*run).total for run in runs] == [120, 0, 120]


def test_a_repeat_of_a_run_that_has_since_been_resumed_earns_nothing(file, ticket, problems):
    halfway = performance(outcome="quit", distance_m=4000, state_hash="h")
    assert settle(ticket, halfway).total > 0 < settle(ticket, performance()).total
    assert settle(open_ticket(str(file), "North", "101", [], problems), halfway).total == 0


def test_a_train_scrapped_during_its_run_earns_nothing(file, ticket):
    with changing(file) as career:
        rules.discard(career, "A1")
    assert "no longer belongs" in settle(ticket, performance()).sentence
    assert (earned(file), load_career(file).pool) == (0, ["A1"])


def test_a_missing_consist_has_a_stand_in(file, problems):
    with changing(file) as career:
        rules.charter(career, "North", "Quarry line")
    assert open_ticket(str(file), "North", "103", [], problems).consist.endswith("Diesel unit.con")
    assert "absent.con is missing" in str(next(iter(problems)))


def test_the_built_in_market_has_all_five_ways_and_all_its_consists(tmp_path):
    career = create_career(tmp_path / "c.career", market := market_for([]))
    assert {len(certificate.types) for certificate in market.certificates} == {1, 2}
    assert any(each.initial for each in market.companies) and any(each.fixed for each in market.companies)
    assert market.charters
    assert all(consist_of(career, kind.name, []) for kind in market.train_types)


def test_a_market_made_from_an_install_prices_heavier_trains_higher():
    prices = {kind.name: kind.price for kind in market_for([common_install()]).train_types}
    assert 300 == prices["Railcar"] < prices["Diesel unit"] < prices["Express"] < prices["Stone train"] <= 3000
