"""What trains and each kind of cab cost in a frame."""

import tempfile
import time
from pathlib import Path

from assets.railway.operations import Move
from runactivity.request import RunRequest
from runactivity.viewer.cameras.camera import Steering
from tests.benchmarks.displays import FRAME_S, draw_calls
from tests.support.layouts import Other, plain_line, write_activity
from tests.support.viewing import viewing

FRAMES, OTHER_TRAINS = 600, 9
TRAINS = (("diesel", *["hopper"] * 11), ("emu_cab", "emu_middle", "-emu_cab"), ("steam", "tender", *["old_coach"] * 5))


def cost_ms(photographer, work):
    """Processor time, at 60 frames a second with the trains running."""
    viewer, total_s = photographer.viewer, 0.0
    for number in range(FRAMES):
        if number % 6:
            photographer.session.advance(1)
            viewer.updater.refresh()
        total_s += work(viewer)
    return 1000 * total_s / FRAMES


def posing(viewer):
    interval, started_s = viewer.updater.interval, time.thread_time()
    viewer.trains.pose(interval.before, interval.after, 1.0)
    posed_s = time.thread_time() - started_s
    frame, started_s = viewer.frame(Steering(elapsed_s=FRAME_S)), time.thread_time()
    viewer.trains.update(frame)
    return posed_s + time.thread_time() - started_s


def indicating(viewer):
    frame, started_s = viewer.frame(Steering(elapsed_s=FRAME_S)), time.thread_time()
    viewer.cabs.update(frame)
    return time.thread_time() - started_s


def busy_line(folder):
    layout = plain_line(6000, start_m=500)
    tracks = [layout.railway.track(layout.main.line, 0, 6000, 4.5 * side) for side in range(1, OTHER_TRAINS + 1)]
    traffic = [Other(f"t{at}", [Move([track], 520, 5900)], vehicles=TRAINS[at % 3]) for at, track in enumerate(tracks)]
    return write_activity(folder, layout, TRAINS[0], traffic=traffic, top_kph=60)


def measure_cab(table, photographer, name):
    cabs = photographer.viewer.cabs
    table.time(f"{name}, in a frame", "ms", cost_ms(photographer, indicating))
    with_cab = draw_calls(photographer)
    cabs.toggle_shown()
    table.amount("Its draw calls", "", with_cab - draw_calls(photographer), 20)
    cabs.toggle_shown()


def measure(table, content):
    with tempfile.TemporaryDirectory() as folder:
        activity, wanted = busy_line(Path(folder)), {"headless": True, "autopilot": True, "reports": (Path(),)}
        with viewing(RunRequest(activity, **wanted), view_distance_m=1000) as photographer:
            photographer.session.advance(15 * 50)
            photographer.draw()
            moving = len(photographer.viewer.trains.shown)
            table.time(f"Posing {moving} moving trains, with lamps and smoke", "ms", cost_ms(photographer, posing))
            measure_cab(table, photographer, "A built-in 3D cab")
            photographer.viewer.cabs.swap_2d_3d()
            measure_cab(table, photographer, "A built-in 2D cab")
        path, consist = activity.parents[1] / "PATHS/test.pat", content / "TRAINS/CONSISTS/Velaro Single.con"
        with viewing(RunRequest(path=path, consist=consist, **wanted), view_distance_m=300) as photographer:
            photographer.draw()
            measure_cab(table, photographer, "The Velaro's cab")
