"""Checks of what is seen: world files, shapes, terrain and their textures."""

from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from runactivity.checking.findings import Findings, Kind
from runactivity.content.built_in import common_install
from runactivity.content.installs import RouteFolder
from runactivity.content.textures import SNOW_FLAG, Season, TextureResolver, Weather
from runactivity.formats.environment import read_environment
from runactivity.formats.filenames import locate
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.scenery_lists import read_car_lists, read_hazard
from runactivity.formats.shape import read_shape
from runactivity.formats.terrain import read_terrain
from runactivity.formats.track_profile import read_track_profile
from runactivity.formats.world import GLOBAL_SHAPE, KINDS, read_world

TRACK_SHAPE = Kind("track or road shape", "plain track is drawn instead")
SHAPE = Kind("shape", "left out")
HAZARD = Kind("hazard", "left out")
TEXTURE = Kind("texture", "a plain one is shown")
SNOW_TEXTURE = Kind("snow texture", "the summer one is shown")
_PLAIN = TextureResolver(Season.SUMMER, Weather.CLEAR)
_SNOWY = TextureResolver(Season.WINTER, Weather.SNOW)


def check_world(found: Findings) -> None:
    world = read_world(found.file, found.problems)
    route, textures = found.route, found.route.texture_folders()
    is_track = (world.objects["kind"] == KINDS.index("TrackObj")).tolist()
    is_global = (world.objects["flags"] & GLOBAL_SHAPE != 0).tolist()
    rows_by_shape = defaultdict(list)
    for row, (name, unseen) in enumerate(zip(world.file_names, world.objects["invisible"].tolist(), strict=True)):
        if name.lower().endswith(".s") and not unseen:
            rows_by_shape[name.lower(), is_track[row], is_track[row] or is_global[row]].append(row)
    for (name, on_track, shared), rows in rows_by_shape.items():
        if shape := _shape(route, name, shared):
            found.follow(shape, textures)
        else:
            found.need(
                TRACK_SHAPE if on_track else SHAPE,
                world.file_names[rows[0]],
                None,
                world.where(rows[0]),
                uses=len(rows),
            )
    pictures = {forest.texture: forest.row for forest in reversed(world.forests)}
    for name, row in (pictures | {world.file_names[each.row]: each.row for each in reversed(world.transfers)}).items():
        need_texture(found, textures, name, world.where(row))
    for row in world.of_kind("Hazard").tolist():
        _need_hazard(found, world.file_names[row], world.where(row))


def check_shape(found: Findings) -> None:
    shape = read_shape(found.file, found.problems)
    images = {shape.materials[primitive.material].image for primitive in shape.primitives}
    for image in sorted(images) if found.job.textures else ():
        need_texture(found, found.job.textures, image, Where(found.file))


def check_terrain(found: Findings) -> None:
    terrain = read_terrain(found.file, found.problems)
    folders = tuple(filter(None, [locate(found.route.folder, "TERRTEX")]))
    for shader in (terrain.shaders[index] for index in sorted(set(terrain.patches["shader"].ravel().tolist()))):
        need_texture(found, folders, shader.texture, Where(found.file))
        if (plain := _texture(_PLAIN, folders, shader.texture)) and plain == _texture(_SNOWY, folders, shader.texture):
            found.need(SNOW_TEXTURE, shader.texture, None, Where(found.file))
        if found.file.parent.name.lower() != "lo_tiles":  # Distant mountains show no fine detail.
            need_texture(found, folders, shader.microtexture, Where(found.file))


def check_environment(found: Findings) -> None:
    folders = tuple(filter(None, [locate(found.file.parent, "TEXTURES")]))
    for layer in read_environment(found.file, found.problems).water_layers:
        need_texture(found, folders, layer.texture, layer.where)


def check_road_vehicles(found: Findings) -> None:
    for car in (car for listed in read_car_lists(found.file, found.problems) for car in listed.cars):
        found.need(SHAPE, car.shape, found.route.shape(car.shape, False), car.where, found.route.texture_folders())


def check_track_profile(found: Findings) -> None:
    for level in read_track_profile(found.file, found.problems).levels:
        for item in level.items if found.job.route else ():
            need_texture(found, found.route.texture_folders(), item.texture, item.where)


def need_texture(found: Findings, folders: tuple[Path, ...], name: str, where: Where) -> None:
    found.need(TEXTURE, name, _texture(_PLAIN, folders, name), where)


def _need_hazard(found: Findings, name: str, where: Where) -> None:
    found.need(HAZARD, name, file := found.route.find(name), where)
    with suppress(UnusableFile):  # Its own check says so.
        if hazard := file and read_hazard(file, Problems()):
            shape = found.route.shape(hazard.shape, True)
            found.need(SHAPE, hazard.shape, shape, hazard.where, found.route.texture_folders())


@lru_cache(20_000)
def _texture(resolver: TextureResolver, folders: tuple[Path, ...], name: str) -> Path | None:
    return resolver.find(folders, name, SNOW_FLAG) or resolver.find(
        [common_install() / "GLOBAL/TEXTURES"], name, SNOW_FLAG
    )


_shape = lru_cache(20_000)(RouteFolder.shape)


def forget_files() -> None:
    _texture.cache_clear()
    _shape.cache_clear()
