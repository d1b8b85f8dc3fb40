"""What several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from runactivity.formats.problems import Problems

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def all_installs(given: list[Path] | None, problems: Problems) -> list[Path]:
    from runactivity.settings.store import load_settings

    return [*(given or ()), *map(Path, load_settings(problems).installs)]
