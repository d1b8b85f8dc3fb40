"""Copying, hashing and flattening the simulator's state, whatever its fields are.

The state is a tree of dataclasses, lists, dicts, sets, arrays and plain values. Tuples, frozen dataclasses,
read-only arrays and ways never change, nor does anything in them, so copies share them.
"""

import copy
import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Any, TypeVar

import numpy as np

from runactivity.content.rolling_stock import VehicleType
from runactivity.jit import Records
from runactivity.simulator.physics import records
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.track.way import Way

Tree = TypeVar("Tree")
RECORD_TYPES = {name: kind for name, kind in vars(records).items() if isinstance(kind, np.dtype)}
_RECORD_NAMES = {kind: name for name, kind in RECORD_TYPES.items()}
_PLAIN = frozenset((int, float, bool, str, type(None)))


def copy_tree(value: Tree) -> Tree:
    kind: type = type(value)
    copier = _copier(kind)
    return copier(value) if copier else value


def hash_tree(value: object) -> str:
    """Equal states hash alike, whatever objects they share and wherever their files lie."""

    def stand_in(shared: object, plain: Any) -> str:
        return shared.path.name.lower() if isinstance(shared, VehicleType) else _digest(plain)

    return _digest(Flattener(stand_in).flatten(value))


def built(kind: Any, values: dict[str, Any]) -> Any:
    """A dataclass with exactly those values, whatever its own __post_init__ sets."""
    made = kind(**{name: values[name] for name in _init_names(kind) if name in values})
    for name, value in values.items():
        object.__setattr__(made, name, value)
    return made


def columns(rows: Records, prefix: str = "") -> Iterator[tuple[str, Records]]:
    """A view of each field of those rows. Nested ones are named as in "controls.throttle"."""
    for name in rows.dtype.names or ():
        if rows.dtype[name].names:
            yield from columns(rows[name], f"{prefix}{name}.")
        else:
            yield prefix + name, rows[name]


class Flattener:
    """Turns a tree into what JSON can hold. Ways, specs and vehicle types are flattened once each."""

    def __init__(self, stand_in: Callable[[Any, Any], Any]) -> None:
        """`stand_in` is given such an object and its flat form, and returns what to put in its place."""
        self._stand_in = stand_in
        self._seen: dict[object, Any] = {}

    def flatten(self, value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        match value:
            case list() | tuple():
                return [item if type(item) in _PLAIN else self.flatten(item) for item in value]
            case dict():
                return [[self.flatten(key), self.flatten(item)] for key, item in value.items()]
            case set() | frozenset():
                return self.flatten(sorted(value))
            case Enum():
                return value.name
            case np.generic():
                return value.item()
            case np.ndarray():
                return _flat_array(value)
            case Way() | TrainSpec() | VehicleType():
                if value not in self._seen:
                    self._seen[value] = self._stand_in(value, self._flat_shared(value))
                return self._seen[value]
        kind: type = type(value)
        return {"@": kind.__name__} | {name: self.flatten(getattr(value, name)) for name in _names(kind)}

    def _flat_shared(self, value: Way | TrainSpec | VehicleType) -> Any:
        if isinstance(value, Way):
            steps = [int(step.node if step.forward else -step.node) for step in value.steps]
            return {"steps": steps, "start_m": value.bounds_m[0]}
        if isinstance(value, TrainSpec):
            return {"vehicles": self.flatten(value.vehicles), "lead": value.lead, "rear_cab": value.rear_cab}
        return {"length_m": value.file.wagon.size_m[2], "is_engine": value.file.engine is not None}


def _flat_array(array: Records) -> dict[str, Any]:
    flat: dict[str, Any] = {"shape": array.shape, "frozen": not array.flags.writeable}
    if array.dtype.names is None:
        return flat | {"type": array.dtype.name, "values": array.ravel().tolist()}
    # Fields that hold only zeros are left out, but not a negative zero.
    named = {name: column.tolist() for name, column in columns(array) if column.tobytes().strip(b"\0")}
    return flat | {"type": _RECORD_NAMES[array.dtype], "fields": named}


def _digest(plain: object) -> str:
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()


@cache
def _names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


@cache
def _init_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if field.init)


@cache
def _copier(kind: Any) -> Callable[[Any], Any] | None:
    if issubclass(kind, list):
        return _copy_list
    if issubclass(kind, dict):
        return _copy_dict
    if issubclass(kind, set):
        return set.copy
    if issubclass(kind, np.ndarray):
        return lambda array: array.copy() if array.flags.writeable else array
    if is_dataclass(kind) and not vars(kind)["__dataclass_params__"].frozen:
        return _copy_dataclass
    return None


def _copy_list(items: list[Any]) -> list[Any]:
    return list(map(copy_tree, items) if any(map(_copier, set(map(type, items)))) else items)


def _copy_dict(items: dict[Any, Any]) -> dict[Any, Any]:
    copied = copy.copy(items)
    copied.update(zip(items, _copy_list(list(items.values())), strict=True))
    return copied


def _copy_dataclass(value: Any) -> Any:
    kind: type = type(value)
    return built(kind, {name: copy_tree(getattr(value, name)) for name in _names(kind)})
