"""One train's vehicles merged into a few draw calls, and the buffer of poses that moves them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.jit import Floats
from runactivity.simulator.snapshot import TrainView
from runactivity.viewer.batches import Batches
from runactivity.viewer.surfaces import Surface
from runactivity.viewer.texture_pages import Lease
from runactivity.viewer.trains.poses import pose_train
from runactivity.viewer.trains.rig import PART, Rig

MAX_PARTS = 2**16 - 1


@dataclass(frozen=True)
class VehicleModel:
    surfaces: list[Surface]
    rig: Rig
    eye_m: Floats  # The driver's, in the vehicle's frame.
    length_m: float
    looks_back: bool
    look_down: float


class TrainModel:
    """Built on the loader thread, and then used only by the render thread."""

    def __init__(self, models: list[VehicleModel], flipped: list[bool], batches: Batches, lease: Lease) -> None:
        self.vehicles, self.lease = models, lease
        self.facings = np.where(flipped, -1.0, 1.0)
        self.positions_m = np.zeros(len(models))
        self._firsts = np.cumsum([0, *(len(model.rig.parts) for model in models)])
        self._parts = np.concatenate([model.rig.parts for model in models], dtype=PART)
        self._keys = np.concatenate([model.rig.keys for model in models])
        self._order = np.concatenate(
            [model.rig.order + first for model, first in zip(models, self._firsts, strict=False)]
        )
        first_key = 0
        for vehicle, (model, first) in enumerate(zip(models, self._firsts.tolist(), strict=False)):
            own = self._parts[first : self._firsts[vehicle + 1]]
            own["vehicle"], own["parent"], own["keys"] = vehicle, own["parent"] + first, own["keys"] + first_key
            first_key += len(model.rig.keys)
            if self._firsts[vehicle + 1] <= MAX_PARTS:
                batches.add(model.surfaces, first_part=first)
        self._poses, self._scratch = np.zeros((len(self._parts), 4, 3)), np.zeros((2, 4, 3))
        self._pantographs = np.zeros((len(models), 2))
        self._rows = np.zeros((len(self._parts), 4, 4), np.float32)
        self._buffer = p3d.Texture("poses")
        self._buffer.setup_buffer_texture(
            4 * len(self._parts), p3d.Texture.T_float, p3d.Texture.F_rgba32, p3d.Geom.UH_dynamic
        )
        self.node: Any = p3d.NodePath("train")
        self.node.set_shader_input("poses", self._buffer)
        self.node.node().set_final(True)
        self.node.node().set_bounds_type(p3d.BoundingVolume.BT_box)
        self._reach_m = 5 + max(model.length_m for model in models) / 2
        batches.attach_to(self.node, posed=True)

    def pose(self, view: TrainView, positions_m: Floats) -> None:
        self.positions_m = positions_m
        if len(view.spec.engines):
            self._pantographs[:] = view.state.engines["pantographs"][max(view.spec.whole["lead_engine"][0], 0)]
        guesses = np.array(view.state.bodies["piece"])
        pose_train(
            view.way.graph.sections,
            view.way.pieces,
            self._parts,
            self._order,
            self._keys,
            positions_m,
            guesses,
            self.facings,
            self._pantographs,
            self._poses,
            self._scratch,
        )

    def frame_of(self, vehicle: int) -> Floats:
        """Its right, up and forward axes and its position in the world."""
        frame = self._poses[self._firsts[vehicle + 1] - 1].copy()
        frame[2] /= np.linalg.norm(frame[2])
        return frame

    def send_poses(self, eye: Floats, hidden_vehicle: int | None) -> None:
        self._rows[:, :3, :3], self._rows[:, 3, :3] = self._poses[:, :3], self._poses[:, 3] - eye
        if hidden_vehicle is not None:
            self._rows[self._firsts[hidden_vehicle] : self._firsts[hidden_vehicle + 1]] = 0
        # Vertices are placed by the shader, so Panda3D has to be told where the train is.
        middles = self._poses[self._firsts[1:] - 1, 3] - eye
        low, high = middles.min(axis=0) - self._reach_m, middles.max(axis=0) + self._reach_m
        self.node.node().set_bounds(p3d.BoundingBox(p3d.LPoint3(*low), p3d.LPoint3(*high)))
        self._buffer.set_ram_image(self._rows.data.cast("B"))
