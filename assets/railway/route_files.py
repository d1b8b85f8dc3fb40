"""Writes the files that make a railway a route."""

from pathlib import Path

from assets.railway.layout import BRIDGE, Railway
from assets.railway.network import PIECES, Network
from assets.railway.signal_files import write_signal_files
from assets.trains.fittings import WIRE_HEIGHT_M
from runactivity.formats.coordinates import world_file_name
from runactivity.formats.environment import EnvironmentFile, write_environment
from runactivity.formats.route import ENVIRONMENTS, EnvironmentChoice, RouteFile, write_route
from runactivity.formats.tsection import write_global_tsection, write_route_tsection
from runactivity.formats.turntables import TableEntry, write_turntables
from runactivity.formats.units import KPH

_ENVIRONMENT = "default.env"


def route_folder(install: Path, railway: Railway) -> Path:
    return install / "ROUTES" / railway.name.replace(" ", "")


def write_route_files(install: Path, network: Network, environment: EnvironmentFile | None = None) -> Path:
    """Everything that has been added to the network's world by now is written too. Returns the route's folder."""
    railway, folder = network.railway, route_folder(install, network.railway)
    route = RouteFile(
        route_id=folder.name,
        name=railway.name,
        description=railway.description,
        database_stem=folder.name,
        electrified=railway.electrified,
        wire_height_m=WIRE_HEIGHT_M,
        speed_limit_mps=railway.top_kph * KPH,
        environments=[EnvironmentChoice(when=when.lower(), file=_ENVIRONMENT) for when in ENVIRONMENTS],
        start=(*railway.origin, 0, 0),
        metric=True,
    )
    write_route(folder / f"{folder.name}.trk", route)
    write_environment(folder / "ENVFILES" / _ENVIRONMENT, environment or EnvironmentFile())
    write_global_tsection(install / "GLOBAL/tsection.dat", PIECES)
    write_route_tsection(folder / "tsection.dat", network.section_ids.table())
    network.database.write(folder / f"{folder.name}.tdb")
    if tables := [
        TableEntry(
            keyword=table.kind, world_file=world_file_name((x, z)), uid=uid, animation=BRIDGE, length_m=table.length_m
        )
        for table, (x, z, uid) in network.table_objects.items()
    ]:
        write_turntables(folder / "OPENRAILS/turntables.dat", tables)
    network.world.write(folder / "WORLD")
    if railway.signals:
        write_signal_files(folder, railway)
    return folder
