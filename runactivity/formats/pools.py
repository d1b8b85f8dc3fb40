"""Storage pools (.pool-or and .turntable-or): sidings from which a timetable's trains take their units."""

from dataclasses import dataclass, field
from pathlib import Path

from runactivity.formats import cells
from runactivity.formats.problems import NOWHERE, Problems, Where
from runactivity.formats.spreadsheet import name_key, nearest_names, read_lines
from runactivity.formats.units import KPH, MPH

POOL_SUFFIXES, TURNTABLE_SUFFIXES = (".pool-or", ".pool_or"), (".turntable-or", ".turntable_or")
_KEYWORDS = ("#name", "#comment", "#storage", "#access", "#maxunits", "#settings")
_TABLE_FIGURES = {
    "#speedkph": ("speed_mps", KPH),
    "#speedmph": ("speed_mps", MPH),
    "#approachclearance": ("approach_m", 1.0),
    "#releaseclearance": ("release_m", 1.0),
}
_TABLE_KEYWORDS = ("#worldfile", "#uid", "#framerate", *_TABLE_FIGURES)


@dataclass
class Storage:
    path: str
    where: Where
    access: list[tuple[str, Where]] = field(default_factory=list)
    max_units: int | None = None


@dataclass
class PoolTurntable:
    world_file: str = ""
    uid: int = 0
    speed_mps: float = 1.5
    approach_m: float = 10.0
    release_m: float = 5.0
    access: list[tuple[str, Where]] = field(default_factory=list)


@dataclass
class Pool:
    name: str
    where: Where = NOWHERE
    storage: list[Storage] = field(default_factory=list)
    forces_creation: bool = False
    turntable: PoolTurntable | None = None


def read_pools(path: Path, problems: Problems) -> list[Pool]:
    pools: list[Pool] = []
    has_table = path.suffix.lower() in TURNTABLE_SUFFIXES
    known = (*_KEYWORDS, *_TABLE_KEYWORDS) if has_table else _KEYWORDS
    for number, line in enumerate(read_lines(path), start=1):
        keyword, value = _split(line)
        try:
            if keyword == "#name":
                pools.append(Pool(value, Where(path, number), turntable=PoolTurntable() if has_table else None))
            elif keyword.partition(" ")[0] in ("#comment", "#", "") or not (pools or keyword.startswith("#")):
                continue
            elif keyword not in known:
                raise ValueError(f"is not a keyword of this file{nearest_names(keyword, known)}")
            elif not pools:
                raise ValueError("comes before the first #name")
            else:
                _set(pools[-1], keyword, value, Where(path, number))
        except ValueError as error:
            problems.warn(Where(path, number), f"'{f'{keyword} {value}'.strip()[:80]}' {error}; the row is ignored")
    return pools


def _split(line: str) -> tuple[str, str]:
    separator = next((sign for sign in line if sign in ";,\t"), ";")
    keyword, value, *_ = (cell.strip(' "') for cell in f"{line}{separator}".split(separator))
    return keyword.lower(), value


def _set(pool: Pool, keyword: str, value: str, where: Where) -> None:
    habits = cells.Habits(decimal_mark=".")
    if keyword == "#storage":
        pool.storage.append(Storage(value, where))
    elif keyword == "#settings":
        if name_key(value) != "force creation":
            raise ValueError("is not 'force creation'")
        pool.forces_creation = True
    elif pool.turntable and keyword != "#maxunits":
        _set_turntable(pool.turntable, keyword, value, where, habits)
    elif not pool.storage:
        raise ValueError("comes before the first #storage")
    elif keyword == "#access":
        pool.storage[-1].access.append((value, where))
    else:
        pool.storage[-1].max_units = cells.whole_number(value, habits)


def _set_turntable(table: PoolTurntable, keyword: str, value: str, where: Where, habits: cells.Habits) -> None:
    if keyword == "#access":
        table.access.append((value, where))
    elif keyword == "#worldfile":
        table.world_file = value
    elif keyword == "#uid":
        table.uid = cells.whole_number(value, habits)
    elif keyword in _TABLE_FIGURES:  # The frame rate is for a table whose shape is not loaded, and ours needs none.
        name, unit = _TABLE_FIGURES[keyword]
        setattr(table, name, cells.positive_number(value, habits) * unit)
