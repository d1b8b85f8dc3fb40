"""Each reader's first pass over Reda-Hel in a fresh process, after one small file has loaded its kernels."""

import multiprocessing
import time

from runactivity.content.built_in import route_install
from runactivity.formats.problems import Problems
from runactivity.formats.shape import read_shape
from runactivity.formats.terrain import read_terrain
from runactivity.formats.texture import read_texture
from runactivity.formats.track_database import read_track_database
from runactivity.formats.tsection import read_tsection
from runactivity.formats.world import read_world
from runactivity.viewer.mipmaps import layer_mipmaps


def read_pixels(file, problems):
    read_texture(file)


def read_with_mipmaps(file, problems):
    layer_mipmaps(read_texture(file))


def first_pass_s(read, warm_ups, files):
    problems = Problems()
    for file in warm_ups:
        read(file, problems)
    start = time.perf_counter()
    for file in files:
        read(file, problems)
    return time.perf_counter() - start


def best_s(read, warm_ups, files):
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        return min(pool.apply(first_pass_s, (read, warm_ups, files)) for _ in range(3))


def measure(table, content):
    route, own = content / "ROUTES/Reda-Hel_ver1", next(route_install().glob("ROUTES/*"))

    def named(folder, suffix):
        return sorted(file for file in folder.rglob("*") if file.suffix.lower() == suffix)

    def megabytes(files):
        return sum(file.stat().st_size for file in files) / 1e6

    small = content / "ROUTES/OR_DK24TEST"
    table.time(
        "Global tsection.dat",
        "ms",
        1e3 * best_s(read_tsection, [small / "tsection.dat"], [content / "GLOBAL/tsection.dat"]),
        50,
        103,
    )
    table.time(
        "Reda-Hel's .tdb", "ms", 1e3 * best_s(read_track_database, named(small, ".tdb"), named(route, ".tdb")), 30, 63
    )
    table.time("Its 90 .w files", "ms", 1e3 * best_s(read_world, named(own, ".w")[:3], named(route, ".w")), 45, 91)
    table.time(
        "Its 498 terrain tiles", "ms", 1e3 * best_s(read_terrain, named(own, ".t")[:1], named(route, ".t")), 211, 423
    )
    shapes, textures = named(route, ".s"), named(route / "TEXTURES", ".ace") + named(route / "TERRTEX", ".ace")
    warm_ups = [
        *named(own, ".s")[:1],
        content / "TRAINS/TRAINSET/Velaro/Velaro.s",
        *named(content / "TRAINS/TRAINSET/NALW_P42", ".s")[:1],
    ]
    table.rate("Shapes", "MB/s", megabytes(shapes) / best_s(read_shape, warm_ups, shapes), 46, 22.9)
    warm_ups = named(route / "ENVFILES", ".ace") + named(content / "TRAINS", ".ace")[::8]
    for name, read in (("Textures, to RGBA", read_pixels), ("Textures, to RGBA with new mipmaps", read_with_mipmaps)):
        table.rate(name, "MB/s", megabytes(textures) / best_s(read, warm_ups, textures), 200, 100.9)
