import subprocess
import sys

import pytest

from tests.support.commands import assert_refused, report_of
from tests.support.layouts import plain_line, write_activity

SMALL = "--size", "160x120", "--set", "view_distance_m=300"


def test_a_drawn_run_ends_in_the_same_state_as_a_headless_one_with_or_without_an_updater_thread(tmp_path):
    activity = write_activity(tmp_path, plain_line(1000, start_m=100))
    modes = [
        ("--headless",),
        ("--offscreen", "--set", "updater_thread=on"),
        ("--offscreen", "--set", "updater_thread=off"),
    ]
    reports = [report_of(tmp_path, activity, "--autopilot", "--duration", "3", *SMALL, *mode) for mode in modes]
    assert len({report["state_hash"] for report in reports}) == 1
    assert reports[1]["timing"]["frames"] > 0 < reports[1]["timing"]["draw_calls"]["max"]


@pytest.mark.parametrize(
    "victim", ["runactivity.viewer.scenery.tile_builder.TileBuilder.build", "runactivity.session.Session.advance"]
)
@pytest.mark.parametrize("error", ["UnusableFile('some.w', 'is beyond repair')", "ZeroDivisionError('some.w')"])
def test_an_error_on_another_thread_ends_the_run_with_one_sentence(tmp_path, victim, error):
    program = (
        "from unittest.mock import patch; from runactivity.formats.problems import UnusableFile\n"
        f"with patch('{victim}', side_effect={error}): import runactivity.__main__"
    )
    activity = write_activity(tmp_path, plain_line(1000, start_m=100))
    command = [sys.executable, "-c", program, activity, "--offscreen", "--set", "updater_thread=on", *SMALL]
    assert_refused(subprocess.run(command, capture_output=True, text=True, timeout=120), "some.w")
