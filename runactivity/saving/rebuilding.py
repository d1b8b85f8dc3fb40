"""Rebuilds a flattened tree from its type annotations. A field that the data lacks takes its default."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from runactivity.jit import Records
from runactivity.simulator.state_tree import RECORD_TYPES, built, columns

MAX_ARRAY_ITEMS = 5_000_000
# What rebuilding raises when the data is not what the annotations call for.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
_ACCEPTED: dict[Any, tuple[type, ...]] = {
    **dict.fromkeys((int, float, bool), (int, float, bool)),
    str: (str,),
    NoneType: (NoneType,),
}
_ARRAY_TYPES = ("bool", "float32", "float64", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)))


class Rebuilder:
    def __init__(self, shared: Mapping[type, list[Any]]) -> None:
        """In the data, a value of one of the `shared` types is an index into that type's list."""
        self._shared = shared

    def rebuild(self, annotation: Any, data: Any) -> Any:
        if type(data) in _ACCEPTED.get(annotation, ()):
            return data
        kind, arguments = _taken_apart(annotation)
        if kind in self._shared:
            return self._shared[kind][data]
        if kind in (Union, UnionType):
            return self._rebuild_either(arguments, data)
        if kind is Any or (kind is Literal and data in arguments):
            return data
        if kind is np.ndarray:
            return _array(data)
        if hasattr(kind, "__dataclass_fields__"):
            hints = _hints(kind)
            return built(kind, {name: self.rebuild(hints[name], part) for name, part in data.items() if name in hints})
        if kind is Path:
            return Path(data)
        if issubclass(kind, Enum):
            return kind[data]
        if not isinstance(data, list) or kind in _ACCEPTED:
            raise TypeError(f"{annotation} cannot be made from {type(data)}")
        return self._rebuild_collection(kind, arguments, data)

    def _rebuild_collection(self, kind: Any, arguments: tuple[Any, ...], data: list[Any]) -> Any:
        if issubclass(kind, Mapping):
            return {self.rebuild(arguments[0], key): self.rebuild(arguments[1], item) for key, item in data}
        if hasattr(kind, "_fields"):
            return kind(*map(self.rebuild, _hints(kind).values(), data))
        if kind is tuple and ... not in arguments:
            return tuple(self.rebuild(*pair) for pair in zip(arguments, data, strict=True))
        make: Callable[[Any], Any] = kind if kind in (list, set, frozenset) else tuple
        return make(self.rebuild(arguments[0], item) for item in data)

    def _rebuild_either(self, choices: tuple[Any, ...], data: Any) -> Any:
        if data is None and NoneType in choices:
            return None
        name = data.get("@") if isinstance(data, dict) else None
        named = [choice for choice in choices if getattr(choice, "__name__", "") == name]
        *others, last = named or [choice for choice in choices if choice is not NoneType]
        for choice in others:
            try:
                return self.rebuild(choice, data)
            except MISSHAPEN:
                continue
        if others and name:
            raise TypeError(f"{name} is not known")
        return self.rebuild(last, data)


@cache
def _taken_apart(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """Sees through NewType and through aliases, as numpy's NDArray may be one."""
    kind = get_origin(annotation) or annotation
    if beneath := getattr(kind, "__supertype__", None) or getattr(kind, "__value__", None):
        return _taken_apart(beneath)
    return kind, get_args(annotation)


@cache
def _hints(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)} if is_dataclass(kind) else hints


def _array(data: dict[str, Any]) -> Records:
    if data["type"] in _ARRAY_TYPES:
        array = np.array(data["values"], data["type"]).reshape(data["shape"])
    else:
        (count,) = data["shape"]
        if count > MAX_ARRAY_ITEMS:
            raise ValueError("too many rows")
        array = np.zeros(count, RECORD_TYPES[data["type"]])
        for name, column in columns(array):
            if name in data["fields"]:
                column[...] = data["fields"][name]
    array.flags.writeable = not data["frozen"]
    return array
