"""Turns consists into vehicles, with built-in ones in place of any that are missing."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from runactivity.content.built_in import common_install, is_built_in, made_on_demand
from runactivity.content.installs import OVERRIDES, find_file, override_of
from runactivity.content.loads import bulk_load_of
from runactivity.content.stand_ins import stand_ins_for
from runactivity.formats.consist import Consist, ConsistEntry
from runactivity.formats.filenames import files_in
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.vehicle import VehicleFile, read_vehicle

MAX_VEHICLES = 5000


@dataclass(frozen=True, eq=False)
class VehicleType:
    path: Path  # Shapes, cabs and sounds are found from its folder.
    file: VehicleFile

    def find(self, *names: str) -> Path | None:
        """One of its shapes or cabs. A built-in vehicle's is made when it is first asked for."""
        found = find_file([self.path.parent], *names)
        return made_on_demand("/".join(names)) if found is None and is_built_in(self.path) else found


@dataclass(frozen=True, slots=True)
class Vehicle:
    type: VehicleType
    flipped: bool = False
    stands_in_for: str = ""
    uid: int = -1  # Its consist's number in the high half, and its own within that in the low.
    load: float | None = None  # The share of its bulk load, once a supply point has changed that.

    @property
    def load_share(self) -> float:
        if self.load is not None:
            return self.load
        return float((bulk := bulk_load_of(self.type.file.wagon)) is not None and bulk.full_at_start)

    @property
    def label(self) -> str:
        return f"{self.uid >> 16} - {self.uid & 0xFFFF}" if self.uid >= 0 else ""


class RollingStock:
    """Reads each vehicle file once."""

    def __init__(self, installs: Iterable[Path], electrified: bool, problems: Problems) -> None:
        self._installs = (*installs, common_install())
        self._electrified = electrified
        self._problems = problems
        self._types: dict[str, VehicleType | None] = {}
        self._by_path: dict[Path, VehicleType] = {}

    def vehicles_of(self, consist: Consist, owner: int | None = None) -> list[Vehicle]:
        """`owner` is the number by which an activity knows this consist."""
        entries = consist.vehicles
        if len(entries) > MAX_VEHICLES:
            raise UnusableFile(consist.where, f"the consist has more than the limit of {MAX_VEHICLES} vehicles")
        types = [self._type_of(entry) for entry in entries]
        uids = [-1 if owner is None else owner << 16 | entry.uid & 0xFFFF for entry in entries]
        if all(types):
            found = zip(types, entries, uids, strict=True)
            return [Vehicle(kind, entry.flipped, uid=uid) for kind, entry, uid in found if kind]
        files = [kind.file if kind else None for kind in types]
        choices = stand_ins_for(entries, files, consist.top_speed_mps, self._electrified)
        vehicles = []
        for entry, kind, uid, (name, flipped) in zip(entries, types, uids, choices, strict=True):
            if kind is None:
                self._problems.warn(entry.where, f"{entry.file_name} is missing; using the built-in {name}")
                vehicles.append(Vehicle(self.built_in(name), flipped, entry.file_name, uid))
            else:
                vehicles.append(Vehicle(kind, entry.flipped, uid=uid))
        return vehicles

    def built_in(self, name: str) -> VehicleType:
        if not (kind := self._types.get(name)):
            folder = common_install() / "TRAINS/TRAINSET/Highball"
            path = next(path for path in files_in(folder) if path.name in (f"{name}.eng", f"{name}.wag"))
            kind = self._types[name] = self.type_at(path)
        return kind

    def type_at(self, path: Path) -> VehicleType:
        if path not in self._by_path:
            self._by_path[path] = read_vehicle_type(path, self._problems)
        return self._by_path[path]

    def _type_of(self, entry: ConsistEntry) -> VehicleType | None:
        key = entry.file_name.lower()
        if key not in self._types:
            self._types[key] = None
            if path := find_file(self._installs, "TRAINS/TRAINSET", entry.file_name):
                with self._problems.recovering():
                    self._types[key] = self.type_at(path)
        return self._types[key]


def read_vehicle_type(path: Path, problems: Problems) -> VehicleType:
    if path.parent.name.lower() == OVERRIDES.lower():
        return VehicleType(path.parent.parent / path.name, read_vehicle(path, problems))
    return VehicleType(path, read_vehicle(override_of(path), problems))
