"""The launcher's two jobs: reporting the checks, and starting the menu."""

import subprocess
import sys

from launcher.checks import Finding, check_all, check_installed, has_display, probe

_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # On Windows, so that it outlives the terminal.


def doctor() -> int:
    findings = check_all()
    print(*(f"{finding.level}: {finding.text}" for finding in findings), sep="\n")
    return int(any(finding.level == "missing" for finding in findings))


def launch() -> int:
    """Starts the menu and leaves it running. The drivers are tried while it opens, since that takes a second."""
    if not _passes(check_installed()) or not has_display():
        return 2
    nowhere = subprocess.DEVNULL
    menu = subprocess.Popen(
        [sys.executable, "-P", "-m", "menu"],
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        start_new_session=True,
        creationflags=_NO_CONSOLE,
    )
    if not _passes(list(probe().values())):
        menu.terminate()
        return 2
    if menu.poll():
        print("The menu could not start. `python -m menu` says why.", file=sys.stderr)
        return 2
    return 0


def _passes(findings: list[Finding]) -> bool:
    for finding in findings:
        if finding.level != "ok":
            print(f"{finding.level}: {finding.text}", file=sys.stderr)
    return not any(finding.level == "missing" for finding in findings)
