"""One shadow map from the sun, laid over what is just ahead of the camera."""

from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.jit import Floats
from runactivity.viewer.display import Display
from runactivity.viewer.passes import CASTER_TAG, SUN_MASK, caster_states

DEPTH_M = 400.0
LOWEST_SUN = 0.03


class Shadows:
    def __init__(self, display: Display, root: Any, viewpoint: Any, enabled: bool) -> None:
        side, soft = display.quality.shadow_side, display.quality.soft
        self._width_m = 400.0 if soft else 200.0
        self._texel_m = self._width_m / side
        self._from_world = p3d.PTA_LMatrix4f.empty_array(1)
        bias = p3d.PTA_LVecBase4f([p3d.LVecBase4f(1.3 * self._texel_m, self._texel_m, 0, 0)])
        root.set_shader_inputs(shadow_from_world=self._from_world, shadow_bias=bias)
        self._buffer = display.depth_buffer(side) if enabled else None
        self.defines = ("SHADOWS", *(("SOFT_SHADOWS",) * soft)) if self._buffer else ()
        if self._buffer is None:
            return
        depths = p3d.Texture("shadow map")
        self._buffer.add_render_texture(depths, p3d.GraphicsOutput.RTM_bind_or_copy, p3d.GraphicsOutput.RTP_depth)
        self._buffer.set_clear_depth_active(True)
        depths.set_minfilter(p3d.SamplerState.FT_shadow)
        depths.set_magfilter(p3d.SamplerState.FT_shadow)
        root.set_shader_input("shadow_map", depths)

        self._lens = p3d.OrthographicLens()
        self._lens.set_film_size(self._width_m, self._width_m)
        self._lens.set_near_far(-DEPTH_M, DEPTH_M)
        camera = p3d.Camera("sun", self._lens)
        camera.set_camera_mask(SUN_MASK)
        camera.set_lod_center(viewpoint)
        camera.set_initial_state(p3d.RenderState.make(p3d.CullFaceAttrib.make(p3d.CullFaceAttrib.M_cull_none), 1))
        camera.set_tag_state_key(CASTER_TAG)
        for tag, state in caster_states().items():
            camera.set_tag_state(tag, state)
        self._sun = root.attach_new_node(camera)
        self._buffer.make_display_region().set_camera(self._sun)

    def show(self, shown: bool) -> None:
        if self._buffer:
            self._buffer.set_active(shown)

    def aim(self, eye: Floats, forward: Floats, to_sun: Floats) -> None:
        if self._buffer is None:
            return
        self._sun.set_pos(0, 0, 0)
        self._sun.look_at(-to_sun[0], -max(to_sun[1], LOWEST_SUN), -to_sun[2] + 1e-4)
        # Moving by whole texels keeps the edges of shadows still as the camera goes.
        axes = np.array(self._sun.get_mat().get_upper_3(), float)
        centre = forward * 0.36 * self._width_m
        centre -= (axes @ (eye % 2**14 + centre) % self._texel_m) @ axes
        self._sun.set_pos(*centre)
        self._from_world[0] = self._sun.get_transform().get_inverse().get_mat() * self._lens.get_projection_mat()
