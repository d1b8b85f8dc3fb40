"""`python -m tests.support.kernel_list` renews runactivity/kernels.json, from the types that real commands pass."""

import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import numba
import numpy as np
from numba.np.numpy_support import as_dtype

from runactivity import jit, warm_up

A_DRAWN_RUN = ["launcher", "run", "--offscreen", "--autopilot", "--size", "160x120"]


def kernels_used_by(command):
    """Each kernel with its arguments, in the order of first use. The command is a module and its arguments."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "kernels")
        log.touch()
        watched = [sys.executable, "-m", __spec__.name, log, *command]
        subprocess.run(watched, env=os.environ | {"ALSOFT_DRIVERS": "null"}, capture_output=True, check=True)
        used = [tuple(json.loads(line)) for line in log.read_text().splitlines()]
    return [each for each in used if not each[0].startswith("assets.")]  # Those run once, as content is built.


def _name_of(element):
    if not isinstance(element, numba.types.Record):
        return f"numpy:{as_dtype(element).name}"
    return next(
        f"{module}:{name}"
        for module in list(sys.modules)  # A module is listed as its import ends, so before those that import it.
        if module.startswith(("runactivity", "assets"))
        for name, value in vars(sys.modules[module]).items()
        if isinstance(value, np.dtype) and value.names == tuple(element.fields) and numba.from_dtype(value) == element
    )


def _text_of(kind):
    if isinstance(kind, numba.types.Array):
        return f"{_name_of(kind.dtype)} {kind.ndim} {kind.layout}" + " readonly" * (not kind.mutable)
    return _name_of(kind)


def _watch(log, module, *arguments):
    load = jit._ForgivingCache.load_overload

    def noted(cache, signature, context):
        kernel = f"{cache._py_func.__module__}:{cache._py_func.__name__}"
        with Path(log).open("a") as file:
            print(json.dumps([kernel, list(map(_text_of, signature))]), file=file)
        return load(cache, signature, context)

    jit._ForgivingCache.load_overload, warm_up.uncompiled = noted, lambda *_: []
    import runactivity.compiling

    runactivity.compiling._load = lambda _: None  # What the list says now must not count as used.
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")


def _renew():
    real = min(Path(os.environ["HIGHBALL_TEST_CONTENT"]).glob("ROUTES/Reda-Hel*/ACTIVITIES/*.act"))
    used = [
        each for activity in ([real], []) for each in kernels_used_by([*A_DRAWN_RUN, *activity, "--duration", "20"])
    ]
    listed = dict(used)
    for kernel, arguments in used:
        if arguments != listed[kernel]:
            print(f"{kernel} is compiled for both", arguments, "and", listed[kernel])
    ordered = [warm_up.PHYSICS, *(kernel for kernel in reversed(listed) if kernel != warm_up.PHYSICS)]
    lines = [f"  {json.dumps(kernel)}: {json.dumps(listed[kernel])}" for kernel in ordered]
    warm_up.KERNEL_LIST.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    _watch(*sys.argv[1:]) if sys.argv[1:] else _renew()
