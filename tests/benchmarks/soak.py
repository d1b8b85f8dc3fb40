"""Four hours of the built-in day, drawn every 50 s, with the camera jumping from train to train."""

import json
import subprocess
import sys
from itertools import count

from runactivity.content.built_in import route_install
from runactivity.content.catalogue import timetable_files
from runactivity.request import RunRequest
from tests.benchmarks.riding import resident_mb
from tests.support.viewing import viewing

FRAME_TICKS, FRAMES_PER_TRAIN, HOUR_TICKS = 2560, 4, 3600 * 50
CAMERAS = ("front", "trackside", "rear", "passenger")


def soak():
    """The most memory in each hour."""
    request = RunRequest(timetable=timetable_files(next(route_install().glob("ROUTES/*")))[0], headless=True)
    with viewing(request, graphics="low", displays=True, window_width=320, window_height=180) as photographer:
        session, viewer, hours_mb = photographer.session, photographer.viewer, [0.0] * 4
        session.advance(6 * HOUR_TICKS)
        for jump in count():
            if (hour := session.tick // HOUR_TICKS - 6) == len(hours_mb):
                return hours_mb
            trains = session.simulator.snapshot().trains
            viewer.cameras.follow(trains[jump % len(trains)].id)
            viewer.cameras.choose(CAMERAS[jump % len(CAMERAS)])
            for _ in range(FRAMES_PER_TRAIN):
                session.advance(FRAME_TICKS)
                photographer.draw()
            hours_mb[hour] = max(hours_mb[hour], resident_mb())


def measure(table, content):
    command = [sys.executable, "-m", "tests.benchmarks.soak"]
    hours_mb = json.loads(subprocess.check_output(command))
    for hour, memory_mb in enumerate(hours_mb, start=1):
        table.amount(f"The soak: most memory in hour {hour}", "MB", memory_mb, 2000)


if __name__ == "__main__":
    print(json.dumps(soak()))
