"""A market: what a career's companies can buy. It is read from TOML, and never changes."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from runactivity.formats.problems import UnusableFile

Money = Annotated[int, Field(ge=0, le=10**15)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Phase = Annotated[int, Field(ge=1)]


class Terms(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)


class TrainType(Terms):
    name: Name
    consist: Name
    price: Money


class Certificate(Terms):
    id: Name
    types: Annotated[list[Name], Field(min_length=1, max_length=2)]
    phase: Phase = 1


class Prospectus(Terms):
    """A company that may be founded."""

    name: Name
    initial: Name | None = None
    fixed: Name | None = None


class Charter(Terms):
    name: Name
    price: Money
    grants: Name
    before_phase: Phase | None = None


class Market(Terms):
    starting_cash: Money
    train_limit: Annotated[int, Field(ge=1)]
    train_types: list[TrainType] = []
    certificates: list[Certificate] = []
    companies: list[Prospectus] = []
    charters: list[Charter] = []

    def type_named(self, name: str) -> TrainType:
        return next(kind for kind in self.train_types if same(kind.name, name))

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        types, ids = [kind.name for kind in self.train_types], [each.id for each in self.certificates]
        initials = [company.initial for company in self.companies if company.initial]
        require_distinct("train type", types)
        require_distinct("certificate", ids)
        require_distinct("company", (company.name for company in self.companies))
        require_distinct("charter", (charter.name for charter in self.charters))
        require_distinct("initial certificate", initials)
        require_known("certificate", initials, ids)
        require_known("train type", (name for each in self.certificates for name in each.types), types)
        require_known("train type", (company.fixed for company in self.companies if company.fixed), types)
        require_known("train type", (charter.grants for charter in self.charters), types)
        return self


def same(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()


def require_distinct(kind: str, names: Iterable[str]) -> None:
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            raise ValueError(f"the {kind} '{name}' appears {count} times")


def require_known(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    folded = {name.casefold() for name in known}
    for name in names:
        if name.casefold() not in folded:
            raise ValueError(f"the {kind} '{name}' is named but never defined")


def read_market(path: Path) -> Market:
    from runactivity.formats.plain_text import read_text

    try:
        return Market.model_validate(tomllib.loads(read_text(path).lstrip("\ufeff")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UnusableFile(path, f"is not TOML: {error}") from error
    except ValidationError as error:
        raise UnusableFile(path, first_fault(error)) from error


def first_fault(error: ValidationError) -> str:
    """Such as "certificates 3, phase: input should be a valid integer". A misspelt key goes first."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    place = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in fault["loc"])[2:]
    text = "there is no such key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
    return f"{place}{': ' * bool(place)}{text[0].lower()}{text[1:]}"
