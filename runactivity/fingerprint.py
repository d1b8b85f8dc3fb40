"""Hashes of our own source, so that a cache goes stale when the code that filled it changes."""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_OWN_IMPORT = re.compile(rb"^\s*from ((?:runactivity|assets)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def source_fingerprint(module: str) -> str:
    """Covers the module and all that it imports from this project, without importing any of it."""
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name], imported = _source_and_imports(name)
            waiting += imported
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()[:16]


@cache
def _source_and_imports(module: str) -> tuple[bytes, list[str]]:
    source = _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    imported = []
    for parent, names in _OWN_IMPORT.findall(source):
        package = parent.decode()
        if _ROOT.joinpath(*package.split(".")).is_dir():
            imported += [f"{package}.{name}" for name in re.findall(r"(\w+)(?:\s+as\s+\w+)?", names.decode())]
        else:
            imported.append(package)
    return source, imported
