"""The user's folders, and writing into them without ever leaving half a file."""

import errno
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

from runactivity.fingerprint import source_fingerprint

APPLICATION = "highball"


def cache_folder() -> Path:
    """Under a read-only home, a private folder among the temporary files."""
    usual = platformdirs.user_cache_path(APPLICATION, appauthor=False)
    nearest = next(folder for folder in (usual, *usual.parents) if os.path.lexists(folder))
    return usual if nearest.is_dir() and os.access(nearest, os.W_OK) else _spare_cache()


@cache
def _spare_cache() -> Path:
    user = os.getuid() if hasattr(os, "getuid") else 0
    spare = Path(tempfile.gettempdir(), f"{APPLICATION}-cache-{user}")
    spare.mkdir(mode=0o700, exist_ok=True)
    return spare if spare.lstat().st_uid == user else Path(tempfile.mkdtemp(prefix=APPLICATION))


def kernel_folder(module: str, name: str) -> Path:
    """numba would only watch a kernel's own file. This folder's name covers what that file imports too."""
    checks = "-checked" * bool(os.environ.get("NUMBA_BOUNDSCHECK"))
    return cache_folder() / "kernels" / f"{name}-{source_fingerprint(module)}-{sys.implementation.cache_tag}{checks}"


def settings_folder() -> Path:
    return platformdirs.user_config_path(APPLICATION, appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path(APPLICATION, appauthor=False)


def saves_folder() -> Path:
    return data_folder() / "saves"


def last_report_file(suffix: str) -> Path:
    """Written, as .html and as .json, at the end of every run that had a window."""
    return data_folder() / f"last-run{suffix}"


def write_atomically(path: Path, content: str | bytes) -> None:
    """Whatever goes wrong, the file is either as it was or whole. A link stays a link, and an error names `path`."""
    try:
        real = Path(os.path.realpath(path))
        if real.exists() and not real.is_file():  # A device or a pipe would be replaced, not written to.
            raise OSError(errno.EINVAL, "Not an ordinary file")
        real.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=real.parent) as staging:
            draft = Path(staging, real.name)
            with draft.open("wb") as file:
                file.write(content.encode(errors="replace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
