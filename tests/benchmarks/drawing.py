"""Frames on this machine's renderer, and the CPU's share of them over two long rides."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from runactivity.content.built_in import first_activity
from tests.support.commands import report_of

RIDES = {"Hel to Gdynia": "m61_R-93526*.act", "Wejherowo to Gdańsk": "m61_SKM59750*.act"}


def hel_to_gdynia(content):
    return _activity(content, "Hel to Gdynia")


def _activity(content, ride):
    return next((content / "ROUTES/Reda-Hel_ver1/ACTIVITIES").glob(RIDES[ride]))


def measure(table, content):
    with tempfile.TemporaryDirectory() as folder:
        for name, activity, target in (("Ald Valley", first_activity(), 20), ("Hel", hel_to_gdynia(content), None)):
            options = "--offscreen", "--autopilot", "--duration", 8, "--size", "960x540", "--set", "graphics=low"
            timing = report_of(Path(folder), activity, *options)["timing"]
            table.rate(f"{name} from the cab, low, 960 x 540", "frames/s", 1000 / timing["frame_ms"]["p50"], target)
            table.amount(f"{name}: peak memory", "MB", timing["peak_memory_mb"], 2000)
    for name in RIDES:
        _ride(table, name, _activity(content, name))


def _ride(table, name, activity):
    command = [sys.executable, "-m", "tests.benchmarks.riding", activity]
    figures = json.loads(subprocess.check_output(command, env=os.environ | {"GALLIUM_NOOP": "1"}))
    table.amount(f"{name}, high: most draw calls", "", figures["draw_calls"], 250)
    table.time(f"{name}: Python in a frame", "ms", figures["python_ms"], 1.0)
    for which, frame_ms, target in zip(("median", "99th percentile"), figures["frame_ms"], (2.4, 5.0), strict=True):
        table.time(f"{name}: {which} frame, with a driver that draws nothing", "ms", frame_ms, target)
    for which, delay_ms in zip(("99th percentile", "longest"), figures["delay_ms"], strict=True):
        table.time(f"{name}: {which} delay to a frame while loading", "ms", delay_ms, 8.0)
    for third, memory_mb in zip(("first", "second", "last"), figures["memory_mb"], strict=True):
        table.amount(f"{name}: most memory in the {third} third", "MB", memory_mb, 2000)
