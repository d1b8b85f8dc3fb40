"""Keeping two processes from changing one file at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from runactivity.failures import Refusal


class Held(Refusal):
    pass


@contextmanager
def locked(file: Path, patience_s: float = 600) -> Iterator[None]:
    """The system holds the lock, so it ends with its process, however that ends."""
    from filelock import FileLock, Timeout

    real = file.resolve()
    try:
        with FileLock(real.with_name(f".{real.name}.lock"), timeout=patience_s):
            yield
    except Timeout as error:
        raise Held(f"{file} is held by another copy of Highball") from error
