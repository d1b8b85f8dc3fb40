"""World files (.w): the objects that stand on one tile."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from runactivity.formats.coordinates import axes_from_quaternions, quaternion
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.tokens import name_code
from runactivity.formats.tree import Tree
from runactivity.formats.writer import HexWord, Node, Rows, write_text
from runactivity.jit import Floats, Ints, Records, record

KINDS = (
    *("Static", "CollideObject", "Gantry", "TrackObj", "Dyntrack", "Signal", "Speedpost", "Platform"),
    *("Siding", "Forest", "Transfer", "LevelCr", "CarSpawner", "Pickup", "Hazard", "Telepole"),
)
GLOBAL_SHAPE, ANIMATED = 0x200000, 0x80000
RAILS, ROADS = 0, 1
MAX_TREES, MAX_TRANSFER_M = 50_000, 2000.0  # One forest or transfer is cut down to these.
MAX_OBJECTS, MAX_TILE_TREES, MAX_TRANSFERS_M2 = 100_000, 1_000_000, 5e7
_KIND_CODES = np.array([name_code(kind) for kind in KINDS])
_INVISIBLE_CROSSING = 1

OBJECT = record(
    kind=np.int64,  # An index into KINDS.
    uid=np.int64,
    flags=np.int64,
    invisible=bool,
    placement=(np.float64, (4, 3)),  # Its right, up and forward axes, then its position in the tile.
)


@dataclass(frozen=True, slots=True)
class Forest:
    row: int
    texture: str
    population: int
    area_m: tuple[float, float]
    tree_size_m: tuple[float, float]
    scale_range: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Transfer:
    row: int
    size_m: tuple[float, float]


@dataclass(frozen=True)
class WorldFile:
    objects: Records
    file_names: list[str]
    forests: list[Forest]
    transfers: list[Transfer]
    tree: Tree
    blocks: Ints

    def of_kind(self, *kinds: str) -> Ints:
        return np.flatnonzero(np.isin(self.objects["kind"], [KINDS.index(kind) for kind in kinds]))

    def densities(self) -> Ints:
        """For each object, the least scenery density at which it is drawn."""
        marks = self.tree.descendants(0, "Tr_Watermark")
        return np.append(0, self.tree.integers(marks))[marks.searchsorted(self.blocks)]

    def field(self, row: int, key: str) -> Ints:
        """One object's block of that name, as the tree's readers take it."""
        return self.tree.child(self.blocks[row : row + 1], key)

    def numbers(self, row: int, key: str, count: int, default: float = 0.0) -> list[float]:
        return self.tree.numbers(self.field(row, key), count, default=default)[0].tolist()

    def text(self, row: int, key: str) -> str:
        return self.tree.texts(self.field(row, key))[0]

    def items(self, row: int, database: int) -> list[int]:
        """The items that an object names, in RAILS or in ROADS."""
        pairs = self.tree.numbers(self.tree.children(int(self.blocks[row]), "TrItemId"), 2).astype(np.int64)
        return pairs[pairs[:, 0] == database, 1].tolist()

    def sign_faces(self, row: int) -> Floats:
        """Where a speed post shows its number: rows of x, y, z and a yaw."""
        return self.tree.counted_groups(self.field(row, "Speed_Sign_Shape"), 4)[0]

    def where(self, row: int) -> Where:
        return self.tree.where(self.blocks[row])


def read_world(path: Path, problems: Problems) -> WorldFile:
    tree = parse(path, problems)
    blocks = tree.children(tree.require("Tr_Worldfile", "a world file"))
    rows, kinds = np.nonzero(tree.names[blocks, None] == _KIND_CODES)
    blocks = blocks[rows]
    objects = np.zeros(len(blocks), OBJECT)
    objects["kind"] = kinds
    objects["uid"] = tree.integers(tree.child(blocks, "UiD"))
    objects["flags"] = tree.hex_words(tree.child(blocks, "StaticFlags"))
    if len(crossings := (kinds == KINDS.index("LevelCr")).nonzero()[0]):
        options = tree.hex_words(tree.child(blocks[crossings], "LevelCrData"))
        objects["invisible"][crossings] = options & _INVISIBLE_CROSSING
    objects["placement"][:, :3] = _axes(tree, blocks)
    objects["placement"][:, 3] = tree.numbers(tree.child(blocks, "Position"), 3)
    world = WorldFile(
        objects,
        tree.texts(tree.child(blocks, "FileName")),
        _forests(tree, blocks, np.flatnonzero(kinds == KINDS.index("Forest"))),
        _transfers(tree, blocks, np.flatnonzero(kinds == KINDS.index("Transfer"))),
        tree,
        blocks,
    )
    _check_limits(world)
    return world


def _check_limits(world: WorldFile) -> None:
    trees = sum(min(max(forest.population, 0), MAX_TREES) for forest in world.forests)
    covered_m2 = sum(min(max(map(abs, transfer.size_m)), MAX_TRANSFER_M) ** 2 for transfer in world.transfers)
    if len(world.objects) > MAX_OBJECTS or trees > MAX_TILE_TREES or covered_m2 > MAX_TRANSFERS_M2:
        limits = f"{MAX_OBJECTS:,} objects, {MAX_TILE_TREES:,} trees or {MAX_TRANSFERS_M2 / 1e6:g} km² of transfers"
        raise UnusableFile(world.tree.file, f"holds more than a tile's limit of {limits}")


def _axes(tree: Tree, blocks: Ints) -> Floats:
    axes = axes_from_quaternions(tree.numbers(tree.child(blocks, "QDirection"), 4))
    matrices = tree.child(blocks, "Matrix3x3")
    if len(rows := (matrices >= 0).nonzero()[0]):
        axes[rows] = tree.numbers(matrices[rows], 9).reshape(-1, 3, 3)
    return axes


def _forests(tree: Tree, blocks: Ints, rows: Ints) -> list[Forest]:
    if not len(rows):
        return []
    pairs = (
        map(tuple, tree.numbers(tree.child(blocks[rows], key), 2, default=1.0).tolist())
        for key in ("Area", "TreeSize", "ScaleRange")
    )
    textures = tree.texts(tree.child(blocks[rows], "TreeTexture"))
    populations = tree.integers(tree.child(blocks[rows], "Population")).tolist()
    return list(map(Forest, rows.tolist(), textures, populations, *pairs))


def _transfers(tree: Tree, blocks: Ints, rows: Ints) -> list[Transfer]:
    if not len(rows):
        return []
    widths, heights = (tree.numbers(tree.child(blocks[rows], key), 1)[:, 0].tolist() for key in ("Width", "Height"))
    return list(map(Transfer, rows.tolist(), zip(widths, heights, strict=True)))


def object_node(kind: str, uid: int, position: Floats, yaw: float, pitch: float, *fields: Node, flags: int = 0) -> Node:
    """`position` is within the object's tile."""
    placement = Node("Position", *position.round(3).tolist()), Node("QDirection", *quaternion(yaw, pitch))
    return Node(
        kind, Node("UiD", uid), *fields, Node("StaticFlags", HexWord(flags)), *placement, Node("VDbId", 0xFFFFFFFF)
    )


def write_world(path: Path, objects: Sequence[Node | Rows]) -> None:
    write_text(path, "w0", Node("Tr_Worldfile", *objects))
