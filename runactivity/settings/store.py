"""The settings file: JSON that holds a format version and whatever differs from the defaults."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from runactivity.failures import Refusal
from runactivity.folders import settings_folder, write_atomically
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.locks import locked
from runactivity.settings.model import FORMAT_VERSION, Settings


class BadSetting(Refusal):
    pass


def settings_file() -> Path:
    return settings_folder() / "settings.json"


def load_settings(problems: Problems) -> Settings:
    """A bad entry costs that entry alone, and a damaged file gives the defaults."""
    try:
        stored = _read_stored()
    except UnusableFile as error:
        problems.warn(Where(settings_file(), error.problem.line), f"{error.problem.message}; using the defaults")
        return Settings()
    stored.pop("version", None)
    try:
        return Settings(**stored)
    except ValidationError as error:
        for detail in error.errors():
            name = str(detail["loc"][0])
            problems.warn(settings_file(), f"{_complaint(name, detail)}; ignoring it")
            stored.pop(name, None)
        return Settings(**stored)


def change_settings(**changes: Any) -> None:
    with _changing() as stored:
        stored |= changes


def reset_settings(names: Iterable[str]) -> None:
    with _changing() as stored:
        for name in names:
            stored.pop(name, None)


def add_install(folder: Path) -> None:
    with _changing() as stored:
        stored["installs"] = list(dict.fromkeys([*load_settings(Problems()).installs, str(folder)]))


@contextmanager
def _changing() -> Iterator[dict[str, Any]]:
    """Keeps every other entry, known or not. A damaged file is set aside, never overwritten."""
    with locked(settings_file()):
        try:
            stored = _read_stored()
        except UnusableFile:
            settings_file().replace(settings_file().with_suffix(".damaged"))
            stored = {}
        yield stored
        write_atomically(settings_file(), json.dumps({"version": FORMAT_VERSION} | stored, indent=2) + "\n")


def with_overrides(settings: Settings, assignments: Iterable[str]) -> Settings:
    """Applies KEY=VALUE texts, in which KEY may be `keys.ACTION`. Commas separate the items of a list."""
    values = settings.model_dump()
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        name = name.lower().replace("-", "_")
        if not equals:
            raise BadSetting(f"--set needs KEY=VALUE, not '{assignment}'")
        table, _, action = name.partition(".")
        if action and isinstance(values.get(table), dict):
            values[table][action] = value
        elif isinstance(values.get(name), list):
            values[name] = [item for part in value.strip("[]").split(",") if (item := part.strip().strip("\"'"))]
        else:
            is_free_text = name in Settings.model_fields and Settings.model_fields[name].annotation is str
            values[name] = value if is_free_text else value.lower()
    try:
        return Settings(**values)
    except ValidationError as error:
        detail = error.errors()[0]
        raise BadSetting(_complaint(str(detail["loc"][0]), detail)) from error


def _complaint(name: str, detail: Any) -> str:
    if name in Settings.model_fields:
        return f"{name}: {detail['msg'].replace('Input', repr(detail['input']))}"
    nearest = get_close_matches(name, Settings.model_fields, n=1)
    return f"there is no setting '{name}'" + "".join(f" (the nearest is {near})" for near in nearest)


def _read_stored() -> dict[str, Any]:
    path = settings_file()
    try:
        stored = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise UnusableFile(Where(path, getattr(error, "lineno", None)), "cannot be read as JSON") from error
    if not isinstance(stored, dict):
        raise UnusableFile(path, "does not hold settings")
    return stored
