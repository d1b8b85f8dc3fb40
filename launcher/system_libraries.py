"""The system libraries that Highball needs on Linux. `run` uses this before anything is installed."""

import ctypes
import platform
import sys
from typing import NamedTuple


class Library(NamedTuple):
    file: str
    debian_package: str
    purpose: str


_QT = "the menu"
LIBRARIES = (
    Library("libGL.so.1", "libgl1", "OpenGL"),
    Library("libEGL.so.1", "libegl1", "OpenGL"),
    Library("libOpenGL.so.0", "libopengl0", "OpenGL"),
    Library("libopenal.so.1", "libopenal1", "sound"),
    Library("libdbus-1.so.3", "libdbus-1-3", _QT),
    Library("libfontconfig.so.1", "libfontconfig1", _QT),
    Library("libglib-2.0.so.0", "libglib2.0-0", _QT),
    Library("libX11-xcb.so.1", "libx11-xcb1", _QT),
    Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", _QT),
    Library("libxcb-cursor.so.0", "libxcb-cursor0", _QT),
    Library("libxcb-icccm.so.4", "libxcb-icccm4", _QT),
    Library("libxcb-image.so.0", "libxcb-image0", _QT),
    Library("libxcb-keysyms.so.1", "libxcb-keysyms1", _QT),
    Library("libxcb-randr.so.0", "libxcb-randr0", _QT),
    Library("libxcb-render-util.so.0", "libxcb-render-util0", _QT),
    Library("libxcb-shape.so.0", "libxcb-shape0", _QT),
    Library("libxcb-sync.so.1", "libxcb-sync1", _QT),
    Library("libxcb-xfixes.so.0", "libxcb-xfixes0", _QT),
    Library("libxcb-xkb.so.1", "libxcb-xkb1", _QT),
)


def missing_libraries() -> list[Library]:
    return [library for library in LIBRARIES if sys.platform == "linux" and not _loads(library.file)]


def uses_apt() -> bool:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return False
    return bool({"debian", "ubuntu"} & {release["ID"], *release.get("ID_LIKE", "").split()})


def advice(library: Library) -> str:
    how = (
        f"sudo apt-get install {library.debian_package}"
        if uses_apt()
        else f"install the package that provides it (Debian calls it {library.debian_package})"
    )
    return f"{library.file}, needed for {library.purpose}, is missing: {how}"


def _loads(file: str) -> bool:
    try:
        ctypes.CDLL(file)
    except OSError:
        return False
    return True
