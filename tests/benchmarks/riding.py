"""The CPU's share of a frame over two long rides, at preset high and 1920 x 1080.

Mesa's GALLIUM_NOOP makes the driver draw nothing, which leaves just the work that a GPU would leave to the CPU.
The train jumps a minute at a time, so the loader is busier than it ever is in the game.
"""

import gc
import json
import math
import mmap
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from runactivity.compiling import load_kernels
from runactivity.request import RunRequest
from runactivity.viewer.processes.render import ATTACH_BUDGET_S
from runactivity.viewer.viewer import FIRST_SCENERY_M
from runactivity.warm_up import PHYSICS, compiling_alongside
from tests.support.viewing import viewing

RIDES = {"Hel to Gdynia": "m61_R-93526*.act", "Wejherowo to Gdańsk": "m61_SKM59750*.act"}
STRIDE_TICKS, FRAMES_PER_STRIDE, COLD_STRIDES = 3000, 12, 10


def activity_of(content, ride):
    return next((content / "ROUTES/Reda-Hel_ver1/ACTIVITIES").glob(RIDES[ride]))


def in_own_process(job, activity, **environment):
    command = [sys.executable, "-m", __name__, job, activity]
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def measure(table, content):
    for name in RIDES:
        figures = in_own_process("frames", activity_of(content, name), GALLIUM_NOOP="1")
        table.amount(f"{name}: most draw calls", "", figures["draw_calls"], 250)
        table.time(f"{name}: Python in a frame", "ms", figures["python_ms"], 1.0)
        for which, frame_ms, target in zip(("median", "99th percentile"), figures["frame_ms"], (2.4, 5), strict=True):
            table.time(f"{name}: {which} frame, with a driver that draws nothing", "ms", frame_ms, target)
        for which, delay_ms in zip(("99th percentile", "longest"), figures["delay_ms"], strict=True):
            table.time(f"{name}: {which} delay to a frame while loading", "ms", delay_ms, 8.0)
    with tempfile.TemporaryDirectory() as cache:
        activity = activity_of(content, "Wejherowo to Gdańsk")
        forget_files(activity.parents[1])
        figures = in_own_process("cold_frames", activity, GALLIUM_NOOP="1", XDG_CACHE_HOME=cache)
    for which, delay_ms in zip(("99th percentile", "longest"), figures["delay_ms"], strict=True):
        table.time(f"From Wejherowo, cold cache: {which} delay to a frame while loading", "ms", delay_ms, 8.0)


def forget_files(folder):
    """Drops them from the system's own cache, so that they have to be read from the disk."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def timed_frame(photographer):
    """Seconds in all, and seconds of this thread's time outside Panda3D's drawing."""
    viewer, display = photographer.viewer, photographer.display
    photographer.session.advance(1)
    viewer.updater.refresh()
    in_drawing_s, draw = [], display.draw

    def timed_draw():
        before_s = time.thread_time()
        draw()
        in_drawing_s.append(time.thread_time() - before_s)

    display.draw = timed_draw
    start_s, start_cpu_s = time.perf_counter(), time.thread_time()
    viewer._loader.attach_finished(ATTACH_BUDGET_S)
    viewer.render.draw_frame(0.02)
    display.draw = draw
    return time.perf_counter() - start_s, time.thread_time() - start_cpu_s - sum(in_drawing_s)


def riding(activity, width, height):
    request = RunRequest(activity, headless=True, autopilot=True)
    return viewing(request, graphics="high", displays=True, window_width=width, window_height=height)


def cold_frames(activity):
    """Only the start of the ride, by the end of which everything has been compiled or built."""
    with compiling_alongside(drawing=True):
        return frames(activity, COLD_STRIDES)


def frames(activity, most_strides=math.inf):
    with riding(activity, 1920, 1080) as photographer:
        photographer.viewer.wait_for_scenery(FIRST_SCENERY_M)
        load_kernels(PHYSICS)
        photographer.viewer.render.draw_frame(0.0)
        gc.freeze()  # As the game does once it has loaded.
        loader, quiet, loading, calls = photographer.viewer._loader, [], [], []
        while not photographer.session.is_over and len(calls) < most_strides:
            loader.look_again()
            while not loader.has_loaded():
                loading.append(timed_frame(photographer))
            quiet += [timed_frame(photographer) for _ in range(FRAMES_PER_STRIDE)]
            calls.append(photographer.viewer.world.scene.draw_calls())
            photographer.session.advance(STRIDE_TICKS)
            timed_frame(photographer)  # This one catches up with the jump.
    (frame_ms, python_ms), loading_ms = 1000 * np.array(quiet).T, 1000 * np.array(loading)[:, 0]
    return {
        "draw_calls": max(calls),
        "python_ms": np.median(python_ms),
        "frame_ms": np.percentile(frame_ms, [50, 99]).tolist(),
        "delay_ms": (np.percentile(loading_ms, [99, 100]) - np.median(frame_ms)).tolist(),
    }


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20


def memory(activity):
    """The most in each third of the ride. It needs a real driver, since the one that draws nothing leaks."""
    with riding(activity, 320, 180) as photographer:
        sizes_mb = []
        while not photographer.session.is_over:
            photographer.draw()
            sizes_mb.append(resident_mb())
            photographer.session.advance(8 * STRIDE_TICKS)
    return [max(third) for third in np.array_split(sizes_mb, 3)]


if __name__ == "__main__":
    print(json.dumps({"frames": frames, "cold_frames": cold_frames, "memory": memory}[sys.argv[1]](Path(sys.argv[2]))))
