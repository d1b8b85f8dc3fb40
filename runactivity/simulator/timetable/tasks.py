"""The things that a train may have to do, one after another. Services and pools are known by their numbers."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Start:
    """Become that service, and wait until it may go."""

    service: int
    may_move: bool = True  # To the start of its path, if it stands elsewhere.


@dataclass(frozen=True)
class Work:
    """Run the service that has been started, to its end."""


@dataclass(frozen=True)
class Errand:
    """Carry out one of a service's coupling commands."""

    service: int
    number: int


@dataclass(frozen=True)
class Wait:
    until_s: float = 0.0
    lasting_s: float = 0.0


@dataclass(frozen=True)
class Follow:
    path: str
    backward: bool = False
    top_mps: float = math.inf
    calls_on: bool = False
    closes_up: bool = False


@dataclass(frozen=True)
class GoTo:
    """A platform or siding, or a signal by its item's number."""

    place: str


@dataclass(frozen=True)
class Reach:
    """The start of a service's path."""

    service: int


@dataclass(frozen=True)
class Reverse:
    """The driver changes ends."""


@dataclass(frozen=True)
class Couple:
    """To a train by its id or name; with neither, to the nearest that has no driver."""

    train: int | None = None
    name: str = ""
    is_host: bool = True
    only_touches: bool = False


@dataclass(frozen=True)
class Uncouple:
    vehicles: int


@dataclass(frozen=True)
class RunRound:
    path: str
    top_mps: float = math.inf


@dataclass(frozen=True)
class Rename:
    name: str


@dataclass(frozen=True)
class Renew:
    """Vanish, and appear at the start of that path with the service's own consist."""

    service: int
    path: str = ""


@dataclass(frozen=True)
class Store:
    pool: int
    leaving: str = ""


@dataclass(frozen=True)
class Shelve:
    pool: int
    storage: int


@dataclass(frozen=True)
class Cross:
    """Over a pool's turntable, to the start of that path."""

    pool: int
    path: str
    leaving: str = ""  # "forward" or "backward". Otherwise the end that came on last goes off first.


@dataclass(frozen=True)
class End:
    vanishes: bool


Move = Follow | GoTo | Reach | Couple | Shelve | Cross
Task = Start | Work | Errand | Wait | Reverse | Uncouple | RunRound | Rename | Renew | Store | End | Move
Then = bool | list[Task]  # Whether a task is done, or what takes its place.
