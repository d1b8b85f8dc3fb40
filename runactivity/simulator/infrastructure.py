"""A route's track and signalling. Reading them is most of a start, so a large route's are kept in the cache."""

import hashlib
import io
import pickle
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from runactivity.content.installs import RouteFolder
from runactivity.content.route_data import load_catalogue, load_track
from runactivity.content.signalling import SignalObjects, load_signal_files
from runactivity.content.stamps import route_stamp, stamp
from runactivity.fingerprint import source_fingerprint
from runactivity.folders import cache_folder, write_atomically
from runactivity.formats.problems import Problems
from runactivity.formats.route import RouteFile, read_route
from runactivity.formats.tsection import TrackCatalogue
from runactivity.jit import record
from runactivity.simulator.signalling.sections import Sections
from runactivity.simulator.signalling.signals import Signals
from runactivity.simulator.track.graph import TrackGraph

WORTH_KEEPING_NODES = 60


@dataclass(frozen=True)
class Infrastructure:
    route_file: RouteFile
    catalogue: TrackCatalogue
    graph: TrackGraph
    signals: Signals
    sections: Sections


def infrastructure_of(route: RouteFolder, problems: Problems, known: SignalObjects | None = None) -> Infrastructure:
    """`known` are the masts and crossings of a save, which stand in for those of the world files."""
    entry = cache_folder() / "routes" / hashlib.sha256(bytes(route.folder)).hexdigest()[:32]
    key = (source_fingerprint(__name__) + route_stamp(route)).encode()
    found, met = _kept(entry, key)
    if found is None or (known and known.listed != found.signals.files.objects.listed):
        found = read_infrastructure(route, met := Problems(), known)
        if known is None and len(found.graph.nodes) >= WORTH_KEEPING_NODES:
            _keep(entry, key, found, met)
    for problem in met:
        problems.add(problem)
    problems.included |= met.included
    return found


def read_infrastructure(route: RouteFolder, problems: Problems, known: SignalObjects | None = None) -> Infrastructure:
    route_file = read_route(route.route_file(), problems)
    database, catalogue = load_track(route, route_file, problems), load_catalogue(route, problems)
    graph = TrackGraph(database, catalogue, problems)
    signals = Signals(graph, load_signal_files(route, database.items, problems, known), problems)
    return Infrastructure(route_file, catalogue, graph, signals, Sections(graph, signals))


def _kept(entry: Path, key: bytes) -> tuple[Infrastructure | None, Problems]:
    with suppress(Exception):  # Whatever is wrong with it, the route is read again.
        if (data := entry.read_bytes()).startswith(key):
            found, met, includes = pickle.loads(zlib.decompress(data[len(key) :]))
            if includes == stamp(sorted(met.included)):
                return found, met
    return None, Problems()


def _keep(entry: Path, key: bytes, found: Infrastructure, met: Problems) -> None:
    _RowPickler(pickled := io.BytesIO(), protocol=5).dump((found, met, stamp(sorted(met.included))))
    with suppress(OSError):  # Level 0 packs nothing, but adds a checksum.
        write_atomically(entry, key + zlib.compress(pickled.getvalue(), level=0))


class _RowPickler(pickle.Pickler):
    """A row's class has no name to be found by, so it is made again from its fields."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.dtype) and value.names:
            return partial(record, **{name: value[name] for name in value.names}), ()
        return NotImplemented
