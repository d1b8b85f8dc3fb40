"""The built-in yard jobs and lessons can be done."""

import re

import pytest

from runactivity.settings.keys import DEFAULT_KEYS
from runactivity.simulator.commands import SetAutopilot, SetControl
from tests.support.sessions import run, session_of
from tests.support.shunter import SCRIPTS, built_in


@pytest.mark.parametrize("stem", ["6 Shunting", "7 Shed duty"])
def test_a_recorded_script_completes_a_yard_job_that_the_autopilot_cannot(stem):
    debrief = session_of(built_in(stem), 1800, script=SCRIPTS / f"{stem}.csv").debrief()
    assert debrief.outcome == "completed"
    assert all(order.done for order in debrief.work_orders)
    assert debrief.score > 90
    assert session_of(built_in(stem), 600, autopilot=True).debrief().outcome == "waiting"


@pytest.mark.parametrize("stem", ["Lesson 1 Electric", "Lesson 2 Diesel", "Lesson 3 Steam"])
def test_a_pupil_who_does_as_asked_hears_every_step_of_a_lesson_in_order(stem):
    session = session_of(built_in(stem), 2)
    events = session.simulator.scenario.events
    for asked in (event.control for event in events if event.control):
        run(session, 2, SetControl(asked.control, asked.low))
    assert run(session, 900, SetAutopilot(True)).debrief().outcome == "completed"
    assert [message.text for message in session.simulator.snapshot().activity.messages] == [e.message for e in events]
    assert {key for event in events for key in re.findall(r"{(\w+)}", event.message)} <= DEFAULT_KEYS.keys()
