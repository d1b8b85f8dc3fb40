"""The traffic that runs before the player's start is simulated once, and then kept as a saved state."""

import hashlib
import json
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

from runactivity.content.installs import override_of
from runactivity.content.stamps import route_stamp, stamp
from runactivity.fingerprint import source_fingerprint
from runactivity.folders import cache_folder, write_atomically
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.problems import Problem, UnusableFile
from runactivity.saving.content_files import ContentFinder
from runactivity.saving.origin import Origin
from runactivity.saving.rebuilding import MISSHAPEN
from runactivity.saving.state_file import flat_state, rebuilt_state
from runactivity.simulator.simulator import Simulator

WORTH_KEEPING_S = 0.25
STARTS_KEPT = 30
_SHARED_FOLDERS = ("TRAINS/CONSISTS", "TRAINS/TRAINSET")


def start(simulator: Simulator, origin: Origin, run_forward: Callable[[], None]) -> None:
    """Calls `run_forward` to start the simulator, unless the same start has been made before."""
    plan = simulator.scenario.day_plan
    day = origin.day if plan and plan.tables.stabled else ""  # Nothing else depends on the date.
    key = hashlib.sha256(repr(replace(origin, ticket=None, day=day)).encode()).hexdigest()[:32]
    path = cache_folder() / "starts" / key
    with suppress(OSError, zlib.error, UnusableFile, *MISSHAPEN):  # A damaged entry is made again.
        entry = json.loads(zlib.decompress(path.read_bytes()))
        if entry["made_from"] == _made_from(simulator, origin, map(Path, entry["watched"])):
            simulator.restore(rebuilt_state(entry["state"], simulator, ContentFinder({}), origin.source))
            for problem in entry["problems"]:
                simulator.problems.add(Problem(*problem))
            return
    known, began_s = len(simulator.problems), time.thread_time()
    run_forward()
    if time.thread_time() - began_s > WORTH_KEEPING_S:
        with suppress(OSError):
            _keep(path, simulator, origin, list(simulator.problems)[known:])


def _keep(path: Path, simulator: Simulator, origin: Origin, problems: list[Problem]) -> None:
    state, vehicle_files = flat_state(simulator.state, simulator)
    watched = [*vehicle_files, *sorted(simulator.problems.included)]
    entry = {
        "made_from": _made_from(simulator, origin, watched),
        "watched": list(map(str, watched)),
        "problems": list(map(astuple, problems)),
        "state": state,
    }
    write_atomically(path, zlib.compress(json.dumps(entry).encode(), 1))
    for old in sorted(path.parent.iterdir(), key=lambda file: -file.stat().st_mtime)[STARTS_KEPT:]:
        old.unlink()


def _made_from(simulator: Simulator, origin: Origin, watched: Iterable[Path]) -> str:
    """A digest of our own source, and of the size and time of every file that the state could depend on."""
    route = simulator.scenario.route
    named = list(map(Path, origin.files.values()))
    folders = [locate(install, name) for install in route.installs for name in _SHARED_FOLDERS] + named
    files = [*named, *(each for file in watched for each in (file, override_of(file)))]
    files += [file for folder in folders if folder and folder.is_dir() for file in files_in(folder)]
    return source_fingerprint("runactivity.loading") + route_stamp(route) + stamp(files)
