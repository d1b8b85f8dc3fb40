"""What was wrong with a file, where, and what was done about it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class Where:
    """A place in a file. It never makes two otherwise equal records differ."""

    file: Path = field(default=Path(), compare=False)
    line: int | None = field(default=None, compare=False)


NOWHERE = Where()
MAX_PROBLEMS = 50_000
_LONGEST_MESSAGE = 600
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int | None
    severity: Literal["warning", "error"]
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


_TOO_MANY = Problem("Highball", None, "warning", f"there are more than {MAX_PROBLEMS:,} problems; leaving out the rest")


class UnusableFile(Exception):
    """Nothing can be recovered from this file. The text is one sentence that names it."""

    def __init__(self, where: Where | Path, message: str) -> None:
        self.problem = _problem(where, "error", message)
        super().__init__(str(self.problem))


class Problems:
    """The problems met so far, in order and each once. Any thread may add to it."""

    def __init__(self) -> None:
        self._seen: dict[Problem, None] = {}
        self.included: set[Path] = set()  # Files that others name. They may lie anywhere, so caches watch them.

    def warn(self, where: Where | Path, message: str) -> None:
        self.add(_problem(where, "warning", message))

    def add(self, problem: Problem) -> None:
        if len(self._seen) >= MAX_PROBLEMS and problem.severity == "warning":
            problem = _TOO_MANY
        self._seen[problem] = None

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """An unusable file inside becomes a problem, and the work goes on without it."""
        try:
            yield
        except UnusableFile as error:
            self.add(error.problem)

    def __iter__(self) -> Iterator[Problem]:
        return iter(list(self._seen))

    def __len__(self) -> int:
        return len(self._seen)


def _problem(where: Where | Path, severity: Literal["warning", "error"], message: str) -> Problem:
    place = where if isinstance(where, Where) else Where(where)
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE // 2]} ... {message[-_LONGEST_MESSAGE // 2 :]}"
    # Messages quote content, which must not be able to steer a terminal.
    return Problem(_UNPRINTABLE.sub("?", str(place.file)), place.line, severity, _UNPRINTABLE.sub(" ", message))
