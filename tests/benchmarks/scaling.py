"""Ten times the input may take twelve times the time and memory. The inputs are generated."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from assets.mesh import PALETTE, Mesh, colour, palette_texture
from assets.railway.alignment import Line, Pose, left, right, straight
from assets.railway.layout import Head, Railway
from assets.railway.network import Network
from assets.railway.operations import Duty, Itinerary, Move, Run, write_duty
from assets.railway.route_files import write_route_files
from assets.railway.world_objects import WorldObjects
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.container import read_body, wrap_body
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import write_ace
from tests.support.commands import HIGHBALL
from tests.support.layouts import plain_line, write_activity

LINES, STATIONS, APART_M, HOUSES = 4, 30, 3000, 90  # About Reda-Hel's 357 km, 705 signals and 11,000 objects.
MOST_GROWTH = 12
_MEASURE = """import resource, subprocess, sys, time
start_s = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start_s, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""


def cost(*arguments):
    """Seconds and megabytes of one command. The second run counts, so that caches are warm."""
    # A child's peak memory counts its parent's, so the parent is a small process of its own.
    command = [sys.executable, "-S", "-c", _MEASURE, HIGHBALL, *map(str, arguments)]
    return [np.array(subprocess.check_output(command, stderr=subprocess.DEVNULL).split(), float) for _ in range(2)][1]


def long_line(railway, number, stations):
    plan = [straight(2200), left(400, 4000), right(400, 4000)] * stations + [straight(1000)]
    main = railway.track(Line(plan, start=Pose(5000.0 * number)), 0, APART_M * stations + 1000)
    loops = []
    for at_m in range(1000, APART_M * stations, APART_M):
        loops.append(railway.track(main.line, at_m, at_m + 600, 4.5, main, main))
        for start_m in (at_m + 700, at_m + 950):
            railway.track(main.line, start_m, start_m + 200, -4.5, main, main)
        for direction, (entry_m, exit_m) in ((1, (at_m, at_m + 600)), (-1, (at_m + 600, at_m))):
            railway.signal(main, entry_m - 60 * direction, Head("RightJunction", loops[-1]), direction=direction)
            for track in (main, loops[-1]):
                railway.signal(track, exit_m - 90 * direction, direction=direction)
    return main, loops


def big_route(install, scale):
    railway, chance = Railway("Big"), np.random.default_rng(1)
    lines = [long_line(railway, number, STATIONS * scale) for number in range(LINES)]
    network = Network(railway, WorldObjects(railway.origin))
    for main, _ in lines:
        for at_m in chance.uniform(0, main.end_m, HOUSES * STATIONS * scale):
            network.world.place("house", main.point(at_m, chance.choice([-1, 1]) * chance.uniform(20, 400)), at_m)
    folder, house = write_route_files(install, network), Mesh()
    house.box((0, 3, 0), (8, 6, 10), colour(0xAA5533))
    write_shape(folder / "SHAPES/house.s", house.shape())
    write_ace(folder / "TEXTURES" / PALETTE, palette_texture())
    (main, loops), far_m = lines[0], lines[0][0].end_m - 100
    other = Run("other", Itinerary("other", [Move([main], far_m, 100, -1, passing=loops)]), "Railcar")
    duty = Duty(
        ActivityHeader(name="Big"), Itinerary("big", [Move([main], 100, far_m)]), "Diesel unit", traffic=[other]
    )
    write_duty(folder, network, "big", duty)
    return folder


def route_costs(install, scale):
    folder, save = big_route(install, scale), install / "big.save"
    run = "run", folder / "ACTIVITIES/big.act", "--headless", "--autopilot", "--duration", 600
    return {
        "Route: `list`": cost("list", "--install", install),
        "Route: `inspect`": cost("inspect", folder),
        "Route: `check`": cost("check", folder),
        "Route: 10 minutes, saved, with a report": cost(*run, "--save", save, "--report", install / "big.html"),
        "Route: resuming": cost("run", "--resume", save, "--headless", "--duration", 1),
        "Route: a picture": cost(*run[:-1], 1, "--screenshot", install / "big.png"),
    }


def train_costs(install, scale):
    activity = write_activity(install, plain_line(40_000), (["diesel"] + ["hopper"] * 14) * 2 * scale)
    run = "run", activity, "--headless", "--autopilot", "--duration"
    return {
        "30 vehicles: 10 minutes": cost(*run, 600),
        "30 vehicles: a picture": cost(*run, 1, "--camera", "front", "--screenshot", install / "train.png"),
    }


def shape_costs(install, scale):
    mesh, path = Mesh(), install / "big.s"
    for place in np.random.default_rng(1).uniform(-50, 50, (1800 * scale, 3)):
        mesh.box(place, (1, 1, 1), colour(0x808080))
    write_shape(path, mesh.shape())
    path.write_bytes(wrap_body(read_body(path), compress=False))
    return {"A text shape of 5 MB: `inspect`": cost("inspect", path)}


def measure(table, content):
    with tempfile.TemporaryDirectory() as name:
        for costs in (route_costs, train_costs, shape_costs):
            small, large = (costs(Path(name, f"{costs.__name__}{scale}"), scale) for scale in (1, 10))
            for title, (seconds, memory_mb) in small.items():
                large_s, large_mb = large[title]
                table.amount(f"{title}, {seconds:.2f} s; ten times the size", "s", large_s, MOST_GROWTH * seconds)
                table.amount(f"The same, {memory_mb:.0f} MB", "MB", large_mb, MOST_GROWTH * memory_mb)
