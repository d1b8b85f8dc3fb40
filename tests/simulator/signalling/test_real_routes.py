import pytest

from runactivity.content.scenario import activity_scenario
from runactivity.formats.signal_config import Aspect
from runactivity.reports.inspection import inspect
from runactivity.settings.model import Settings
from runactivity.simulator.commands import SetAutopilot
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.traffic.register import Record
from tests.support.reference_runs import rows_of


def started(activity, problems):
    simulator = Simulator(activity_scenario(activity, [], problems), Settings(), problems)
    simulator.start()
    return simulator


@pytest.mark.parametrize(("folder", "name"), [("Reda-Hel_ver1", "Reda-Hel"), ("OR_DK24TEST", "OR_DK24TEST")])
def test_signals_at_rest_are_as_in_open_rails(content, reference, problems, folder, name):
    found = inspect(content / "ROUTES" / folder, [], problems)["signals_at_rest"]
    expected = rows_of(reference / name / "signals_at_rest.csv")
    assert {head["item"]: head["aspect"] for head in found} == {int(row["item"]): row["aspect"] for row in expected}


@pytest.mark.parametrize("name", ["TLK", "R-93526", "SKM59750", "SKM95667"])
def test_signals_ahead_are_as_in_open_rails(reda_hel, reference, problems, name):
    simulator = started(next(reda_hel.glob(f"ACTIVITIES/*{name}*.act")), problems)
    simulator.advance(10 * TICKS_PER_S)
    train, shown = simulator.player, simulator.snapshot().signalling
    signals = simulator.control.interlocking.line_of(train).signals_between(train.front_m, train.front_m + 10_000)
    items = [item for _, signal in signals for item in sorted(head.item for head in signal.heads)]
    rows = rows_of(reference / "Reda-Hel" / f"signals_ahead_{name.replace('-', '')}.csv")
    assert [(item, Aspect(shown.aspects[item]).name, shown.draw_states[item]) for item in items] == [
        (int(row["item"]), row["aspect"], int(row["draw_state"])) for row in rows
    ]


@pytest.mark.parametrize("number", range(13))
def test_roztocze_runs_safely_on_autopilot(content, problems, number):
    activity = sorted(content.glob("ROUTES/Roztocze/ACTIVITIES/*.act"))[number]
    simulator = started(activity, problems)
    recording, traffic = simulator.state.recording, simulator.state.traffic
    simulator.advance(0, [SetAutopilot(True)])
    while recording.outcome is None:
        simulator.advance(10 * TICKS_PER_S)
    # Its engine change needs someone to uncouple.
    assert recording.outcome == ("waiting" if activity.stem == "bydgoszczanin" else "completed")
    assert (recording.collisions, traffic.deadlocks) == (0, 0)
    records = [*map(Record.of, traffic.trains.values()), *traffic.gone]
    assert not any(record.signals_passed_at_danger or record.overspeed_s for record in records)
    assert not any(visit.missed for record in records for _, visit in record.stops)
