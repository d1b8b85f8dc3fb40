"""Where a cab or a saloon is drawn: in front of the world, and under the displays."""

from typing import Any

import panda3d.core as p3d

from runactivity.jit import Floats
from runactivity.viewer.cab.flat_cab import FlatCab
from runactivity.viewer.cab.pictures import Lighting
from runactivity.viewer.cab.solid_cab import SolidCab
from runactivity.viewer.cab.solid_mesh import light_by_vertex
from runactivity.viewer.cab.sprites import AFTER_WORLD, BEFORE_WORLD
from runactivity.viewer.cameras import View
from runactivity.viewer.display import Display
from runactivity.viewer.overlap import CAB_SORT
from runactivity.viewer.scene import Scene
from runactivity.viewer.uniforms import shared_rows

Form = FlatCab | SolidCab
_DARK_BELOW = -0.085  # The sine of the sun's height.


class Stage:
    def __init__(self, display: Display, scene: Scene) -> None:
        self._display, self._scene = display, scene
        self._root = p3d.NodePath("cab")
        self._root.set_antialias(p3d.AntialiasAttrib.M_multisample if display.quality.samples else 0)
        self._light = shared_rows(self._root, "light", 2)
        self._regions = [self._region(CAB_SORT, BEFORE_WORLD), self._region(5, AFTER_WORLD)]
        self.shown: Form | None = None

    def _region(self, sort: int, mask: Any) -> Any:
        region, camera = self._display.output.make_display_region(), p3d.Camera("cab")
        camera.set_camera_mask(mask)
        if not self._display.quality.soft:
            light_by_vertex(camera)
        region.set_sort(sort)
        region.set_camera(self._root.attach_new_node(camera))
        region.set_active(False)
        return region

    def prepare(self, form: Form) -> None:
        """Sends its textures now, or dusk and the first look to the side would each hold up a frame."""
        for texture in form.textures:
            texture.prepare(self._display.context.get_prepared_objects())

    def put(self, form: Form | None) -> None:
        if form is self.shown:
            return
        if self.shown:
            self.shown.node.detach_node()
        if form:
            form.node.reparent_to(self._root)
        self.shown = form
        for region in self._regions:
            region.set_active(form is not None)

    def show(self, form: Form, view: View, vehicle: Floats, lamp_on: bool, least_light: float = 0.0) -> None:
        """`vehicle` is the frame of the one that the eye is in."""
        self.put(form)
        scene, light, in_tunnel = self._scene, self._scene.light, self._scene.in_tunnel
        self._light[0], self._light[1, :3] = (*scene.light_at_eye, least_light), 0 if in_tunnel else light.sunlight
        if isinstance(form, SolidCab):
            form.look(view, vehicle, self._display.size, light.to_sun)
        form.light(Lighting((in_tunnel or light.sun[1] <= _DARK_BELOW) * (1 + lamp_on)))
