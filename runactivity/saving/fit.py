"""Whether a saved state still fits the content: the things that it counts through must be the same things."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from runactivity.content.installs import OVERRIDES
from runactivity.formats.consist import Consist
from runactivity.formats.problems import UnusableFile
from runactivity.saving.content_files import BUILT_IN, name_of
from runactivity.simulator.simulator import Simulator


def fit_of(simulator: Simulator) -> dict[str, str]:
    railway, plan = simulator.railway, simulator.scenario.day_plan
    database = railway.graph.database
    heads = [(head.item, head.forward) for head in database.items.signal_heads]
    timetabled = len(plan.timetable.trains) if plan and plan.timetable else 0
    return {
        "layout": _digest(database.nodes["pin_node"], database.sections["id"], heads, len(database.items.node)),
        "lengths": _digest(np.floor(np.array(railway.graph.length_m) * 10 + 0.123)),  # Clear of round figures.
        "signals": _digest([signal.is_normal for signal in railway.signals.all]),
        "traffic": _digest([working.start_s for working in simulator.scenario.traffic], timetabled),
        "stabled": _digest(len(plan.tables.stabled) if plan else 0),
        "places": _digest(np.round([signal.place.distance_m for signal in railway.signals.all])),
        "platforms": _digest(
            np.round([(at.start.distance_m, at.length_m) for at in railway.lineside.platforms.values()])
        ),
    } | {name: _consist_digest(consist) for name, consist in _consists(simulator).items()}


def check_fit(saved: dict[str, str], simulator: Simulator, source: Path) -> None:
    route, database = simulator.scenario.route, simulator.railway.graph.database.file
    suspects = {
        "layout": (database, "the track"),
        "lengths": (route.global_tsection() or route.find("tsection.dat") or database, "the length of the track"),
        "signals": (route.find(OVERRIDES, "sigcfg.dat") or route.folder / "sigcfg.dat", "the signalling"),
        "traffic": (source, "its traffic"),
        "stabled": (source, "its StabledTrains.csv"),
        "places": (database, "the place of a signal"),
        "platforms": (database, "a platform"),
    } | {name: (consist.where.file, "the train") for name, consist in _consists(simulator).items()}
    for part, digest in fit_of(simulator).items():
        if saved.get(part, digest) != digest:
            raise changed(*suspects[part])


def changed(path: Path, what: str) -> UnusableFile:
    return UnusableFile(path, f"{what} has changed since the save was made, so the save no longer fits")


def _consists(simulator: Simulator) -> dict[str, Consist]:
    """Not the built-in ones, which an upgrade may change."""
    consists = [working.consist for working in filter(None, (simulator.scenario.player, *simulator.scenario.traffic))]
    by_file = {consist.where.file: consist for consist in consists}
    return {file.name.lower(): consist for file, consist in by_file.items() if not name_of(file).startswith(BUILT_IN)}


def _consist_digest(consist: Consist) -> str:
    listed = [(entry.engine_stem.lower(), entry.wagon_stem.lower(), entry.flipped) for entry in consist.vehicles]
    return _digest(list(repr(listed).encode()))


def _digest(*arrays: Any) -> str:
    return hashlib.sha256(b"".join(np.asarray(array, "<i8").tobytes() for array in arrays)).hexdigest()[:16]
