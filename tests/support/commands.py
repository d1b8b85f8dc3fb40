"""Running `highball` as a user does."""

import json
import os
import subprocess
import sys
from pathlib import Path

HIGHBALL = str(Path(sys.executable).with_name("highball"))


def highball(*arguments, timeout=300, **environment):
    command = [HIGHBALL, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, env=os.environ | environment)


def report_of(folder, *arguments, **environment):
    result = highball("run", *arguments, "--report", folder / "report.json", **environment)
    assert result.returncode == 0, result.stderr
    return json.loads((folder / "report.json").read_text())


def assert_refused(result, *named):
    """One sentence that names the cause, status 2, and no traceback."""
    assert result.returncode == 2
    assert len(result.stderr.strip().splitlines()) == 1, result.stderr
    assert all(name in result.stderr for name in named), result.stderr
