"""MSTS's frame: x east, y up, z north, on a grid of tiles. World positions are float64 metres."""

import math
import re

import numpy as np

from runactivity.jit import Floats

TILE_M = 2048.0
Tile = tuple[int, int]
EARTH_RADIUS_M = 6_370_997.0
SINUSOIDAL_TO = 0.710987989993  # The latitude at which the projection turns into Mollweide's.
# Each entry of a quaternion's matrix, less the identity, is twice the sum of two of these terms, nine apart.
_TERMS = re.findall(r"\S+", "-yy +xy +xz +xy -xx +yz +xz +yz -xx  -zz -zw +yw +zw -zz -xw -yw +xw -yy")
_SIGNS = np.array([float(f"{term[0]}1") for term in _TERMS])
_FIRST_FACTORS, _SECOND_FACTORS = np.array([["xyzw".index(term[at]) for term in _TERMS] for at in (1, 2)])
_IDENTITY = np.eye(3)


def world_positions(rows: Floats) -> Floats:
    """From rows of (tile x, tile z, x, y, z)."""
    positions = rows[..., 2:5].copy()
    positions[..., ::2] += rows[..., :2] * TILE_M
    return positions


def tile_rows(positions: Floats) -> Floats:
    """To rows of (tile x, tile z, x, y, z)."""
    tiles = np.floor(positions[..., ::2] / TILE_M + 0.5)
    rows = np.concatenate([tiles, positions], axis=-1)
    rows[..., 2::2] -= tiles * TILE_M
    return rows


def tile_of(x: float, z: float) -> Tile:
    return math.floor(x / TILE_M + 0.5), math.floor(z / TILE_M + 0.5)


def tile_centre(tile: Tile) -> Floats:
    return np.array([tile[0] * TILE_M, 0.0, tile[1] * TILE_M])


def axes_from_angles(angles: Floats) -> Floats:
    """From rows of (pitch, yaw, roll): each frame's right, up and forward vectors as the rows of a 3 x 3."""
    (sin_p, sin_h, sin_r), (cos_p, cos_h, cos_r) = np.sin(angles.T), np.cos(angles.T)
    right = np.stack([cos_h, np.zeros_like(cos_h), -sin_h])
    up = np.stack([sin_h * sin_p, cos_p, cos_h * sin_p])
    forward = np.stack([sin_h * cos_p, -sin_p, cos_h * cos_p])
    axes = np.stack([right * cos_r + up * sin_r, up * cos_r - right * sin_r, forward])
    return np.ascontiguousarray(np.moveaxis(axes, -1, 0))


def axes_from_quaternions(quaternions: Floats) -> Floats:
    """The same from QDirection rows, which hold the conjugate of the usual quaternion."""
    squares = (quaternions * quaternions).sum(axis=1, keepdims=True)
    units = quaternions / np.sqrt(squares + (squares == 0))
    products = (units[:, _FIRST_FACTORS] * units[:, _SECOND_FACTORS]) * _SIGNS
    return 2 * (products[:, :9] + products[:, 9:]).reshape(-1, 3, 3) + _IDENTITY


def quaternion(yaw: float, pitch: float = 0.0) -> tuple[float, float, float, float]:
    sin_h, cos_h, sin_p, cos_p = math.sin(yaw / 2), math.cos(yaw / 2), math.sin(pitch / 2), math.cos(pitch / 2)
    return -cos_h * sin_p, -sin_h * cos_p, sin_h * sin_p, cos_h * cos_p


def world_file_name(tile: Tile) -> str:
    return f"w{tile[0]:+07d}{tile[1]:+07d}.w"


def terrain_name(tile: Tile, span: int = 1) -> str:
    """The stem of the terrain file, `span` tiles wide, that covers this tile: a path down a quadtree."""
    depth = 16 - span.bit_length()
    path = 0
    for bit in range(14, 14 - depth, -1):
        east, north = (tile[0] + 16384) >> bit & 1, (tile[1] + 16384) >> bit & 1
        path = path * 4 + (east if north else 3 - east)
    return f"-{path * 4:0{(depth + 1) // 2}x}" if depth % 2 else f"_{path:0{depth // 2}x}"


def latitude(z: float) -> float | None:
    """In radians, on the Goode homolosine projection. None beyond the poles."""
    northing = (z - 16384 * TILE_M + 8_673_000 + TILE_M / 2) / EARTH_RADIUS_M
    if abs(northing) < SINUSOIDAL_TO:
        return northing
    sine = (northing + math.copysign(0.0528035274542, northing)) / math.sqrt(2)
    if abs(sine) > 1:
        return None
    angle = 2 * math.asin(sine)
    return math.asin((angle + math.sin(angle)) / math.pi)
