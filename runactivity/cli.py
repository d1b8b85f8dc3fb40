"""The `run` command. It imports nothing heavy until it runs."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from runactivity.reports.summary import printable
from runactivity.request import RunRequest

CANNOT_START = 2
PICTURE_SUFFIXES = ("", ".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tga", ".tif", ".tiff", ".webp")
SEASONS, WEATHERS = ("spring", "summer", "autumn", "winter"), ("clear", "snow", "rain")
Installs = Annotated[
    list[Path] | None,
    typer.Option("--install", metavar="DIR", exists=True, file_okay=False, help="Another install to search."),
]
CameraName = StrEnum("CameraName", ["cab", "front", "rear", "trackside", "passenger", "free"])


def new_app(help_text: str | None = None) -> typer.Typer:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name from content may not fit the terminal's encoding.
    return typer.Typer(help=help_text, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@contextmanager
def errors_as_one_line() -> Iterator[None]:
    """Whatever stops a command, on any thread, reaches the user as one sentence and status 2."""
    try:
        yield
    except (typer.Exit, typer.BadParameter, BrokenPipeError):  # Typer ends these as a terminal expects.
        raise
    except Exception as error:
        from runactivity.failures import Refusal, sentence_for

        print(printable(sentence_for(error)), file=sys.stderr)
        raise typer.Exit(error.status if isinstance(error, Refusal) else CANNOT_START) from error


def _numbers(text: str, pattern: str, option: str, example: str) -> list[float]:
    if not (match := re.fullmatch(pattern, text.strip().lower().replace(" ", ""))):
        raise typer.BadParameter(f"'{text}' is not like {example}", param_hint=option)
    return [float(number or 0) for number in match.groups()]


def _choice(text: str, names: tuple[str, ...], option: str) -> int:
    choices = {name: number for number, name in enumerate(names)} | {
        str(number): number for number in range(len(names))
    }
    if (name := text.strip().lower().replace("fall", "autumn")) not in choices:
        raise typer.BadParameter(f"'{text}' is not one of {', '.join(names)}", param_hint=option)
    return choices[name]


def _check_together(request: RunRequest, observe: bool) -> None:
    starts = (request.activity, request.path, request.timetable, request.resume, request.replay)
    if request.path and not request.consist:
        raise typer.BadParameter("give --consist with --path")
    if request.consist and (observe or request.career or not (request.path or request.activity or request.timetable)):
        raise typer.BadParameter("--consist goes with --path, an activity or --train, and not with a career")
    if sum(start is not None for start in starts) > 1:
        raise typer.BadParameter("give only one of an activity, --path, --timetable, --resume and --replay")
    if (request.train is not None) + observe != (request.timetable is not None):
        raise typer.BadParameter("give --timetable with either --train or --observe")
    if len({part is None for part in (request.career, request.company, request.fleet_train)}) > 1:
        raise typer.BadParameter("give --career, --company and --with together")
    if request.career and (observe or request.path or request.resume or request.replay):
        raise typer.BadParameter("a career run is a new run of an activity or of a timetable's train")


def _check_outputs(request: RunRequest) -> None:
    if any(file.suffix.lower() not in (".json", ".html", ".htm", ".csv") for file in request.reports):
        raise typer.BadParameter("the file's name must end in .json, .html or .csv", param_hint="--report")
    if request.screenshot and request.screenshot.suffix.lower() not in PICTURE_SUFFIXES:
        raise typer.BadParameter("the file's name must end in .png or .jpg", param_hint="--screenshot")
    if request.save and request.save.exists() and not request.save.is_file():
        raise typer.BadParameter(f"{request.save} is not an ordinary file", param_hint="--save")
    outputs = [file for file in (request.log, request.screenshot, request.save, *request.reports) if file]
    inputs = [request.activity, request.path, request.consist, request.timetable, request.script]
    for file in outputs:
        saves = () if file is request.save else (request.resume, request.replay)  # A save may be renewed.
        if [os.path.realpath(each) for each in (*outputs, *inputs, *saves) if each].count(os.path.realpath(file)) > 1:
            raise typer.BadParameter(f"{file} is named twice, and one use would overwrite the other")
        if not file.absolute().parent.is_dir():
            raise typer.BadParameter(f"there is no folder to write {file} in")
        if file.is_dir():
            raise typer.BadParameter(f"{file} is a folder; name a file to write")


def _warn_of_unused(context: typer.Context, request: RunRequest) -> None:
    unused: tuple[str, ...]
    if request.resume or request.replay:
        unused, why = ("time", "season", "weather", "date", "tables", "seed"), "a save keeps its own"
    elif request.timetable:
        unused, why = ("time",), "a timetable sets its own"
    elif request.path:
        return
    else:
        unused, why = ("time", "season", "weather"), "an activity sets its own"
    for name in unused:
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
            print(f"--{name} is ignored: {why}.", file=sys.stderr)


def run(
    context: typer.Context,
    activity: Annotated[
        Path | None, typer.Argument(help="An .act file. The default is the first built-in one.")
    ] = None,
    path: Annotated[Path | None, typer.Option(help="Explore along this .pat file.")] = None,
    consist: Annotated[
        Path | None, typer.Option(help="The .con file to explore with, or to drive in place of the booked train.")
    ] = None,
    time: Annotated[str, typer.Option(metavar="HH:MM", help="When exploring starts.")] = "12:00",
    season: Annotated[str, typer.Option(help=f"Without an activity: {', '.join(SEASONS)}.")] = "summer",
    weather: Annotated[str, typer.Option(help=f"{', '.join(WEATHERS)}, or a timetable's weather file.")] = "clear",
    timetable: Annotated[Path | None, typer.Option(help="Run this .timetable-or file or list of them.")] = None,
    train: Annotated[str | None, typer.Option(metavar="NAME", help="The timetable's train to drive.")] = None,
    observe: Annotated[bool, typer.Option("--observe", help="Watch the timetable from midnight.")] = False,
    date: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y"], metavar="YYYY-MM-DD", help="The default is today."),
    ] = None,
    tables: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of stabled trains' tables.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="For whatever is left to chance.")] = 0,
    resume: Annotated[Path | None, typer.Option(metavar="SAVE", help="Go on from a save.")] = None,
    replay: Annotated[Path | None, typer.Option(metavar="SAVE", help="Run a save again from its start.")] = None,
    career: Annotated[str | None, typer.Option(help="Drive for money in this career.")] = None,
    company: Annotated[str | None, typer.Option(help="The career's company to drive for.")] = None,
    with_: Annotated[str | None, typer.Option("--with", metavar="TRAIN_ID", help="The company's train.")] = None,
    install: Installs = None,
    headless: Annotated[bool, typer.Option("--headless", help="No window or sound, as fast as it goes.")] = False,
    offscreen: Annotated[
        bool, typer.Option("--offscreen", help="Draw and play sound in real time, with no display.")
    ] = False,
    autopilot: Annotated[bool, typer.Option("--autopilot", help="The computer drives.")] = False,
    script: Annotated[Path | None, typer.Option(help="Levers from a CSV file of time_s,control,value.")] = None,
    duration: Annotated[
        float | None, typer.Option(min=0, max=1e9, help="Stop after this many simulated seconds.")
    ] = None,
    save: Annotated[Path | None, typer.Option(help="Save to this file when the run ends.")] = None,
    log: Annotated[Path | None, typer.Option(help="Write a CSV row each second.")] = None,
    report: Annotated[
        list[Path] | None, typer.Option(help="Write the run report to this .json, .html or .csv file.")
    ] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Save the last frame, with all its scenery.")] = None,
    camera: Annotated[CameraName | None, typer.Option(case_sensitive=False, help="The view to start in.")] = None,
    at: Annotated[str | None, typer.Option(metavar="TILE_X,TILE_Z,X,Z", help="Put the free camera there.")] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="The picture's size in pixels.")] = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a setting for this run.")
    ] = None,
) -> None:
    """Drive an activity or a timetable's train, go on from a save, or explore a path."""
    hours, minutes, seconds = map(
        int, _numbers(time, r"([01]?\d|2[0-3])(?:[:.]([0-5]\d))?(?::([0-5]\d))?", "--time", "14:30")
    )
    overrides = list(set_ or ())
    if timetable and weather.strip().lower() not in (*WEATHERS, "0", "1", "2"):
        overrides, weather = [*overrides, f"weather_file={weather}"], "clear"
    if size:
        width, height = _numbers(size, r"(\d+)[x*,](\d+)", "--size", "1280x720")
        overrides += [f"window_width={width:.0f}", f"window_height={height:.0f}"]
    place = at and _numbers(at, ",".join([r"([-+]?\d{1,5}(?:\.\d*)?)"] * 4), "--at", "-5383,15065,812,118")
    request = RunRequest(
        activity=activity,
        path=path,
        consist=consist,
        time=(hours, minutes, seconds),
        season=_choice(season, SEASONS, "--season"),
        weather=_choice(weather, WEATHERS, "--weather"),
        timetable=timetable,
        train=train,
        day=date.date() if date else None,
        tables=tables,
        seed=seed,
        resume=resume,
        replay=replay,
        career=career,
        company=company,
        fleet_train=with_,
        save=save,
        installs=tuple(install or ()),
        overrides=tuple(overrides),
        headless=headless,
        offscreen=offscreen,
        autopilot=autopilot,
        script=script,
        duration_s=duration,
        log=log,
        reports=tuple(report or ()),
        screenshot=screenshot,
        camera=camera.value if camera else None,
        at=(place[0], place[1], place[2], place[3]) if place else None,
    )
    _check_together(request, observe)
    _check_outputs(request)
    _warn_of_unused(context, request)
    with errors_as_one_line():
        from runactivity.running import Run

        raise typer.Exit(Run(request).carry_out())
