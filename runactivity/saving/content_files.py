"""How a save names content files and finds them again. It carries the built-in ones, which upgrades change."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePosixPath, PureWindowsPath

from runactivity.content.built_in import common_install, route_install
from runactivity.content.installs import find_file, full_path
from runactivity.content.stamps import SCENERY_FOLDERS
from runactivity.folders import cache_folder, write_atomically

BUILT_IN = "built-in/"
_INSTALLS = {"common": common_install, "route": route_install}
_OPERATING = (".trk", ".tdb", ".dat", ".act", ".srv", ".trf", ".pat", ".con", ".csv", ".stations", "-or", "_or")
_SCENERY = ("world", *SCENERY_FOLDERS)


def name_of(path: Path) -> str:
    """A built-in file is named without its place in the cache, as in built-in/route/GLOBAL/tsection.dat."""
    path, built_in = full_path(path), cache_folder() / BUILT_IN
    if not path.is_relative_to(built_in):
        return str(path)
    install, _, *rest = path.relative_to(built_in).parts
    return "/".join([BUILT_IN + install, *rest])


def carried(paths: Iterable[Path]) -> dict[str, bytes]:
    """Those of the files that are built in, by name."""
    return {name: path.read_bytes() for path in paths if (name := name_of(path)).startswith(BUILT_IN)}


def operating_files(folder: Path) -> Iterator[Path]:
    """All that says how trains run, and none of what only shows them."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name.lower() not in _SCENERY)
        yield from (Path(parent, name) for name in sorted(names) if name.lower().endswith(_OPERATING))


class ContentFinder:
    def __init__(self, files: Mapping[str, bytes], installs: Sequence[Path] = ()) -> None:
        """`files` are those that the save carries. Content that has moved is looked for in `installs`."""
        self._files, self._installs = files, installs
        self._built_in = cache(self._install_with_carried_files)

    def find(self, name: str) -> Path:
        if name.startswith(BUILT_IN):
            install, *rest = _parts(name)
            return self._built_in(install).joinpath(*rest)
        parts = PureWindowsPath(name).parts  # It reads the separators of every system.
        tops = [at for at, part in enumerate(parts) if part.lower() in ("routes", "trains")]
        if Path(name).exists() or not tops:
            return Path(name)
        return find_file(self._installs, *parts[tops[-1] :]) or Path(name)

    def _install_with_carried_files(self, name: str) -> Path:
        """Today's build if it has the same files. If not, a copy of it with the save's files in their place."""
        current = _INSTALLS[name]()
        files = {Path(*parts[1:]): data for file, data in self._files.items() if (parts := _parts(file))[0] == name}
        if all((current / file).is_file() and (current / file).read_bytes() == data for file, data in files.items()):
            return current
        digest = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]
        install = current.with_name(f"{current.name}-{digest}")
        if not install.is_dir():
            with tempfile.TemporaryDirectory(dir=current.parent) as staging:
                draft = shutil.copytree(current, Path(staging, "install"))
                for newer in list(operating_files(draft)) if name == "route" else ():
                    newer.unlink()
                for file, data in files.items():
                    write_atomically(draft / file, data)
                draft.rename(install)
        return install


def _parts(name: str) -> tuple[str, ...]:
    parts = PurePosixPath(name.removeprefix(BUILT_IN)).parts
    if not parts or any(part == ".." or set(part) & set("/\\:\0") for part in parts):
        raise ValueError(f"{name} leads out of its install")
    return parts
