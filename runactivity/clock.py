"""When this process started, so that waits are measured as the user feels them."""

import os
import sys
import time
from pathlib import Path


def _age_s() -> float:
    """Linux knows; elsewhere the processor time spent so far is a fair stand-in."""
    if sys.platform != "linux":
        return time.process_time()
    started_ticks = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
    return time.clock_gettime(time.CLOCK_BOOTTIME) - started_ticks / os.sysconf("SC_CLK_TCK")


PROCESS_START_S = time.perf_counter() - _age_s()  # On time.perf_counter's clock.
