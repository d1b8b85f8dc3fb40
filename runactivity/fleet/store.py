"""Career files: JSON, replaced whole, and changed only under a lock."""

import json
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from runactivity.fleet.career import FORMAT_VERSION, Career
from runactivity.fleet.market import Market, first_fault, same
from runactivity.fleet.rules import Refused
from runactivity.folders import data_folder, write_atomically
from runactivity.formats.problems import UnusableFile
from runactivity.locks import locked

SUFFIX = ".career"


def careers_folder() -> Path:
    return data_folder() / "careers"


def career_file(career: str) -> Path:
    """A bare name is kept with the user's careers. Anything else with a folder or an extension is a file."""
    if re.search(r"[/\\]|\.[A-Za-z]\w{0,7}$", career) and not _existing(career):
        return Path(career).expanduser().absolute()
    return named_career_file(career)


def named_career_file(name: str) -> Path:
    """The rules are those of Windows on every system, so that a career can move between them."""
    if not name.strip(". ") or re.search(r'[<>:"|?*/\\\x00-\x1f]', name):
        raise Refused('A career needs a name, without any of < > : " | ? * / \\')
    if re.match(r"\s*(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", name, re.IGNORECASE):
        raise Refused(f"A career cannot be called {name.strip()}: Windows keeps that name for a device")
    return _existing(name) or careers_folder() / (name.strip() + SUFFIX)


def _existing(name: str) -> Path | None:
    alike = [file for file in career_files() if same(file.stem, name)]
    return min(alike, key=lambda file: file.stem != name.strip(), default=None)


def career_files() -> list[Path]:
    return sorted(careers_folder().glob(f"*{SUFFIX}"))


def create_career(file: Path, market: Market, installs: Iterable[Path] = ()) -> Career:
    career = Career(serial=uuid.uuid4().hex, installs=[str(each.absolute()) for each in installs], market=market)
    with locked(file):
        if file.exists():
            raise Refused(f"{file} exists already: choose another name, or delete it")
        _write(file, career)
    return career


def load_career(file: Path) -> Career:
    try:
        stored = json.loads(file.read_bytes())
        if stored["version"] > FORMAT_VERSION:
            raise UnusableFile(file, "was written by a later release of Highball")
        return Career.model_validate(stored)
    except FileNotFoundError as error:
        raise UnusableFile(file, "there is no such career; `highball fleet new` starts one") from error
    except ValidationError as error:
        raise UnusableFile(file, f"the career is damaged ({first_fault(error)})") from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UnusableFile(file, "is not a career, or is damaged") from error


@contextmanager
def changing(file: Path) -> Iterator[Career]:
    """Reads it afresh, so that no other process's change is lost. After an error, nothing is written."""
    load_career(file)  # A mistyped name should leave no lock file behind.
    with locked(file):
        career = load_career(file)
        yield career
        _write(file, career)


def _write(file: Path, career: Career) -> None:
    write_atomically(file.resolve(), json.dumps(career.model_dump(), indent=1, allow_nan=False) + "\n")
