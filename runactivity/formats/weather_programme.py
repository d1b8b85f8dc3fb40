"""Weather files (.weather-or): JSON that says what the weather does from each time of day."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

from runactivity.formats.cells import clock_time
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.spreadsheet import nearest_names, read_lines

WEATHER_SUFFIXES = (".weather-or", ".weather_or")
_PERCENT, _SHARE = (-1.0, 100.0, 0.0), (-1.0, 1.0, 0.0)
# Each key's least, greatest and default value. A negative percentage or share asks for a random one.
_CLEAR = {
    "Overcast": _PERCENT,
    "OvercastVariation": _PERCENT,
    "OvercastRateOfChange": _SHARE,
    "OvercastVisibility": (1000.0, 60_000.0, 60_000.0),
}
_KEYS = {
    "clear": _CLEAR,
    "precipitation": {
        **_CLEAR,
        **dict.fromkeys(("PrecipitationDensity", "PrecipitationVariation", "PrecipitationRateOfChange"), _SHARE),
        **dict.fromkeys(("OvercastBuildUp", "OvercastDispersion"), _SHARE),
        **dict.fromkeys(("PrecipitationProbability", "OvercastPrecipitationStart"), _PERCENT),
        "PrecipitationSpread": (1.0, 1000.0, 1.0),
        "PrecipitationVisibilityAtMinDensity": (100.0, 60_000.0, 20_000.0),
        "PrecipitationVisibilityAtMaxDensity": (100.0, 60_000.0, 10_000.0),
        "PrecipitationStartPhase": (30.0, 240.0, 60.0),
        "PrecipitationEndPhase": (30.0, 360.0, 60.0),
    },
    "fog": {
        "FogVisibility": (10.0, 20_000.0, 1000.0),
        **dict.fromkeys(("FogSetTime", "FogLiftTime"), (300.0, 3600.0, 300.0)),
        "FogOvercast": _PERCENT,
    },
}
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[\]}])')


@dataclass(frozen=True)
class WeatherPeriod:
    kind: str  # "clear", "precipitation" or "fog".
    start_s: int
    figures: dict[str, float]  # Every key of its kind, as the file spells it.
    is_snow: bool = False


def read_weather_programme(path: Path, problems: Problems) -> list[WeatherPeriod]:
    lines = read_lines(path)
    try:
        content = json.loads(_TRAILING_COMMA.sub(r"\1", "\n".join(lines)), parse_int=float)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = getattr(error, "msg", "it is nested too deeply")
        raise UnusableFile(Where(path, getattr(error, "lineno", None)), f"is not JSON: {cause}") from error
    changes = content.get("Changes") if isinstance(content, dict) else None
    if not isinstance(changes, list):
        raise UnusableFile(path, 'is not a weather file: it has no list of "Changes"')
    starts = iter([number for number, line in enumerate(lines, start=1) for _ in range(line.count("{"))][1:])
    periods = []
    for change in changes:
        where = Where(path, next(starts, None))
        try:
            periods.append(_period(change if isinstance(change, dict) else {}, where, problems))
        except ValueError as error:
            problems.warn(where, f"this change is ignored: {error}")
    return sorted(periods, key=lambda period: period.start_s)


def _period(change: dict[str, object], where: Where, problems: Problems) -> WeatherPeriod:
    given = {key.lower(): value for key, value in change.items()}
    kind, time, falling = (str(given.pop(key, "")).lower() for key in ("type", "time", "precipitationtype"))
    if kind not in _KEYS:
        raise ValueError("its Type is not Clear, Precipitation or Fog")
    try:
        start_s = clock_time(time)
    except ValueError as error:
        raise ValueError(f"its Time '{time[:40]}' {error}") from error
    figures = {}
    for key, (least, greatest, default) in _KEYS[kind].items():
        value = given.pop(key.lower(), default)
        if not isinstance(value, float) or math.isnan(value):
            problems.warn(where, f"{key} is not a number; using {default:g}")
            value = default
        figures[key] = min(max(value, least), greatest)
    for key in given:
        problems.warn(where, f"the key '{key[:60]}' is ignored{nearest_names(key, _KEYS[kind])}")
    return WeatherPeriod(kind, start_s, figures, falling == "snow")
