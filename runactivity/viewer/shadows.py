"""The sun's shadow maps: cascades of growing width, laid over what is ahead of the camera."""

from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.jit import Floats
from runactivity.viewer.display import Display
from runactivity.viewer.passes import SUN_MASK, Passes
from runactivity.viewer.uniforms import shared_rows

LOWEST_SUN = 0.03
_AHEAD = 0.36  # Of its width, from the camera to a cascade's middle.


class Shadows:
    def __init__(self, display: Display, root: Any, enabled: bool) -> None:
        quality, self._root = display.quality, root
        self._widths_m, count = quality.cascades_m, len(quality.cascades_m)
        self._side, self._depth_m = quality.shadow_side, max(0.75 * self._widths_m[-1], 150.0)
        self._buffer = display.depth_buffer(self._side * count, self._side) if enabled else None
        self.defines = (f"CASCADES {count}", *(("SOFT_SHADOWS",) * quality.soft)) if self._buffer else ()
        self._from_world = p3d.PTA_LMatrix4f.empty_array(1)
        self._cascades = shared_rows(root, "cascades", count)
        self._axes, self._sun = np.eye(3), root.attach_new_node(p3d.Camera("sun", p3d.OrthographicLens()))
        self._active = True

    def set_up(self, viewpoint: Any, passes: Passes) -> None:
        if self._buffer is None:
            return
        depths = p3d.Texture("shadow map")
        self._buffer.add_render_texture(depths, p3d.GraphicsOutput.RTM_bind_or_copy, p3d.GraphicsOutput.RTP_depth)
        self._buffer.set_clear_depth_active(True)
        depths.set_minfilter(p3d.SamplerState.FT_shadow)
        depths.set_magfilter(p3d.SamplerState.FT_shadow)
        self._root.set_shader_inputs(shadow_map=depths, sun_from_world=self._from_world)

        # The lens only culls. The shader does its own projecting.
        camera = self._sun.node()
        camera.get_lens().set_film_size(self._widths_m[-1], self._widths_m[-1])
        camera.get_lens().set_near_far(-self._depth_m, self._depth_m)
        camera.set_camera_mask(SUN_MASK)
        camera.set_lod_center(viewpoint)
        camera.set_initial_state(p3d.RenderState.make(p3d.CullFaceAttrib.make(p3d.CullFaceAttrib.M_cull_none), 1))
        passes.cast_with(camera)
        self._buffer.make_display_region().set_camera(self._sun)

    def show(self, shown: bool) -> None:
        """While they are not shown, no cascade covers anything."""
        self._active = shown and self._buffer is not None
        self._cascades[:] = 1e6, 1e6, 1.0, 0.0
        if self._buffer:
            self._buffer.set_active(shown)

    def turn_to(self, to_sun: Floats) -> None:
        self._sun.set_pos(0, 0, 0)
        self._sun.look_at(-to_sun[0], -max(to_sun[1], LOWEST_SUN), -to_sun[2] + 1e-4)
        self._axes = np.array(self._sun.get_mat().get_upper_3(), float)
        squeezed = np.eye(4)
        squeezed[:3, :3] = self._axes.T / (1, 1, 1.5 * self._depth_m)
        self._from_world[0] = p3d.LMatrix4f(*squeezed.ravel())

    def follow(self, eye: Floats, forward: Floats) -> None:
        """Moving by whole texels keeps the edges of shadows still as the camera goes."""
        if not self._active:
            return
        (eye_x, eye_y), (ahead_x, ahead_y) = (self._axes[:2] @ eye).tolist(), (self._axes[:2] @ forward).tolist()
        rows = []
        for width_m in self._widths_m:
            x, y, texel_m = ahead_x * _AHEAD * width_m, ahead_y * _AHEAD * width_m, width_m / self._side
            rows.append((x - (eye_x + x) % texel_m, y - (eye_y + y) % texel_m, 2 / width_m, texel_m))
        self._cascades[:] = rows
        self._sun.set_pos(*(forward * (_AHEAD * self._widths_m[-1])).tolist())
