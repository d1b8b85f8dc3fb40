"""The contact wire, the messenger wire that sags above it, and the droppers between them."""

import numpy as np

from runactivity.jit import Floats
from runactivity.viewer.batches import Batches, by_chunk
from runactivity.viewer.surfaces import Opacity, Surface, quad_triangles, surface
from runactivity.viewer.texture_pages import NEUTRAL

SEEN_WITHIN_M = 450
_SHARES = np.linspace(0, 1, 7)[:, None]
_SAG_AT_60_M = 0.7  # Of the system's height.
_CONTACT_M, _MESSENGER_M, _DROPPER_M = 0.008, 0.007, 0.003  # Radii.


def add_wires(batches: Batches, contacts: Floats, heights_m: Floats) -> None:
    """By span and end: where the contact wire is held, and how far above it the messenger is."""
    for _, here in by_chunk(contacts[:, 0], 256.0):
        placement = np.eye(4, 3)
        placement[3] = contacts[here].mean(axis=(0, 1))
        batches.add([_wires(contacts[here] - placement[3], heights_m[here])], placement[None])


def _wires(contacts: Floats, heights_m: Floats) -> Surface:
    along = contacts[:, 1:] - contacts[:, :1]
    contact = contacts[:, :1] + _SHARES * along
    sag = _SAG_AT_60_M * np.minimum(np.linalg.norm(along, axis=2) / 60, 1.1) ** 1.5
    shares = _SHARES.T
    messenger = contact.copy()
    messenger[..., 1] += (heights_m[:, :1] + np.diff(heights_m) * shares) * (1 - 4 * sag * shares * (1 - shares))
    pieces = [
        (contact[:, :-1], contact[:, 1:], _CONTACT_M),
        (messenger[:, :-1], messenger[:, 1:], _MESSENGER_M),
        (contact[:, 1:-1], messenger[:, 1:-1], _DROPPER_M),
    ]
    ends = np.concatenate([np.stack([start, end], axis=2).reshape(-1, 2, 3) for start, end, _ in pieces])
    radii_m = np.concatenate([np.full(start.size // 3, radius_m) for start, _, radius_m in pieces])
    directions = np.diff(ends, axis=1)
    directions /= np.maximum(np.linalg.norm(directions, axis=2, keepdims=True), 1e-6)
    uvs = radii_m[:, None, None] * np.array([(-1, 0), (1, 0), (-1, 0), (1, 0)])
    points, normals = ends.repeat(2, axis=1), directions.repeat(4, axis=1)
    return surface(points, normals, uvs, quad_triangles(len(ends)), NEUTRAL, Opacity.WIRE, reach_m=(0, SEEN_WITHIN_M))
