"""Gathers problems by their cause, so that thousands of one kind make a few lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from runactivity.checking.findings import Findings, Kind, Lack
from runactivity.formats.problems import Problem

MOST_LISTED = 8  # A cause with more problems than this is summed up.
_EXAMPLES = 3
_QUOTED, _PLAIN_WORD = re.compile(r"(?<!\w)'[^']*'"), re.compile(r"(?<!\S)[a-z]+(?=[,:;]?(?:\s|$))")


class Cause(NamedTuple):
    summary: str
    problems: list[Problem]
    names: list[str] = []  # Of what is missing.

    @property
    def severity(self) -> str:
        return self.problems[0].severity


def causes_of(all_findings: Iterable[Findings]) -> list[Cause]:
    """Errors first, then the largest."""
    alike: dict[tuple[str, str], dict[Problem, None]] = defaultdict(dict)
    lacking: dict[Kind, dict[str, dict[tuple[object, ...], Lack]]] = defaultdict(lambda: defaultdict(dict))
    for found in all_findings:
        for problem in found.problems:
            alike[problem.severity, _wording(problem.message)][problem] = None
        for lack in found.lacks:
            lacking[lack.kind][lack.name.lower()][lack.where.file, lack.where.line] = lack
    causes = [Cause(f"{len(each):,} problems of one kind", list(each)) for each in alike.values()]
    causes += [_missing(kind, [list(lacks.values()) for lacks in named.values()]) for kind, named in lacking.items()]
    return sorted(causes, key=lambda cause: (cause.severity != "error", -len(cause.problems)))


def as_json(causes: Iterable[Cause]) -> Iterator[dict[str, Any]]:
    """A cause that is summed up is one problem, at its first place, with all of them under "each"."""
    for cause in causes:
        each = list(map(asdict, cause.problems))
        if len(each) <= MOST_LISTED or cause.severity == "error":
            yield from each
        else:
            detail = ", ".join(cause.names) or cause.problems[0].message
            yield each[0] | {"message": f"{cause.summary}: {detail}", "each": each}


def as_lines(causes: Iterable[Cause], everything: bool) -> Iterator[str]:
    for cause in causes:
        if len(cause.problems) <= _EXAMPLES:
            yield from (f"{problem.severity}: {problem}" for problem in cause.problems)
        else:
            yield f"{cause.severity}: {cause.summary}"
            shown = cause.problems if everything else cause.problems[: _EXAMPLES - 1]
            yield from (f"    {problem}" for problem in shown)


def verdict(causes: list[Cause], files: int) -> str:
    errors, warnings = (
        sum(len(each.problems) for each in causes if each.severity == name) for name in ("error", "warning")
    )
    return f"Files read: {files:,}. Errors: {errors:,}. Warnings: {warnings:,}."


def _wording(message: str) -> str:
    """Without its names and numbers."""
    return " ".join(_PLAIN_WORD.findall(_QUOTED.sub("", message)))


def _missing(kind: Kind, by_name: list[list[Lack]]) -> Cause:
    """One problem for each name, at its first use. The most used come first."""
    counted = sorted(((sum(lack.uses for lack in lacks), lacks[0]) for lacks in by_name), key=lambda pair: -pair[0])
    problems = [
        Problem(
            str(first.where.file),
            first.where.line,
            "warning",
            f"the {kind.name} {first.name} is missing{f', with {uses:,} uses' * (uses > 1)}; {kind.remedy}",
        )
        for uses, first in counted
    ]
    summary = (
        f"{len(counted):,} {kind.name}s are missing, with {sum(uses for uses, _ in counted):,} uses; {kind.remedy}"
    )
    return Cause(summary, problems, [first.name for _, first in counted])
