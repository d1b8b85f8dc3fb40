"""Checksums of parts of the state, by which a replay is known to differ before any train is out of place.

Each reads named fields, so a field that a later release adds changes none. One whose fields change needs a new name.
"""

import zlib
from array import array
from collections.abc import Callable, Iterator

from runactivity.simulator.state import State


def _brakes(state: State) -> Iterator[bytes]:
    for train in state.traffic.trains.values():
        yield from (train.state.bodies[name].tobytes() for name in ("pipe_pa", "cylinder_pa"))


def _engines(state: State) -> Iterator[bytes]:
    for train in state.traffic.trains.values():
        yield from (train.state.engines[name].tobytes() for name in ("rpm", "boiler_pa", "fuel", "tender_water_kg"))


def _signals(state: State) -> Iterator[bytes]:
    yield array("q", state.signalling.aspects).tobytes()


def _routes(state: State) -> Iterator[bytes]:
    yield state.signalling.switches.tobytes()
    yield repr(sorted(state.signalling.holders.items())).encode()


def _stops(state: State) -> Iterator[bytes]:
    progresses = (train.journey.progress for train in state.traffic.trains.values() if train.journey)
    yield array("d", [at for each in progresses for at in (each.call, each.leave_at_s or 0)]).tobytes()


def _events(state: State) -> Iterator[bytes]:
    yield repr((state.activity.fired, state.activity.levels, state.recording.outcome)).encode()


# By column: what the player is told has differed, and its reader.
WITNESSES: dict[str, tuple[str, Callable[[State], Iterator[bytes]]]] = {
    "brakes": ("a train's brakes are not as they were", _brakes),
    "engines": ("an engine or its fuel is not as it was", _engines),
    "signals": ("a signal does not show what it showed", _signals),
    "routes": ("the switches and routes are not set as they were", _routes),
    "stops": ("a train is not at the stop where it was, or not for as long", _stops),
    "events": ("the activity's events have not gone as they went", _events),
}


def checksums(state: State) -> list[int]:
    """None is 0, which is what a save holds for one that is newer than itself."""
    return [1 + zlib.crc32(b"".join(read(state))) for _, read in WITNESSES.values()]
