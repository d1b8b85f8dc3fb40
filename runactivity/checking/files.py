"""Which check each kind of file gets."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from runactivity.checking import operations, scenery, stock
from runactivity.checking.findings import Findings, Job, OutsideRoute
from runactivity.content.installs import OVERRIDES
from runactivity.failures import sentence_for
from runactivity.formats.parse import parse
from runactivity.formats.pools import POOL_SUFFIXES, TURNTABLE_SUFFIXES, read_pools
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.scenery_lists import read_board_shapes, read_hazard, read_pole_kinds
from runactivity.formats.shape import read_descriptor
from runactivity.formats.tables import COLUMNS, read_tables
from runactivity.formats.texture import read_texture
from runactivity.formats.timetable import LIST_SUFFIXES, TABLE_SUFFIXES
from runactivity.formats.tsection import read_tsection
from runactivity.formats.turntables import read_turntables
from runactivity.formats.wave import read_wave
from runactivity.formats.weather_programme import WEATHER_SUFFIXES, read_weather_programme

Check = Callable[[Findings], object]


def _reading(read: Callable[[Path, Problems], Any]) -> Check:
    return lambda found: read(found.file, found.problems)


def _with_its_owner(found: Findings) -> None:
    """It is read by the check of the file that it belongs to."""


def _check_table(found: Findings) -> None:
    """Its cells. The names in them are followed from its activity or timetable."""
    if found.file.name.lower() in map(str.lower, COLUMNS):
        read_tables(found.file.parent, found.problems)


_BY_NAME: dict[str, Check] = {
    "ttype.dat": stock.check_track_types,
    "carspawn.dat": scenery.check_road_vehicles,
    "tsection.dat": _reading(read_tsection),
    "turntables.dat": _reading(read_turntables),
    "speedpost.dat": _reading(read_board_shapes),
    "telepole.dat": _reading(read_pole_kinds),
    **dict.fromkeys(("forests.dat", "gantry.dat", "ssource.dat"), _reading(parse)),
}
_BY_SUFFIX: dict[str, Check] = {
    ".trk": operations.check_route,
    **dict.fromkeys((".tdb", ".rdb", ".dat"), operations.check_with_route),
    ".pat": operations.check_path,
    ".srv": operations.check_service,
    ".trf": operations.check_traffic,
    ".act": operations.check_activity,
    **dict.fromkeys((*TABLE_SUFFIXES, *LIST_SUFFIXES), operations.check_timetable),
    **dict.fromkeys((*POOL_SUFFIXES, *TURNTABLE_SUFFIXES), _reading(read_pools)),
    **dict.fromkeys(WEATHER_SUFFIXES, _reading(read_weather_programme)),
    ".w": scenery.check_world,
    ".s": scenery.check_shape,
    ".sd": _reading(read_descriptor),
    ".t": scenery.check_terrain,
    ".env": scenery.check_environment,
    **dict.fromkeys((".ace", ".dds"), lambda found: read_texture(found.file)),
    ".con": stock.check_consist,
    **dict.fromkeys((".eng", ".wag"), stock.check_vehicle),
    ".cvf": stock.check_cab,
    ".sms": stock.check_sound_script,
    ".ws": stock.check_world_sounds,
    ".wav": _reading(read_wave),
    **dict.fromkeys((".stf", ".tit", ".rit", ".ref"), _reading(parse)),
    ".haz": _reading(read_hazard),
    ".csv": _check_table,
    **dict.fromkeys((".raw", ".inc", ".xml"), _with_its_owner),
}
KNOWN_SUFFIXES = frozenset(_BY_SUFFIX)


def check_file(job: Job) -> Findings:
    found, suffix = Findings(job), job.file.suffix.lower()
    check = _BY_NAME.get(job.file.name.lower()) or _BY_SUFFIX.get(suffix, _with_its_owner)
    if job.file.name.lower().startswith("trprofile"):
        check = scenery.check_track_profile
    if suffix in (".act", ".w") and job.file.parent.name.lower() == OVERRIDES.lower():
        check = _reading(parse)  # It holds only additions.
    try:
        check(found)
    except OutsideRoute as error:
        if suffix == ".tdb":
            found.problems.add(UnusableFile(job.file, "its route has no .trk file").problem)
        elif suffix != ".dat":
            found.problems.warn(job.file, error.problem.message)
    except UnusableFile as error:
        found.problems.add(error.problem)
    except Exception as error:  # A fault of ours in one file should not hide the findings in thousands.
        found.problems.add(UnusableFile(job.file, sentence_for(error).rstrip(".")).problem)
    return found
