"""What a user waits for, with the cache warm, without its content, and empty."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from runactivity.warm_up import COMPILER
from tests.benchmarks.drawing import hel_to_gdynia
from tests.support.commands import HIGHBALL, report_of


def command_s(*command):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def measure(table, content):
    table.time("`highball --help`", "s", command_s(HIGHBALL, "--help"), 0.3)
    table.time("`./run --help`", "s", command_s(sys.executable, Path(__file__).parents[2] / "run", "--help"))
    table.time("`highball list`, four routes", "s", command_s(HIGHBALL, "list", "--install", content), 0.3)
    with tempfile.TemporaryDirectory() as name:
        folder, start = Path(name), time.perf_counter()
        empty_cache = os.environ | {"XDG_CACHE_HOME": f"{name}/other cache"}
        subprocess.run([sys.executable, "-m", COMPILER], env=empty_cache, check=True, capture_output=True)
        table.time("Compiling every kernel in one process, as the menu does", "s", time.perf_counter() - start, 30)

        def timing(*arguments):
            return report_of(folder, *arguments, "--duration", 0.1, XDG_CACHE_HOME=f"{name}/cache")["timing"]

        drawn = hel_to_gdynia(content), "--offscreen"
        table.time(
            "First frame at Hel, empty cache: kernels compiled, trains built", "s", timing(*drawn)["first_frame_s"], 12
        )
        shutil.rmtree(folder / "cache/highball/built-in")
        table.time("First frame at Hel, kernels cached, trains built", "s", timing(*drawn)["first_frame_s"], 12)
        warm = [timing(*drawn) for _ in range(3)]
        table.time("First frame at Hel, warm cache", "s", min(run["first_frame_s"] for run in warm), 4)
        table.time(
            "Process start to simulator started, headless",
            "s",
            min(timing(drawn[0], "--headless")["load_s"] for _ in range(3)),
        )
        shutil.rmtree(folder / "cache/highball/built-in")
        table.time(
            "Building the route and the trains",
            "s",
            timing("--headless")["load_s"] - timing("--headless")["load_s"],
            15,
        )
        size = sum(file.stat().st_size for file in (folder / "cache/highball/built-in").rglob("*"))
        table.amount("Their size", "MB", size / 1e6, 150)
