"""What a journey lacks, and what will stand in for it, in a few sentences."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from runactivity.content.briefing import stand_in_names
from runactivity.content.cabs import cab_view_file
from runactivity.content.installs import RouteFolder
from runactivity.content.rolling_stock import Vehicle
from runactivity.formats.coordinates import Tile, terrain_name, tile_of, world_file_name
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.world import read_world
from runactivity.jit import Floats


def gaps(route: RouteFolder, vehicles: Sequence[Vehicle], points: Floats, problems: Problems) -> Iterator[str]:
    for problem in problems:
        if problem.message.startswith("the consist"):
            yield f"T{problem.message[1:]}."
    yield from _train_gaps(vehicles)
    yield from _route_gaps(route, {tile_of(x, z) for x, _, z in points.tolist()})


def _train_gaps(vehicles: Sequence[Vehicle]) -> Iterator[str]:
    if missing := [vehicle for vehicle in vehicles if vehicle.stands_in_for]:
        names = list(dict.fromkeys(vehicle.stands_in_for for vehicle in missing))
        yield f"{_some(names)} missing. Standing in: the built-in {stand_in_names(missing)}."
    kinds = list(dict.fromkeys(vehicle.type for vehicle in vehicles))
    if not any(kind.file.engine for kind in kinds):
        yield "This train has no engine."
    if shapeless := [kind.file.wagon.shape for kind in kinds if not kind.find(kind.file.wagon.shape)]:
        yield f"{_some(shapeless)} missing. A built-in vehicle lends its looks."
    if kinds and (engine := kinds[0].file.engine) and engine.cab_view and not cab_view_file(kinds[0]):
        yield f"The cab {engine.cab_view} is missing. A built-in cab stands in."


def _route_gaps(route: RouteFolder, tiles: set[Tile]) -> Iterator[str]:
    bare = [tile for tile in tiles if not any(route.find("TILES", f"{terrain_name(tile, span)}.t") for span in (1, 2))]
    if bare:
        where = "all the way" if len(bare) == len(tiles) else f"on {len(bare)} of the {len(tiles)} tiles on the way"
        yield f"The terrain is missing {where}. The ground is level there."
    track, scenery = set(), set()
    for path in filter(None, (route.find("WORLD", world_file_name(tile)) for tile in tiles)):
        with suppress(UnusableFile):
            world = read_world(path, Problems())
            names = {name.lower() for name in world.file_names if name.lower().endswith(".s")}
            pieces = {world.file_names[row].lower() for row in world.of_kind("TrackObj")}
            track |= names & pieces
            scenery |= names - pieces
    if lacking := sorted(name for name in track if not route.shape(name, True)):
        yield f"Track and road shapes: {_some(lacking)} missing. Plain track is drawn instead."
    if lacking := sorted(name for name in scenery if not route.shape(name, False)):
        yield f"Scenery: {_some(lacking)} missing, and left out."


def _some(names: list[str]) -> str:
    return f"{names[0]} is" if len(names) == 1 else f"{names[0]} and {len(names) - 1} more are"
