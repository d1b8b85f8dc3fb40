"""Finding a file as Windows would: in any letter case and with either slash."""

import os
import unicodedata
from functools import lru_cache
from pathlib import Path


def locate(folder: Path | None, *names: str) -> Path | None:
    """The file or folder that `names` lead to from `folder`, if there is one."""
    if folder is None:
        return None
    for part in "/".join(names).replace("\\", "/").split("/"):
        if part == "..":
            folder = folder.parent
        elif part not in ("", "."):
            spellings = _entries(folder).get(_fold(part))
            if spellings is None:
                return None
            folder = folder / (part if part in spellings else spellings[0])
    return folder


def files_in(folder: Path | None, suffix: str = "") -> list[Path]:
    """The entries whose names end in `suffix`, in alphabetical order. Hidden ones are left out."""
    if folder is None:
        return []
    return [
        folder / name
        for folded, spellings in sorted(_entries(folder).items())
        if folded.endswith(suffix) and not folded.startswith(".")
        for name in spellings
    ]


def _fold(name: str) -> str:
    # Windows drops trailing blanks, and macOS stores accents apart from their letters.
    return unicodedata.normalize("NFC", name).lower().rstrip()


def _entries(folder: Path) -> dict[str, list[str]]:
    try:
        status = folder.stat()
        return _list(folder, status.st_mtime_ns, status.st_size)
    except OSError:
        return {}


@lru_cache(maxsize=4096)
def _list(folder: Path, *_version: int) -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for name in sorted(os.listdir(folder)):  # noqa: PTH208 (a Path for each of thousands is slow)
        entries.setdefault(_fold(name), []).append(name)
    return entries
