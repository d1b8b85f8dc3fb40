"""The built-in content: two installs that are written into the user's cache when they are first needed."""

import os
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from runactivity.content.progress import working
from runactivity.fingerprint import source_fingerprint
from runactivity.folders import cache_folder

STAND_IN_CONSIST = "Diesel unit"
_STALE_AFTER_S = 7 * 86_400


def common_install() -> Path:
    """The trains, and textures to fall back on. Someone else's route needs only this."""
    return _built("assets.common", "Building the trains")


def route_install() -> Path:
    return _built("assets.route.steps", "Building the route")


def sound_install() -> Path:
    """Synthesised sounds, for the built-in trains and in place of missing ones."""
    return _built("assets.sounds.steps", "Making the sounds")


def first_activity() -> Path:
    return min(route_install().glob("ROUTES/*/ACTIVITIES/*.act"))


def _built(builder: str, description: str) -> Path:
    """Built aside and renamed into place, so it is either whole or absent, whoever else is building."""
    parent = cache_folder() / "built-in" / builder.split(".")[1]
    install = parent / source_fingerprint(builder)
    if install.is_dir():
        return install
    parent.mkdir(parents=True, exist_ok=True)
    _clear_out(parent)
    staging = Path(tempfile.mkdtemp(dir=parent, prefix=f"{install.name}."))
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        for step in working([pool.submit(step) for step in import_module(builder).build_steps(staging)], description):
            step.result()
        staging.rename(install)
    except OSError:
        if not install.is_dir():
            raise
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(staging, ignore_errors=True)
    return install


def _clear_out(parent: Path) -> None:
    """Other releases' builds, and those that were killed. A recent one may still be in use."""
    for old in parent.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _STALE_AFTER_S:
                shutil.rmtree(old)
