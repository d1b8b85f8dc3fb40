"""The menu, the listing of a large install, `check`, and the quick commands."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.starting import command_s
from tests.support.commands import HIGHBALL, highball
from tests.support.desktop import desktop
from tests.support.layouts import plain_line, write_activity
from tests.support.menus import start_is_lit

SCAN = """
import sys, time
from pathlib import Path
start = time.perf_counter()
from runactivity.content.catalogue import scan
from runactivity.formats.problems import Problems
scan([Path(sys.argv[1])], Problems())
print(time.perf_counter() - start)
"""


def large_install(folder, routes=50, consists=5000):
    route = write_activity(folder, plain_line(1500, start_m=100), ["diesel", *["van"] * 15]).parents[1]
    for number in range(1, routes):
        shutil.copytree(route, route.with_name(f"Route {number}"))
    for number in range(1, consists):
        shutil.copy(folder / "TRAINS/CONSISTS/test.con", folder / f"TRAINS/CONSISTS/Consist {number}.con")
    return folder


def menu_usable_s(screen):
    """From the command to the Start button being lit."""
    start = time.perf_counter()
    with subprocess.Popen([HIGHBALL], env=os.environ | screen.environment, stderr=subprocess.DEVNULL):
        while not start_is_lit(screen) and time.perf_counter() - start < 30:
            time.sleep(0.02)
        taken_s = time.perf_counter() - start
    os.killpg(int(screen.do("getwindowpid", screen.focus("Highball menu"))[0]), signal.SIGTERM)
    time.sleep(0.5)
    return taken_s


def measure(table, content):
    with tempfile.TemporaryDirectory() as name:
        install, career = large_install(Path(name, "install")), f"{name}/c.career"
        highball("list")
        first, *later = (float(subprocess.check_output([sys.executable, "-c", SCAN, install])) for _ in range(4))
        table.time("Scanning 50 routes and 5,000 consists, the first time", "s", first, 2)
        table.time("The same, the next time", "s", min(later), 0.3)
        table.time("`highball list` of them", "s", command_s(HIGHBALL, "list", "--install", install))
        table.time("`highball list`, the built-in content", "s", command_s(HIGHBALL, "list"), 0.3)
        highball("fleet", "new", career)
        table.time("`highball fleet show`", "s", command_s(HIGHBALL, "fleet", "show", career), 0.3)
    table.time("`highball check` on Reda-Hel", "s", command_s(HIGHBALL, "check", content / "ROUTES/Reda-Hel_ver1"), 2.5)
    if shutil.which("Xvfb"):
        with desktop() as screen:
            table.time("`highball` to a usable menu", "s", min(menu_usable_s(screen) for _ in range(4)), 1)
