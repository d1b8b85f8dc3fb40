"""Keeping two processes from changing one file at once."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(file: Path, patience_s: float = 600) -> Iterator[None]:
    """The system holds the lock, so it ends with its process, however that ends. A thread may take it twice."""
    from filelock import FileLock, Timeout

    real = file.resolve()
    try:
        with FileLock(real.with_name(f".{real.name}.lock"), is_singleton=True).acquire(patience_s):
            yield
    except Timeout as error:
        raise TimeoutError(errno.ETIMEDOUT, "Another copy of Highball is holding it", str(file)) from error
