"""The user's folders, and writing into them without ever leaving half a file."""

import os
import tempfile
from pathlib import Path

import platformdirs

from runactivity.fingerprint import source_fingerprint

APPLICATION = "highball"


def cache_folder() -> Path:
    return platformdirs.user_cache_path(APPLICATION, appauthor=False)


def kernel_folder(module: str) -> Path:
    """numba only watches a kernel's own file. This folder's name covers what that file imports too."""
    return cache_folder() / "kernels" / source_fingerprint(module)


def settings_folder() -> Path:
    return platformdirs.user_config_path(APPLICATION, appauthor=False)


def write_atomically(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as staging:
        draft = Path(staging, path.name)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
