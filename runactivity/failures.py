"""The one sentence that the user gets when something stops the program."""

import traceback

from runactivity.folders import cache_folder, write_atomically
from runactivity.formats.problems import UnusableFile


class Refusal(Exception):
    """A request that cannot be carried out. Its text says why, in words meant for the user."""

    status = 2


def sentence_for(error: Exception) -> str:
    if isinstance(error, UnusableFile | Refusal):
        return f"{error}."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    details = cache_folder() / "last-error.txt"
    sentence = f"Highball has met an error of its own ({type(error).__name__}: {str(error)[:200]})"
    try:
        write_atomically(details, "".join(traceback.format_exception(error)))
    except OSError:
        return f"{sentence}."
    return f"{sentence}; the details are in {details}."
