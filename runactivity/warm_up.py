"""On the first run after an install, a second process compiles kernels while the first reads the route."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from runactivity.folders import kernel_folder

COMPILER = "runactivity.compiling"
PHYSICS = "runactivity.simulator.physics.step"


def is_compiled() -> bool:
    return any(kernel_folder(PHYSICS).glob("*/*.nbc"))


@contextmanager
def helper_process(drawing: bool) -> Iterator[Callable[[], object]]:
    """Yields a function that waits for it. Both fill the same cache, so at worst a kernel is compiled twice."""
    if (os.cpu_count() or 1) == 1 or is_compiled():
        yield lambda: None
        return
    command = [sys.executable, "-P", "-m", COMPILER, *["drawing"] * drawing]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.wait
        finally:
            process.terminate()
