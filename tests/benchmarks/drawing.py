"""At Hel station, and on the move."""

import math
import tempfile
from pathlib import Path

from runactivity.content.built_in import first_activity
from runactivity.request import RunRequest
from tests.support.commands import report_of
from tests.support.viewing import viewing


def hel_to_gdynia(content):
    return next(content.glob("ROUTES/Reda-Hel_ver1/ACTIVITIES/m61_R-93526*.act"))


def measure(table, content):
    with tempfile.TemporaryDirectory() as folder:
        for name, activity in (("Hel", hel_to_gdynia(content)), ("Saltmouth", first_activity())):
            timing = report_of(
                Path(folder), activity, "--offscreen", "--autopilot", "--duration", 15, "--size", "960x540"
            )["timing"]
            table.amount(f"Median frame in the cab at {name}, 960 x 540", "ms", timing["frame_ms"]["p50"])
            table.amount(f"Peak memory at {name}", "MB", timing["peak_memory_mb"], 1500)
    request = RunRequest(hel_to_gdynia(content), headless=True, at=(-5383, 15065, 812, 118), reports=(Path(),))
    with viewing(request, driving_display=True, graphics="auto") as photographer:
        for heading in range(0, 360, 15):
            photographer.stand(
                photographer.viewer.cameras.view.eye,
                (math.sin(math.radians(heading)), 0, math.cos(math.radians(heading))),
            )
            photographer.draw()
        table.amount(
            "Draw calls at Hel station, worst of 24 headings", "", max(photographer.viewer.render.log.draw_calls), 250
        )
        print(f"| Drawn by | {photographer.display.renderer} | | | |")
