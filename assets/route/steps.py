"""The steps that write Ald Valley into an install. They may run in any order, or at once."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from assets import nature, permanent_way
from assets.mesh import PALETTE, Mesh, palette_texture
from assets.railway.network import Network
from assets.railway.operations import write_duty, write_itinerary
from assets.railway.route_files import route_folder, write_route_files
from assets.railway.signal_files import write_signal_shapes
from assets.railway.world_objects import WorldObjects
from assets.route import materials, signs, trees
from assets.route.buildings import BUILDINGS
from assets.route.cars import CARS
from assets.route.day import write_day
from assets.route.depot import DEPOT_SHAPES, place_supply_points
from assets.route.duties import duties, return_paths
from assets.route.geography import Geography
from assets.route.landscape import SEEN_WITHIN_M, Landscape
from assets.route.lessons import lessons
from assets.route.lines import AldValley
from assets.route.lineside import Lineside
from assets.route.mountains import write_mountains
from assets.route.roads import lay_roads
from assets.route.settlement import TREE_SCALES, Settlement, tree_shape
from assets.route.signalling import signal_valley
from assets.route.structures import STRUCTURES
from assets.route.terrain_tiles import write_tile
from assets.route.trimmings import with_trimmings_apart
from assets.route.yard_jobs import STEAM_ENGINE, yard_jobs
from assets.trains.fleet import consist_of
from runactivity.formats.consist import write_consist
from runactivity.formats.environment import EnvironmentFile, WaterLayer, WaterLayers
from runactivity.formats.scenery_lists import Car, write_cars
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace, write_aces

_SNOW_AND_NIGHT, _SEASONS = 257, 252
_DETAILED_WITHIN_M = 600.0
_WATER = [
    WaterLayer(height_m=-0.8, shader="TexDiff", texture="waterbed.ace"),
    WaterLayer(height_m=0.0, shader="BlendATexDiff", texture="ripples.ace"),
]


def build_steps(install: Path) -> list[Callable[[], None]]:
    valley = AldValley()
    signal_valley(valley)
    geography = Geography(valley)
    landscape = Landscape(valley, geography)
    folder = route_folder(install, valley)
    textures, detailed = folder / "TEXTURES", landscape.tiles_within(_DETAILED_WITHIN_M)

    def terrain(tile: tuple[int, int]) -> None:
        write_tile(folder, landscape.land(tile), tile, valley.origin, tile in detailed)

    return [
        partial(_write_world, install, valley, geography, landscape),
        *(partial(terrain, tile) for tile in landscape.tiles_within(SEEN_WITHIN_M)),
        lambda: _write_shapes(
            folder, {name: model() for name, model in (STRUCTURES | DEPOT_SHAPES).items()}, _SNOW_AND_NIGHT
        ),
        lambda: _write_shapes(
            folder,
            {tree_shape(name, scale): trees.tree(name, scale) for name in trees.SPECIES for scale in TREE_SCALES},
            _SEASONS,
        ),
        partial(write_signal_shapes, folder, valley),
        partial(write_mountains, folder, landscape, valley.origin),
        partial(_write_cars, folder),
        partial(_write_signs, folder, valley),
        *(partial(write_aces, textures, materials.facade_textures(name)) for name in materials.FACADES),
        *(partial(write_aces, textures, trees.tree_textures(name)) for name in trees.SPECIES),
        partial(write_aces, textures, materials.surface_textures()),
        partial(write_aces, textures, permanent_way.track_textures()),
        partial(write_aces, folder / "ENVFILES/TEXTURES", materials.water_textures()),
        lambda: write_aces(textures, [(PALETTE, palette_texture()), (permanent_way.ROAD, materials.road_texture())]),
        lambda: write_ace(folder / "TERRTEX" / nature.MICROTEXTURE, nature.microtexture()),
    ]


def _write_world(install: Path, valley: AldValley, geography: Geography, landscape: Landscape) -> None:
    folder, network = route_folder(install, valley), Network(valley, WorldObjects(valley.origin))
    lineside = Lineside(valley, network, landscape)
    lineside.put_up()
    place_supply_points(valley, network.world)
    lay_roads(valley, geography, landscape, network, lineside).write(folder / f"{folder.name}.rdb")
    buildings = {name: model() for name, model in BUILDINGS.items()}
    for name, mesh in buildings.items():
        write_shape(folder / "SHAPES" / f"{name}.s", with_trimmings_apart(mesh.shape()), _SNOW_AND_NIGHT)
    Settlement(
        valley, geography, landscape, network.world, {name: mesh.footprint() for name, mesh in buildings.items()}
    ).fill()
    write_route_files(install, network, EnvironmentFile(water=WaterLayers(count=len(_WATER), layers=_WATER)))
    write_consist(install / f"TRAINS/CONSISTS/{STEAM_ENGINE}.con", consist_of(STEAM_ENGINE, 60, ["steam", "tender"]))
    for stem, duty in (duties(valley) | yard_jobs(valley, network) | lessons(valley)).items():
        write_duty(folder, network, stem, duty)
    for itinerary in return_paths(valley):
        write_itinerary(folder, network, itinerary)
    write_day(folder, network, valley)


def _write_cars(folder: Path) -> None:
    _write_shapes(folder, {name: model() for name, (model, _) in CARS.items()}, 0)
    write_cars(
        folder / "carspawn.dat", [Car(shape=f"{name}.s", spacing_m=room_m) for name, (_, room_m) in CARS.items()]
    )


def _write_signs(folder: Path, valley: AldValley) -> None:
    lettering, shapes = signs.make_signs(valley)
    write_ace(folder / "TEXTURES" / signs.IMAGE, lettering)
    _write_shapes(folder, shapes, 0)


def _write_shapes(folder: Path, meshes: dict[str, Mesh], texture_flags: int) -> None:
    for name, mesh in meshes.items():
        write_shape(folder / "SHAPES" / f"{name}.s", mesh.shape(), texture_flags)
