"""Consist expressions: `a $reverse + <b+c>`, from front to rear."""

import re
from dataclasses import dataclass

_PART = re.compile(r"\s*(?:<([^>]+)>|([^<+$]+))\s*(\$\s*reverse\s*)?(\+|$)", re.IGNORECASE)
MAX_EXPRESSION_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class ConsistPart:
    stem: str
    reversed: bool = False


def parse_consist_expression(text: str) -> tuple[ConsistPart, ...]:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ValueError(f"is longer than the limit of {MAX_EXPRESSION_LENGTH} characters")
    parts, at, text = [], 0, " ".join(text.split())
    while (found := _PART.match(text, at)) and (stem := (found[1] or found[2]).strip()):
        parts.append(ConsistPart(re.sub(r"(?i)\.con$", "", stem), bool(found[3])))
        if not found[4]:
            return tuple(parts)
        at = found.end()
    raise ValueError("is not a consist expression such as 'engine + coaches $reverse'")
