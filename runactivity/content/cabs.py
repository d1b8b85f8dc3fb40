"""Which cabs an engine has, and where their files are."""

from pathlib import Path

from runactivity.content.installs import find_file, override_of
from runactivity.content.rolling_stock import VehicleType
from runactivity.formats.cab_view import looks_back


def cab_view_file(kind: VehicleType, rear: bool = False) -> Path | None:
    """The .cvf that the engine names or, with `rear`, its namesake for the other end."""
    name = kind.file.engine.cab_view if kind.file.engine else ""
    if name and rear:
        name = f"{name.rpartition('.')[0]}_rv.cvf"
    path = find_file([kind.path.parent], "CABVIEW", name) if name else None
    return override_of(path) if path else None


def has_cab(kind: VehicleType) -> bool:
    """A cab that is named but missing counts, since a built-in one stands in for it."""
    return bool(kind.file.engine and (kind.file.engine.cab_view or kind.file.wagon.cabs_3d))


def has_rear_cab(kind: VehicleType) -> bool:
    turns = {looks_back(cab.direction_deg) for cab in kind.file.wagon.cabs_3d}
    return has_cab(kind) and (len(turns) == 2 or cab_view_file(kind, rear=True) is not None)
