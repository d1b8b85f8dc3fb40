"""Declaring what a block holds, so that a new key costs one line.

    class Wagon(Block):
        name: Annotated[str, At(0)] = ""
        mass_kg: Annotated[PositiveFloat, Key("Mass"), MASS] = 10_000.0

A field is a str, int, float or bool, a tuple of numbers, a Block, or a list of Blocks.
`block_reader` reads declared blocks and `writer` writes them.
"""

from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, SkipValidation

from runactivity.formats.problems import NOWHERE, Where
from runactivity.formats.units import NUMBER, Quantity


@dataclass(frozen=True)
class Key:
    """The child that holds a field. "A/B" looks inside A; "A|B" takes either spelling, "*" any name."""

    path: str
    at: int = 0  # The position of the field's first value in that child.
    merge: bool = False  # Repeats of a Block add to each other, instead of the last one winning.
    run: bool = False  # A list whose records are flat runs of keys, each closed by this key.
    counted: bool = False  # A list that is written with its length before it.
    explicit: bool = False  # A bool that is written when false too; other flags are true by being there.


@dataclass(frozen=True)
class At:
    """A field that is one of the block's own values."""

    position: int


class Keyword:
    """A field that is the block's own name."""


class Inline:
    """A Block whose keys stand among those of its parent. `prefix` goes before each."""

    def __init__(self, prefix: str = "") -> None:
        self.prefix = prefix


class Hex:
    """An integer written in hexadecimal."""


class Block(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True, allow_inf_nan=False)

    where: SkipValidation[Where] = NOWHERE


@dataclass(frozen=True)
class Declaration:
    """One field's annotations, taken apart."""

    field: str
    source: Key | At | Keyword | Inline
    kind: Any  # str, int, float, bool, tuple, list or a Block class.
    items: tuple[Any, ...]  # What a tuple or a list holds; the last serves the rest.
    length: int | None  # Of a tuple that has a fixed one.
    quantities: tuple[Quantity, ...]  # One for each value; the last serves the rest.
    is_hex: bool

    def item(self, position: int = 0) -> Any:
        return self.items[min(position, len(self.items) - 1)]

    def quantity(self, position: int) -> Quantity:
        return self.quantities[min(position, len(self.quantities) - 1)]


@cache
def declarations(block: type[Block]) -> list[Declaration]:
    found = []
    for name, info in block.model_fields.items():
        sources = [note for note in info.metadata if isinstance(note, Key | At | Keyword | Inline)]
        if sources:
            annotation = _plain(info.annotation)
            items = get_args(annotation)
            found.append(
                Declaration(
                    field=name,
                    source=sources[0],
                    kind=get_origin(annotation) or annotation,
                    items=tuple(_plain(item) for item in items if item is not ...),
                    length=None if ... in items else len(items),
                    quantities=tuple(note for note in info.metadata if isinstance(note, Quantity)) or (NUMBER,),
                    is_hex=any(isinstance(note, Hex) for note in info.metadata),
                )
            )
    return found


def _plain(annotation: Any) -> Any:
    """The type without `| None` and without constraints."""
    if get_origin(annotation) in (Union, UnionType, Annotated):
        return _plain(next(member for member in get_args(annotation) if member is not NoneType))
    return annotation
