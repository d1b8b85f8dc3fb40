"""`python -m runactivity.compiling [KERNEL...]` compiles kernels into the cache, printing the share done after each."""

import gc
import pkgutil
import sys
from contextlib import suppress
from typing import Any

import numba

from runactivity.locks import locked
from runactivity.warm_up import folder_of, is_compiled, kernel_arguments, uncompiled


def load_kernels(package: str) -> None:
    """So that a first call does not hold up the picture, or count as simulating."""
    for kernel in kernel_arguments():
        if kernel.startswith(package):
            _load(kernel)


def compile_kernels(kernels: list[str]) -> None:
    """One that another process is compiling is left to it."""
    for done, kernel in enumerate(kernels, start=1):
        with suppress(TimeoutError), locked(folder_of(kernel), patience_s=0):
            if not is_compiled(kernel):
                _load(kernel)
        print(done / len(kernels), flush=True)


def _load(kernel: str) -> None:
    if not numba.config.DISABLE_JIT:
        pkgutil.resolve_name(kernel).compile(tuple(map(_argument_type, kernel_arguments()[kernel])))


def _argument_type(text: str) -> Any:
    """Such as "numpy:int64", or "numpy:uint8 2 C readonly" for an array."""
    element, *array = text.split()
    kind = numba.from_dtype(pkgutil.resolve_name(element))
    return numba.types.Array(kind, int(array[0]), array[1], readonly="readonly" in array) if array else kind


if __name__ == "__main__":
    gc.disable()  # Collecting takes a tenth of the compiler's time.
    compile_kernels(sys.argv[1:] or uncompiled())
