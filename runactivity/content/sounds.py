"""Where .sms and .wav files are looked for, and which built-in sounds suit a vehicle."""

from pathlib import Path
from typing import Literal

from runactivity.content.installs import RouteFolder, find_file
from runactivity.content.rolling_stock import VehicleType
from runactivity.formats.vehicle import VehicleFile

Position = Literal["outside", "cab", "seat"]
_RAILCAR_RPM = 1300
_LOCOMOTIVE_W = 1.8e6


def vehicle_sound_name(file: VehicleFile, position: Position) -> str:
    cab = file.engine.sound if file.engine else ""
    return {"outside": file.wagon.sound, "cab": cab, "seat": file.wagon.inside_sound}[position]


def find_vehicle_sound(vehicle: VehicleType, installs: tuple[Path, ...], name: str) -> Path | None:
    return find_file([vehicle.path.parent, *installs], "SOUND", name)


def find_route_sound(route: RouteFolder, name: str) -> Path | None:
    return route.find("SOUND", name) or route.find_installed("SOUND", name)


def find_wave(script: Path, roots: tuple[Path, ...], name: str) -> Path | None:
    """`roots` are the route's folder and the installs."""
    return find_file([script.parent], name) or find_file(roots, "SOUND", name)


def built_in_sound_name(file: VehicleFile, position: Position) -> str:
    return _family(file) + ("" if position == "outside" else f"_{position}")


def _family(file: VehicleFile) -> str:
    engine = file.engine
    kind = engine.type.lower() if engine else ""
    if engine and kind == "diesel":
        return "railcar" if engine.diesel.max_rpm > _RAILCAR_RPM else "diesel"
    if engine and kind == "electric":
        return "electric" if (engine.max_power_w or 0.0) > _LOCOMOTIVE_W else "unit"
    return "steam" if kind == "steam" else "wagon"
