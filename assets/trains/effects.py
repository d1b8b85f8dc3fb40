"""The lights, nozzles and coal of the built-in vehicles, placed as their shapes have them."""

from typing import Any

from runactivity.formats.lights import Light, LightConditions, Lights, LightState
from runactivity.formats.vehicle import VehicleFile
from runactivity.formats.wagon import ExtraShape, Nozzle

COAL = ExtraShape(shape="coal.s", highest_m=0.0, lowest_m=-0.75, sinks=1.0)
_DIM, _BRIGHT, _EITHER, _IN_SERVICE = 2, 3, 4, 2
_LEADING, _TRAILING = {1: 2, -1: 5}, {1: 4, -1: 3}  # The Unit condition, by the end that the lamp is on.
_WHITE, _RED = 0xFFFFF2D0, 0xFFFF1808
# For those that have head lamps: the ends, how far in from the buffers, the height, and the distance from the middle.
_HEAD_LAMPS = {
    **dict.fromkeys(("emu_cab", "dmu_cab"), ((1,), 0.34, 1.55, 0.85)),
    "railcar": ((1, -1), 0.34, 1.55, 0.85),
    **dict.fromkeys(("electric", "diesel"), ((1, -1), 0.48, 1.75, 0.95)),
    "steam": ((1,), 0.61, 1.51, 0.85),
    "tender": ((-1,), 0.38, 1.6, 0.85),
}
_EXHAUSTS = {
    "diesel": [((-0.35, 4.2, 0.2), 0.2), ((0.35, 4.2, 0.2), 0.2)],
    **{name: [((0.4, 4.15, -3.0), 0.13)] for name in ("dmu_cab", "dmu_middle", "railcar")},
}
_STEAM = [
    Nozzle(name="StackFX", position_m=(0.0, 4.15, 3.95), width_m=0.26),
    Nozzle(name="SafetyValvesFX", position_m=(0.0, 3.95, -2.2), width_m=0.08),
    Nozzle(name="WhistleFX", position_m=(0.3, 3.8, -3.2), width_m=0.05),
    *(
        Nozzle(name="CylindersFX", position_m=(x, 0.6, 4.1), direction=(x, -0.1, 0.6), width_m=0.08)
        for x in (-1.1, 1.1)
    ),
]


def _light(place: tuple[float, float, float], way: int, argb: int, radius_m: float, **conditions: Any) -> Light:
    """A radius of more than a few metres makes it a cone."""
    is_cone, azimuth_deg = radius_m > 5, 90.0 - 90 * way
    state = LightState(
        argb=argb,
        position_m=place,
        radius_m=radius_m,
        azimuth_deg=(azimuth_deg,) * 3,
        elevation_deg=(2.0 * is_cone,) * 3,
        opening_deg=32.0,
    )
    return Light(
        is_cone=is_cone,
        conditions=LightConditions(**conditions),
        fade_in_s=0.2,
        fade_out_s=0.3,
        states=[state],
    )


def _lights(name: str, length_m: float) -> Lights:
    ends, inset_m, y, x = _HEAD_LAMPS.get(name, ((), 0.0, 0.0, 0.0))
    lights = []
    for way in (1, -1):
        trailing = {"unit": _TRAILING[way], "service": _IN_SERVICE}
        if way not in ends:
            lights.append(_light((0.9 * way, 1.42, way * (length_m / 2 - 0.42)), way, _RED, 0.3, **trailing))
            continue
        z, unit = way * (length_m / 2 - inset_m), _LEADING[way]
        for side in (-1, 1):
            lights.append(_light((side * x, y, z), way, _WHITE, 0.4, unit=unit, headlight=_EITHER))
            tail_x = x if name in ("steam", "tender") else x - 0.27
            lights.append(_light((side * tail_x, y, z), way, _RED, 0.2, **trailing))
        lights.append(_light((0.0, y, z), way, _WHITE, 150.0, unit=unit, headlight=_BRIGHT))
        lights.append(_light((0.0, y, z), way, 0x70FFF2D0, 55.0, unit=unit, headlight=_DIM))
    return Lights(lights=lights)


def fitted_with_effects(name: str, file: VehicleFile) -> VehicleFile:
    on_body = {"lights": _lights(name, file.wagon.size_m[2]), "extra_shape": COAL if name == "tender" else None}
    places = enumerate(_EXHAUSTS.get(name, ()), start=1)
    exhausts = [
        Nozzle(name=f"Exhaust{number}", position_m=place, width_m=width_m) for number, (place, width_m) in places
    ]
    blowing = {"steam_nozzles": _STEAM} if name == "steam" else {"exhausts": exhausts} if exhausts else {}
    return VehicleFile(file.wagon.replace(**on_body), file.engine and file.engine.replace(**blowing), file.vacuum)
