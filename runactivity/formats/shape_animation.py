"""The key frames of a shape's first animation. Node k drives matrix k."""

from dataclasses import dataclass

import numpy as np

from runactivity.formats.coordinates import axes_from_quaternions
from runactivity.formats.tree import Tree
from runactivity.jit import Floats


@dataclass(frozen=True)
class Keys:
    rotations: Floats  # Rows of (frame, quaternion).
    positions: Floats  # Rows of (frame, x, y, z).

    def pose(self, rest: Floats, frames: Floats) -> Floats:
        """The node's 4 x 3 matrix at each frame. Keys replace the matrix at rest; they do not add to it."""
        poses = np.repeat(rest[None], len(frames), axis=0)
        if len(self.rotations):
            turns = self.rotations[:, 1:].copy()
            # q and -q are one rotation: keep neighbours on the same side, to turn the short way.
            turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
            poses[:, :3] = axes_from_quaternions(_between(frames, self.rotations[:, 0], turns))
        if len(self.positions):
            poses[:, 3] = _between(frames, self.positions[:, 0], self.positions[:, 1:])
        return poses


@dataclass(frozen=True)
class Animation:
    frames: int
    frames_per_s: float
    nodes: dict[int, Keys]  # Only those that move.


def _between(frames: Floats, key_frames: Floats, values: Floats) -> Floats:
    return np.stack([np.interp(frames, key_frames, column) for column in values.T], axis=1)


def read_animation(tree: Tree, animations: int, matrix_count: int) -> Animation | None:
    first = tree.children(animations)[:1]
    if not len(first):
        return None
    nodes = {}
    for index, node in enumerate(tree.descendants(first[0], "anim_node")[:matrix_count].tolist()):
        turns = np.sort(np.concatenate([tree.descendants(node, name) for name in ("tcb_key", "slerp_rot")]))
        moves = tree.descendants(node, "linear_key")
        if len(turns) or len(moves):
            nodes[index] = Keys(tree.numbers(turns, 5), tree.numbers(moves, 4))
    frames, rate = tree.numbers(first, 2)[0]
    return Animation(int(frames), float(rate), nodes)
