"""Keeping two processes from changing one file at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from runactivity.failures import Refusal

_PATIENCE_S = 600


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """The system holds the lock, so it ends with its process, however that ends."""
    from filelock import FileLock, Timeout

    real = file.resolve()
    try:
        with FileLock(real.with_name(f".{real.name}.lock"), timeout=_PATIENCE_S):
            yield
    except Timeout as error:
        raise Refusal(f"{file} is held by another copy of Highball") from error
