"""The name and description that a file goes by in a list."""

from pathlib import Path

from runactivity.content.textures import Season, Weather
from runactivity.formats.activity import read_activity
from runactivity.formats.consist import read_consist_name
from runactivity.formats.path import read_path
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.route import read_route


def title_of(file: Path) -> tuple[str | None, str]:
    """For an unusable file: None, and what is wrong."""
    try:
        name, description = _read(file, Problems())
    except UnusableFile as error:
        return None, error.problem.message
    return name.strip() or file.stem, description.strip()


def _read(file: Path, problems: Problems) -> tuple[str, str]:
    match file.suffix.lower():
        case ".trk":
            route = read_route(file, problems)
            return route.name, route.description
        case ".act":
            header = read_activity(file, problems).header
            hours, minutes = header.duration
            conditions = f"{Season(header.season).name}, {Weather(header.weather).name}".lower()
            hour, minute, _ = header.start_time
            facts = f"Starts at {hour:02}:{minute:02}, {conditions}. About {60 * hours + minutes} minutes."
            texts = dict.fromkeys(text.strip() for text in (facts, header.description, header.briefing))
            return header.name, "\n\n".join(text for text in texts if text and text != header.name.strip())
        case ".pat":
            path = read_path(file, problems)
            return path.name, f"From {path.start_name} to {path.end_name}."
    return read_consist_name(file, problems), ""
