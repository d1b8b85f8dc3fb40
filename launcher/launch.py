"""The launcher's two jobs: reporting the checks, and starting the menu."""

import subprocess
import sys

from launcher.checks import check_all, has_display


def doctor() -> int:
    findings = check_all()
    print(*(f"{finding.level}: {finding.text}" for finding in findings), sep="\n")
    return int(any(finding.level == "missing" for finding in findings))


def launch() -> int:
    """Starts the menu and leaves it running."""
    faults = [finding for finding in check_all() if finding.level != "ok"]
    for fault in faults:
        print(f"{fault.level}: {fault.text}", file=sys.stderr)
    if not has_display() or any(fault.level == "missing" for fault in faults):
        return 2
    nowhere = subprocess.DEVNULL
    subprocess.Popen(
        [sys.executable, "-P", "-m", "menu"], stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )
    return 0
