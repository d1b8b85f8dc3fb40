"""What sound adds to a frame. OpenAL's own mixing is on a thread of its own, and is not counted."""

import tempfile
import time
from pathlib import Path

import numpy as np

from tests.support.layouts import Drive, plain_line
from tests.support.listening import Ear

TARGET_MS, HITCH_MS = 0.3, 4.0
FREIGHT = ["diesel"] * 3 + ["hopper"] * 100


def frame_times_ms(drive, ear, seconds):
    """From the first frame on, so the arrival of every sound is among them. The horn is used now and then."""
    times_s = []
    for tick in range(seconds * 50):
        drive.set(horn=tick // 100 % 2).run(0.02)
        frame = ear.frame()
        ear.load(frame)
        started_s = time.thread_time()
        ear.sounding.update(frame)
        times_s.append(time.thread_time() - started_s)
        ear.mix()
    return 1000 * np.array(times_s)


def measure(table, content):
    for name, vehicles, beside in (
        ("in a unit's cab", ["emu_cab", "emu_middle", "-emu_cab"], False),
        ("in a steam engine's cab", ["steam", "tender", *["old_coach"] * 6], False),
        ("beside 103 passing vehicles", FREIGHT, True),
    ):
        with tempfile.TemporaryDirectory() as folder:
            drive = Drive(Path(folder), vehicles, plain_line(start_m=3000))
            drive.set(reverser=0.5 if "steam" in vehicles else 1, throttle=1).rolling_at(25)
            ear = Ear(drive.simulator)
            times_ms = frame_times_ms(drive, ear.stand(5, 50) if beside else ear, 30)
            ear.engine.close()
        table.time(f"Sound in a frame, {name}", "ms", times_ms.mean(), TARGET_MS)
        table.time(f"Sound in its worst frame, {name}", "ms", times_ms.max(), HITCH_MS)
