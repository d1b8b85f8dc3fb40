"""How kernels are compiled and cached, and the array types that they work on."""

from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache, _CacheLocator
from numba.core.runtime import rtsys
from numpy.typing import NDArray

from runactivity.folders import kernel_folder
from runactivity.locks import locked

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bytes: TypeAlias = NDArray[np.uint8]
Records: TypeAlias = NDArray[Any]
Record: TypeAlias = Any

Function = TypeVar("Function", bound=Callable[..., Any])


class Locator(_CacheLocator):
    """The folder's name alone tells whether a kernel is stale, so a reinstall or a moved copy compiles nothing."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = str(kernel_folder(function.__module__, function.__name__))

    @classmethod
    def from_function(cls, function: Callable[..., Any], _file: str) -> Self:
        return cls(function)

    def get_cache_path(self) -> str:
        return self._folder

    def get_source_stamp(self) -> None:
        return None

    def get_disambiguator(self) -> str:
        return "kernel"


numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator"


class _ForgivingCache(FunctionCache):
    """A damaged entry is compiled again, and a full disk only means that the result is not kept."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        if found := self._stored(signature, context):
            return found
        with suppress(OSError), locked(Path(self.cache_path)):  # Another process may be compiling it.
            return self._stored(signature, context)
        return None

    def _stored(self, signature: Any, context: Any) -> Any:
        try:
            # numba would first import all that it needs to compile, which is a fifth of a warm start.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(*entry)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the global lock and checks no bounds."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = _ForgivingCache(function)
    return compiled


def subkernel(function: Function) -> Function:
    """Compile a function that only kernels call, and that allocates nothing.

    It needs no Python wrapper and no reference counting, which halves its compile and call time.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return numba.njit(error_model="numpy", **options)(function)


def record(**fields: Any) -> np.dtype[Any]:
    """A row type whose fields read as attributes, inside a kernel or out."""
    # Properties, because numpy's own record class takes ten times as long to find a field.
    named = {name: property(itemgetter(name), _setter(name)) for name in fields if not hasattr(np.void, name)}
    row = type("Row", (np.void,), named)
    return np.dtype((row, list(fields.items())), align=True)


def _setter(name: str) -> Callable[[Record, Any], None]:
    return lambda row, value: row.__setitem__(name, value)
