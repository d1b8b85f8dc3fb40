"""Saving, rewinding and resuming on Reda-Hel with its traffic."""

import os
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from tests.support.commands import report_of
from tests.support.sessions import run, session_of

SWITCH_INTERVAL_S = 0.0002  # As in the game.


def longest_hold_up_s(session):
    """The call itself, or the longest that this thread is then kept waiting while the save is written."""
    session.news.clear()
    last_s = time.perf_counter()
    session.save()
    longest_s = 0.0
    while True:
        now_s = time.perf_counter()
        longest_s, last_s = max(longest_s, now_s - last_s), now_s
        if session.news:
            return longest_s
        time.sleep(0)


def rewind_s(session, after_s=39.9):
    run(session, after_s)
    start_s = time.perf_counter()
    session.rewind()
    return time.perf_counter() - start_s


def measure(table, content):
    activity = next(content.glob("ROUTES/Reda-Hel_ver1/ACTIVITIES/m61_SKM59750*.act"))
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, XDG_DATA_HOME=name):
        folder, interval_s = Path(name), sys.getswitchinterval()
        session = session_of(activity, 1800, attended=True, autopilot=True)
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        table.time(
            "Saving holds up the picture", "ms", 1000 * sorted(longest_hold_up_s(session) for _ in range(5))[2], 20
        )
        sys.setswitchinterval(interval_s)
        table.time("Rewinding 30 s", "ms", 1000 * max(rewind_s(session) for _ in range(5)), 300)
        save = session.save()
        session.saver.wait()
        resumed = session_of(attended=True, resume=save)
        table.time("Rewinding 30 s, past a resume", "ms", 1000 * max(rewind_s(resumed, 0) for _ in range(20)), 300)
        table.amount("A save, half an hour in", "kB", save.stat().st_size / 1000)

        def load_s(*arguments):
            return report_of(folder, *arguments, "--headless", "--duration", 0)["timing"]["load_s"]

        resuming_s, starting_s = map(
            min, zip(*((load_s("--resume", save), load_s(activity)) for _ in range(8)), strict=True)
        )
        table.amount("Resuming, against a start from the cache", "times as long", resuming_s / starting_s, 1.0)
