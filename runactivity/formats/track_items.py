"""The item table of a track or road database: platforms, sidings, speed posts and signal heads."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.tree import Tree
from runactivity.formats.units import KPH, MPH
from runactivity.jit import Floats, Ints

MILEPOST, WARNING, LIMIT, RESUME = range(4)
FOR_PASSENGER, FOR_FREIGHT, FOR_BOTH, IN_MPH = 32, 64, 128, 256


@dataclass(frozen=True, slots=True)
class PlatformEnd:
    item: int
    other_end: int
    station: str
    name: str
    min_wait_s: float
    passengers: int


@dataclass(frozen=True, slots=True)
class SidingEnd:
    item: int
    other_end: int
    name: str


@dataclass(frozen=True, slots=True)
class SpeedPost:
    item: int
    flags: int
    value: float  # A speed in the post's own unit, or a milepost's distance.
    angle: float  # It governs trains heading within a right angle of pi/2 - angle.
    number: float = 0.0  # What the sign shows instead of the speed, if its flags say so.

    @property
    def kind(self) -> int:
        return self.flags & 3

    @property
    def speed_mps(self) -> float:
        return self.value * (MPH if self.flags & IN_MPH else KPH)

    def applies_to(self, freight: bool) -> bool:
        return bool(self.flags & (FOR_BOTH | (FOR_FREIGHT if freight else FOR_PASSENGER)))


@dataclass(frozen=True, slots=True)
class SignalHead:
    item: int
    forward: bool  # It governs trains that run toward the end of its node.
    type_name: str
    link: tuple[int, int] | None = None  # A junction node, and the leg (0 or 1) whose routes it signals.


@dataclass(frozen=True)
class TrackItems:
    node: Ints  # By item id; 0 if no node lists it.
    distance_m: Floats
    platforms: list[PlatformEnd]
    sidings: list[SidingEnd]
    speed_posts: list[SpeedPost]
    signal_heads: list[SignalHead]
    crossings: list[int]
    diamonds: list[tuple[int, int]] = field(default_factory=list)  # The item on each of two tracks that cross.
    spawner_ends: list[int] = field(default_factory=list)  # Only written: world files name them.


def read_items(tree: Tree, table: int, nodes: Ints, has_track: NDArray[np.bool_]) -> TrackItems:
    """`nodes` are the TrackNode blocks, in the order of their ids."""
    blocks = tree.children(table)
    references = tree.descendants(0, "TrItemRef")
    listed = tree.integers(references)
    known = (listed >= 0) & (listed < len(blocks))
    for reference in references[~known].tolist():
        tree.problems.warn(tree.where(reference), "TrItemRef names an item that does not exist; left out")
    node = np.zeros(len(blocks), np.int64)
    node[listed[known]] = nodes.searchsorted(references[known])
    node[~has_track[node]] = 0

    def of_kind(name: str) -> tuple[Ints, list[int]]:
        found = tree.children(table, name)
        found = found[node[blocks.searchsorted(found)] > 0]
        return found, blocks.searchsorted(found).tolist()

    return TrackItems(
        node=node,
        distance_m=tree.numbers(tree.child(blocks, "TrItemSData"), 1)[:, 0],
        platforms=_platforms(tree, *of_kind("PlatformItem")),
        sidings=_sidings(tree, *of_kind("SidingItem")),
        speed_posts=_speed_posts(tree, *of_kind("SpeedPostItem")),
        signal_heads=_signal_heads(tree, *of_kind("SignalItem")),
        crossings=of_kind("LevelCrItem")[1],
        diamonds=_diamonds(tree, *of_kind("CrossoverItem")),
    )


def _platforms(tree: Tree, blocks: Ints, ids: list[int]) -> list[PlatformEnd]:
    return list(
        map(
            PlatformEnd,
            ids,
            tree.integers(tree.child(blocks, "PlatformTrItemData"), 1, default=-1).tolist(),
            tree.texts(tree.child(blocks, "Station")),
            tree.texts(tree.child(blocks, "PlatformName")),
            tree.numbers(tree.child(blocks, "PlatformMinWaitingTime"), 1)[:, 0].tolist(),
            tree.integers(tree.child(blocks, "PlatformNumPassengersWaiting")).tolist(),
        )
    )


def _sidings(tree: Tree, blocks: Ints, ids: list[int]) -> list[SidingEnd]:
    others = tree.integers(tree.child(blocks, "SidingTrItemData"), 1, default=-1).tolist()
    return list(map(SidingEnd, ids, others, tree.texts(tree.child(blocks, "SidingName"))))


def _speed_posts(tree: Tree, blocks: Ints, ids: list[int]) -> list[SpeedPost]:
    rows = tree.numbers(tree.child(blocks, "SpeedpostTrItemData"), 4, default=np.nan)
    counts = np.isfinite(rows).sum(axis=1)
    return [
        SpeedPost(item, int(row[0]), row[1] if count > 2 else 0.0, row[count - 1], row[2] if count > 3 else 0.0)
        for item, row, count in zip(ids, np.nan_to_num(rows).tolist(), counts.tolist(), strict=True)
        if count >= 2
    ]


def _signal_heads(tree: Tree, blocks: Ints, ids: list[int]) -> list[SignalHead]:
    types = tree.child(blocks, "TrSignalType")
    rows = tree.numbers(tree.first_children(tree.child(blocks, "TrSignalDirs")), 3).astype(np.int64).tolist()
    links = [(junction, int(leg != 0)) if junction else None for junction, _, leg in rows]
    return list(map(SignalHead, ids, (tree.integers(types, 1) == 0).tolist(), tree.texts(types, 3), links))


def _diamonds(tree: Tree, blocks: Ints, ids: list[int]) -> list[tuple[int, int]]:
    others = dict(zip(ids, tree.integers(tree.child(blocks, "CrossoverTrItemData"), default=-1).tolist(), strict=True))
    return sorted({(min(pair), max(pair)) for pair in others.items() if pair[1] in others and pair[0] != pair[1]})
