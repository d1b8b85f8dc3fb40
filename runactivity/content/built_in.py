"""The built-in content: installs that are written into the user's cache when they are first needed."""

import json
import os
import shutil
import tempfile
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from runactivity.content.progress import working
from runactivity.fingerprint import source_fingerprint
from runactivity.folders import cache_folder
from runactivity.locks import locked

STAND_IN_CONSIST = "Diesel unit"
_STALE_AFTER_S = 7 * 86_400
_MANIFEST = ".files.json"
_whole: set[Path] = set()


def common_install() -> Path:
    """The trains' figures, and textures to fall back on. Someone else's route needs only this."""
    return _built("assets.common", "Building the trains")


def route_install() -> Path:
    return _built("assets.route.steps", "Building the route")


def sound_install() -> Path:
    """Synthesised sounds, for the built-in trains and in place of missing ones."""
    return _built("assets.sounds.steps", "Making the sounds")


def on_demand() -> dict[str, list[str]]:
    """The built-in vehicles' shapes and cabs, by their names in the vehicles' folder: the builder and part of each."""
    return json.loads((common_install() / ".on-demand.json").read_bytes())


def made_on_demand(name: str) -> Path | None:
    """One of those files. It lies in a folder of its own, with what it needs."""
    recipe = on_demand().get(name)
    return _built(recipe[0], "", recipe[1]) / name if recipe else None


def is_built_in(path: Path) -> bool:
    return path.is_relative_to(cache_folder() / "built-in")


def first_activity() -> Path:
    return min(route_install().glob("ROUTES/*/ACTIVITIES/*.act"))


def _built(builder: str, description: str, *part: str) -> Path:
    """Built aside and renamed into place, by one process at a time. One that has been damaged is built again."""
    parent = cache_folder() / "built-in" / "-".join([builder.split(".")[1], *part])
    install = parent / source_fingerprint(builder)
    if install not in _whole and not _is_whole(install):
        parent.mkdir(parents=True, exist_ok=True)
        with locked(install):
            if not _is_whole(install):
                _clear_out(parent, install)
                _build(builder, description, install, *part)
    _whole.add(install)
    return install


def _build(builder: str, description: str, install: Path, *part: str) -> None:
    from concurrent.futures import ThreadPoolExecutor

    staging = Path(tempfile.mkdtemp(dir=install.parent, prefix=f"{install.name}."))
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        steps = [pool.submit(step) for step in import_module(builder).build_steps(staging, *part)]
        for step in working(steps, description) if description else steps:
            step.result()
        names = [file.relative_to(staging).as_posix() for file in staging.rglob("*") if file.is_file()]
        (staging / _MANIFEST).write_text(json.dumps({name: _version(staging, name) for name in names}))
        staging.rename(install)
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(staging, ignore_errors=True)


def _is_whole(install: Path) -> bool:
    try:
        listed = json.loads((install / _MANIFEST).read_bytes())
        return bool(listed) and all(_version(install, name) == version for name, version in listed.items())
    except (OSError, ValueError, AttributeError):
        return False


def _version(install: Path, name: str) -> list[int]:
    status = os.stat(f"{install}/{name}")  # noqa: PTH116 (a Path for each of hundreds is slow)
    return [status.st_size, status.st_mtime_ns]


def _clear_out(parent: Path, damaged: Path) -> None:
    """Other releases' builds go too, and those that were killed. A recent one may still be in use."""
    shutil.rmtree(damaged, ignore_errors=True)
    for old in parent.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _STALE_AFTER_S:
                shutil.rmtree(old) if old.is_dir() else old.unlink()
