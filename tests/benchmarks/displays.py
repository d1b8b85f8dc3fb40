"""What the cab and the displays add to a frame."""

import time
from pathlib import Path

import numpy as np

from runactivity.request import RunRequest
from runactivity.simulator.commands import SetControl
from runactivity.viewer.cameras.camera import Steering
from tests.benchmarks.drawing import hel_to_gdynia
from tests.support.viewing import viewing

DISPLAYS = (
    *("driving_display", "driving_aid", "message_line", "status", "track_monitor", "switches", "operations"),
    *("next_stops", "train_list", "details", "compass", "place_labels", "train_labels"),
)
FRAME_S, FRAMES = 1 / 60, 600


def frame_costs_ms(photographer, frames):
    """Processor time to bring them up to date, at 60 frames a second. Drawing is left out: it is counted in calls."""
    viewer, costs = photographer.viewer, []
    for number in range(frames):
        photographer.session.advance(1 if number % 6 else 0)
        viewer.updater.refresh()
        frame = viewer.frame(Steering(elapsed_s=FRAME_S))
        started_s = time.thread_time()
        viewer.cabs.update(frame)
        viewer.hud.update(frame, False)
        costs.append(1000 * (time.thread_time() - started_s))
    return np.array(costs)


def draw_calls(photographer):
    photographer.draw()
    return photographer.viewer.render.log.draw_calls[-1]


def measure(table, content):
    request = RunRequest(hel_to_gdynia(content), headless=True, autopilot=True, reports=(Path(),))
    with viewing(request, window_width=1280, window_height=720, view_distance_m=300) as photographer:
        act = photographer.viewer.desk.act
        photographer.session.advance(150 * 50)
        photographer.draw()
        first_ms = []
        for display in (*DISPLAYS, "map", "help", "report", "pause_menu"):
            act(display)
            first_ms.append(frame_costs_ms(photographer, 1)[0])
            if display not in DISPLAYS:
                act(display)
        costs_ms = frame_costs_ms(photographer, FRAMES)
        table.time("The cab and all displays, added to a frame", "ms", costs_ms.mean(), 0.5)
        table.time("The same, in the worst frame of ten seconds", "ms", costs_ms.max())
        table.time("The slowest first appearance of a window", "ms", max(first_ms))
        act("map")
        table.time("The cab and all displays, with the map too", "ms", frame_costs_ms(photographer, FRAMES).mean())
        with_all = draw_calls(photographer)
        for display in (*DISPLAYS, "map", "hide_cab"):
            act(display)
        table.amount("Draw calls that they add", "", with_all - draw_calls(photographer), 20)
        photographer.viewer.desk.send(SetControl("horn", 1))
        started_s = time.thread_time()
        photographer.viewer.updater.obey()
        table.time("From a key to a snapshot that shows it", "ms", 1000 * (time.thread_time() - started_s))
