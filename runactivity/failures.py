"""The one sentence that the user gets when something stops the program."""

import platform
import sys
import traceback

from runactivity.folders import cache_folder, write_atomically
from runactivity.formats.problems import UnusableFile


class Refusal(Exception):
    """A request that cannot be carried out. Its text says why, in words meant for the user."""

    status = 2


def is_expected(error: Exception) -> bool:
    """Whether it comes from the user's files or wishes, and not from a fault in Highball."""
    return isinstance(error, UnusableFile | Refusal) or bool(isinstance(error, OSError) and error.filename)


def sentence_for(error: Exception) -> str:
    if is_expected(error):
        return f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else f"{error}."
    from importlib import metadata

    details = cache_folder() / "last-error.txt"
    sentence = f"Highball has met an error of its own ({type(error).__name__}: {str(error)[:200]})"
    sentence = "; ".join([sentence, *getattr(error, "__notes__", ())])
    setting = f"Highball {metadata.version('highball')}, Python {platform.python_version()}, {platform.platform()}"
    try:
        write_atomically(details, f"{setting}\n{sys.argv}\n\n" + "".join(traceback.format_exception(error)))
    except OSError:
        return f"{sentence}."
    return f"{sentence}; the details are in {details}."
