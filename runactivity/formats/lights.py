"""The Lights block of a vehicle: glows and headlight cones, and when each is lit."""

from typing import Annotated

from runactivity.formats.declared import Block, Hex, Key, NonNegativeFloat
from runactivity.formats.units import LENGTH, TIME

Triple = tuple[float, float, float]


class LightConditions(Block):
    """Each is 0 for "any", or else a choice counted from 1."""

    headlight: Annotated[int, Key("Headlight")] = 0
    unit: Annotated[int, Key("Unit")] = 0
    penalty: Annotated[int, Key("Penalty")] = 0
    service: Annotated[int, Key("Service")] = 0
    control: Annotated[int, Key("Control")] = 0
    time_of_day: Annotated[int, Key("TimeOfDay")] = 0
    weather: Annotated[int, Key("Weather")] = 0
    coupling: Annotated[int, Key("Coupling")] = 0
    battery: Annotated[int, Key("ORTSBattery")] = 0


class LightState(Block):
    duration_s: Annotated[NonNegativeFloat, Key("Duration"), TIME] = 0.0
    argb: Annotated[int, Key("LightColour"), Hex()] = 0xFFFFFFFF
    position_m: Annotated[Triple, Key("Position"), LENGTH] = (0.0, 0.0, 0.0)
    radius_m: Annotated[NonNegativeFloat, Key("Radius"), LENGTH] = 0.5
    azimuth_deg: Annotated[Triple, Key("Azimuth")] = (0.0, 0.0, 0.0)
    elevation_deg: Annotated[Triple, Key("Elevation")] = (0.0, 0.0, 0.0)
    blends: Annotated[bool, Key("Transition")] = False
    opening_deg: Annotated[float, Key("Angle")] = 15.0


class Light(Block):
    is_cone: Annotated[bool, Key("Type", explicit=True)] = False
    conditions: Annotated[LightConditions | None, Key("Conditions")] = None
    back_and_forth: Annotated[bool, Key("Cycle")] = False
    fade_in_s: Annotated[NonNegativeFloat, Key("FadeIn"), TIME] = 0.0
    fade_out_s: Annotated[NonNegativeFloat, Key("FadeOut"), TIME] = 0.0
    states: Annotated[list[LightState], Key("States/State", counted=True)] = []


class Lights(Block):
    lights: Annotated[list[Light], Key("Light", counted=True)] = []
