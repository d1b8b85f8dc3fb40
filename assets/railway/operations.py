"""Activities on a railway, with their services and traffic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from assets.railway.events import FIRST_STATIC_ID
from assets.railway.itineraries import Itinerary, Move, write_itinerary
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
from runactivity.formats.events import Event
from runactivity.formats.service import BookedStop, Service, ServiceRun, Traffic, write_service, write_traffic

__all__ = ["Duty", "Itinerary", "Move", "Run", "write_duty", "write_itinerary"]

Stops = Sequence[tuple[Berth, float]]  # With the minutes from the activity's start to the departure.
_DWELL_S = 30


@dataclass(frozen=True)
class Run:
    """A train that the computer drives."""

    name: str
    itinerary: Itinerary
    consist: str
    start_minutes: float = 0.0  # From the activity's start; it may be before.
    stops: Stops = ()


@dataclass(frozen=True)
class Duty:
    header: ActivityHeader
    itinerary: Itinerary
    consist: str
    stops: Stops = ()
    parked: Sequence[tuple[Consist, Track, float]] = ()  # With the chainage of its first vehicle's middle.
    traffic: Sequence[Run] = ()
    events: Sequence[Event] = ()
    more: Mapping[str, Any] = field(default_factory=dict)  # Any other fields of the Activity.


def write_duty(folder: Path, network: Network, stem: str, duty: Duty) -> None:
    start_s = duty.header.start_s
    player = Run(duty.header.name, duty.itinerary, duty.consist, 0.0, duty.stops)
    booked = _write_run(folder, network, stem, player, start_s)
    runs = [_write_run(folder, network, run.name, run, start_s) for run in duty.traffic]
    if runs:
        write_traffic(folder / "TRAFFIC" / f"{stem}.trf", Traffic(name=stem, runs=runs))
    activity = Activity(
        header=duty.header.replace(route_id=folder.name),
        player=PlayerService(service=stem, timetable=PlayerTimetable(start_s=start_s, stops=booked.stops)),
        traffic=Traffic(name=stem, runs=[run.replace(stops=[]) for run in runs]) if runs else None,
        static_consists=[_static(network, number, *parked) for number, parked in enumerate(duty.parked)],
        events=list(duty.events),
        **duty.more,
    )
    write_activity(folder / "ACTIVITIES" / f"{stem}.act", activity)


def _write_run(folder: Path, network: Network, stem: str, run: Run, activity_start_s: int) -> ServiceRun:
    write_itinerary(folder, network, run.itinerary)
    service = Service(name=run.name, consist=run.consist, path=run.itinerary.name, efficiency=0.9)
    write_service(folder / "SERVICES" / f"{stem}.srv", service)
    start_s, stops = activity_start_s + round(60 * run.start_minutes), []
    for berth, minutes in run.stops:
        departure_s = activity_start_s + round(60 * minutes)
        arrival_s, item = max(departure_s - _DWELL_S, start_s), network.berth_items[berth]
        stops.append(BookedStop(arrival_s=arrival_s, departure_s=departure_s, platform_item=item))
    return ServiceRun(service=stem, start_s=start_s, stops=stops)


def _static(network: Network, number: int, consist: Consist, track: Track, at_m: float) -> StaticConsist:
    tile_x, tile_z, x, _, z = tile_rows(track.point(at_m) + network.world.origin).tolist()
    return StaticConsist(
        object_type="WagonsList",
        consist=consist,
        direction=1,
        id=FIRST_STATIC_ID + number,
        place=(tile_x, tile_z, x, z),
    )
