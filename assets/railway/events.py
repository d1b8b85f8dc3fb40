"""Events for activities on a railway."""

from collections.abc import Sequence
from typing import Any

from assets.railway.layout import Track
from runactivity.formats.coordinates import tile_centre, tile_rows
from runactivity.formats.events import ActionType, ControlRange, Event, EventId, ListedWagon, Remark

FIRST_STATIC_ID = 32768


def after(seconds: float, **more: Any) -> Event:
    return _event("Time", time_s=float(seconds), **more)


def at(origin: tuple[int, int], track: Track, at_m: float, radius_m: float = 10.0, **more: Any) -> Event:
    """`origin` is the railway's."""
    tile_x, tile_z, x, _, z = tile_rows(track.point(at_m) + tile_centre(origin)).tolist()
    return _event("Location", location=(int(tile_x), int(tile_z), x, z, radius_m), **more)


def action(kind: str, **more: Any) -> Event:
    return _event("Action", action=ActionType(keyword=f"eventtype{kind.lower()}"), **more)


def lever(control: str, low: float, high: float = 1.0, **more: Any) -> Event:
    return action("Control", control=ControlRange(control=control, low=low, high=high), **more)


def work_order(kind: str, wagons: dict[tuple[int, int], str], siding: int = -1, **more: Any) -> Event:
    """A wagon is the number of its parked consist (-1 for the player's) and its place in that, with its name."""
    uids = [(FIRST_STATIC_ID + consist << 16) * (consist >= 0) + place for consist, place in wagons]
    listed, remarks = [ListedWagon(uid=uid) for uid in uids], [Remark(text=name) for name in wagons.values()]
    return action(kind, wagons=listed, wagon_remarks=remarks, siding_item=siding, **more)


def numbered(*chains: Sequence[Event]) -> list[Event]:
    """The first event of each chain is live from the start, and each one wakes the next."""
    events: list[Event] = []
    for chain in chains:
        for place, event in enumerate(chain):
            wakes = [EventId(id=len(events) + 1)] * (place + 1 < len(chain))
            events.append(event.replace(id=len(events), level=int(place == 0), activates=wakes))
    return events


def _event(category: str, **fields: Any) -> Event:
    if category != "Action":
        fields["action"] = ActionType(keyword=f"eventtype{category.lower()}")
    fields.setdefault("level", 1)
    return Event(category=f"eventcategory{category.lower()}", **fields)
