"""Declaring what a block holds, so that a new key costs one line.

    class Wagon(Block):
        name: Annotated[str, At(0)] = ""
        mass_kg: Annotated[PositiveFloat, Key("Mass"), MASS] = 10_000.0

A field is a str, int, float or bool, a tuple of numbers, a Block, or a list of Blocks.
`block_reader` reads declared blocks and `writer` writes them.
"""

import operator
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Self, TypeVar, Union, cast, dataclass_transform, get_args, get_origin

from runactivity.formats.problems import NOWHERE, Where
from runactivity.formats.units import NUMBER, Quantity

Function = TypeVar("Function", bound=Callable[..., Any])
_remembered = cast(Callable[[Function], Function], cache)  # mypy does not know that a class can be hashed.
_RELATIONS = (
    (operator.gt, "greater than"),
    (operator.ge, "at least"),
    (operator.lt, "less than"),
    (operator.le, "at most"),
)


class Key(NamedTuple):
    """The child that holds a field. "A/B" looks inside A; "A|B" takes either spelling, "*" any name."""

    path: str
    at: int = 0  # The position of the field's first value in that child.
    run: bool = False  # A list whose records are flat runs of keys, each closed by this key.
    counted: bool = False  # A list that is written with its length before it.
    explicit: bool = False  # A bool that is written when false too; other flags are true by being there.


class At(NamedTuple):
    """A field that is one of the block's own values."""

    position: int


class Keyword:
    """A field that is the block's own name."""


class Inline(NamedTuple):
    """A Block whose keys stand among those of its parent. `prefix` goes before each."""

    prefix: str = ""


class Hex:
    """An integer written in hexadecimal."""


class Bounds(NamedTuple):
    """What a number read from a file must be, in SI."""

    gt: float | None = None
    ge: float | None = None
    lt: float | None = None
    le: float | None = None

    def check(self, value: float, word: str) -> None:
        for limit, (holds, relation) in zip(self, _RELATIONS, strict=True):
            if limit is not None and not holds(value, limit):
                raise ValueError(f"'{word}' should be {relation} {limit:g}")


PositiveFloat = Annotated[float, Bounds(gt=0)]
NonNegativeFloat = Annotated[float, Bounds(ge=0)]


@dataclass_transform(kw_only_default=True, frozen_default=True)
class _Record:
    """A frozen record that holds only the fields it was given, and finds the others on its class.

    Making a hundred dataclasses or pydantic models instead would be a tenth of a whole start.
    """

    def __init__(self, **given: Any) -> None:
        if unknown := given.keys() - field_types(type(self)).keys():
            raise TypeError(f"{type(self).__name__} has no field {unknown.pop()}")
        vars(self).update(given)

    @property
    def given(self) -> dict[str, Any]:
        """The fields that the file, or the code that made this, has set."""
        return dict(vars(self))

    def replace(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def _values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in field_types(type(self)))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen")


class Block(_Record):
    where: Where = NOWHERE


class Item(NamedTuple):
    """One value of a field."""

    kind: Any  # str, int, float, bool or a Block class.
    quantity: Quantity
    bounds: Bounds | None


class Declaration(NamedTuple):
    """One field's annotations, taken apart."""

    field: str
    source: Key | At | Keyword | Inline
    default: Any
    kind: Any  # That of its one item, or else tuple or list.
    items: tuple[Item, ...]  # The last serves the rest.
    length: int | None  # Of a tuple that has a fixed one.
    is_hex: bool

    def item(self, position: int = 0) -> Item:
        return self.items[position] if position < len(self.items) else self.items[-1]


@_remembered
def field_types(block: type) -> dict[str, Any]:
    return {name: hint for base in block.__mro__[::-1] for name, hint in vars(base).get("__annotations__", {}).items()}


@_remembered
def declarations(block: type[Block]) -> list[Declaration]:
    found = []
    for name, hint in field_types(block).items():
        plain, notes = _taken_apart(hint)
        if sources := [note for note in notes if isinstance(note, Key | At | Keyword | Inline)]:
            members = get_args(plain)
            quantities = [note for note in notes if isinstance(note, Quantity)] or [NUMBER]
            hints = [member for member in members if member is not ...] or [hint]
            items = tuple(_item(hint, quantities[min(at, len(quantities) - 1)]) for at, hint in enumerate(hints))
            length = None if ... in members else len(members)
            is_hex = any(isinstance(note, Hex) for note in notes)
            default = getattr(block, name)
            found.append(Declaration(name, sources[0], default, get_origin(plain) or plain, items, length, is_hex))
    return found


def _item(hint: Any, quantity: Quantity) -> Item:
    kind, notes = _taken_apart(hint)
    return Item(kind, quantity, next((note for note in notes if isinstance(note, Bounds)), None))


def _taken_apart(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """The type without `| None`, and all that it is annotated with."""
    if get_origin(hint) not in (Union, UnionType, Annotated):
        return hint, ()
    plain, notes = _taken_apart(next(member for member in get_args(hint) if member is not NoneType))
    return plain, notes + getattr(hint, "__metadata__", ())
