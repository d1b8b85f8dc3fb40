"""The built-in install, which is written into the user's cache when it is first needed."""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from runactivity.content.progress import working
from runactivity.fingerprint import source_fingerprint
from runactivity.folders import cache_folder


def built_in_install() -> Path:
    """Built aside and renamed into place, so it is either whole or absent, whoever else is building."""
    parent = cache_folder() / "built-in"
    install = parent / source_fingerprint("assets.build")
    if not install.is_dir():
        from assets.build import build_steps

        parent.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(dir=parent, prefix=f"{install.name}."))
        try:
            with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
                for step in working([pool.submit(step) for step in build_steps(staging)], "Building the route and trains"):
                    step.result()
            staging.rename(install)
        except OSError:
            if not install.is_dir():
                raise
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    return install


def first_activity(install: Path) -> Path:
    return min(install.glob("ROUTES/*/ACTIVITIES/*.act"))
