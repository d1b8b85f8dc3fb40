"""Finding a file as Windows would: in any letter case and with either slash."""

import os
import unicodedata
from functools import lru_cache
from pathlib import Path

_INSTALL_FOLDERS = ("routes", "trains")
_LOOSE_CLIMB = 2


def locate(folder: Path | None, *names: str) -> Path | None:
    """The file or folder that `names` lead to from `folder`, if there is one. They cannot lead out of its install."""
    if folder is None:
        return None
    parts = "/".join(names).replace("\\", "/").split("/")
    if ".." in parts:
        folder = Path(os.path.abspath(folder))  # noqa: PTH100 (links are left as they are)
    start = folder
    for part in parts:
        if part == "..":
            if folder == _ceiling(start):
                return None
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


def _ceiling(folder: Path) -> Path:
    """The top of the install. Content that lies loose may reach its neighbours."""
    above = (folder, *folder.parents)
    for ancestor in above:
        if _fold(ancestor.name) in _INSTALL_FOLDERS:
            return ancestor.parent
    installs = (ancestor for ancestor in above[:_LOOSE_CLIMB] if _entries(ancestor).keys() & _INSTALL_FOLDERS)
    return next(installs, above[: _LOOSE_CLIMB + 1][-1])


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
