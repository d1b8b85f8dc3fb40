"""Paths and activities on a railway."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from assets.railway.layout import Berth, Track
from assets.railway.network import Network
from runactivity.formats.activity import (
    Activity,
    ActivityHeader,
    PlayerService,
    PlayerTimetable,
    StaticConsist,
    write_activity,
)
from runactivity.formats.consist import Consist
from runactivity.formats.coordinates import tile_rows
from runactivity.formats.path import PathFile, PathPoint, write_path
from runactivity.formats.service import BookedStop, Service, write_service


@dataclass(frozen=True)
class Move:
    """A run in one direction, through those tracks in turn."""

    tracks: Sequence[Track]
    start_m: float
    end_m: float
    direction: int = 1


@dataclass(frozen=True)
class Itinerary:
    """Between one move and the next the train reverses."""

    name: str
    moves: Sequence[Move]
    start_name: str = "Start"
    end_name: str = "End"


@dataclass(frozen=True)
class Duty:
    header: ActivityHeader
    itinerary: Itinerary
    consist: str
    stops: Sequence[tuple[Berth, float]] = ()  # With the minutes from the start to its departure.
    parked: Sequence[tuple[Consist, Track, float]] = ()  # With the chainage of its first vehicle's middle.


def write_itinerary(folder: Path, network: Network, itinerary: Itinerary) -> None:
    def point(track: Track, at_m: float, **kind: bool) -> PathPoint:
        x, y, z = (track.point(at_m) + network.world.origin).tolist()
        return PathPoint((x, y, z), at_junction=kind.get("at_junction", False), reverses=kind.get("reverses", False))

    points = [point(itinerary.moves[0].tracks[0], itinerary.moves[0].start_m)]
    for move in itinerary.moves:
        changes = [_change(one, other, move.direction) for one, other in pairwise(move.tracks)]
        entries_m, exits_m = (
            [move.start_m, *(entry for _, entry in changes)],
            [*(leave for leave, _ in changes), move.end_m],
        )
        for number, (track, from_m, to_m) in enumerate(zip(move.tracks, entries_m, exits_m, strict=True)):
            passed_m = [
                at_m for at_m in network.railway.switches_on(track) if min(from_m, to_m) < at_m < max(from_m, to_m)
            ]
            # A point on plain track says which of two parallel tracks between the same switches is meant.
            marks_m = [from_m, *sorted(passed_m, reverse=move.direction < 0), to_m]
            for index, (before_m, at_m) in enumerate(pairwise(marks_m)):
                is_last = number == len(changes) and index == len(passed_m)
                if not is_last and (number or index):
                    points.append(point(track, (before_m + at_m) / 2))
                points.append(
                    point(track, at_m, at_junction=not is_last, reverses=is_last and move is not itinerary.moves[-1])
                )
    write_path(
        folder / "PATHS" / f"{itinerary.name}.pat",
        PathFile(itinerary.name, itinerary.start_name, itinerary.end_name, points),
    )


def _change(one: Track, other: Track, direction: int) -> tuple[float, float]:
    """The chainage on each of the switch that leads from one to the other."""
    first, second = (one, other)[::direction]
    chainages_m = (second.leaves_at_m, second.start_m) if second.leaves is first else (first.end_m, first.end_m)
    return (chainages_m[0], chainages_m[1]) if direction > 0 else (chainages_m[1], chainages_m[0])


def write_duty(folder: Path, network: Network, stem: str, duty: Duty) -> None:
    start_s, stops = duty.header.start_s, []
    for berth, minutes in duty.stops:
        departure_s = start_s + round(60 * minutes)
        stops.append(
            BookedStop(
                arrival_s=max(departure_s - 30, start_s),
                departure_s=departure_s,
                platform_item=network.berth_items[berth],
            )
        )
    statics = []
    for number, (consist, track, at_m) in enumerate(duty.parked):
        tile_x, tile_z, x, _, z = tile_rows(track.point(at_m) + network.world.origin).tolist()
        statics.append(
            StaticConsist(
                object_type="WagonsList", consist=consist, direction=1, id=32768 + number, place=(tile_x, tile_z, x, z)
            )
        )
    player = PlayerService(service=stem, timetable=PlayerTimetable(start_s=start_s, stops=stops))
    header = duty.header.model_copy(update={"route_id": folder.name})
    write_itinerary(folder, network, duty.itinerary)
    write_service(
        folder / "SERVICES" / f"{stem}.srv",
        Service(name=header.name, consist=duty.consist, path=duty.itinerary.name, efficiency=0.9),
    )
    write_activity(
        folder / "ACTIVITIES" / f"{stem}.act", Activity(header=header, player=player, static_consists=statics)
    )
