"""Records as plain Python values, which are many times quicker to read than numpy's."""

from collections import namedtuple
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from runactivity.jit import Records


def plain(rows: Records) -> list[Any]:
    return list(map(_maker(rows.dtype), rows.tolist()))


def plain_row(rows: Records, row: int) -> Any:
    return _maker(rows.dtype)(rows.item(row))


@cache
def _maker(kind: np.dtype[Any]) -> Callable[[Any], Any]:
    names = kind.names or ()
    make = partial(tuple.__new__, namedtuple("Row", names))
    nested = [(index, _maker(kind[index])) for index in range(len(names)) if kind[index].names]

    def with_nested(values: Any) -> Any:
        values = list(values)
        for index, inner in nested:
            values[index] = inner(values[index])
        return make(values)

    return with_nested if nested else make
