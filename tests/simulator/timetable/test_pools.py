"""Pools of units, with and without a turntable."""

import pytest

from assets.railway.alignment import Line, straight
from assets.railway.itineraries import Move
from assets.railway.layout import Railway
from runactivity.formats.problems import Problems
from runactivity.formats.turntables import read_turntables
from tests.support.timetables import RAILCAR_M, DayRun, train, write_line

YARD = ";pools\n#name;Yard\n#storage;yard\n#access;yard to line\n"
STOCK = train("yard", "$static /pool=Yard")
OUT, HOME = (
    train("line to C", "00:01 $pool=Yard", "Express", C="00:06"),
    train("C to line", "00:01", dispose="$pool=Yard"),
)


def pooled(trains, more=""):
    return DayRun(trains, files={"yard.pool-or": YARD + more})


def test_a_train_takes_the_outermost_unit_of_its_pool():
    day = pooled({"inner": STOCK, "outer": STOCK | {"#consist": "Diesel unit"}, "1": OUT})
    assert day.extent("outer")[0] - day.extent("inner")[1] == pytest.approx(3, abs=0.1)

    assert day.to(8).entry("1")["vehicles"] == 3
    assert day.times("1", "C")[0]
    assert day.extent("inner") == pytest.approx((310, 310 + RAILCAR_M), abs=0.1)
    assert day.messages == []


def test_an_empty_pool_cancels_the_train_unless_it_forces_creation():
    assert "the pool Yard is empty" in pooled({"1": OUT}).to(2).entry("1")["reason"]
    assert pooled({"1": OUT}, "#settings;force creation").to(2).entry("1")["vehicles"] == 8


def test_a_train_goes_into_its_pool_behind_the_others_and_can_be_drawn_again():
    day = pooled({"stock": STOCK, "1": HOME | {"#consist": "Diesel unit"}, "2": OUT | {"#start": "00:10 $pool=Yard"}})
    assert day.to(9.5).extent("1 (stock)")[0] - day.extent("stock")[1] == pytest.approx(3, abs=1.6)
    assert day.to(17).entry("2")["vehicles"] == 3
    assert day.times("2", "C")[0]


def test_a_train_sent_to_a_full_pool_is_taken_off():
    day = pooled({"stock": STOCK, "1": HOME}, "#maxunits;1").to(6)
    assert [each.name for each in day.simulator.state.traffic.trains.values()] == ["stock"]
    assert day.messages == ["the pool Yard is full, so 1 is taken off"]


@pytest.fixture(scope="module")
def roundhouse(tmp_path_factory):
    """A line comes from the north to a table, from which one stall runs east."""
    railway = Railway("Test")
    main = railway.track(Line([straight(1500)]), 0, 1500)
    (stall,) = railway.turntable(main, 20, 26, {90: 100})
    paths = {
        "stall": [Move([stall], 30, 120)],
        "access": [Move([main], 40, 300)],
        "out": [Move([main], 250, 1400)],
        "in": [Move([main], 1400, 260, -1)],
    }
    route = write_line(tmp_path_factory.mktemp("roundhouse"), railway, paths)
    (table,) = read_turntables(route / "OPENRAILS/turntables.dat", Problems())
    pool = f";\n#name;Shed\n#worldfile;{table.world_file}\n#uid;{table.uid}\n#storage;stall\n#access;access\n"
    return {"route": route, "files": {"shed.turntable-or": pool}}


@pytest.mark.parametrize(
    ("direction", "first_end_leads"), [("/direction=forward", True), ("/direction=backward", False)]
)
def test_an_engine_is_turned_on_its_way_out_of_a_turntable_pool(roundhouse, direction, first_end_leads):
    out = train("out", f"00:01 $pool=Shed {direction}", dispose="$static")
    day = DayRun({"stock": train("stall", "$static /pool=Shed", "engine"), "1": out}, **roundhouse).to(9)
    first, other = day.points("1 (stock)")[:, 1]

    assert max(first, other) == pytest.approx(1400, abs=2)
    assert (first > other) == first_end_leads
    assert day.messages == []


def test_two_engines_take_the_turntable_in_turn_at_its_speed(roundhouse):
    home = train("in", "00:01", "engine", dispose="$pool=Shed", speed="$movingtable=1")
    day = DayRun({"1": home, "2": home | {"#start": "00:02"}}, **roundhouse)
    day.until(lambda: day["1"] and day.extent("1")[0] < 35)
    assert 0 < day["1"].now.speed_mps < 1
    day.until(lambda: day["2 (stock)"])

    inner, outer = (day.points(f"{name} (stock)")[:, 0] for name in "12")
    assert inner.max() == pytest.approx(120 - 13, abs=2)
    assert inner.min() - outer.max() == pytest.approx(3, abs=1.6)


def test_the_delay_after_a_turntable(roundhouse):
    def arrival(fixed_s):
        out = train("out", "00:00 $pool=Shed", dispose="$static", restartdelay=f"$movingtable /fix={fixed_s} /var=0")
        day = DayRun({"stock": train("stall", "$static /pool=Shed", "engine"), "1": out}, **roundhouse)
        return 60 * day.until(lambda: day["1"] and day.extent("1")[1] > 100)

    assert arrival(50) - arrival(10) == pytest.approx(40, abs=1.1)
