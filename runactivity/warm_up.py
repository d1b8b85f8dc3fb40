"""On the first run after an install, a second process compiles kernels while the first reads the route."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from runactivity.folders import kernel_folder
from runactivity.locks import locked

_PHYSICS = "runactivity.simulator.physics.step"


def is_compiled() -> bool:
    return any(kernel_folder(_PHYSICS).glob("*/*.nbc"))


@contextmanager
def helper_process(drawing: bool) -> Iterator[Callable[[], object]]:
    """Yields a function that waits for it. Both fill the same cache, so at worst a kernel is compiled twice."""
    if (os.cpu_count() or 1) == 1 or is_compiled():
        yield lambda: None
        return
    command = [sys.executable, "-P", "-m", __name__, *["drawing"] * drawing]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.wait
        finally:
            process.terminate()


if __name__ == "__main__":
    from runactivity.simulator.train import compile_physics

    with locked(kernel_folder(_PHYSICS)):  # The menu may have started on it already.
        compile_physics()
    if "drawing" in sys.argv:
        from runactivity.viewer.scenery.terrain_mesh import compile_mesher

        compile_mesher()
