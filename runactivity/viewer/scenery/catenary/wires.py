"""The contact wire, the messenger wire that sags above it, and the droppers between them."""

import numpy as np

from runactivity.jit import Floats
from runactivity.viewer.batches import Batches, by_chunk
from runactivity.viewer.scenery.ribbons import SAG, SHARES, ribbons
from runactivity.viewer.surfaces import Surface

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
    contact = contacts[:, :1] + SHARES * along
    sag = _SAG_AT_60_M * np.minimum(np.linalg.norm(along, axis=2) / 60, 1.1) ** 1.5
    messenger = contact.copy()
    messenger[..., 1] += (heights_m[:, :1] + np.diff(heights_m) * SHARES.T) * (1 - sag * SAG)
    return ribbons(
        (contact[:, :-1], contact[:, 1:], _CONTACT_M),
        (messenger[:, :-1], messenger[:, 1:], _MESSENGER_M),
        (contact[:, 1:-1], messenger[:, 1:-1], _DROPPER_M),
    )
