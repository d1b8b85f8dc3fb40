import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from runactivity.content import built_in
from runactivity.content.cache_limit import trim_cache


@pytest.fixture
def cache(tmp_path, monkeypatch):
    for module in ("built_in", "cache_limit"):
        monkeypatch.setattr(f"runactivity.content.{module}.cache_folder", lambda: tmp_path)
    return tmp_path


def test_past_the_limit_whole_entries_go_the_longest_unused_first(cache):
    used = {
        "built-in/route/a": 1,
        "kernels/old/a": 2,
        "kernels/old/b": 3,
        "pictures/a": 4,
        "kernels/new/a": 1,
        "kernels/new/b": 5,
    }
    for name, day in used.items():
        (cache / name).parent.mkdir(parents=True, exist_ok=True)
        (cache / name).write_bytes(bytes(100))
        os.utime(cache / name, (day * 86_400, 0))
    trim_cache(450)
    assert [name for name in used if not (cache / name).exists()] == ["kernels/old/a", "kernels/old/b"]


@pytest.mark.parametrize("damage", [os.remove, lambda file: file.write_text("cut")])
def test_damaged_built_in_content_is_built_again(cache, monkeypatch, damage):
    builder = SimpleNamespace(build_steps=lambda install: [lambda: (install / "a.con").write_text("whole")])
    monkeypatch.setattr(built_in, "import_module", lambda _: builder)
    damage(built_in.common_install() / "a.con")
    monkeypatch.setattr(built_in, "_whole", set())  # As in a new process.
    assert (built_in.common_install() / "a.con").read_text() == "whole"


@pytest.mark.skipif(sys.platform != "linux" or "NUMBA_DISABLE_JIT" in os.environ, reason="needs a cache of its own")
def test_a_damaged_kernel_is_compiled_again(tmp_path):
    (tmp_path / "k.py").write_text(
        "from runactivity import jit\njit.kernel_folder = lambda *_: 'kernels'\n"
        "@jit.kernel\ndef f(x): return 2 * x\nprint(f(21))"
    )

    def run():
        return subprocess.run([sys.executable, "k.py"], cwd=tmp_path, capture_output=True, text=True).stdout

    run()
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"junk")
    assert (run(), index.read_bytes() != b"junk") == ("42\n", True)
