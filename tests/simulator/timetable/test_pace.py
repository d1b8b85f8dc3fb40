"""The rows and notes that say how briskly a train is driven."""

import pytest

from runactivity.simulator.commands import HoldSignal
from tests.support.timetables import DayRun, train


def moves_off(day, name="1"):
    """In seconds after midnight."""
    return 60 * day.until(lambda: day[name] and abs(day[name].now.speed_mps) > 0.3)


@pytest.mark.parametrize(
    ("row", "cell", "top_mps"),
    [
        ("speed", "$max=10", 10),
        ("speedkph", "$max=54", 15),
        ("speedmph", "$cruise=20", 8.94),
        ("speed", "$max=90", 110 / 3.6),
    ],
)
def test_speeds_are_in_the_rows_unit_and_never_raise_a_limit(row, cell, top_mps):
    day = DayRun({"1": train("AC", "00:01", **{row: cell})}).to(3)
    assert day.entry("1")["max_speed_mps"] == pytest.approx(top_mps, abs=0.5)


def test_a_train_cruises_only_until_it_is_too_late():
    day = DayRun({"1": train("AC", "00:01", C="00:02", speed="$cruise=10 $maxdelay=1")})
    assert day.to(2.9).entry("1")["max_speed_mps"] < 10
    assert day.to(3.6).entry("1")["max_speed_mps"] > 15


def test_acc_and_dec_scale_the_drivers_acceleration_and_braking():
    def extremes(note):
        day, speeds = DayRun({"1": train("AB", "00:00", "Electric unit", note=note)}), []
        while day.minutes < 0.1 or day["1"]:
            speeds.append(day["1"].now.speed_mps)
            day.to(day.minutes + 1 / 60)
        changes = [after - before for before, after in zip(speeds, speeds[10:], strict=False)]
        return max(changes) / 10, -min(changes) / 10

    (_, usual), (gentle, soft) = extremes(""), extremes("$acc=0.25 $dec=0.5")
    assert gentle == pytest.approx(0.25 * 1.1, abs=0.03)
    assert soft == pytest.approx(usual / 2, rel=0.15)


def test_a_driver_only_train_has_no_guard():
    day = DayRun({"1": train("AB", "00:00", B="00:03", note="$doo"), "2": train("shed to B", "00:00", B="00:09")})
    assert [day[name].journey.next_call.has_guard for name in "12"] == [False, True]


def delayed_by(name, time_of):
    """How much later something happens with a fixed restart delay of 40 s than with none."""
    quiet = train("", "")["#restartdelay"]
    return time_of(f"{quiet} ${name} /fix=40 /var=0") - time_of(quiet)


def test_the_delay_after_being_created():
    assert delayed_by("new", lambda row: moves_off(DayRun({"1": train("AB", "00:01", restartdelay=row)}))) == 40


def test_the_delay_after_a_station():
    def time_of(row):
        return 60 * DayRun({"1": train("AB", "00:00", A="00:01", restartdelay=row)}).to(2).times("1", "A")[1]

    assert delayed_by("station", time_of) == pytest.approx(40)


def test_the_delay_after_a_signal():
    def time_of(row):
        day = DayRun({"1": train("AB", "00:01", restartdelay=row)})
        signals = range(len(day.simulator.railway.signals.all))
        day.simulator.advance(0, [HoldSignal(signal, True) for signal in signals])
        day.to(2).simulator.advance(0, [HoldSignal(signal, False) for signal in signals])
        return moves_off(day)

    assert delayed_by("path", time_of) == pytest.approx(40, abs=1.1)


def test_the_delay_after_following_a_train():
    def time_of(row):
        day = DayRun(
            {"2": train("BC", "00:00", B="00:05"), "1": train("AC", "00:00", note="$callon", restartdelay=row)}
        )
        return moves_off(day.to(4.9))

    assert delayed_by("follow", time_of) == pytest.approx(40, abs=3)


@pytest.mark.parametrize(("name", "note"), [("detach", "$detach /units=-1 /static"), ("attach", "$pickup /static")])
def test_the_delays_after_uncoupling_and_coupling(name, note):
    def time_of(row):
        ours = train("yard", "00:01", "engine + vans", note=note, restartdelay=row)
        day = DayRun({"1": ours} | ({"$static": train("yard to C", "", "vans")} if name == "attach" else {}))
        day.until(lambda: day["1"] and len(day["1"].spec.vehicles) != 3)
        return moves_off(day.to(day.minutes + 2 / 60))

    assert delayed_by(name, time_of) == pytest.approx(40, abs=6)


def test_a_reversal_takes_longer_for_each_metre_of_train():
    def time_of(seconds_per_m):
        day = DayRun({"1": train("there and back", "00:00", restartdelay=f"$reverse /additional={seconds_per_m}")})
        return -60 * day.until(lambda: day["1"].journey.progress.stage) + moves_off(day)

    assert time_of(3) - time_of(1) == pytest.approx(2 * 23, abs=1.1)


def test_the_random_part_of_a_delay_follows_the_seed():
    trains = {"1": train("AB", "00:00:01", restartdelay="$new /fix=0 /var=100")}
    first, again, other = (moves_off(DayRun(trains, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other
