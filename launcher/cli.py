"""The commands of `highball`. Each imports what it needs when it runs."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from launcher import fleet
from launcher.options import AsJson, all_installs
from runactivity.cli import Installs, errors_as_one_line, new_app, run
from runactivity.formats.problems import Problems
from runactivity.reports.summary import printable, problem_lines

app = new_app("Highball, a train simulator. With no command it opens the menu.")
app.command()(run)
app.add_typer(fleet.app, name="fleet")


@app.command()
def doctor() -> None:
    """Check that this computer has what Highball needs."""
    from launcher import launch

    raise typer.Exit(launch.doctor())


@app.command()
def desktop(remove: Annotated[bool, typer.Option("--remove", help="Take it out again.")] = False) -> None:
    """Put Highball in the desktop's list of applications (Linux)."""
    with errors_as_one_line():
        from launcher.desktop import add_to_desktop, remove_from_desktop

        if remove:
            remove_from_desktop()
        else:
            print(f"Wrote {add_to_desktop()}.")


@app.command("list")
def list_content(install: Installs = None, as_json: AsJson = False) -> None:
    """List routes, activities, paths, timetables and consists."""
    with errors_as_one_line():
        from runactivity.content import catalogue, listing

        problems = Problems()
        found = catalogue.scan(all_installs(install, problems), problems)
        _print(listing.as_json(found), listing.as_lines(found), as_json, problems)


@app.command()
def inspect(
    path: Annotated[Path, typer.Argument(help="A route's folder, or a file.")],
    install: Installs = None,
    as_json: AsJson = False,
) -> None:
    """Show what Highball reads from a route or a file."""
    with errors_as_one_line():
        from runactivity.reports import inspection

        problems = Problems()
        figures = inspection.inspect(path, all_installs(install, problems), problems)
        _print(figures, _outline(figures), as_json, problems)


@app.command()
def check(
    path: Annotated[Path, typer.Argument(help="A route's folder, an install, or a file.")],
    install: Installs = None,
    everything: Annotated[bool, typer.Option("--all", help="List every problem, not a few of each kind.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find every problem in a route, an install or a file."""
    with errors_as_one_line():
        from runactivity.checking import causes
        from runactivity.checking.walk import check_all

        findings = check_all(path, all_installs(install, Problems()))
        found, files = causes.causes_of(findings), len({each.file for each in findings})
        if as_json:
            print(json.dumps({"files": files, "problems": list(causes.as_json(found))}))
        else:
            print(*map(printable, causes.as_lines(found, everything)), causes.verdict(found, files), sep="\n")
        raise typer.Exit(int(any(cause.severity == "error" for cause in found)))


@app.command("import")
def import_content(
    source: Annotated[Path, typer.Argument(help="A folder, a .zip or an .apk.")],
    into: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The install. The default is Highball's own.")
    ] = None,
    route: Annotated[Path | None, typer.Option(metavar="DIR", help="The route that activities are for.")] = None,
    replace: Annotated[
        bool | None, typer.Option("--replace/--keep", help="What to do with files that are there and differ.")
    ] = None,
) -> None:
    """Copy routes, trains or activities into an install."""
    with errors_as_one_line():
        from runactivity.content.importing import import_package
        from runactivity.settings.store import add_install

        imported = import_package(source, into, all_installs(None, Problems()), route, replace)
        add_install(imported.install)
        print(printable(str(imported)))


def _print(figures: dict[str, Any], lines: Iterable[str], as_json: bool, problems: Problems) -> None:
    print(json.dumps(figures) if as_json else "\n".join(map(printable, lines)))
    for line in problem_lines(problems):
        print(line, file=sys.stderr)


def _outline(figures: dict[str, Any]) -> Iterator[str]:
    """A line for each figure, and for each record of a list."""
    for key, value in figures.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield f"{key}:"
            yield from (f"  {_flat(record)}" for record in value)
        else:
            yield f"{key}: {_flat(value) if isinstance(value, dict) else value}"


def _flat(record: dict[str, Any]) -> str:
    """Its lists are only in the JSON."""
    return ", ".join(f"{key} {value}" for key, value in record.items() if not isinstance(value, list))
