import os
import subprocess
import sys

import pytest

from runactivity import warm_up
from runactivity.locks import locked
from tests.support.kernel_list import A_DRAWN_RUN, kernels_used_by

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "NUMBA_DISABLE_JIT" in os.environ, reason="needs a cache of its own"
)


def test_a_run_needs_only_kernels_that_are_compiled_ahead():
    used = kernels_used_by([*A_DRAWN_RUN, "--duration", "1"])

    unlisted = [kernel for kernel, arguments in used if warm_up.kernel_arguments().get(kernel) != arguments]
    assert len(used) > 10
    assert not unlisted, "Run `python -m tests.support.kernel_list`"


def test_a_compiler_leaves_alone_a_kernel_that_another_is_compiling(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    last = list(warm_up.kernel_arguments())[-1]

    with locked(warm_up.folder_of(warm_up.PHYSICS)):
        command = [sys.executable, "-m", warm_up.COMPILER, warm_up.PHYSICS, last]
        shares = subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert shares.split() == ["0.5", "1.0"]
    assert (warm_up.is_compiled(warm_up.PHYSICS), warm_up.is_compiled(last)) == (False, True)
