"""A progress bar for a run without a window."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SHOWN_FROM = 0.4  # Before that share of the loading, the built-in content may be showing a bar of its own.


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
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
        if share >= SHOWN_FROM:
            progress.start()

    try:
        yield show
    finally:
        progress.stop()
