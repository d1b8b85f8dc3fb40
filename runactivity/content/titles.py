"""The name and description that a file goes by in a list."""

from pathlib import Path
from typing import Any

from runactivity.content.textures import Season, Weather
from runactivity.formats.activity import read_activity
from runactivity.formats.consist import read_consist_name
from runactivity.formats.path import read_path
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.route import read_route
from runactivity.formats.timetable import read_timetable
from runactivity.formats.units import hours_and_minutes

_DOT = "  ·  "


def title_of(file: Path) -> list[Any]:
    """Its name, description, facts, and the same of its trains. For an unusable file: None, and what is wrong."""
    try:
        name, *rest = _read(file, Problems())
    except UnusableFile as error:
        return [None, error.problem.message]
    return [" ".join(name.split()) or file.stem, *rest]


def _read(file: Path, problems: Problems) -> tuple[Any, ...]:
    match file.suffix.lower():
        case ".con":
            return (read_consist_name(file, problems),)
        case ".trk":
            route = read_route(file, problems)
            return route.name, route.description.strip()
        case ".act":
            header = read_activity(file, problems).header
            hours, minutes = header.duration
            conditions = Season(header.season).name.title(), Weather(header.weather).name.title()
            length = [f"{60 * hours + minutes} min"] if hours or minutes else []
            facts = _DOT.join([hours_and_minutes(header.start_s), *conditions, *length])
            texts = dict.fromkeys(text.strip() for text in (header.description, header.briefing))
            return header.name, "\n\n".join(text for text in texts if text and text != header.name.strip()), facts
        case ".pat":
            path = read_path(file, problems)
            ends = " to ".join(filter(None, (path.start_name.strip(), path.end_name.strip())))
            return path.name, "", ends * (ends != path.name.strip())
    timetable = read_timetable(file, problems)
    trains = [
        (train.name, train.briefing or timetable.briefing, f"{hours_and_minutes(train.start_s)}{_DOT}{train.path}")
        for train in timetable.trains
        if train.start_s is not None and "$static" not in train.name.lower()
    ]
    return timetable.name, timetable.briefing, f"{len(trains)} trains", trains
