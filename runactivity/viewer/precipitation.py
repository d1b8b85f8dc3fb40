"""Rain and snow, in a box that goes along with the camera."""

from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.jit import Floats
from runactivity.simulator.activity.weather import Conditions
from runactivity.viewer.passes import Passes, never_cull
from runactivity.viewer.shaders import shader
from runactivity.viewer.uniforms import shared_rows

BOX_M = 36.0  # As in fall.vert.
RAIN_MPS, SNOW_MPS = 8.0, 1.2
_GLANCE_S = {False: 0.045, True: 0.012}  # How long a drop's streak lasts, and a flake's.
_FASTEST_CAMERA_MPS = 120.0  # A camera that seems faster has jumped.


class Precipitation:
    def __init__(self, root: Any, passes: Passes, most_drops: int) -> None:
        card = p3d.CardMaker("drop")
        card.set_frame(-1, 1, -1, 1)
        self._node, self._most_drops, self._drops = root.attach_new_node(card.generate()), most_drops, 0
        self._node.set_shader(shader("fall", "fall"))
        self._node.set_two_sided(True)
        self._node.stash()
        passes.blend(self._node)
        never_cull(self._node)
        self._rows = shared_rows(self._node, "fall", 2)
        self._fallen_m, self._eye, self._camera_mps = np.zeros((3, 3))

    def update(self, weather: Conditions, wind_mps: Floats, eye: Floats, step_s: float, indoors: bool) -> None:
        drops = int(self._most_drops * weather.precipitation**0.7)
        if drops != self._drops:
            self._drops = drops
            self._node.set_instance_count(drops)
            (self._node.unstash if drops else self._node.stash)()
        if not drops:
            return
        step_s = min(step_s, 1.0)
        is_snow = weather.liquidity <= 0.3
        velocity = wind_mps - (0.0, SNOW_MPS if is_snow else RAIN_MPS, 0.0)
        moved, self._eye = eye - self._eye, eye
        if moved @ moved < (_FASTEST_CAMERA_MPS * step_s) ** 2:
            self._camera_mps += (moved / step_s - self._camera_mps) * min(4 * step_s, 1.0)
        self._fallen_m += velocity * step_s
        self._rows[0, :3] = (self._fallen_m - eye) / BOX_M % 1
        self._rows[1, :3] = (velocity - self._camera_mps) * _GLANCE_S[is_snow]
        self._rows[:, 3] = 3.0 if indoors else 0.8, is_snow
