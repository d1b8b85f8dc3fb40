"""`./run bench [NAME ...]` prints Highball's figures beside Open Rails' and the targets."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.figures import Table

GROUPS = [path.stem for path in sorted(Path(__file__).parent.glob("*.py")) if "\ndef measure(" in path.read_text()]


def content_folder():
    if folder := os.environ.get("HIGHBALL_TEST_CONTENT"):
        return Path(folder)
    unpack = Path(__file__).parents[3] / "shared/content/unpack"
    if not unpack.exists():
        sys.exit("Set HIGHBALL_TEST_CONTENT to the install that holds Reda-Hel.")
    return Path(subprocess.check_output(["bash", unpack], text=True).strip())


if unknown := set(sys.argv[1:]) - set(GROUPS):
    sys.exit(f"There is no benchmark {unknown.pop()}; choose from {', '.join(GROUPS)}.")
content, table = content_folder(), Table()
for name in sys.argv[1:] or GROUPS:
    import_module(f"tests.benchmarks.{name}").measure(table, content)
