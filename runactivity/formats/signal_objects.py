"""What the signalling needs from world files: which parts each mast has, and how each level crossing works."""

from dataclasses import dataclass

from runactivity.formats.problems import Where
from runactivity.formats.world import RAILS, WorldFile

_MOST_WARNING = 300, 2000  # Seconds and metres.


@dataclass(frozen=True, slots=True, eq=False)
class Mast:
    where: Where
    shape: str
    fitted: int  # Bit i is set if sub-object i is there.
    heads: dict[int, int]  # Track item to sub-object.


@dataclass(frozen=True, slots=True)
class LevelCrossing:
    items: tuple[int, ...]  # One for each track.
    warning_s: float = 30.0
    least_m: float = 20.0


def masts_of(world: WorldFile) -> list[Mast]:
    tree, rows = world.tree, world.of_kind("Signal")
    units = tree.descendants(0, "SignalUnit")
    items = tree.integers(tree.child(units, "TrItemId"), 1, default=-1).tolist()
    heads: dict[int, dict[int, int]] = {}
    for row, item, part in zip(
        (world.blocks.searchsorted(units) - 1).tolist(), items, tree.integers(units).tolist(), strict=True
    ):
        heads.setdefault(row, {})[item] = part
    masks = tree.hex_words(tree.child(world.blocks[rows], "SignalSubObj")).tolist()
    return [
        Mast(world.where(row), world.file_names[row], mask, heads.get(row, {}))
        for row, mask in zip(rows.tolist(), masks, strict=True)
    ]


def crossings_of(world: WorldFile) -> list[LevelCrossing]:
    rows = world.of_kind("LevelCr")
    timings = world.tree.numbers(world.tree.child(world.blocks[rows], "LevelCrParameters"), 2).clip(0, _MOST_WARNING)
    return [
        LevelCrossing(tuple(world.items(row, RAILS)), *timing)
        for row, timing in zip(rows.tolist(), timings.tolist(), strict=True)
    ]
