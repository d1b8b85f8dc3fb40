"""Triangles ready to be merged and drawn. Shapes, track, trees, water and terrain all become these."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

import numpy as np
from numpy.typing import ArrayLike, NDArray

from runactivity.formats.shape import WRAP
from runactivity.jit import Ints, Records, record
from runactivity.viewer.texture_pages import TextureSource

ALWAYS_M = 65535
VERTEX = record(
    position=(np.float32, 3),
    normal=(np.int8, 3),
    lighting=np.int8,
    uv=(np.float32, 2),
    anchor=(np.int16, 3),  # The origin of its object, in quarter metres.
    layer=np.int16,
    near_m=np.uint16,
    far_m=np.uint16,
    part=np.uint16,
    cutoff=np.uint16,
)


class Lighting(IntEnum):
    """The same numbers are in lighting_kinds.glsl."""

    NORMAL = 0
    GLOSSY = 1
    FULL_BRIGHT = 2
    FOLIAGE = 3
    DIM = 4
    DARK = 5
    ADDITIVE = 6
    WATER = 7
    DRAPED = 8
    TREE = 9  # A sheet in the xy plane that turns to the viewer. The length of its normal is its brightness.
    LAMP = 10
    LENS = 11  # A lamp with no texture.
    HALO = 12


class Opacity(Enum):
    SOLID = auto()
    CUT_OUT = auto()
    BLENDED = auto()
    BLENDED_OR_CUT_OUT = auto()  # Blended if its texture has more than a mask.
    ADDITIVE = auto()
    DECAL = auto()  # Blended onto the ground, before all else that is blended.
    WATER = auto()
    WIRE = auto()
    LAMP = auto()


@dataclass(frozen=True, slots=True)
class Surface:
    vertices: Records
    indices: NDArray[np.uint32]
    texture: TextureSource
    opacity: Opacity
    far_m: int
    node: int = 0  # The matrix of its shape that carries it.
    address: int = WRAP  # What its texture does beyond its edges.


def surface(
    positions: ArrayLike,
    normals: ArrayLike,
    uvs: ArrayLike,
    triangles: ArrayLike,
    texture: TextureSource,
    opacity: Opacity = Opacity.SOLID,
    lighting: Lighting = Lighting.NORMAL,
    reach_m: tuple[float, float] = (0, ALWAYS_M),
    part: int = 0,
) -> Surface:
    points = np.reshape(positions, (-1, 3))
    near_m, far_m = (int(min(max(metres, 0), ALWAYS_M)) for metres in reach_m)
    vertices = np.zeros(len(points), VERTEX)
    vertices["position"], vertices["uv"] = points, np.reshape(uvs, (-1, 2))
    vertices["normal"] = np.reshape(normals, (-1, 3)).clip(-1, 1) * 127
    vertices["lighting"], vertices["near_m"], vertices["far_m"], vertices["part"] = lighting, near_m, far_m, part
    return Surface(vertices, np.array(triangles, np.uint32).ravel(), texture, opacity, far_m)


def grid_triangles(rows: int, columns: int) -> Ints:
    """For points whose columns run to the right and whose rows run up, as seen from the front."""
    corners = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return corners + np.array([0, columns, columns + 1, 0, columns + 1, 1])


def quad_triangles(count: int) -> Ints:
    """For separate grids of 2 x 2 points."""
    return 4 * np.arange(count)[:, None] + grid_triangles(2, 2)
