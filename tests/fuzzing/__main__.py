"""`python -m tests.fuzzing SECONDS [readers | runs | drawn | TARGET ...]` fuzzes with atheris.

Every kernel checks its bounds. SECONDS is processor time, which the targets share. It goes on after a finding.
One input for each place that failed is kept, with its traceback, in a folder that it names.
"""

import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from types import FunctionType

import atheris

MEMORY_BYTES, HANG_S = 8 * 2**30, 20
SHARE_OF_BLIND_CHANGES = 0.1


def trace_readers():
    """A function at a time, since numba cannot compile a kernel that has been instrumented."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("runactivity.formats.", "runactivity.content.")):
            classes = [item for item in vars(module).values() if isinstance(item, type)]
            for item in [item for owner in (module, *classes) for item in vars(owner).values()]:
                if isinstance(item, FunctionType) and item.__module__ == name:
                    atheris.instrument_func(item)


def hung(*_):
    raise TimeoutError(f"no answer in {HANG_S} s")


class Fuzzer:
    """The first byte of an input chooses the target."""

    def __init__(self, targets, folder, seconds):
        self._end_s = time.process_time() + seconds
        self._targets, self._folder, self._found = targets, folder, set()
        self._tries, self._used, self._spent_s = Counter(), Counter(), Counter()

    @atheris.instrument_func  # libFuzzer gives up if nothing at all is traced.
    def try_one(self, data):
        used_bytes = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        if time.process_time() > self._end_s or used_bytes > MEMORY_BYTES / 2:
            self._summarise()
            os._exit(bool(self._found))  # libFuzzer never returns.
        if data:
            name, target = self._targets[data[0] % len(self._targets)]
            self._tries[name] += 1
            began_s = time.process_time()
            signal.setitimer(signal.ITIMER_PROF, HANG_S)
            try:
                self._used[name] += target.try_with(data[1:])
            except Exception as error:
                self._keep(name, data[1:], error)
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._spent_s[name] += time.process_time() - began_s

    def mutate(self, data, most, seed):
        from tests.fuzzing.mutations import damaged

        chance = random.Random(seed)
        number = min(range(len(self._targets)), key=lambda number: self._spent_s[self._targets[number][0]])
        if data[:1] != bytes([number]) or chance.random() < 0.5:  # What libFuzzer keeps is mostly too broken to load.
            data = bytes([number]) + self._targets[number][1].seed
        is_blind = chance.random() < SHARE_OF_BLIND_CHANGES
        times = chance.choice((1, 5))  # Most changes are harmless, and a run or a frame is slow.
        return (data[:1] + (atheris.Mutate(data[1:], most) if is_blind else damaged(data[1:], chance, times)))[:most]

    def _summarise(self):
        print(*(f"{name}: {tries} tries, {self._used[name]} used" for name, tries in self._tries.items()), sep="\n")
        print(f"{self._tries.total()} tries; {len(self._found)} findings in {self._folder}", flush=True)

    def _keep(self, name, data, error):
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if "runactivity" in Path(frame.filename).parts] or frames
        place = f"{Path(own[-1].filename).stem}-{own[-1].lineno}-{type(error).__name__}"
        if place not in self._found:
            self._found.add(place)
            (self._folder / f"{place}.{name}").write_bytes(data)
            (self._folder / f"{place}.txt").write_text("".join(traceback.format_exception(error)))
            print(f"FOUND {name}: {place}: {str(error)[:150]}", flush=True)


def main(seconds, *words):
    os.environ.update(NUMBA_BOUNDSCHECK="1", ALSOFT_DRIVERS="null")
    from tests.fuzzing.targets import DRAWN, READERS, RUNS, Targets

    folder = Path(tempfile.mkdtemp(prefix="fuzzing-"))
    (corpus := folder / "corpus").mkdir()
    copies = Targets(folder)
    groups = {"readers": READERS, "runs": RUNS, "drawn": DRAWN}
    chosen = [name for word in words or ("readers", "runs") for name in groups.get(word, [word])]
    targets = [(name, copies.make(name)) for name in chosen]
    for number, (name, target) in enumerate(targets):
        assert target.try_with(target.seed), f"the undamaged {name} is refused"
        (corpus / name).write_bytes(bytes([number]) + target.seed)
    if READERS.keys() >= set(chosen):  # Tracing makes a run seven times as slow, and tells nothing of its kernels.
        trace_readers()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, hung)
    fuzzer = Fuzzer(targets, folder, float(seconds))
    options = ["-timeout=300", "-rss_limit_mb=0", f"-artifact_prefix={folder}/", "-verbosity=0"]
    options += ["-len_control=0", f"-max_len={2 * max(len(target.seed) for _, target in targets) + 4096}"]
    atheris.Setup([sys.argv[0], *options, str(corpus)], fuzzer.try_one, custom_mutator=fuzzer.mutate)
    atheris.Fuzz()


main(*sys.argv[1:])
