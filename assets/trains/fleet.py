"""The built-in consists."""

from assets.trains.figures import vehicle_files
from runactivity.formats.consist import Consist, ConsistEntry
from runactivity.formats.units import KPH

FOLDER = "Highball"

# Each consist's top speed in km/h, and its vehicles. A minus turns one round.
CONSISTS = {
    "Electric unit": (140, ["emu_cab", "emu_middle", "emu_middle", "-emu_cab"]),
    "Diesel unit": (120, ["dmu_cab", "dmu_middle", "-dmu_cab"]),
    "Railcar": (110, ["railcar"]),
    "Express": (160, ["electric", *["coach"] * 7]),
    "Steam special": (100, ["steam", "tender", *["old_coach"] * 5]),
    "Stone train": (80, ["diesel", *["hopper"] * 11]),
    "Light engine": (100, ["diesel"]),
    "Pick-up goods": (90, ["diesel", "van", "van", "open_wagon", "tank_wagon"]),
    "Semi-fast": (140, ["diesel", *["coach"] * 4]),
    "Container train": (120, ["electric", *["container_flat"] * 12]),
    "Mixed goods": (90, ["diesel", *["van"] * 3, *["tank_wagon"] * 3, *["open_wagon"] * 3, *["container_flat"] * 3]),
}


def consist_of(name: str, top_kph: float, vehicles: list[str]) -> Consist:
    files, entries = vehicle_files(), []
    for uid, written in enumerate(vehicles):
        stem, flipped = written.lstrip("-"), written.startswith("-")
        if files[stem].engine:
            entries.append(
                ConsistEntry(keyword="engine", uid=uid, flipped=flipped, engine_stem=stem, engine_folder=FOLDER)
            )
        else:
            entries.append(
                ConsistEntry(keyword="wagon", uid=uid, flipped=flipped, wagon_stem=stem, wagon_folder=FOLDER)
            )
    return Consist(identifier=name, name=name, max_velocity=(top_kph * KPH, 1.0), vehicles=entries)
