"""The cab around the driver: loads the one in use, shows it, and passes the mouse to its controls."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from runactivity.content.cabs import Cab, borrowed_cabs, own_cabs
from runactivity.content.rolling_stock import VehicleType
from runactivity.formats.problems import UnusableFile
from runactivity.jit import Floats
from runactivity.simulator.commands import Command
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.cab.flat_cab import FlatCab
from runactivity.viewer.cab.footplate import Footplate, wire_volts_of
from runactivity.viewer.cab.hand import Hold
from runactivity.viewer.cab.saloons import Saloons
from runactivity.viewer.cab.solid_cab import SolidCab
from runactivity.viewer.cab.stage import Form, Stage
from runactivity.viewer.display import Display
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.world import World

_PAN_ROWS_PER_S = 220.0
_USUAL_ASPECT, _MOST_WIDENING = 16 / 9, 2.4
_SALOON_LIGHT = 0.8
_KEPT = 3  # Cabs that stay loaded, so that changing back is immediate.
End = tuple[VehicleType, bool]  # A vehicle, and whether it is its rear cab.


@dataclass(frozen=True, slots=True)
class CabViewpoint:
    eye_m: Floats  # In the vehicle's frame.
    yaw: float  # To the right.
    pitch: float  # Upward.
    fixed_deg: float | None  # A 2D cab's picture fixes the field of view, and the head.
    widening: float = 1.0  # Of a 3D cab's view, so that a narrow window still shows the whole desk.

    def widened_deg(self, field_of_view_deg: float) -> float:
        return math.degrees(2 * math.atan(self.widening * math.tan(math.radians(field_of_view_deg) / 2)))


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
        self._display, self._hand_over, self._send = display, loader.hand_over, send
        self._stock, self._problems = simulator.railway.stock, simulator.problems
        self._field_of_view_deg = simulator.settings.field_of_view_deg
        self._wire_volts = wire_volts_of(simulator.route_file)
        self._stage, self._saloons = Stage(display, world.scene), Saloons(self._stock, self._problems, self._hand_over)
        self._loaded: dict[End, list[Form]] = {}  # This and the next belong to the loader thread.
        self._wanted: End | None = None
        self._forms: list[Form] = []
        self.form: Form | None = None
        self._prefers_flat, self._is_hidden = False, False
        self._now: Footplate | None = None
        self._hold: Hold | None = None

    def jobs(self, snapshot: Snapshot) -> list[Job]:
        end = end_in_use(snapshot.player.spec) if snapshot.player else None
        return self._saloons.jobs() + ([(-2.0, partial(self._load, end))] if end and end != self._wanted else [])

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
        self._forms, self.form, self._now = forms, forms[-self._prefers_flat], None
        self._stage.prepare(self.form)

    def viewpoint(self, field_of_view_deg: float) -> CabViewpoint | None:
        if (form := self.form) is None:
            return None
        down_deg, yaw_deg, _ = form.cab.viewpoints[form.view].direction_deg
        fixed_deg, lower = (
            form.lens(self._display.size, field_of_view_deg) if isinstance(form, FlatCab) else (None, 0.0)
        )
        yaw, pitch = math.radians(yaw_deg + 180 * form.cab.turned), -math.radians(down_deg) - lower
        (width, height), eye_m = self._display.size, np.array(form.cab.eye_m(form.view))
        widening = min(max(_USUAL_ASPECT * height / width, 1.0), _MOST_WIDENING)
        return CabViewpoint(eye_m, yaw, pitch, fixed_deg, widening)

    def update(self, frame: Frame) -> None:
        view, train = frame.view, frame.snapshot.player
        model = frame.models.get(view.train) if view.train else None
        if model is None or view.train is None or view.inside is None:
            self._stage.put(None)
        elif view.in_cab and train and self.form and not self._is_hidden:
            now = self._indicate(self.form, frame.snapshot)
            self._stage.show(self.form, view, model.frame_of(view.inside), now.controls.cab_light > 0)
        elif not view.in_cab and (saloon := self._saloons.inside(view.train.vehicles[view.inside].type)):
            self._stage.show(saloon, view, model.frame_of(view.inside), False, _SALOON_LIGHT)
        else:
            self._stage.put(None)

    def _indicate(self, form: Form, snapshot: Snapshot) -> Footplate:
        if self._now is None or self._now.snapshot is not snapshot:
            self._now = Footplate(snapshot, self._wire_volts)
            form.indicate(self._now)
        return self._now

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
        grip = self.form.grip_at((x, y)) if self.form and self.form is self._stage.shown else None
        return grip.switch.control if grip else None

    def press(self, x: float, y: float) -> bool:
        """Says whether there was a control to take hold of."""
        self.release()
        if self.form and self._now and self.form is self._stage.shown and (grip := self.form.grip_at((x, y))):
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
