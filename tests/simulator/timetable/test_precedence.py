"""Which train goes first."""

import pytest

from assets.railway.itineraries import Move
from tests.support.layouts import diamond_crossing
from tests.support.timetables import DayRun, train, write_line

COMING_DOWN = train("CA", "00:05 $create")  # It takes the single line from C once it has started.


def is_kept_in_loop(commands, other=COMING_DOWN):
    """Whether a train that is ready to leave B for the shed at 00:03:30 waits for the other."""
    ours = train("loop to shed", "00:01", B=f"00:03 {commands}")
    day = DayRun({"1": ours, "2": other}).to(4.8)
    assert day.messages == []
    return day.extent("1")[1] < 2010


@pytest.mark.parametrize(
    ("commands", "waits"),
    [
        ("", False),
        ("$wait=2", True),
        ("$wait=2 /owndelay=10", False),
        ("$wait=2 /trigger=00:30", False),
        ("$wait=2 /trigger=00:00:30 /endtrigger=00:30", True),
        ("$wait=2 /endtrigger=00:02", False),
    ],
)
def test_wait_and_its_conditions(commands, waits):
    assert is_kept_in_loop(commands) == waits


def test_a_train_that_has_waited_goes_on_once_the_other_has_passed():
    day = DayRun({"1": train("loop to shed", "00:01", B="00:03 $wait=2"), "2": COMING_DOWN})
    passed = day.until(lambda: day.extent("2")[1] < 2020)
    assert passed - 0.2 < day.until(lambda: day["1"] and day.extent("1")[1] > 1830) < passed + 0.5


@pytest.mark.parametrize(("qualifier", "waits"), [("", False), ("/notstarted", True)])
def test_a_train_that_does_not_exist_yet_is_waited_for_only_with_notstarted(qualifier, waits):
    assert is_kept_in_loop(f"$wait=2 {qualifier}", train("CA", "00:05")) == waits


@pytest.mark.parametrize(("minutes", "waits"), [(1, False), (10, True)])
def test_a_train_that_is_too_late_is_not_waited_for(minutes, waits):
    late = train("CA", "00:00 $activated")
    assert is_kept_in_loop(f"$wait=2 /maxdelay={minutes}", late) == waits


@pytest.mark.parametrize(("commands", "front_m"), [("$wait=2", 1995), ("$wait=2 /atstart", 1800)])
def test_atstart_waits_where_the_train_stands(commands, front_m):
    day = DayRun({"1": train("loop only", "00:01", note=commands), "2": COMING_DOWN}).to(4)
    assert day.extent("1")[1] == pytest.approx(front_m, abs=5)


def test_follow_waits_wherever_the_paths_join_again_and_wait_only_at_the_first_place():
    def order_at_c(command):
        slow = train("yard to C loop", "00:01", note=f"${command}=fast", C="00:09")
        day = DayRun({"slow": slow, "fast": train("AC", "00:02 $create", B="00:10 $hold", C="00:09")}).to(15)
        return sorted(("slow", "fast"), key=lambda name: day.times(name, "C")[0])

    assert order_at_c("follow") == ["fast", "slow"]
    assert order_at_c("wait") == ["slow", "fast"]


@pytest.mark.parametrize(
    ("commands", "waits"),
    [("$waitany=CB", True), ("$waitany=BC", False), ("$waitany=BC /opposite", True), ("$waitany=BC /both", True)],
)
def test_waitany_waits_for_whatever_is_on_a_path(commands, waits):
    assert is_kept_in_loop(commands) == waits


@pytest.mark.parametrize(("most", "leaves_after"), [(10, True), (1, False)])
def test_a_connection_is_held_unless_it_is_too_late(most, leaves_after):
    ours = train("AB loop", "00:01", B=f"00:04 $connect=2 /maxdelay={most} /hold=2")
    day = DayRun({"1": ours, "2": train("CB", "00:01", B="00:02", speed="$max=6")})
    arrived, left = day.to(13).times("2", "B")[0], day.times("1", "B")[1]
    assert left == pytest.approx(arrived + 2, abs=0.06) if leaves_after else left < 5


def test_an_activated_train_starts_when_it_is_released_but_not_before_its_time():
    def start_of(booked):
        day = DayRun({"1": train("AB", "00:01", B="00:03 $activate=2"), "2": train("shed", f"{booked} $activated")})
        return day.until(lambda: day["2"] and day["2"].now.speed_mps > 0.1), day.times("1", "B")[0]

    started, released = start_of("00:01")
    assert 0 < started - released < 0.3
    assert start_of("00:06")[0] == pytest.approx(6.1, abs=0.15)


@pytest.mark.parametrize(("note", "first"), [("", "1"), ("$noclaim", "2")])
def test_a_train_that_never_claims_gives_way_to_one_that_asked_later(tmp_path, note, first):
    railway = diamond_crossing().railway
    paths = {name: [Move([track], 1000, 2000)] for name, track in zip("xy", railway.tracks, strict=True)}
    trains = {"1": train("x", "00:01 $create", note=note), "2": train("y", "00:01 $create")}
    day = DayRun(trains, route=write_line(tmp_path, railway, paths)).to(1.1)
    assert max("12", key=lambda name: day[name].authority.end_m) == first
