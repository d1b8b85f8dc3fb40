"""The cab around the driver: loads the one in use, shows it, and passes the mouse to its controls."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import panda3d.core as p3d

from runactivity.content.cabs import Cab, borrowed_cabs, own_cabs
from runactivity.content.rolling_stock import VehicleType
from runactivity.formats.problems import UnusableFile
from runactivity.jit import Floats
from runactivity.simulator.commands import Command
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.cab.flat_cab import FlatCab
from runactivity.viewer.cab.hand import Hold
from runactivity.viewer.cab.pictures import Lighting
from runactivity.viewer.cab.readings import Readout
from runactivity.viewer.cab.solid_cab import SolidCab
from runactivity.viewer.display import Display
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.uniforms import shared_rows
from runactivity.viewer.world import World

_PAN_ROWS_PER_S = 220.0
_DARK_BELOW = -0.085  # The sine of the sun's height.
_KEPT = 3  # Cabs that stay loaded, so that changing back is immediate.
End = tuple[VehicleType, bool]  # A vehicle, and whether it is its rear cab.
Form = FlatCab | SolidCab


@dataclass(frozen=True, slots=True)
class CabViewpoint:
    eye_m: Floats  # In the vehicle's frame.
    yaw: float  # To the right.
    pitch: float  # Upward.
    field_of_view_deg: float | None  # A 2D cab's picture fixes it.
    free_head: bool


def end_in_use(spec: TrainSpec) -> End:
    return spec.vehicles[spec.lead].type, spec.rear_cab


class Cabs:
    def __init__(
        self,
        display: Display,
        world: World,
        simulator: Simulator,
        loader: LoaderProcess,
        send: Callable[[Command], None],
    ) -> None:
        self._display, self._scene, self._hand_over, self._send = display, world.scene, loader.hand_over, send
        self._stock, self._problems = simulator.railway.stock, simulator.problems
        self._field_of_view_deg = simulator.settings.field_of_view_deg
        self._root = p3d.NodePath("cab")
        self._root.set_antialias(p3d.AntialiasAttrib.M_multisample if display.quality.samples else 0)
        self._light = shared_rows(self._root, "light", 2)
        self._region = display.output.make_display_region()
        self._region.set_sort(5)
        self._region.set_camera(self._root.attach_new_node(p3d.Camera("cab")))
        self._region.set_active(False)
        self._loaded: dict[End, list[Form]] = {}  # This and the next belong to the loader thread.
        self._wanted: End | None = None
        self._forms: list[Form] = []
        self.form: Form | None = None
        self._prefers_flat, self._is_hidden = False, False
        self._now: Readout | None = None
        self._indicated: Snapshot | None = None
        self._hold: Hold | None = None

    def jobs(self, snapshot: Snapshot) -> list[Job]:
        end = end_in_use(snapshot.player.spec) if snapshot.player else None
        return [(-2.0, partial(self._load, end))] if end and end != self._wanted else []

    def _load(self, end: End) -> None:
        if (forms := self._loaded.pop(end, None)) is None:
            own = own_cabs(*end, self._problems)
            forms = self._build(own) or self._build(borrowed_cabs(*end, own, self._stock, self._problems))
        self._loaded = dict([*self._loaded.items(), (end, forms)][-_KEPT:])
        self._wanted = end
        self._hand_over(partial(self._enter, forms))

    def _build(self, cabs: list[Cab]) -> list[Form]:
        forms: list[Form] = []
        for cab in cabs:
            try:
                if cab.shape:
                    forms.append(SolidCab(cab, cab.shape, self._problems))
                else:
                    forms.append(FlatCab(cab, self._field_of_view_deg, self._problems))
            except UnusableFile as error:
                self._problems.add(error.problem)
        return forms

    def _enter(self, forms: list[Form]) -> None:
        self.release()
        if self.form:
            self.form.node.detach_node()
        self._forms, self.form, self._indicated = forms, forms[-self._prefers_flat], None
        self.form.node.reparent_to(self._root)
        self._region.set_clear_depth_active(isinstance(self.form, SolidCab))
        for texture in self.form.textures:
            texture.prepare(self._display.context.get_prepared_objects())

    @property
    def viewpoint(self) -> CabViewpoint | None:
        if (form := self.form) is None:
            return None
        down_deg, yaw_deg, _ = form.cab.viewpoints[form.view].direction_deg
        field_of_view_deg, lower = form.lens(self._display.size) if isinstance(form, FlatCab) else (None, 0.0)
        yaw, pitch = math.radians(yaw_deg + 180 * form.cab.turned), -math.radians(down_deg) - lower
        return CabViewpoint(np.array(form.cab.eye_m(form.view)), yaw, pitch, field_of_view_deg, not field_of_view_deg)

    def update(self, frame: Frame) -> None:
        train, form, scene = frame.snapshot.player, self.form, self._scene
        model = frame.models.get(train.spec) if train and frame.view.in_cab and not self._is_hidden else None
        self._region.set_active(bool(model and form))
        if not (train and model and form):
            return
        if self._now is None or self._now.spec is not train.spec:
            self._now = Readout(train)
        if frame.snapshot is not self._indicated:
            self._indicated = frame.snapshot
            self._now.read(frame.snapshot, train)
            form.indicate(self._now)
        light = scene.light
        self._light[0, :3], self._light[1, :3] = scene.light_at_eye, 0 if scene.in_tunnel else light.sunlight
        if isinstance(form, SolidCab):
            form.look(
                frame.view, model.frame_of(train.spec.lead), frame.field_of_view_deg, self._display.size, light.to_sun
            )
        is_dark = scene.in_tunnel or light.sun[1] <= _DARK_BELOW
        form.light(Lighting(is_dark * (1 + (self._now.controls["cab_light"] > 0))))

    def step_view(self, step: int) -> None:
        if isinstance(self.form, FlatCab):
            self.form.step_view(step)

    def pan(self, seconds: float) -> None:
        if isinstance(self.form, FlatCab):
            self.form.pan(-_PAN_ROWS_PER_S * seconds)

    def toggle_letterbox(self) -> None:
        if isinstance(self.form, FlatCab):
            self.form.letterboxed = not self.form.letterboxed

    def toggle_shown(self) -> None:
        self._is_hidden = not self._is_hidden

    def swap_2d_3d(self) -> None:
        if len(self._forms) > 1:
            self._prefers_flat = not self._prefers_flat
            self._enter(self._forms)

    def control_at(self, x: float, y: float) -> str | None:
        """The name of the simulator's control that is under that pixel."""
        grip = self.form.grip_at((x, y)) if self.form and self._region.is_active() else None
        return grip.switch.control if grip else None

    def place_of(self, control: str) -> tuple[float, float] | None:
        grips = self.form.grips() if self.form else []
        return next((grip.middle for grip in grips if grip.switch.control == control), None)

    def press(self, x: float, y: float) -> bool:
        """Says whether there was a control to take hold of."""
        self.release()
        if self.form and self._now and self._region.is_active() and (grip := self.form.grip_at((x, y))):
            self._hold = Hold(grip, (x, y), self._now)
            self._send_all(self._hold.press())
        return self._hold is not None

    def drag(self, x: float, y: float) -> None:
        if self._hold:
            self._send_all(self._hold.drag((x, y)))

    def release(self) -> None:
        if self._hold:
            self._send_all(self._hold.release())
        self._hold = None

    def _send_all(self, commands: list[Command]) -> None:
        for command in commands:
            self._send(command)
