"""Exhaust, smoke and steam. Once a puff has been let out, the vertex shader moves it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from runactivity.formats.vehicle import VehicleFile
from runactivity.jit import Floats
from runactivity.viewer.quads import quads
from runactivity.viewer.scene import Scene
from runactivity.viewer.shaders import shader
from runactivity.viewer.trains.rig import Rig
from runactivity.viewer.uniforms import PoseBuffer, shared_rows


class Plume(NamedTuple):
    """At full strength."""

    puffs_per_s: float
    lasts_s: float
    speed_mps: float
    last_radius_m: float
    opacity: float


EXHAUST, CHIMNEY = Plume(22.0, 3.0, 6.0, 2.0, 0.3), Plume(30.0, 5.0, 9.0, 3.6, 0.8)
COCKS, SAFETY_VALVE = Plume(14.0, 1.6, 6.0, 1.3, 0.6), Plume(22.0, 1.8, 12.0, 1.3, 0.55)
WHISTLE = Plume(22.0, 1.0, 7.0, 0.7, 0.6)
SEEN_WITHIN_M = 900.0
MOST_NOZZLES = 12  # On one vehicle.
_STEAM = {"stackfx": CHIMNEY, "cylinders": COCKS, "safetyvalves": SAFETY_VALVE, "whistle": WHISTLE}
_LONGEST_S = CHIMNEY.lasts_s
_FAR_M, _LATE_S = 5000.0, 1000.0  # Beyond these the GPU's numbers are counted afresh, to stay exact.
_SCATTER = (0.618034, 0.755034, 0.892034)  # Multiples of these, less their whole parts, serve for chance.


@dataclass(slots=True)
class Nozzle:
    plume: Plume
    part: int  # It blows along that part's y axis.
    width_m: float
    beat_m: float  # The distance run between two of a chimney's beats.
    vehicle: int = 0
    strength: float = 0.0  # This and the next are set as the engine is worked: each from 0 to 1.
    soot: float = 0.0
    owed: float = 0.0  # Puffs.


def add_nozzles(file: VehicleFile, rig: Rig) -> list[Nozzle]:
    if (engine := file.engine) is None:
        return []
    found = [(each, EXHAUST) for each in engine.exhausts]
    found += [
        (each, plume) for each in engine.steam_nozzles for name, plume in _STEAM.items() if each.name.startswith(name)
    ]
    beat_m, nozzles = math.pi * engine.wheel_radius_m / max(engine.steam.cylinder_count, 2), []
    for each, plume in found[:MOST_NOZZLES]:
        outward = np.array(each.direction) / (np.linalg.norm(each.direction) or 1.0)
        part = rig.add([(0, 0, 0), outward, (0, 0, 0), each.position_m])
        nozzles.append(Nozzle(plume, part, min(max(each.width_m, 0.03), 1.0), beat_m))
    return nozzles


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
        self._origin = (math.inf,) * 4  # A place and a time.
        self._count, self._sent, self._clock_s, self._last_s = 0, -1, 0.0, -math.inf

    def emit(
        self, nozzles: list[Nozzle], poses: Floats, forward: Floats, speed_mps: float, at_m: float, elapsed_s: float
    ) -> None:
        """From a train that goes `forward` at that speed. What was missed is made up."""
        for nozzle in nozzles:
            if nozzle.strength <= 0:
                continue
            plume = nozzle.plume
            rate = self._density * plume.puffs_per_s * min(0.4 + 0.6 * nozzle.strength + abs(speed_mps) / 25, 1.6)
            nozzle.owed += rate * min(elapsed_s, plume.lasts_s)
            while nozzle.owed >= 1:
                nozzle.owed -= 1
                age_s, force = nozzle.owed / rate, nozzle.strength
                if plume is CHIMNEY and 0.1 < abs(speed_mps) < 4 * nozzle.beat_m:
                    force *= 1.25 - abs(at_m - speed_mps * age_s) / nozzle.beat_m % 1
                self._puff(nozzle, poses[nozzle.part], [speed_mps * part for part in forward.tolist()], age_s, force)

    def _puff(self, nozzle: Nozzle, pose: Floats, carried_mps: list[float], age_s: float, force: float) -> None:
        """Its row is its place and birth; its velocity and life; its two radii, opacity and soot; and a seed."""
        self._count = count = self._count + 1
        plume, (_, outward, _, mouth), origin = nozzle.plume, pose.tolist(), self._origin
        place, velocity, blown_mps = [], [], plume.speed_mps * (0.25 + 0.75 * force)
        for axis in range(3):
            scatter = 0.22 * (count * _SCATTER[axis] % 1 - 0.5)
            place.append(mouth[axis] - origin[axis] - carried_mps[axis] * age_s)
            velocity.append(0.6 * carried_mps[axis] + blown_mps * (outward[axis] + scatter))
        opacity = min(plume.opacity * (0.2 + 0.8 * force) / math.sqrt(self._density), 0.9)
        self._puffs.rows[count % len(self._puffs.rows)] = (
            (*place, self._clock_s - origin[3] - age_s),
            (*velocity, plume.lasts_s * (0.6 + 0.4 * force)),
            (nozzle.width_m, plume.last_radius_m * (0.45 + 0.55 * force), opacity, nozzle.soot),
            (count * 0.754877 % 1, 0, 0, 0),
        )

    def begin(self, eye: Floats, clock_s: float) -> None:
        x, y, z, began_s = self._origin
        east, up, north = eye.tolist()
        if not (math.hypot(east - x, north - z) < _FAR_M and 0 <= clock_s - began_s < _LATE_S):
            moved = np.array([east, up, north, clock_s]) - self._origin
            self._puffs.rows[:, 0] -= np.clip(moved, -2 * _FAR_M, 2 * _FAR_M)
            self._origin, self._sent = (east, up, north, clock_s), -1
            x, y, z, began_s = east, up, north, clock_s
        self._now[0], self._now[1, :3] = (x - east, y - up, z - north, clock_s - began_s), self._scene.wind_mps
        self._clock_s = clock_s

    def finish(self) -> None:
        if self._sent != self._count:
            self._sent, self._last_s = self._count, self._clock_s
            self._puffs.send()
        (self._node.show if self._count and abs(self._clock_s - self._last_s) < _LONGEST_S else self._node.hide)()
