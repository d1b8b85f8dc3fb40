"""Frames and memory on this machine's own renderer."""

import tempfile
from pathlib import Path

from runactivity.content.built_in import first_activity
from tests.benchmarks.riding import activity_of, in_own_process
from tests.support.commands import report_of


def hel_to_gdynia(content):
    return activity_of(content, "Hel to Gdynia")


def measure(table, content):
    with tempfile.TemporaryDirectory() as folder:
        for name, activity, target in (("Saltmouth", first_activity(), 20), ("Hel", hel_to_gdynia(content), None)):
            options = "--offscreen", "--autopilot", "--duration", 12, "--size", "960x540", "--set", "graphics=low"
            frame_ms = report_of(Path(folder), activity, *options)["timing"]["frame_ms"]["p50"]
            table.rate(f"From the cab at {name}, low, 960 x 540", "frames/s", 1000 / frame_ms, target)
    thirds_mb = in_own_process("memory", hel_to_gdynia(content))
    for third, memory_mb in zip(("first", "second", "last"), thirds_mb, strict=True):
        table.amount(f"Hel to Gdynia, high: most memory in the {third} third", "MB", memory_mb, 2000)
