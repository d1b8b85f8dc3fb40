"""Keeps the cache within its limit, by removing what has gone unused the longest."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from runactivity.folders import cache_folder
from runactivity.formats.cells import DAY_S

LIMIT_BYTES = 2 * 10**9


def trim_cache_daily() -> None:
    stamp = cache_folder() / "trimmed"
    with suppress(OSError):
        if not stamp.exists() or time.time() - stamp.stat().st_mtime > DAY_S:
            stamp.touch()
            trim_cache(LIMIT_BYTES)


def trim_cache(limit_bytes: int) -> None:
    """An entry goes whole. The built-in content is left alone: it clears out its own old builds."""
    shelves = [shelf for shelf in cache_folder().iterdir() if shelf.is_dir() and not shelf.is_symlink()]
    entries = sorted((*_use_and_size(entry), entry) for shelf in shelves for entry in shelf.iterdir())
    excess = sum(size for _, size, _ in entries) - limit_bytes
    for _, size, entry in entries:
        if excess > 0 and entry.parent.name != "built-in":
            with suppress(OSError):
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
                excess -= size


def _use_and_size(entry: Path) -> tuple[float, int]:
    files = [Path(folder, name) for folder, _, names in os.walk(entry) for name in names]
    statuses = [file.lstat() for file in files or [entry]]
    return max(max(each.st_atime, each.st_mtime) for each in statuses), sum(each.st_size for each in statuses)
