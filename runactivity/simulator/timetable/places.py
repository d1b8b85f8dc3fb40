"""Platforms, sidings and stations by the names that people type."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from runactivity.formats.problems import UnusableFile, Where
from runactivity.formats.spreadsheet import name_key, nearest_names, same_names
from runactivity.simulator.railway import Railway
from runactivity.simulator.track.graph import Place, Step
from runactivity.simulator.track.lineside import Platform, Siding

DUE_NORTH_M = 0.05  # A track whose ends are no further apart than this from west to east.
Track = Platform | Siding


@dataclass(frozen=True)
class Stretch:
    """A track, or the approach to a signal."""

    start: Place
    length_m: float
    forward: bool | None = None  # The one way in which a signal is met.

    def within(self, step: Step, node_length_m: float) -> tuple[float, float] | None:
        """How far into that step it begins and ends."""
        if step.node != self.start.node or self.forward not in (None, step.forward):
            return None
        near_m = self.start.distance_m if step.forward else node_length_m - self.start.distance_m - self.length_m
        return near_m, near_m + self.length_m


class Places:
    def __init__(self, railway: Railway) -> None:
        self._railway, lineside = railway, railway.lineside
        ends: list[Track] = [*lineside.platforms.values(), *lineside.sidings.values()]
        self._tracks = list({min(track.items): track for track in ends}.values())
        self.stations = {platform.station for platform in lineside.platforms.values()}
        self.station_named = cache(lambda name: frozenset(same_names(name, self.stations)))

    def track(self, name: str, station: str, where: Where) -> Track:
        """A siding belongs to no station, so of several with one name the nearest to it is meant."""
        stations, tracks = self.station_named(station) if station else frozenset(), self._tracks
        if station:
            tracks = [track for track in tracks if isinstance(track, Siding) or track.station in stations]
        known = {track.name for track in tracks}
        names = same_names(name, known) or same_names(f"{station} {name}", known)
        found = [track for track in tracks if track.name in names]
        if station and not stations and len(found) != 1:
            raise UnusableFile(where, f"there is no station '{station}'{nearest_names(station, self.stations)}")
        if not found:
            at = f" at {station}" if station else ""
            raise UnusableFile(where, f"there is no track '{name}'{at}{nearest_names(name, known)}")
        if stations:
            return min(found, key=lambda track: self._distance_m(track, stations))
        if not all(_overlap(found[0], track) for track in found):
            raise UnusableFile(where, f"{len(found)} tracks are called '{name}'; give the StationID to tell them apart")
        return found[0]

    def stretches(self, name: str, where: Where) -> list[Stretch]:
        """Every track of that name or station, or else the signal whose item has that number."""
        names = same_names(name, {track.name for track in self._tracks})
        tracks = [track for track in self._tracks if track.name in names] or [
            track
            for track in self._tracks
            if isinstance(track, Platform)
            and (
                track.station in self.station_named(name) or name_key(f"{track.station} {track.name}") == name_key(name)
            )
        ]
        signals = [
            signal for signal in self._railway.signals.all if any(str(head.item) == name for head in signal.heads)
        ]
        if not tracks and not signals:
            nearest = nearest_names(name, [track.name for track in self._tracks])
            raise UnusableFile(where, f"there is no track or signal '{name}'{nearest}")
        return [Stretch(track.start, track.length_m) for track in tracks] or [
            Stretch(signal.place, 0.0, signal.forward) for signal in signals
        ]

    def starts_at_left(self, track: Track) -> bool:
        """The left end is further west or, if the track runs due north, further south."""
        east_m, _, north_m = self._point(track, 1.0) - self._point(track, 0.0)
        return bool(north_m >= 0 if abs(east_m) < DUE_NORTH_M else east_m > 0)

    def _point(self, track: Track, share: float) -> np.ndarray:
        return self._railway.graph.point_at(Place(track.start.node, track.start.distance_m + share * track.length_m))[0]

    def _distance_m(self, track: Track, stations: frozenset[str]) -> float:
        platforms = (each for each in self._tracks if isinstance(each, Platform) and each.station in stations)
        return min(float(np.linalg.norm(self._point(each, 0.5) - self._point(track, 0.5))) for each in platforms)


def _overlap(one: Track, other: Track) -> bool:
    """As the platforms on the two sides of one track do."""
    apart_m = other.start.distance_m - one.start.distance_m
    return one.start.node == other.start.node and -other.length_m <= apart_m <= one.length_m
