"""Exhaust, smoke and steam. A kernel lets puffs out, and the vertex shader moves each from then on."""

import math

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.vehicle import VehicleFile
from runactivity.jit import Floats, Records, kernel, record
from runactivity.viewer.quads import quads
from runactivity.viewer.scene import Scene
from runactivity.viewer.shaders import shader
from runactivity.viewer.trains.rig import Rig
from runactivity.viewer.uniforms import PoseBuffer, shared_rows

EXHAUST, CHIMNEY, COCKS, SAFETY_VALVE, WHISTLE = range(5)
NOZZLE = record(
    part=np.int64,  # It blows along that part's y axis.
    vehicle=np.int64,
    kind=np.int64,
    width_m=np.float64,
    beat_m=np.float64,  # The distance run between two of a chimney's beats.
    strength=np.float64,  # This and the next are set as the engine is worked: each from 0 to 1.
    soot=np.float64,
    owed=np.float64,  # Puffs.
)
SEEN_WITHIN_M = 900.0
MOST_NOZZLES = 12  # On one vehicle.
_STEAM = {"stackfx": CHIMNEY, "cylinders": COCKS, "safetyvalves": SAFETY_VALVE, "whistle": WHISTLE}
# By kind, at full strength: puffs a second, seconds that one lasts, its speed out, its last radius, its opacity.
_PLUMES = np.array(
    [
        (22.0, 3.0, 6.0, 2.0, 0.3),
        (30.0, 5.0, 9.0, 3.6, 0.8),
        (14.0, 1.6, 6.0, 1.3, 0.6),
        (22.0, 1.8, 12.0, 1.3, 0.55),
        (22.0, 1.0, 7.0, 0.7, 0.6),
    ]
)
_LONGEST_S = 5.0
_FAR_M, _LATE_S = 5000.0, 1000.0  # Beyond these the GPU's numbers are counted afresh, to stay exact.


def add_nozzles(file: VehicleFile, rig: Rig) -> Records:
    if (engine := file.engine) is None:
        return np.zeros(0, NOZZLE)
    found = [(nozzle, EXHAUST) for nozzle in engine.exhausts]
    found += [
        (each, kind) for each in engine.steam_nozzles for name, kind in _STEAM.items() if each.name.startswith(name)
    ]
    beat_m, rows = math.pi * engine.wheel_radius_m / max(engine.steam.cylinder_count, 2), []
    for nozzle, kind in found[:MOST_NOZZLES]:
        outward = np.array(nozzle.direction) / (np.linalg.norm(nozzle.direction) or 1.0)
        part = rig.add([(0, 0, 0), outward, (0, 0, 0), nozzle.position_m])
        rows.append((part, 0, kind, min(max(nozzle.width_m, 0.03), 1.0), beat_m, 0.0, 0.0, 0.0))
    return np.array(rows, NOZZLE)


class Smoke:
    """The puffs of all trains, in a ring where the newest takes the place of the oldest."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._density = scene, 1.0 if scene.passes.quality.soft else 0.45
        count = round(1200 * self._density)
        self._node = quads(range(count))
        self._node.reparent_to(scene.root)
        self._node.set_shader(shader("smoke", "smoke"))
        scene.passes.blend(self._node)
        self._node.set_bin("LAMP", 1)
        self._puffs = PoseBuffer(self._node, count)
        self._now = shared_rows(self._node, "smoke", 2)
        self._origin = np.full(4, math.inf)  # A place and a time.
        self._count, self._sent, self._clock_s, self._last_s = 0, -1, 0.0, -math.inf

    def emit(
        self, nozzles: Records, poses: Floats, body: Floats, velocity_mps: float, at_m: float, elapsed_s: float
    ) -> None:
        """`body` is the frame of a vehicle that goes forward at that speed. What was missed is made up."""
        elapsed_s, now_s, puffs = min(elapsed_s, _LONGEST_S), float(self._now[0, 3]), self._puffs.rows
        self._count = _let_out(
            nozzles, poses, body, velocity_mps, at_m, elapsed_s, self._density, self._origin, now_s, puffs, self._count
        )

    def begin(self, eye: Floats, clock_s: float) -> None:
        x, y, z, began_s = self._origin.tolist()
        east, up, north = eye.tolist()
        if not (math.hypot(east - x, north - z) < _FAR_M and 0 <= clock_s - began_s < _LATE_S):
            moved = np.array([east, up, north, clock_s]) - self._origin
            self._puffs.rows[:, 0] -= np.clip(moved, -2 * _FAR_M, 2 * _FAR_M)
            self._origin[:], self._sent = (east, up, north, clock_s), -1
            x, y, z, began_s = east, up, north, clock_s
        self._now[0], self._now[1, :3] = (x - east, y - up, z - north, clock_s - began_s), self._scene.wind_mps
        self._clock_s = clock_s

    def finish(self) -> None:
        if self._sent != self._count:
            self._sent, self._last_s = self._count, self._clock_s
            self._puffs.send()
        (self._node.show if self._count and abs(self._clock_s - self._last_s) < _LONGEST_S else self._node.hide)()


def load_smoke_kernel() -> None:
    """So that the first puff holds up no frame."""
    poses, puffs = np.zeros((1, 4, 3)), np.zeros((1, 4, 4), np.float32)
    _let_out(np.zeros(0, NOZZLE), poses, poses[0], 0.0, 0.0, 0.0, 1.0, np.zeros(4), 0.0, puffs, 0)


@kernel
def _let_out(
    nozzles: Records,
    poses: Floats,
    body: Floats,
    velocity_mps: float,
    at_m: float,
    elapsed_s: float,
    density: float,
    origin: Floats,
    now_s: float,
    puffs: NDArray[np.float32],
    count: int,
) -> int:
    """A puff is its place and birth; its velocity and life; its two radii, opacity and soot; and a seed."""
    for nozzle in nozzles:
        if nozzle.strength <= 0.0:
            continue
        plume, strength = _PLUMES[nozzle.kind], nozzle.strength
        rate = density * plume[0] * min(0.4 + 0.6 * strength + abs(velocity_mps) / 25.0, 1.6)
        nozzle.owed += rate * elapsed_s
        while nozzle.owed >= 1.0:
            nozzle.owed -= 1.0
            age_s, puff, force = nozzle.owed / rate, puffs[count % len(puffs)], strength
            count += 1
            if nozzle.kind == CHIMNEY and 0.1 < abs(velocity_mps) < 4.0 * nozzle.beat_m:
                force *= 1.25 - abs(at_m - velocity_mps * age_s) / nozzle.beat_m % 1.0
            speed_mps = plume[2] * (0.25 + 0.75 * force)
            for axis in range(3):
                carried_mps, scatter = velocity_mps * body[2, axis], count * (0.618034 + 0.137 * axis) % 1.0 - 0.5
                puff[0, axis] = poses[nozzle.part, 3, axis] - origin[axis] - carried_mps * age_s
                puff[1, axis] = 0.6 * carried_mps + speed_mps * (poses[nozzle.part, 1, axis] + 0.22 * scatter)
            puff[0, 3], puff[1, 3] = now_s - age_s, plume[1] * (0.6 + 0.4 * force)
            puff[2, 0], puff[2, 1] = nozzle.width_m, plume[3] * (0.45 + 0.55 * force)
            puff[2, 2], puff[2, 3] = min(plume[4] * (0.2 + 0.8 * force) / math.sqrt(density), 0.9), nozzle.soot
            puff[3, 0] = count * 0.754877 % 1.0
    return count
