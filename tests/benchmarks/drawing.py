"""Frames and memory on this machine's own renderer."""

import tempfile
from pathlib import Path

import numpy as np

from runactivity.content.built_in import first_activity
from runactivity.request import RunRequest
from tests.benchmarks.riding import activity_of, in_own_process
from tests.support.commands import report_of
from tests.support.viewing import viewing

HEL_STATION = (-5383, 15065, 812, 118)


def hel_to_gdynia(content):
    return activity_of(content, "Hel to Gdynia")


def measure(table, content):
    with tempfile.TemporaryDirectory() as folder:
        for name, activity, target in (("Saltmouth", first_activity(), 20), ("Hel", hel_to_gdynia(content), None)):
            options = "--offscreen", "--autopilot", "--duration", 12, "--size", "960x540", "--set", "graphics=low"
            frame_ms = report_of(Path(folder), activity, *options)["timing"]["frame_ms"]["p50"]
            table.rate(f"From the cab at {name}, low, 960 x 540", "frames/s", 1000 / frame_ms, target)
    calls = most_draw_calls_at_hel(hel_to_gdynia(content))
    table.amount("Most draw calls at Hel station, low, looking all round", "", calls, 250)
    thirds_mb = in_own_process("memory", hel_to_gdynia(content))
    for third, memory_mb in zip(("first", "second", "last"), thirds_mb, strict=True):
        table.amount(f"Hel to Gdynia, high: most memory in the {third} third", "MB", memory_mb, 2000)


def most_draw_calls_at_hel(activity):
    """From the cab too. Shadows are drawn afresh in the first frame of each view."""
    request = RunRequest(activity, headless=True, at=HEL_STATION)
    with viewing(request, graphics="low", displays=True, window_width=320, window_height=180) as photographer:
        viewer, calls = photographer.viewer, []
        photographer.draw()
        eye = viewer.cameras.view.eye
        for bearing in np.linspace(0, 2 * np.pi, 12, endpoint=False):
            photographer.stand(eye, (np.sin(bearing), 0, np.cos(bearing)))
            photographer.draw()
            calls.append(viewer.world.scene.draw_calls())
        viewer.cameras.choose("cab")
        photographer.draw()
        return max(*calls, viewer.world.scene.draw_calls())
