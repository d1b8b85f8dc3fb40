"""A vehicle's lights: when each is lit, and how it fades, flashes and casts its beam."""

import math
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.coordinates import axes_from_angles
from runactivity.formats.lights import Light, LightConditions, LightState
from runactivity.jit import Floats
from runactivity.viewer.lamps import lamp_surfaces
from runactivity.viewer.surfaces import Surface
from runactivity.viewer.trains.rig import Rig

MOST_LAMPS = 128  # On one vehicle, counting each state of a light.
_LONGEST_BEAM_M, _NARROWEST_DEG = 320.0, 13.0
_ALWAYS = LightConditions()
_HEADLIGHTS = ({0}, {1}, {2}, {1, 2}, {0, 2}, {0, 1})


class Running(NamedTuple):
    """What is true of a whole train, in the numbers of a light's conditions."""

    headlight: int  # 0 off, 1 dim, 2 bright.
    heading: int  # 1 if vehicle 0 leads, and -1 if the last does.
    penalty: int
    service: int
    control: int
    time_of_day: int
    weather: int


@dataclass(eq=False, slots=True)
class Lamp:
    """One state of a light. It shines for its turn in the light's cycle."""

    light: Light
    state: LightState
    part: int
    rgb: list[float]
    period_s: float  # 0 if the light is steady.
    start_s: float
    rises_s: float  # Before its turn, if the state before blends into it.
    is_on: bool = False
    level: float = 0.0  # How far it has faded in.

    def fade(self, elapsed_s: float) -> None:
        fade_s = self.light.fade_in_s if self.is_on else self.light.fade_out_s
        step = elapsed_s / fade_s if fade_s > 0 else 1.0
        self.level = min(self.level + step, 1.0) if self.is_on else max(self.level - step, 0.0)

    def brightness(self, clock_s: float) -> float:
        if self.period_s <= 0:
            return self.level
        since_s, lasts_s = (clock_s - self.start_s) % self.period_s, self.state.duration_s
        if since_s < lasts_s:
            return self.level * (1 - self.state.blends * since_s / lasts_s)
        until_s = self.period_s - since_s
        return self.level * (1 - until_s / self.rises_s) if until_s < self.rises_s else 0.0

    @property
    def is_settled(self) -> bool:
        return self.level == self.is_on and not (self.is_on and self.period_s > 0)


class Lamps:
    """Those of one train. A frame looks only at the ones that are fading or flashing."""

    def __init__(self, by_vehicle: list[list[Lamp]], first_parts: list[int]) -> None:
        self._by_vehicle = [
            [replace(lamp, part=first + lamp.part) for lamp in lamps]
            for lamps, first in zip(by_vehicle, first_parts, strict=False)
        ]
        self._changing: list[Lamp] = []
        self._brightnesses: dict[Lamp, float] = {}
        self._cones = {lamp: _beam(lamp.state) for lamps in self._by_vehicle for lamp in lamps if lamp.light.is_cone}
        self._strongest: Lamp | None = None
        self.beam = np.zeros(12)  # The strongest cone, as in local_light.glsl. It has no reach if none shines.

    def switch(self, running: Running, facings: list[float]) -> None:
        for vehicle, (lamps, facing) in enumerate(zip(self._by_vehicle, facings, strict=True)):
            for lamp in lamps:
                lamp.is_on = is_lit(lamp.light.conditions or _ALWAYS, running, vehicle, len(facings), facing)
        self._changing = [lamp for lamps in self._by_vehicle for lamp in lamps if not lamp.is_settled]

    def shine(self, clock_s: float, elapsed_s: float, poses: Floats, rows: NDArray[np.float32]) -> bool:
        """Tints the lamps' rows, and says whether any changed."""
        changed = False
        for lamp in self._changing:
            lamp.fade(elapsed_s)
            if (brightness := lamp.brightness(clock_s)) != self._brightnesses.get(lamp):
                self._brightnesses[lamp], changed = brightness, True
                rows[lamp.part, :3, 3] = [brightness * share for share in lamp.rgb]
        if self._changing:
            self._changing = [lamp for lamp in self._changing if not lamp.is_settled]
        if changed:
            self._choose_beam(rows)
        if self._strongest:
            self.beam[:3], self.beam[4:7] = poses[self._strongest.part, 3], poses[self._strongest.part, 2]
        return changed

    def _choose_beam(self, rows: NDArray[np.float32]) -> None:
        shining = {
            lamp: brightness * reach_m
            for lamp, (reach_m, _) in self._cones.items()
            if (brightness := self._brightnesses.get(lamp))
        }
        self._strongest = lamp = max(shining, key=shining.__getitem__, default=None)
        self.beam[3] = 0.0
        if lamp:
            (self.beam[3], self.beam[7]), self.beam[8:11] = self._cones[lamp], rows[lamp.part, :3, 3]


def is_lit(wanted: LightConditions, train: Running, vehicle: int, count: int, facing: float) -> bool:
    ahead, behind = (vehicle > 0, vehicle < count - 1)[:: train.heading]
    reverse = facing != train.heading
    front, rear = (behind, ahead) if reverse else (ahead, behind)
    units = (
        ahead and behind,
        not (ahead or reverse),
        not (behind or reverse),
        reverse and not behind,
        reverse and not ahead,
    )
    choices = (
        (wanted.headlight, [train.headlight in states for states in _HEADLIGHTS]),
        (wanted.unit, units),
        (wanted.coupling, (front and not rear, rear and not front, front and rear)),
        (wanted.battery, (train.service == 2, train.service == 1)),
    )
    plain = ("penalty", "service", "control", "time_of_day", "weather")
    return all(getattr(wanted, name) in (0, getattr(train, name)) for name in plain) and all(
        holds[choice - 1] for choice, holds in choices if 0 < choice <= len(holds)
    )


def add_lamps(lights: list[Light], rig: Rig, surfaces: list[Surface]) -> list[Lamp]:
    """Gives each a part of the rig and, unless it is a cone, a glow among the surfaces."""
    lamps: list[Lamp] = []
    for light in lights:
        states = light.states + (light.states[-2:0:-1] if light.back_and_forth else [])
        starts_s = list(accumulate((state.duration_s for state in states), initial=0.0))
        for index, state in enumerate(states if starts_s[-1] else states[:1]):
            alpha, *colour = ((state.argb >> shift & 255) / 255 for shift in (24, 16, 8, 0))
            if alpha * max(colour) == 0 or len(lamps) == MOST_LAMPS:
                continue
            part, before = rig.add(_placing(state)), states[index - 1]
            if not light.is_cone:
                surfaces += lamp_surfaces(min(0.03 + 0.16 * state.radius_m, 0.13), part)
            rgb, period_s = [share * math.sqrt(alpha) for share in colour], starts_s[-1] * (len(states) > 1)
            lamps.append(Lamp(light, state, part, rgb, period_s, starts_s[index], before.duration_s * before.blends))
    return lamps


def _placing(state: LightState) -> Floats:
    axes = axes_from_angles(np.radians([[state.elevation_deg[1], state.azimuth_deg[1], 0.0]]))[0]
    return np.vstack([axes, state.position_m])


def _beam(state: LightState) -> tuple[float, float]:
    """Its reach, and the cosine of half its angle.

    A file's cone is often a pencil a mile long, which would light no track near enough to be seen.
    """
    half = math.radians(min(max(state.opening_deg / 2, 1.0), 80.0))
    reach_m = min(max(state.radius_m / (2 * math.sin(half)), 1.0), _LONGEST_BEAM_M)
    return reach_m, math.cos(max(half, math.radians(_NARROWEST_DEG)))
