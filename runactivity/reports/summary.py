"""Problems and figures, shortened for a terminal."""

import re
from collections import Counter

from runactivity.formats.problems import Problems

_SHOWN_OF_A_KIND = 2


def problem_lines(problems: Problems) -> list[str]:
    """Problems that end alike had the same remedy, and only the first few of each kind are listed."""
    lines, counts = [], Counter[str]()
    for problem in problems:
        remedy = re.sub(r"built-in \w+", "built-in stock", problem.message.rpartition("; ")[2])
        counts[remedy] += 1
        if counts[remedy] <= _SHOWN_OF_A_KIND:
            lines.append(printable(f"{problem.severity}: {problem}"))
    hidden = len(problems) - len(lines)
    return lines + [f"{hidden} more like these are in the report (--report FILE.json)."] * (hidden > 0)


def summary_lines(rows: list[tuple[str, str]]) -> list[str]:
    width = max(len(label) for label, _ in rows)
    return [printable(f"{label:<{width}}  {text}") for label, text in rows]


def printable(text: str) -> str:
    """Names come from content, and must not reach a terminal as escape codes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
