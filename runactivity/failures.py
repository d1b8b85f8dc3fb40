"""The one sentence that the user gets when something stops the program."""

import errno
import platform
import sys
import traceback

from runactivity.folders import cache_folder, write_atomically
from runactivity.formats.problems import UnusableFile


class Refusal(Exception):
    """A request that cannot be carried out. Its text says why, in words meant for the user."""

    status = 2


def is_expected(error: Exception) -> bool:
    """Whether it comes from the user's files, disk or wishes, and not from a fault in Highball."""
    if isinstance(error, OSError):
        return bool(error.filename) or error.errno in (errno.ENOSPC, errno.EFBIG, errno.EIO)
    return isinstance(error, UnusableFile | Refusal)


def sentence_for(error: Exception) -> str:
    notes = getattr(error, "__notes__", ())
    if not is_expected(error):
        cause = f"Highball has met an error of its own ({type(error).__name__}: {str(error)[:200]})"
        return "; ".join([cause, *notes, *_logged(error)]) + "."
    cause = f"{error.filename or 'The disk'}: {error.strerror}" if isinstance(error, OSError) else str(error)
    return "; ".join([cause, *notes]) + "."


def _logged(error: Exception) -> list[str]:
    from importlib import metadata

    details = cache_folder() / "last-error.txt"
    setting = f"Highball {metadata.version('highball')}, Python {platform.python_version()}, {platform.platform()}"
    try:
        write_atomically(details, f"{setting}\n{sys.argv}\n\n" + "".join(traceback.format_exception(error)))
    except OSError:
        return []
    return [f"the details are in {details}"]
