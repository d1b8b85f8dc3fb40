"""Whether this computer has what Highball needs."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from typing import Literal, NamedTuple

from launcher.system_libraries import advice, missing_libraries

_PROBE_S = 60
_OPENAL = {"darwin": "brew install openal-soft", "win32": "install OpenAL Soft from openal-soft.org"}


class Finding(NamedTuple):
    level: Literal["ok", "warning", "missing"]
    text: str


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def check_all() -> list[Finding]:
    findings = check_installed()
    if not any(_missing_packages()):
        already_named = {library.purpose for library in missing_libraries()}
        findings += [finding for purpose, finding in probe().items() if purpose not in already_named]
    return findings


def check_installed() -> list[Finding]:
    packages, libraries = list(_missing_packages()), missing_libraries()
    findings = packages or [Finding("ok", "Python packages")]
    findings += [Finding("missing", advice(library)) for library in libraries] or [Finding("ok", "System libraries")]
    if not has_display():
        findings.append(Finding("warning", "There is no X display, so only --headless and --offscreen runs will work"))
    return findings


def _missing_packages() -> Iterator[Finding]:
    for requirement in metadata.requires("highball") or ():
        name = re.split(r"[^\w.-]", requirement)[0]
        try:
            if "extra ==" not in requirement:
                metadata.version(name)
        except metadata.PackageNotFoundError:
            yield Finding("missing", f'The Python package {name} is missing: pip install "{requirement}"')


def probe() -> dict[str, Finding]:
    command = [sys.executable, "-P", "-m", "runactivity.viewer.probe", *([] if has_display() else ["--offscreen"])]
    try:
        output = subprocess.run(command, capture_output=True, timeout=_PROBE_S, check=False).stdout
    except subprocess.TimeoutExpired as error:
        output = error.stdout or b""
    found = {
        key: value for line in output.splitlines() if line.startswith(b"{") for key, value in json.loads(line).items()
    }
    graphics = Finding(
        "missing", "OpenGL 3.3 is not available: install your graphics card's driver, or Mesa (libgl1-mesa-dri)"
    )
    sound = {
        "ok": Finding("ok", "Sound"),
        "no library": Finding("missing", f"OpenAL is missing: {_OPENAL.get(sys.platform, 'install OpenAL Soft')}"),
    }.get(found.get("sound", ""), Finding("warning", "There is no sound device, so the game will be silent"))
    return {"OpenGL": Finding("ok", found["renderer"]) if found.get("renderer") else graphics, "sound": sound}
