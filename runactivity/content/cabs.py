"""Which cabs an engine has, and where their files are."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from runactivity.content.installs import find_file, override_of
from runactivity.content.rolling_stock import RollingStock, VehicleType
from runactivity.content.stand_ins import look_alike
from runactivity.content.textures import Season, TextureResolver, Weather
from runactivity.formats.cab_view import CabControl, Viewpoint, looks_back, read_cab_view
from runactivity.formats.problems import Problems, UnusableFile

_ANY_SEASON = TextureResolver(Season.SUMMER, Weather.CLEAR)


@dataclass(frozen=True)
class Cab:
    """A 3D cab has a shape and one viewpoint. A 2D cab has a picture for each viewpoint."""

    folder: Path
    viewpoints: list[Viewpoint]
    controls: list[CabControl]
    shape: Path | None = None
    # How it is fitted into the vehicle, if it was made for the other end or for another vehicle.
    turned: bool = False
    shift_m: tuple[float, float, float] = (0.0, 0.0, 0.0)

    @property
    def looks_back(self) -> bool:
        return looks_back(self.viewpoints[0].direction_deg) != self.turned

    def eye_m(self, view: int = 0) -> tuple[float, float, float]:
        (x, y, z), way = self.viewpoints[view].eye_m, -1 if self.turned else 1
        return way * x + self.shift_m[0], y + self.shift_m[1], way * z + self.shift_m[2]

    def with_eye_at(self, eye_m: tuple[float, float, float]) -> "Cab":
        x, y, z = (wanted - now + shift for wanted, now, shift in zip(eye_m, self.eye_m(), self.shift_m, strict=True))
        return replace(self, shift_m=(x, y, z))

    def facing(self, rear: bool) -> "Cab":
        return replace(self, turned=self.turned != (self.looks_back != rear))


def cab_view_file(kind: VehicleType, rear: bool = False) -> Path | None:
    """The .cvf that the engine names or, with `rear`, its namesake for the other end."""
    name = kind.file.engine.cab_view if kind.file.engine else ""
    if name and rear:
        name = f"{name.rpartition('.')[0]}_rv.cvf"
    return kind.find("CABVIEW", name) if name else None


def has_cab(kind: VehicleType) -> bool:
    """A cab that is named but missing counts, since a built-in one stands in for it."""
    return bool(kind.file.engine and (kind.file.engine.cab_view or kind.file.wagon.cabs_3d))


@lru_cache(maxsize=256)
def has_rear_cab(kind: VehicleType) -> bool:
    """Its only cab may be the one that looks backward. What is wrong with a cab is reported when it is shown."""
    if not has_cab(kind):
        return False
    if cab_view_file(kind, rear=True) or any(looks_back(cab.direction_deg) for cab in kind.file.wagon.cabs_3d):
        return True
    only = _read(cab_view_file(kind), Problems())
    return bool(only and only.viewpoints and only.looks_back)


def find_picture(folder: Path, name: str, variant: str = "") -> Path | None:
    """`variant` is the folder, NIGHT or CABLIGHT, that lies beside the picture and holds its namesake."""
    above, _, stem = name.replace("\\", "/").rpartition("/")
    return _ANY_SEASON.find([folder], f"{above}/{variant}/{stem}") if stem else None


def background_name(folder: Path, view: Viewpoint) -> str:
    finer = f"{view.picture.rpartition('.')[0]}1024.ace"
    return finer if find_picture(folder, finer) else view.picture


def own_cabs(kind: VehicleType, rear: bool, problems: Problems) -> list[Cab]:
    """Those for that end, the 3D one first. What an end lacks is the other end's, turned round."""
    flat = _read(cab_view_file(kind, rear=True) if rear else None, problems) or _read(cab_view_file(kind), problems)
    cabs = [_solid_cab(kind, rear, flat, problems), flat if flat and flat.viewpoints else None]
    return [cab.facing(rear) for cab in cabs if cab]


def borrowed_cabs(kind: VehicleType, rear: bool, own: list[Cab], stock: RollingStock, problems: Problems) -> list[Cab]:
    """The built-in cabs that fit best. The eye stays where the engine's `own` cab, unusable otherwise, has it."""
    lender = stock.built_in(look_alike(kind.file) if kind.file.engine else "diesel")
    cabs = own_cabs(lender, rear, problems)
    x, y, z = cabs[0].eye_m()
    longer_m = (kind.file.wagon.size_m[2] - lender.file.wagon.size_m[2]) / 2
    eye_m = own[0].eye_m() if own else (x, y, z + (longer_m if z > 0 else -longer_m))
    problems.warn(kind.path, f"it has no cab that can be shown; using that of the built-in {lender.path.stem}")
    return [cab.with_eye_at(eye_m) for cab in cabs]


def _solid_cab(kind: VehicleType, rear: bool, flat: Cab | None, problems: Problems) -> Cab | None:
    if not (choices := kind.file.wagon.cabs_3d):
        return None
    seat = next((cab for cab in reversed(choices) if looks_back(cab.direction_deg) == rear), choices[-1])
    name = seat.shape or next((cab.shape for cab in choices if cab.shape), "")
    if (shape := kind.find("CABVIEW3D", name)) is None:
        problems.warn(seat.where, f"the 3D cab {name} is missing")
        return None
    listing = find_file([shape.parent], f"{shape.stem}.cvf") or find_file([shape.parent], "cab.cvf")
    listed = _read(listing, problems) or flat
    view = Viewpoint(eye_m=seat.eye_m, direction_deg=seat.direction_deg)
    return Cab(shape.parent, [view], listed.controls if listed else [], shape)


def _read(path: Path | None, problems: Problems) -> Cab | None:
    if path is None:
        return None
    try:
        file = read_cab_view(override_of(path), problems)
    except UnusableFile as error:
        problems.add(error.problem)
        return None
    return Cab(path.parent, file.viewpoints, file.controls)


def saloons_of(kind: VehicleType, stock: RollingStock, problems: Problems) -> list[Cab]:
    """What a passenger in it may be shown, best first: its own inside, then the built-in one."""
    wagon = kind.file.wagon
    own = _saloon(kind, problems)
    if not (own or wagon.seats or wagon.passenger_capacity or wagon.type.lower() == "carriage"):
        return []
    built_in = _saloon(stock.built_in("coach"), problems)
    if built_in and wagon.seats and (eye_m := wagon.seats[0].eye_m):
        built_in = built_in.with_eye_at((built_in.eye_m()[0], *eye_m[1:]))
    return [cab for cab in (own, built_in) if cab]


def _saloon(kind: VehicleType, problems: Problems) -> Cab | None:
    if (inside := next((inside for inside in kind.file.wagon.insides if inside.shape), None)) is None:
        return None
    if (shape := kind.find(inside.shape)) is None:
        problems.warn(inside.where, f"the passenger cabin {inside.shape} is missing; using the built-in one")
        return None
    return Cab(shape.parent, [Viewpoint(eye_m=inside.eye_m or (0.0, 2.5, 0.0))], [], shape)
