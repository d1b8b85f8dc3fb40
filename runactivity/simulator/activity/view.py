"""What a snapshot shows of the activity. Nothing here changes."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Message:
    tick: int
    title: str
    text: str
    seconds: float | None = None  # How long its box stays open. None if it pauses the game until dismissed.


@dataclass(frozen=True, slots=True)
class SoundCue:
    tick: int
    file: str  # In the route's SOUND folder.
    heard: Literal["everywhere", "cab", "passenger", "at"]
    position: Point | None = None


@dataclass(frozen=True, slots=True)
class WorkOrder:
    task: str
    vehicles: tuple[str, ...]  # Their labels.
    place: str
    done: bool


@dataclass(frozen=True, slots=True)
class TableView:
    """A turntable or a transfer table. Its bridge is the part of a world object that `animation` names."""

    tile: tuple[int, int]
    uid: int
    animation: str
    share: float  # How far through its shape's animation the bridge is, 0 to 1.
    centre: Point
    is_moving: bool


@dataclass(frozen=True, slots=True)
class ActivityView:
    """Messages and sounds are all that there have been, so a rewind or a resume shortens or lengthens them."""

    messages: tuple[Message, ...] = ()
    sounds: tuple[SoundCue, ...] = ()
    work_orders: tuple[WorkOrder, ...] = ()
    tables: tuple[TableView, ...] = ()
    refilling: str = ""  # Such as "water" or "grain", while it flows.
