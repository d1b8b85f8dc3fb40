"""Hashes of our own source, so that a cache goes stale when the code that filled it changes."""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_OWN_IMPORT = re.compile(rb"from ((?:runactivity|assets)[\w.]*) import (\([^)]*\)|.*)")


@cache
def source_fingerprint(module: str) -> str:
    """Covers the module and all that it imports from this project, without importing any of it."""
    digests: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in digests:
            digests[name], imported = _digest_and_imports(name)
            waiting += imported
    return hashlib.sha256(b"".join(digests[name] for name in sorted(digests))).hexdigest()[:16]


@cache
def _digest_and_imports(module: str) -> tuple[bytes, list[str]]:
    source = (_ROOT / f"{module.replace('.', '/')}.py").read_bytes()
    imported = []
    for found, names in _OWN_IMPORT.findall(source):
        parent = found.decode()
        if members := _modules_in(parent):
            wanted = members & {"__init__", *re.findall(r"\w+", names.decode())}
            imported += [f"{parent}.{name}" for name in wanted]
        else:
            imported.append(parent)
    return hashlib.sha256(source).digest(), imported


@cache
def _modules_in(package: str) -> set[str]:
    """Empty if it is not a package."""
    folder = _ROOT / package.replace(".", "/")
    return {file.stem for file in folder.glob("*.py")} if folder.is_dir() else set()
