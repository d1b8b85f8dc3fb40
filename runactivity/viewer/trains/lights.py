"""A vehicle's lights: when each is lit, and how it fades, flashes and casts its beam."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.coordinates import axes_from_angles
from runactivity.formats.lights import Light, LightConditions, LightState
from runactivity.jit import Floats, Records, kernel, record
from runactivity.viewer.lamps import lamp_surfaces
from runactivity.viewer.surfaces import Surface
from runactivity.viewer.trains.rig import Rig

MOST_LAMPS = 128  # On one vehicle, counting each state of a light.
_LONGEST_BEAM_M, _NARROWEST_DEG = 320.0, 13.0
_HEADLIGHTS = ({0}, {1}, {2}, {1, 2}, {0, 2}, {0, 1})
# One for each state of a light, which shines for its turn in the light's cycle.
LAMP = record(
    part=np.int64,
    rgb=(np.float64, 3),
    period_s=np.float64,
    start_s=np.float64,
    lasts_s=np.float64,
    rises_s=np.float64,  # Before its turn, if the state before blends into it.
    blends=np.bool_,
    fade_s=(np.float64, 2),  # Out and in.
    reach_m=np.float64,  # Of its beam, if it is a cone.
    opening=np.float64,  # The cosine of half the beam's angle.
    on=np.bool_,
    level=np.float64,
)


class Running(NamedTuple):
    """What is true of a whole train, in the numbers of a light's conditions."""

    headlight: int  # 0 off, 1 dim, 2 bright.
    heading: int  # 1 if vehicle 0 leads, and -1 if the last does.
    penalty: int
    service: int
    control: int
    time_of_day: int
    weather: int


@dataclass(frozen=True)
class Lamps:
    records: Records
    conditions: list[LightConditions]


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


def add_lamps(lights: list[Light], rig: Rig, surfaces: list[Surface]) -> Lamps:
    """Gives each a part of the rig and, unless it is a cone, a glow among the surfaces."""
    rows: list[tuple[object, ...]] = []
    conditions = []
    for light in lights:
        states = light.states + (light.states[-2:0:-1] if light.back_and_forth else [])
        starts_s = np.cumsum([0.0, *(state.duration_s for state in states)])
        for index, state in enumerate(states if starts_s[-1] else states[:1]):
            alpha, *colour = (np.array([state.argb >> shift & 255 for shift in (24, 16, 8, 0)]) / 255).tolist()
            if alpha * max(colour) == 0 or len(rows) == MOST_LAMPS:
                continue
            part, before = rig.add(_placing(state)), states[index - 1]
            if not light.is_cone:
                surfaces += lamp_surfaces(min(0.03 + 0.16 * state.radius_m, 0.13), part)
            turn = (
                starts_s[-1] * (len(states) > 1),
                starts_s[index],
                state.duration_s,
                before.duration_s * before.blends,
            )
            fading, beam = (light.fade_out_s, light.fade_in_s), _beam(state) if light.is_cone else (0.0, 0.0)
            rows.append((part, np.array(colour) * math.sqrt(alpha), *turn, state.blends, fading, *beam, False, 0.0))
            conditions.append(light.conditions or LightConditions())
    return Lamps(np.array(rows, LAMP), conditions)


def _placing(state: LightState) -> Floats:
    axes = axes_from_angles(np.radians([[state.elevation_deg[1], state.azimuth_deg[1], 0.0]]))[0]
    return np.vstack([axes, state.position_m])


def _beam(state: LightState) -> tuple[float, float]:
    """A file's cone is often a pencil a mile long, which would light no track near enough to be seen."""
    half = math.radians(min(max(state.opening_deg / 2, 1.0), 80.0))
    reach_m = min(max(state.radius_m / (2 * math.sin(half)), 1.0), _LONGEST_BEAM_M)
    return reach_m, math.cos(max(half, math.radians(_NARROWEST_DEG)))


@kernel
def shine(
    lamps: Records, clock_s: float, elapsed_s: float, poses: Floats, rows: NDArray[np.float32], beam: Floats
) -> bool:
    """Tints each lamp's row, and says whether any changed. `beam` becomes the strongest cone, or has no reach."""
    changed, strongest, beam[3] = False, 0.0, 0.0
    for lamp in lamps:
        fade_s = lamp.fade_s[1 if lamp.on else 0]
        step = elapsed_s / fade_s if fade_s > 0.0 else 1.0
        level = lamp.level = min(lamp.level + step, 1.0) if lamp.on else max(lamp.level - step, 0.0)
        if lamp.period_s > 0.0:
            since_s, share = (clock_s - lamp.start_s) % lamp.period_s, 0.0
            if since_s < lamp.lasts_s:
                share = 1.0 - since_s / lamp.lasts_s if lamp.blends else 1.0
            elif lamp.period_s - since_s < lamp.rises_s:
                share = 1.0 - (lamp.period_s - since_s) / lamp.rises_s
            level *= share
        is_strongest = level * lamp.reach_m > strongest
        if is_strongest:
            strongest, beam[3], beam[7] = level * lamp.reach_m, lamp.reach_m, lamp.opening
        for axis in range(3):
            tint = np.float32(level * lamp.rgb[axis])
            changed, rows[lamp.part, axis, 3] = changed or rows[lamp.part, axis, 3] != tint, tint
            if is_strongest:
                beam[axis], beam[4 + axis], beam[8 + axis] = poses[lamp.part, 3, axis], poses[lamp.part, 2, axis], tint
    return changed
