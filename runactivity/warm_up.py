"""Which kernels have yet to be compiled, and the processes that do that beside a first run. It needs no numba."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from runactivity.folders import kernel_folder

COMPILER = "runactivity.compiling"
KERNEL_LIST = Path(__file__).with_name("kernels.json")
PHYSICS = "runactivity.simulator.physics.step:advance_train"
_MOST_COMPILERS = 3  # With these, the physics alone sets how long it takes.
_FOR_SIMULATING = ("runactivity.simulator",)
_FOR_DRAWING = (*_FOR_SIMULATING, "runactivity.viewer", "runactivity.formats")


@cache
def kernel_arguments() -> dict[str, list[str]]:
    """The physics is first, as the slowest. The rest are in the reverse of the order in which a run needs them, so
    that a run and a compiler meet in the middle."""
    return json.loads(KERNEL_LIST.read_bytes())


def folder_of(kernel: str) -> Path:
    return kernel_folder(*kernel.split(":"))


def is_compiled(kernel: str) -> bool:
    return any(folder_of(kernel).glob("*.nbc"))


def uncompiled(packages: tuple[str, ...] = ("",)) -> list[str]:
    return [kernel for kernel in kernel_arguments() if kernel.startswith(packages) and not is_compiled(kernel)]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def compiling_alongside(drawing: bool) -> Iterator[None]:
    """The run still compiles whatever it needs before they reach it."""
    kernels = uncompiled(_FOR_DRAWING if drawing else _FOR_SIMULATING)
    command, nowhere = [sys.executable, "-P", "-m", COMPILER, *kernels], subprocess.DEVNULL
    with ExitStack() as compilers:
        for _ in range(min(usable_cores() - 1, len(kernels), _MOST_COMPILERS)):
            process = compilers.enter_context(subprocess.Popen(command, stdout=nowhere, stderr=nowhere))
            compilers.callback(process.terminate)
        yield
