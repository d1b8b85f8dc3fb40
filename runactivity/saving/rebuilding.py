"""Rebuilds a flattened tree from its type annotations. A field that the data lacks takes its default."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from runactivity.jit import Records
from runactivity.simulator.state_tree import RECORD_TYPES, built, columns

Maker = Callable[[Any], Any]
MAX_ROWS = 100_000
# What rebuilding raises when the data is not what the annotations call for.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
_ACCEPTED: dict[Any, set[type]] = {kind: {int, float, bool} for kind in (int, float, bool)} | {str: {str}}
_ARRAY_TYPES = ("bool", "float32", "float64", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)))


class Rebuilder:
    def __init__(self, shared: Mapping[type, list[Any]]) -> None:
        """In the data, a value of one of the `shared` types is an index into that type's list."""
        self._shared = shared
        self._maker = cache(self._new_maker)

    def rebuild(self, annotation: Any, data: Any) -> Any:
        return self._maker(annotation)(data)

    def _new_maker(self, annotation: Any) -> Maker:
        kind, arguments = _taken_apart(annotation)
        if kind in _ACCEPTED:
            accepted = _ACCEPTED[kind]
            return lambda data: data if type(data) in accepted else _refuse(data)
        if kind in self._shared:
            return self._shared[kind].__getitem__
        if kind in (Union, UnionType):
            return self._either(arguments)
        if kind in (Any, Literal):
            return lambda data: data if kind is Any or data in arguments else _refuse(data)
        if kind is np.ndarray:
            return _array
        if hasattr(kind, "__dataclass_fields__"):
            return self._dataclass(kind)
        return kind.__getitem__ if issubclass(kind, Enum) else self._collection(kind, arguments)

    def _dataclass(self, kind: Any) -> Maker:
        # Not until they are needed, since a class may hold others of its own kind.
        makers = cache(lambda: {name: self._maker(hint) for name, hint in _hints(kind).items()})

        def make(data: dict[str, Any]) -> Any:
            known = makers()
            return built(kind, {name: known[name](part) for name, part in data.items() if name in known})

        return make

    def _collection(self, kind: Any, arguments: tuple[Any, ...]) -> Maker:
        is_named = hasattr(kind, "_fields")
        makers = [self._maker(hint) for hint in (_hints(kind).values() if is_named else arguments) if hint is not ...]
        if issubclass(kind, Mapping):
            return lambda data: {makers[0](key): makers[1](item) for key, item in data}
        if is_named:
            return lambda data: kind(*[make(item) for make, item in zip(makers, data, strict=False)])
        if kind is tuple and ... not in arguments:
            return lambda data: tuple([make(item) for make, item in zip(makers, data, strict=True)])
        gather = kind if kind in (list, set, frozenset) else tuple
        return lambda data: gather(map(makers[0], data)) if type(data) is list else _refuse(data)

    def _either(self, choices: tuple[Any, ...]) -> Maker:
        """A dataclass is known by the name that it was flattened with. Other choices are tried in turn."""
        named = {choice.__name__: self._maker(choice) for choice in choices if hasattr(choice, "__dataclass_fields__")}
        makers = [self._maker(choice) for choice in choices if choice is not NoneType]

        def make(data: Any) -> Any:
            if data is None and NoneType in choices:
                return None
            if type(data) is dict and "@" in data and len(makers) > 1:
                return named[data["@"]](data)
            for attempt in makers[:-1]:
                with suppress(*MISSHAPEN):
                    return attempt(data)
            return makers[-1](data)

        return make


def _refuse(data: Any) -> None:
    raise TypeError(f"{type(data)} is not what is needed here")


def _taken_apart(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """Sees through NewType and through aliases, as numpy's NDArray may be one."""
    kind = get_origin(annotation) or annotation
    if beneath := getattr(kind, "__supertype__", None) or getattr(kind, "__value__", None):
        return _taken_apart(beneath)
    return kind, get_args(annotation)


def _hints(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)} if is_dataclass(kind) else hints


def _array(data: dict[str, Any]) -> Records:
    if data["type"] in _ARRAY_TYPES:
        array = np.array(data["values"], data["type"]).reshape(data["shape"])
    else:
        (count,) = data["shape"]
        if count > MAX_ROWS:
            raise ValueError("too many rows")
        array = np.zeros(count, RECORD_TYPES[data["type"]])
        for name, column in columns(array):
            if name in data["fields"]:
                column[...] = data["fields"][name]
    array.flags.writeable = not data["frozen"]
    return array
