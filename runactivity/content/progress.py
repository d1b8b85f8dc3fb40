"""A progress bar on standard error, for work that takes seconds."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

Step = TypeVar("Step")


def working(steps: Sequence[Step], description: str) -> Iterator[Step]:
    with progress_bar() as show:
        for done, step in enumerate(steps):
            show(description, done / len(steps))
            yield step


@contextmanager
def progress_bar(shown_from: float = 0.0) -> Iterator[Callable[[str, float], None]]:
    """Yields a function that takes what is being done, and the share of it that is done."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    progress = Progress(console=Console(stderr=True), transient=True)
    task = progress.add_task("", total=1.0)

    def show(doing: str, share: float) -> None:
        progress.update(task, description=doing, completed=share)
        if share >= shown_from:
            progress.start()

    try:
        yield show
    finally:
        progress.stop()
