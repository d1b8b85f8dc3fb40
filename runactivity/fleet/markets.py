"""The markets that a career can start with, when the user brings none."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from runactivity.content.installs import consist_folders, install_of
from runactivity.fleet.market import Certificate, Charter, Market, Prospectus, TrainType, read_market
from runactivity.fleet.rules import Refused
from runactivity.formats.filenames import files_in
from runactivity.formats.problems import Problems, UnusableFile

BUILT_IN_MARKET = Path(__file__).with_name("ald_valley.toml")
_MOST_READ, _MOST_TYPES, _TYPES_PER_PHASE = 80, 12, 3
_CHEAPEST, _DEAREST = 300, 3000
Item = TypeVar("Item")


def market_for(installs: Sequence[Path]) -> Market:
    """The built-in market, or one of the consists in these installs, dearer as they grow heavier."""
    if not installs:
        return read_market(BUILT_IN_MARKET)
    for install in installs:
        if not install.is_dir():
            raise UnusableFile(install, "there is no such folder")
    stems = _spread(_drivable_by_mass(installs), _MOST_TYPES)
    if not stems:
        raise Refused(f"There is no consist with an engine in {', '.join(map(str, installs))}")
    step = (_DEAREST / _CHEAPEST) ** (1 / max(len(stems) - 1, 4))
    types = [
        TrainType(name=stem, consist=stem, price=int(round(_CHEAPEST * step**rank, -1)))
        for rank, stem in enumerate(stems)
    ]
    middle = types[len(types) // 2]
    return Market(
        starting_cash=2 * _CHEAPEST,
        train_limit=4,
        train_types=types,
        certificates=[Certificate(id="A0", types=stems[:1]), *_certificates(stems)],
        companies=[Prospectus(name="North", initial="A0"), Prospectus(name="South", fixed=stems[0])],
        charters=[Charter(name="Founders' charter", price=middle.price * 2 // 3, grants=middle.name, before_phase=2)],
    )


def _certificates(stems: list[str]) -> Iterable[Certificate]:
    """In each phase, one for each type, and a dual one for its dearest two."""
    for phase, start in enumerate(range(0, len(stems), _TYPES_PER_PHASE), 1):
        group = stems[start : start + _TYPES_PER_PHASE]
        for number, types in enumerate([*([stem] for stem in group), group[-2:]], 1):
            yield Certificate(id=f"{chr(ord('A') + phase - 1)}{number}", types=types, phase=phase)


def _drivable_by_mass(installs: Sequence[Path]) -> list[str]:
    """Consists with missing vehicles are used only if there are too few whole ones."""
    from runactivity.content.rolling_stock import RollingStock
    from runactivity.formats.consist import read_consist

    problems = Problems()
    stock = RollingStock(map(install_of, installs), True, problems)
    files = [file for install in installs for folder in consist_folders(install) for file in files_in(folder, ".con")]
    masses_kg: dict[str, float] = {}
    whole = []
    for file in _spread(list({file.stem.strip().casefold(): file for file in reversed(files)}.values()), _MOST_READ):
        try:
            vehicles = stock.vehicles_of(read_consist(file, problems))
        except UnusableFile:
            continue
        if any(vehicle.type.file.engine for vehicle in vehicles):
            masses_kg[file.stem] = sum(vehicle.type.file.wagon.mass_kg for vehicle in vehicles)
            whole += [file.stem] * (not any(vehicle.stands_in_for for vehicle in vehicles))
    return sorted(whole if len(whole) > _TYPES_PER_PHASE else masses_kg, key=lambda stem: (masses_kg[stem], stem))


def _spread(items: list[Item], most: int) -> list[Item]:
    """Evenly spaced, with the first and the last."""
    return items if len(items) <= most else [items[rank * (len(items) - 1) // (most - 1)] for rank in range(most)]
