"""Which parts of a vehicle's shape move, and how. MSTS goes by the names of the matrices."""

import re
from dataclasses import dataclass

import numpy as np

from runactivity.formats.shape import Shape
from runactivity.formats.shape_animation import Keys
from runactivity.formats.vehicle import VehicleFile
from runactivity.jit import Floats, Ints, Records, record
from runactivity.viewer.shape_surfaces import parents_first, placed_matrices, rest_matrices

BODY, FIXED, BOGIE, WHEEL, RUNNING_GEAR, PANTOGRAPH = range(6)
KEY_SAMPLES = 33
PART = record(
    kind=np.int64,
    parent=np.int64,
    vehicle=np.int64,
    rest=(np.float64, (4, 3)),
    z_m=np.float64,  # Where a bogie stands; for the body, its front pivot.
    rear_z_m=np.float64,
    cycle_m=np.float64,  # The distance run in one turn or cycle.
    keys=np.int64,  # The first of its KEY_SAMPLES poses.
    pantograph=np.int64,
)
_NOT_RUNNING_GEAR = ("DOOR", "MIRROR", "WIPER", "ORTS", "PANTO")


@dataclass(frozen=True)
class Rig:
    """Row k is the shape's matrix k, and the last row is the body, which carries the shape's roots."""

    parts: Records
    order: Ints  # Parents before their children.
    keys: Floats


def last_frame(keys: Keys) -> float:
    return float(max(rows[-1, 0] for rows in (keys.rotations, keys.positions) if len(rows)))


def rig_of(shape: Shape, vehicle: VehicleFile, stretch: float) -> Rig:
    """`stretch` fits a borrowed shape to this vehicle's length."""
    count, placed = len(shape.matrices), placed_matrices(shape)
    parts, keys = np.zeros(count + 1, PART), [np.zeros((0, 4, 3))]
    parts["kind"], parts["rest"][:count], parts["z_m"][:count] = FIXED, rest_matrices(shape), placed[:, 3, 2] * stretch
    parts["parent"][:count] = [count if parent < 0 else parent for parent in shape.parents]
    animated = shape.animation.nodes if shape.animation else {}
    driver_radius_m = (vehicle.engine or vehicle.wagon).wheel_radius_m
    for node, name in enumerate(name.upper() for name in shape.matrix_names):
        part, frames = parts[node], 0.0
        if re.fullmatch(r"BOGIE\d?", name) and shape.parents[node] >= 0:
            part.kind = BOGIE
        elif re.fullmatch(r"WHEELS\d\d+", name) or (re.fullmatch(r"WHEELS\d?", name) and node not in animated):
            # The axle's height is the wheel's radius, and is more often right than the file's figure.
            radius_m = placed[node, 3, 1] - 0.05
            is_driver = vehicle.engine and abs(radius_m - driver_radius_m) < 0.15
            part.kind, part.cycle_m = (
                WHEEL,
                2 * np.pi * (driver_radius_m if is_driver else min(max(radius_m, 0.2), 1.3)),
            )
        elif node in animated and name.startswith("PANTO"):
            frames = last_frame(animated[node])
            part.kind, part.pantograph = PANTOGRAPH, "2" in name
        elif node in animated and shape.animation and not name.startswith(_NOT_RUNNING_GEAR):
            frames = shape.animation.frames
            turns = frames / max(8 * shape.animation.frames_per_s / 30, 1.0)
            part.kind, part.cycle_m = RUNNING_GEAR, max(2 * np.pi * driver_radius_m * turns, 0.1)
        if part.kind in (PANTOGRAPH, RUNNING_GEAR):
            part.keys = KEY_SAMPLES * (len(keys) - 1)
            keys.append(animated[node].pose(part.rest, np.linspace(0, frames, KEY_SAMPLES)))

    length_m, body = vehicle.wagon.size_m[2], parts[count]
    pivots_m = parts["z_m"][parts["kind"] == BOGIE]
    if len(pivots_m) < 2 or np.ptp(pivots_m) < length_m / 4:
        pivots_m = np.array([-0.3, 0.3]) * length_m
    body.kind, body.z_m, body.rear_z_m = BODY, pivots_m.max(), pivots_m.min()
    body.rest = np.eye(4, 3) * np.array([1, 1, stretch])
    return Rig(parts, np.array([count, *parents_first(shape)]), np.concatenate(keys))
