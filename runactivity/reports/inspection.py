"""What Highball reads from a route or a file, as figures."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from runactivity.content.installs import RouteFolder, install_of
from runactivity.content.rolling_stock import RollingStock, Vehicle, read_vehicle_type
from runactivity.content.scenario import activity_scenario
from runactivity.formats.consist import read_consist
from runactivity.formats.filenames import locate
from runactivity.formats.path import read_path
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.shape import read_shape
from runactivity.formats.signal_config import Aspect
from runactivity.formats.terrain import read_terrain
from runactivity.formats.texture import read_texture
from runactivity.formats.track_database import END, JUNCTION, VECTOR
from runactivity.formats.world import KINDS, read_world
from runactivity.simulator.building import build_railway
from runactivity.simulator.infrastructure import read_infrastructure
from runactivity.simulator.physics.train_spec import train_spec
from runactivity.simulator.signalling.aspects import state_at_rest
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.paths import fit_path
from runactivity.simulator.track.reading import read_graph

Json = dict[str, Any]


def inspect(path: Path, installs: Iterable[Path], problems: Problems) -> Json:
    if not path.exists():
        raise UnusableFile(path, "there is no such file")
    suffix = ".trk" if path.is_dir() else path.suffix.lower()
    if suffix in _WITH_THEIR_INSTALLS:
        return _WITH_THEIR_INSTALLS[suffix](path, installs, problems)
    if suffix in _ALONE:
        return _ALONE[suffix](path, problems)
    *most, last = *_WITH_THEIR_INSTALLS, *_ALONE
    raise UnusableFile(path, f"is not a route folder, or a {', '.join(most)} or {last} file")


def _route(path: Path, installs: Iterable[Path], problems: Problems) -> Json:
    route = RouteFolder.holding(path, installs)
    built = read_infrastructure(route, problems)
    route_file, graph, railway = built.route_file, built.graph, build_railway(route, built, problems)
    aspects, paths = state_at_rest(railway).aspects, locate(route.folder, "PATHS")
    kinds, lengths_m = graph.nodes["kind"][1:], graph.sections["length_m"]
    named = {"vector": VECTOR, "junction": JUNCTION, "end": END}
    files = sorted(file for file in paths.rglob("*") if file.suffix.lower() == ".pat") if paths else []
    return {
        "route_id": route_file.route_id,
        "nodes": {"total": len(kinds)} | {name: int((kinds == kind).sum()) for name, kind in named.items()},
        "vector_sections": len(lengths_m),
        "total_track_length_m": round(float(lengths_m.sum()), 2),
        "recovered_length_m": round(float(lengths_m[graph.sections["recovered"]].sum()), 2),
        "signalling": {
            "signals": len(railway.signals.all),
            "heads": len(graph.database.items.signal_heads),
        },
        "paths": [_path(graph, file, paths or route.folder, problems) for file in files],
        "signals_at_rest": [
            {"item": head.item, "aspect": Aspect(aspect).name if 0 <= aspect < len(Aspect) else str(aspect)}
            for head in graph.database.items.signal_heads
            for aspect in [aspects[head.item]]
        ],
    }


def _path(graph: TrackGraph, file: Path, folder: Path, problems: Problems) -> Json:
    name = {"file": file.relative_to(folder).as_posix()}
    try:
        path = fit_path(graph, read_path(file, problems))
    except UnusableFile as error:
        problems.add(error.problem)
        return name | {"status": "error", "length_m": None, "reversals": None, "nodes": []}
    return name | {
        "status": "ok",
        "length_m": round(path.length_m, 2),
        "reversals": len(path.legs) - 1,
        "nodes": path.node_ids(graph),
    }


def _lone_path(path: Path, installs: Iterable[Path], problems: Problems) -> Json:
    _, graph = read_graph(RouteFolder.holding(path, installs), problems)
    return _path(graph, path, path.parent, problems)


def _activity(path: Path, installs: Iterable[Path], problems: Problems) -> Json:
    scenario = activity_scenario(path, installs, problems)
    return {
        "name": scenario.header.name,
        "start_s": scenario.header.start_s,
        "stops": len(scenario.player.stops) if scenario.player else 0,
        "static_consists": len(scenario.static_consists),
        "ai_runs": len(scenario.traffic),
    }


def _consist(path: Path, installs: Iterable[Path], problems: Problems) -> Json:
    stock = RollingStock([install_of(path), *installs], True, problems)
    if not (vehicles := stock.vehicles_of(read_consist(path, problems))):
        raise UnusableFile(path, "the consist has no vehicles")
    return _train(vehicles, problems)


def _vehicle(path: Path, problems: Problems) -> Json:
    return _train([Vehicle(read_vehicle_type(path.absolute(), problems))], problems)


def _train(vehicles: list[Vehicle], problems: Problems) -> Json:
    bodies = train_spec(vehicles, problems).bodies
    mass_kg, length_m = (round(float(bodies[name].sum()), 3) for name in ("mass_kg", "length_m"))
    return {
        "vehicles": len(vehicles),
        "mass_kg": mass_kg,
        "length_m": length_m,
        "stand_ins": sum(bool(v.stands_in_for) for v in vehicles),
    }


def _shape(path: Path, problems: Problems) -> Json:
    """Vertices and triangles are those of the finest level."""
    shape = read_shape(path, problems)
    finest = shape.finest_levels
    return {
        "lods": len(shape.levels),
        "vertices": sum(shape.levels[level].vertex_count for level in finest),
        "triangles": sum(len(primitive.triangles) for primitive in shape.primitives if primitive.level in finest),
        "matrices": len(shape.matrices),
        "images": np.unique([material.image for material in shape.materials if material.image]).tolist(),
    }


def _world(path: Path, problems: Problems) -> Json:
    kinds = read_world(path, problems).objects["kind"].tolist()
    return {"objects": len(kinds), "kinds": dict(Counter(KINDS[kind] for kind in kinds))}


def _terrain(path: Path, problems: Problems) -> Json:
    heights_m = read_terrain(path, problems).heights_m
    lowest_m, highest_m = (round(float(height_m), 2) for height_m in (heights_m.min(), heights_m.max()))
    return {"samples": len(heights_m), "lowest_m": lowest_m, "highest_m": highest_m}


def _texture(path: Path, _: Problems) -> Json:
    rgba = read_texture(path).rgba
    height, width, _channels = rgba.shape
    return {"width": width, "height": height, "mean_rgba": rgba.mean(axis=0).mean(axis=0).round(2).tolist()}


_WITH_THEIR_INSTALLS = {".trk": _route, ".tdb": _route, ".pat": _lone_path, ".act": _activity, ".con": _consist}
_ALONE: dict[str, Callable[[Path, Problems], Json]] = {
    ".eng": _vehicle,
    ".wag": _vehicle,
    ".w": _world,
    ".s": _shape,
    ".t": _terrain,
    ".ace": _texture,
    ".dds": _texture,
}
