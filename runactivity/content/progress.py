"""A progress bar on standard error, for work that takes seconds."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

Step = TypeVar("Step")


def working(steps: Sequence[Step], description: str) -> Iterator[Step]:
    with progress_bar(description) as tell:
        for done, step in enumerate(steps):
            tell(done, len(steps))
            yield step


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to tell how much is done, out of how much."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(description)
        yield lambda done, total: progress.update(task, completed=done, total=total)
