"""Finds the files to check, and shares them out among the cores."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

from runactivity.checking import operations, scenery
from runactivity.checking.files import KNOWN_SUFFIXES, check_file
from runactivity.checking.findings import Findings, Job
from runactivity.content.built_in import common_install
from runactivity.content.installs import RouteFolder, full_path, install_of
from runactivity.content.progress import progress_bar
from runactivity.formats.problems import UnusableFile
from runactivity.warm_up import usable_cores

_USED_BY_OTHERS = (".s", ".sms", ".wav", ".ace", ".dds")  # These wait, since their users say where to look on.
_FEW = 40  # Files that are not worth another process.
_MOST_PROCESSES = 16


def check_all(target: Path, installs: Iterable[Path]) -> list[Findings]:
    """The file, or every file in the folder, and all that they lead to."""
    if not target.exists():
        raise UnusableFile(target, "there is no such file or folder")
    listed = list(_jobs(full_path(target), tuple(installs)))
    if not listed:
        raise UnusableFile(
            target, "holds nothing that Highball reads" if target.is_dir() else "is not a file that Highball reads"
        )
    common_install()
    scenery.forget_files()
    operations.forget_track()
    with ExitStack() as stack:
        run = _runner(listed, stack)
        return list(_waves(listed, run, stack.enter_context(progress_bar())))


def _jobs(target: Path, others: tuple[Path, ...]) -> Iterator[Job]:
    def job_in(folder: Path) -> Job:
        try:
            route = RouteFolder.holding(folder, others)
        except UnusableFile:
            return Job(folder, None, tuple(dict.fromkeys(map(install_of, (folder, *others)))))
        return Job(folder, route, route.installs, route.texture_folders())

    tree = os.walk(target, followlinks=True) if target.is_dir() else [(str(target.parent), [], [target.name])]
    visited: set[Path] = set()
    for name, folders, files in tree:
        folder, job = Path(name), job_in(Path(name))
        visited.add(folder.resolve())
        folders[:] = sorted(each for each in folders if each[0] != "." and (folder / each).resolve() not in visited)
        for file in (folder / each for each in sorted(files) if each[0] != "."):
            if file.suffix.lower() in KNOWN_SUFFIXES:
                yield job._replace(file=file)


def _runner(jobs: list[Job], stack: ExitStack) -> Callable[[list[Job]], Iterable[Findings]]:
    cores = min(usable_cores(), _MOST_PROCESSES)
    if cores == 1 or len(jobs) < _FEW:
        return lambda wave: map(check_file, wave)
    # The kernels are loaded, or compiled, once here. Where it is safe, the workers then inherit them.
    for job in {
        job.file.suffix.lower(): job for job in jobs if job.file.suffix.lower() in (".sd", ".w", ".ace")
    }.values():
        check_file(job)
    gc.freeze()
    stack.callback(gc.unfreeze)
    pool = ProcessPoolExecutor(
        cores, multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn"), _end_with_parent
    )
    stack.callback(pool.shutdown, cancel_futures=True)
    pool.submit(int).result()  # Before the progress bar has a thread.
    return lambda wave: pool.map(check_file, wave, chunksize=min(len(wave) // (8 * cores) + 1, 32))


def _end_with_parent() -> None:
    """Ctrl+C is the parent's business, and a worker must not outlive one that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()


def _waves(
    listed: list[Job], run: Callable[[list[Job]], Iterable[Findings]], show: Callable[[str, float], None]
) -> Iterator[Findings]:
    """Each wave is what the one before it led to. Last come the listed files that nothing uses."""
    unread = {job.file: job for job in listed}
    wave = sorted(
        (job for job in listed if job.file.suffix.lower() not in _USED_BY_OTHERS),
        key=lambda job: job.file.suffix.lower() != ".trk",
    )
    seen, done = {_identity(job) for job in wave}, 0
    while wave := wave or list(unread.values()):
        following = []
        seen.update(map(_identity, wave))
        for job in wave:
            unread.pop(job.file, None)
        for number, found in enumerate(run(wave), 1):
            following += [lead for lead in found.leads if _identity(lead) not in seen]
            seen.update(map(_identity, found.leads))
            show("Checking", (done + number) / (done + len(wave) + max(len(unread), len(following))))
            yield found
        done, wave = done + len(wave), following


def _identity(job: Job) -> tuple[object, ...]:
    """A shape that two routes share may find its textures in one and not in the other."""
    return (job.file, job.textures) if job.file.suffix.lower() == ".s" else (job.file,)
