"""Highball's entry in a Linux desktop's list of applications."""

import re
import sys
from importlib.resources import files
from pathlib import Path

from runactivity.failures import Refusal
from runactivity.folders import data_folder, write_atomically

_ENTRY = """[Desktop Entry]
Type=Application
Name=Highball
GenericName=Train simulator
Comment=Drive MSTS and Open Rails routes
Exec="{python}" -P -m launcher
Icon=highball
Terminal=false
Categories=Game;Simulation;
Keywords=train;railway;railroad;MSTS;
StartupWMClass=Highball
"""


def add_to_desktop() -> Path:
    entry, icon = _places()
    # The entry's own escapes come on top of those for quoting.
    python = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    write_atomically(icon, files("menu").joinpath("highball.svg").read_bytes())
    write_atomically(entry, _ENTRY.format(python=python))
    return entry


def remove_from_desktop() -> None:
    for file in _places():
        file.unlink(missing_ok=True)


def _places() -> tuple[Path, Path]:
    if sys.platform != "linux":
        raise Refusal("Desktop entries are for Linux")
    shared = data_folder().parent
    return shared / "applications/highball.desktop", shared / "icons/hicolor/scalable/apps/highball.svg"
