"""Which parts of a vehicle move, and how. MSTS goes by the names of a shape's matrices."""

import re
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from runactivity.formats.shape import Shape
from runactivity.formats.shape_animation import Keys
from runactivity.formats.vehicle import VehicleFile
from runactivity.jit import Floats, Records, record
from runactivity.viewer.shape_surfaces import parents_first, placed_matrices, rest_matrices

# The first two stand on the track, and the last two are animated by the shape's keys.
BODY, BOGIE, FIXED, WHEEL, RUNNING_GEAR, WORKED = range(6)
# What a WORKED part follows. Each has a share from 0 to 1; those from WIPERS on go round and round.
PANTOGRAPH_1, PANTOGRAPH_2, LEFT_DOORS, RIGHT_DOORS, MIRRORS, LOAD, WIPERS, BELL = range(8)
MOTIONS, KEY_SAMPLES = 8, 33
PART = record(
    kind=np.int64,
    parent=np.int64,
    vehicle=np.int64,
    rest=(np.float64, (4, 3)),
    pivots_m=(np.float64, 2),  # Where a body or a bogie stands on the track: its front and its rear.
    cycle_m=np.float64,  # The distance run in one turn or cycle.
    keys=np.int64,  # The first of its KEY_SAMPLES poses.
    motion=np.int64,
)
_MOTIONS = {
    r"PANTO\D*[24].*": PANTOGRAPH_2,
    r"PANTO.*": PANTOGRAPH_1,
    r"DOOR_[DEF].*": LEFT_DOORS,
    r"DOOR.*": RIGHT_DOORS,
    r"MIRROR.*": MIRRORS,
    r"WIPER.*": WIPERS,
    r"ORTSBELL.*": BELL,
}
_FANS_ABOVE_M = 3.0
_SHORTEST_BASE_M, _BOGIE_HALF_M = 1.0, 1.2
_ORIGIN_HEIGHT_M = 0.275  # Of a vehicle, above the track's line.


@dataclass
class Rig:
    """Part k is the shape's matrix k. The body follows them and carries the roots, and after it come the extras."""

    parts: Records
    order: list[int]  # Parents before their children.
    keys: list[Floats] = field(default_factory=list)
    seconds: Floats = field(default_factory=lambda: np.zeros(MOTIONS))  # That each motion takes.

    @property
    def body(self) -> int:
        return self.order[0]

    def add(self, rest: ArrayLike, sinking: Floats | None = None) -> int:
        """A part on the body. `sinking` is its poses, from empty to full, if it follows the load."""
        part = np.zeros(1, PART)
        part["kind"], part["parent"], part["rest"] = FIXED, self.body, rest
        if sinking is not None:
            part["kind"], part["motion"], part["keys"] = WORKED, LOAD, self.add_keys(sinking)
        self.parts = np.concatenate([self.parts, part], dtype=PART)
        self.order.append(len(self.parts) - 1)
        return self.order[-1]

    def add_keys(self, poses: Floats) -> int:
        self.keys.append(poses)
        return KEY_SAMPLES * (len(self.keys) - 1)


def last_frame(keys: Keys) -> float:
    return float(max(rows[-1, 0] for rows in (keys.rotations, keys.positions) if len(rows)))


def rig_of(shape: Shape, vehicle: VehicleFile, stretch: float) -> Rig:
    """`stretch` fits a borrowed shape to this vehicle's length."""
    count, placed = len(shape.matrices), placed_matrices(shape)
    rig = Rig(np.zeros(count + 1, PART), [count, *parents_first(shape)])
    parts, animated = rig.parts, shape.animation.nodes if shape.animation else {}
    parts["kind"], parts["rest"][:count], along_m = FIXED, rest_matrices(shape), placed[:, 3, 2] * stretch
    parts["parent"][:count] = [count if parent < 0 else parent for parent in shape.parents]
    driver_radius_m = (vehicle.engine or vehicle.wagon).wheel_radius_m
    axles = []
    for node, name in enumerate(name.upper() for name in shape.matrix_names):
        part, height_m = parts[node], placed[node, 3, 1]
        is_axle = re.fullmatch(r"WHEELS\d*", name) and height_m < _FANS_ABOVE_M
        axles += [node] * bool(is_axle)
        if re.fullmatch(r"BOGIE\d?", name) and shape.parents[node] >= 0:
            part.kind, part.pivots_m = BOGIE, (along_m[node] + _BOGIE_HALF_M, along_m[node] - _BOGIE_HALF_M)
        elif is_axle and (len(name) > len("WHEELS1") or node not in animated):
            # The axle's height is the wheel's radius, and is more often right than the file's figure.
            is_driver = vehicle.engine and abs(height_m - 0.05 - driver_radius_m) < 0.15
            radius_m = driver_radius_m if is_driver else min(max(height_m - 0.05, 0.2), 1.3)
            part.kind, part.cycle_m = WHEEL, 2 * np.pi * radius_m
        elif node in animated:
            part.motion = next((motion for pattern, motion in _MOTIONS.items() if re.fullmatch(pattern, name)), -1)
            part.kind = WORKED if part.motion >= 0 else FIXED if name.startswith("ORTS") else RUNNING_GEAR
    _sample_keys(rig, shape, driver_radius_m)
    rigid = [node for node in axles if shape.parents[node] < 0 or parts["kind"][shape.parents[node]] != BOGIE]
    rear_m, front_m = _pivots_m([*along_m[parts["kind"][:count] == BOGIE], *along_m[rigid]], vehicle)
    body = parts[count]
    body.kind, body.pivots_m = BODY, (front_m, rear_m)
    body.rest = np.vstack([np.diag([1, 1, stretch]), (0, _ORIGIN_HEIGHT_M, -rear_m)])
    return rig


def _sample_keys(rig: Rig, shape: Shape, driver_radius_m: float) -> None:
    if (animation := shape.animation) is None:
        return
    rate, lengths = max(animation.frames_per_s, 1) / 30, np.zeros(MOTIONS)
    for node, keys in animation.nodes.items():
        if node < rig.body and rig.parts[node].kind == WORKED:
            lengths[rig.parts[node].motion] = max(lengths[rig.parts[node].motion], last_frame(keys))
    rig.seconds = lengths / np.where(np.arange(MOTIONS) < WIPERS, 1.0, 1.5 * rate)
    for node, keys in animation.nodes.items():
        if node < rig.body and (part := rig.parts[node]).kind in (WORKED, RUNNING_GEAR):
            frames = lengths[part.motion] if part.kind == WORKED else animation.frames
            part.cycle_m = max(2 * np.pi * driver_radius_m * frames / max(8 * rate, 1.0), 0.1)
            part.keys = rig.add_keys(keys.pose(part.rest, np.linspace(0, frames, KEY_SAMPLES)))


def _pivots_m(supports_m: list[float], vehicle: VehicleFile) -> tuple[float, float]:
    """Where the body rests on the track's line, rear and front. An end with no wheels hangs on its neighbour."""
    half_m = vehicle.wagon.size_m[2] / 2
    rear_m, front_m = min(supports_m, default=half_m), max(supports_m, default=-half_m)
    if supports_m and max(-rear_m, front_m) < _SHORTEST_BASE_M / 2:
        return -_SHORTEST_BASE_M, _SHORTEST_BASE_M
    return (rear_m if rear_m < 0 else -half_m), (front_m if front_m > 0 else half_m)
