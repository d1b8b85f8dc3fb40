"""One train's vehicles merged into a few draw calls, and the buffer of poses that moves them."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.content.textures import Weather
from runactivity.jit import Floats, Records
from runactivity.simulator.physics.records import CONTROL_NAMES
from runactivity.simulator.snapshot import TrainView
from runactivity.viewer.batches import Batches
from runactivity.viewer.convoy import Convoy
from runactivity.viewer.passes import CAMERA_MASK
from runactivity.viewer.texture_pages import Lease
from runactivity.viewer.trains.lights import Lamps, Running
from runactivity.viewer.trains.poses import CAR, pose_train
from runactivity.viewer.trains.rig import KEY_SAMPLES
from runactivity.viewer.trains.smoke import Smoke
from runactivity.viewer.trains.vehicle_model import VehicleModel
from runactivity.viewer.trains.workings import running_of, set_motions, set_plumes
from runactivity.viewer.uniforms import PoseBuffer

MAX_PARTS = 2**16 - 1
_SEEN = (
    *("headlight", "pantograph", "pantograph_2", "doors_left", "doors_right", "mirrors", "wipers"),
    *("bell", "horn", "cylinder_cocks", "emergency"),
)
_seen_controls = itemgetter(*map(CONTROL_NAMES.index, _SEEN))
_STRAIGHT_AHEAD = 0.85  # A cosine.
_REVIEW_S = 0.5  # What changes slowly, such as the smoke, is looked at this often, and by each train in its turn.


class TrainModel:
    """Built on the loader thread, and then used only by the render thread."""

    def __init__(self, models: list[VehicleModel], flipped: list[bool], batches: Batches, lease: Lease) -> None:
        self.vehicles, self.lease = models, lease
        self.facings, self.positions_m = np.where(flipped, -1.0, 1.0), np.zeros(len(models))
        rigs = [model.rig for model in models]
        firsts = np.cumsum([0, *(len(rig.parts) for rig in rigs)])
        first_keys = KEY_SAMPLES * np.cumsum([0, *(len(rig.keys) for rig in rigs)])
        self._parts = _joined([rig.parts for rig in rigs], parent=firsts, keys=first_keys, vehicle=range(len(models)))
        self._lamps = Lamps([model.lamps for model in models], firsts.tolist())
        self._nozzles = [
            replace(nozzle, part=int(firsts[vehicle]) + nozzle.part, vehicle=vehicle)
            for vehicle, model in enumerate(models)
            for nozzle in model.nozzles
        ]
        self._keys = np.concatenate([np.zeros((0, 4, 3)), *(keys for rig in rigs for keys in rig.keys)])
        self._order = np.concatenate([np.add(rig.order, first) for rig, first in zip(rigs, firsts, strict=False)])
        self._bodies: list[int] = (firsts[:-1] + [rig.body for rig in rigs]).tolist()
        self._cars = np.zeros(len(models), CAR)
        self._cars["body"], self._cars["facing"] = self._bodies, self.facings
        self._cars["seconds"] = [rig.seconds for rig in rigs]
        self._poses = np.zeros((len(self._parts) + 2, 4, 3))
        self.place, self.beam = self._poses[self._bodies[len(models) // 2], 3], self._lamps.beam
        self.node: Any = p3d.NodePath("train")
        self._buffer = PoseBuffer(self.node, len(self._parts))
        lengths_m = [model.length_m + 1 for model in models]
        self.reach_m = max(sum(lengths_m[: len(models) // 2 + 1]), sum(lengths_m[len(models) // 2 :]))
        members = [
            (model.surfaces if end <= MAX_PARTS else [], first, model.length_m)
            for model, first, end in zip(models, firsts.tolist(), firsts[1:], strict=False)
        ]
        self._convoy = Convoy(self.node, batches, members, self.reach_m)
        self._view: TrainView | None = None
        self._seen: tuple[object, ...] = ()
        self._running: Running | None = None
        self._posed_at_s = self._smoked_at_s = self._reviewed_at_s = -math.inf
        self._hidden: int | None = None
        self._posing: Callable[..., bool] = lambda *_: False
        self._share = 0.0
        self._needs_sending = False

    def rehearse(self, view: TrainView, cants: Records) -> None:
        """On the loader thread, so that it is not a frame that waits for the kernel to load."""
        self.pose(view, view, 1.0, 0.0, cants, (False, Weather.CLEAR))
        self._posed_at_s = -math.inf

    def pose(
        self,
        earlier: TrainView,
        view: TrainView,
        share: float,
        clock_s: float,
        cants: Records,
        outside: tuple[bool, Weather],
    ) -> None:
        """That share of the way between two views. `outside` is whether it is night, and the weather."""
        anew = False
        if view is not self._view or outside != self._seen[-1]:
            anew = self._view is None or view.way is not self._view.way
            self._review(view, clock_s, outside)
            self._view, later_m = view, view.state.bodies["position_m"].copy()
            # Distances on another way cannot be blended with these, unless they are counted from the same place.
            earlier_m = earlier.state.bodies["position_m"].copy()  # A column's layout would vary with its length.
            if earlier.way is not view.way and abs(later_m[0] - earlier_m[0]) > 200:
                earlier_m = later_m
            way, fixed = view.way, (self._parts, self._order, self._keys, self._cars)
            self._posing = partial(pose_train, way.graph.sections, cants, way.pieces, *fixed, earlier_m, later_m)
        elapsed_s, self._posed_at_s = min(abs(clock_s - self._posed_at_s), 1e6), clock_s
        self._needs_sending |= self._repose(share, elapsed_s, anew)
        self._needs_sending |= self._lamps.shine(clock_s, elapsed_s, self._poses, self._buffer.rows)

    def _repose(self, share: float, elapsed_s: float, anew: bool) -> bool:
        self._share = share
        return self._posing(share, elapsed_s, anew, self.positions_m, self._poses, self._buffer.rows)

    def _review(self, view: TrainView, clock_s: float, outside: tuple[bool, Weather]) -> None:
        values = view.state.whole["controls"].item()
        seen = _seen_controls(values), outside
        if seen == self._seen and abs(clock_s - self._reviewed_at_s) < _REVIEW_S * (1 + view.id % 7 / 20):
            return
        self._seen, self._reviewed_at_s, controls = seen, clock_s, dict(zip(CONTROL_NAMES, values, strict=True))
        if (running := running_of(view, controls, *outside)) != self._running:
            self._running = running
            self._lamps.switch(running, self.facings.tolist())
        set_motions(self._cars, view, controls, running)
        if self._nozzles:
            set_plumes(self._nozzles, view, controls)

    def frame_of(self, vehicle: int) -> Floats:
        """Its right, up and forward axes and its position in the world."""
        frame = self._poses[self._bodies[vehicle]].copy()
        frame[2] /= math.hypot(*frame[2].tolist())
        return frame

    def smoke(self, smoke: Smoke) -> None:
        elapsed_s, self._smoked_at_s = abs(self._posed_at_s - self._smoked_at_s), self._posed_at_s
        if self._nozzles and self._view and elapsed_s:
            lead = self._view.spec.lead
            speed_mps = float(self._view.state.whole["speed_mps"][0] * self.facings[lead])
            at_m = float(self.positions_m[lead] * self.facings[lead])
            smoke.emit(self._nozzles, self._poses, self._poses[self._bodies[lead], 2], speed_mps, at_m, elapsed_s)

    def is_behind(self, vehicle: int, forward: Floats) -> bool:
        """Whether someone in that vehicle, who looks that way, looks out of the end of the train."""
        along = self.facings[vehicle] * (self._poses[self._bodies[vehicle], 2] @ forward)
        return (vehicle == 0 and along > _STRAIGHT_AHEAD) or (
            vehicle == len(self._bodies) - 1 and along < -_STRAIGHT_AHEAD
        )

    def show(self, away: list[float], hidden_vehicle: int | None, only_its_shadow: bool = False) -> None:
        """`away` is where its `place` is from the eye."""
        if only_its_shadow != self.node.is_hidden(CAMERA_MASK):
            (self.node.hide if only_its_shadow else self.node.show)(CAMERA_MASK)
        if hidden_vehicle != self._hidden:
            self._cars["hidden"], self._hidden = np.arange(len(self._cars)) == hidden_vehicle, hidden_vehicle
            self._needs_sending = self._repose(self._share, 0.0, True)
        self.node.set_pos(*away)
        if self._needs_sending:
            self._needs_sending = False
            self._buffer.send()
            if self._convoy.wants_places:
                self._convoy.move_to(self._poses[self._bodies, 3] - self.place)


def _joined(tables: list[Records], **offsets: Any) -> Records:
    """Each vehicle's rows in turn, with its own offset added to the named fields."""
    rows = np.concatenate(tables, dtype=tables[0].dtype)
    for name, by_vehicle in offsets.items():
        rows[name] += np.repeat(by_vehicle[: len(tables)], [len(table) for table in tables])
    return rows
