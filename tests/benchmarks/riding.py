"""One ride with the real render loop, in a process of its own. Prints its figures as JSON.

Mesa's GALLIUM_NOOP makes the driver draw nothing, which leaves just the work that a GPU would leave to the CPU.
The train jumps 40 s at a time, so the loader is busier than it ever is in the game.
"""

import json
import mmap
import sys
import time
from pathlib import Path

import numpy as np

from runactivity.request import RunRequest
from runactivity.viewer.processes.render import ATTACH_BUDGET_S
from tests.support.viewing import viewing

STRIDE_TICKS, FRAMES_PER_STRIDE = 2000, 10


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


def ride(activity):
    size = {"window_width": 1920, "window_height": 1080}
    request = RunRequest(activity, headless=True, autopilot=True)
    with viewing(request, graphics="high", displays=True, driving_display=True, **size) as photographer:
        photographer.draw()
        loader, quiet, loading, calls, memory_mb = photographer.viewer._loader, [], [], [], []
        while not photographer.session.is_over:
            photographer.session.advance(STRIDE_TICKS)
            timed_frame(photographer)  # This one catches up with the jump.
            loader.look_again()
            while not loader.has_loaded():
                loading.append(timed_frame(photographer))
            quiet += [timed_frame(photographer) for _ in range(FRAMES_PER_STRIDE)]
            calls.append(photographer.viewer.world.scene.draw_calls())
            memory_mb.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20)
    (frame_ms, python_ms), loading_ms = 1000 * np.array(quiet).T, 1000 * np.array(loading)[:, 0]
    return {
        "draw_calls": max(calls),
        "python_ms": np.median(python_ms),
        "frame_ms": np.percentile(frame_ms, [50, 99]).tolist(),
        "delay_ms": (np.percentile(loading_ms, [99, 100]) - np.median(frame_ms)).tolist(),
        "memory_mb": [max(third) for third in np.array_split(memory_mb, 3)],
    }


if __name__ == "__main__":
    print(json.dumps(ride(Path(sys.argv[1]))))
