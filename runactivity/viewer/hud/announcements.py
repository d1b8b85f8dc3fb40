"""Sentences for a player who cannot see the screen."""

import math

from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.hud.braking import aspect_look
from runactivity.viewer.hud.units import DisplayUnits

_IN_FULL = {"km/h": "kilometres an hour", "mph": "miles an hour", "m": "metres", "km": "kilometres"}
_IN_FULL |= {"yd": "yards", "mi": "miles"}


def speed(snapshot: Snapshot, units: DisplayUnits) -> str:
    cab = Footplate(snapshot)
    words = f"{_spoken(units.speed(cab.speed_mps))}. Limit {units.limit(cab.now.limit_mps).split()[0]}."
    if snapshot.next_limit:
        away_m, speed_mps = snapshot.next_limit
        words += f" Then {units.limit(speed_mps).split()[0]} in {_spoken(units.distance(away_m))}."
    return words


def signal(snapshot: Snapshot, units: DisplayUnits) -> str:
    if (ahead := Footplate(snapshot).next_signal) is None:
        return "No signal ahead."
    limit = f", at {units.bare_speed(ahead.speed_mps)}" if 0 < ahead.speed_mps < math.inf else ""
    return f"Signal in {_spoken(units.distance(ahead.at_m - snapshot.front_m))}: {aspect_look(ahead.aspect)[0]}{limit}."


def stop(snapshot: Snapshot, units: DisplayUnits) -> str:
    if (call := snapshot.next_call) is None:
        return "No more stops."
    if snapshot.leave_at_s is not None:
        return f"At {call.station}. Leave in {max(snapshot.leave_at_s - snapshot.clock_s, 0):.0f} seconds."
    away = units.distance(snapshot.call_distance_m)
    return f"Next stop {call.station}, {f'in {_spoken(away)}' if away else 'after reversing'}."


def _spoken(quantity: str) -> str:
    number, unit = quantity.split()
    return f"{number} {_IN_FULL[unit]}"
