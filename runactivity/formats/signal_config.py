"""sigcfg.dat: the types of signal head, and the masts that carry them. Names compare without case."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_block
from runactivity.formats.declared import At, Block, Bounds, Key
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems
from runactivity.formats.tree import ROOT
from runactivity.formats.units import KPH, MPH
from runactivity.formats.writer import declared_node, write_text

Aspect = IntEnum(
    "Aspect", "STOP STOP_AND_PROCEED RESTRICTING APPROACH_1 APPROACH_2 APPROACH_3 CLEAR_1 CLEAR_2", start=0
)
FUNCTIONS = ("NORMAL", "DISTANCE", "REPEATER", "SHUNTING", "INFO", "SPEED", "ALERT")
FEATURES = {"NUMBER_PLATE": 4, "GRADIENT_PLATE": 5, "USER1": 6, "USER2": 7, "USER3": 8, "USER4": 9}


class Flags(Block):
    first: Annotated[str, At(0)] = ""
    second: Annotated[str, At(1)] = ""
    third: Annotated[str, At(2)] = ""
    fourth: Annotated[str, At(3)] = ""

    def __contains__(self, flag: str) -> bool:
        return flag in (self.first.upper(), self.second.upper(), self.third.upper(), self.fourth.upper())


class Named(Block):
    name: Annotated[str, At(0)] = ""


class LampTexture(Named):
    file: Annotated[str, At(1)] = ""
    u0: Annotated[float, At(2)] = 0.0
    v0: Annotated[float, At(3)] = 0.0
    u1: Annotated[float, At(4)] = 1.0
    v1: Annotated[float, At(5)] = 1.0


class LampColour(Named):
    argb: Annotated[tuple[int, int, int, int], Key("colour")] = (255, 255, 255, 255)


class Lamp(Block):
    index: Annotated[int, At(0)] = 0
    colour: Annotated[str, At(1)] = ""
    position_m: Annotated[tuple[float, float, float], Key("Position")] = (0.0, 0.0, 0.0)
    radius_m: Annotated[float, Key("Radius")] = 0.2
    flags: Annotated[Flags | None, Key("SignalFlags")] = None


class LitLamp(Block):
    lamp: Annotated[int, At(0)] = 0
    flags: Annotated[Flags | None, Key("SignalFlags")] = None


class DrawState(Block):
    index: Annotated[int, At(0)] = 0
    name: Annotated[str, At(1)] = ""
    lit: Annotated[list[LitLamp], Key("DrawLights/DrawLight", counted=True)] = []
    semaphore_frame: Annotated[float | None, Key("SemaphorePos")] = None


class ListedAspect(Block):
    aspect: Annotated[str, At(0)] = "STOP"
    draw_state: Annotated[str, At(1)] = ""
    speed_kph: Annotated[float | None, Key("SpeedKPH")] = None
    speed_mph: Annotated[float | None, Key("SpeedMPH")] = None
    flags: Annotated[Flags | None, Key("SignalFlags")] = None

    @property
    def speed_mps(self) -> float:
        """0 or less sets no limit."""
        return (self.speed_kph or 0) * KPH or (self.speed_mph or 0) * MPH


class ApproachControl(Block):
    metres: Annotated[float | None, Key("PositionM")] = None
    kilometres: Annotated[float | None, Key("PositionKm")] = None
    miles: Annotated[float | None, Key("PositionMiles")] = None
    yards: Annotated[float | None, Key("PositionYd")] = None
    speed_kph: Annotated[float | None, Key("SpeedKPH")] = None
    speed_mph: Annotated[float | None, Key("SpeedMPH")] = None

    @property
    def distance_m(self) -> float:
        given = ((self.metres, 1.0), (self.kilometres, 1000.0), (self.miles, 1609.344), (self.yards, 0.9144))
        return next((value * unit for value, unit in given if value is not None), -1.0)

    @property
    def speed_mps(self) -> float:
        given = ((self.speed_kph, KPH), (self.speed_mph, MPH))
        return next((value * unit for value, unit in given if value is not None), -1.0)


class ClearAhead(Block):
    count: Annotated[int, At(0)] = 0


class SignalType(Named):
    function: Annotated[str, Key("SignalFnType")] = "NORMAL"
    lamp_texture: Annotated[str, Key("SignalLightTex")] = ""
    flags: Annotated[Flags | None, Key("SignalFlags")] = None
    flash_s: Annotated[tuple[float, float], Key("SigFlashDuration")] = (1.0, 1.0)
    semaphore_step_s: Annotated[float, Key("SemaphoreInfo")] = 1.0
    lamps: Annotated[list[Lamp], Key("SignalLights/SignalLight", counted=True)] = []
    draw_states: Annotated[list[DrawState], Key("SignalDrawStates/SignalDrawState", counted=True)] = []
    aspects: Annotated[list[ListedAspect], Key("SignalAspects/SignalAspect", counted=True)] = []
    clear_ahead: Annotated[list[ClearAhead], Key("SignalNumClearAhead")] = []  # Two lines count signals, not heads.
    approach_control: Annotated[ApproachControl | None, Key("ApproachControlSettings")] = None
    script: Annotated[str | None, Key("ORTSScript")] = None
    subtype: Annotated[str | None, Key("ORTSNormalSubtype")] = None
    night_glow: Annotated[float | None, Key("ORTSNightGlow")] = None
    lit_by_day: Annotated[bool, Key("ORTSDayLight", explicit=True)] = True
    fade_s: Annotated[float, Key("ORTSOnOffTimeS"), Bounds(ge=0)] = 0.2


class SubObject(Block):
    index: Annotated[int, At(0)] = 0
    matrix: Annotated[str, At(1)] = ""
    description: Annotated[str, At(2)] = ""
    kind: Annotated[str, Key("SigSubType")] = "DECOR"
    type_name: Annotated[str | None, Key("SigSubSType")] = None
    flags: Annotated[Flags | None, Key("SignalFlags")] = None


class SignalShape(Block):
    file: Annotated[str, At(0)] = ""
    description: Annotated[str, At(1)] = ""
    sub_objects: Annotated[list[SubObject], Key("SignalSubObjs/SignalSubObj", counted=True)] = []


class SignalConfig(Block):
    lamp_textures: Annotated[list[LampTexture], Key("LightTextures/LightTex", counted=True)] = []
    lamp_colours: Annotated[list[LampColour], Key("LightsTab/LightsTabEntry", counted=True)] = []
    functions: Annotated[list[Named], Key("ORTSSignalFunctions/ORTSSignalFunctionType", counted=True)] = []
    subtypes: Annotated[list[Named], Key("ORTSNormalSubtypes/ORTSNormalSubtype", counted=True)] = []
    types: Annotated[list[SignalType], Key("SignalTypes/SignalType", counted=True)] = []
    shapes: Annotated[list[SignalShape], Key("SignalShapes/SignalShape", counted=True)] = []
    script_files: Annotated[list[Named], Key("ScriptFiles/ScriptFile")] = []


def has_flag(flags: Flags | None, flag: str) -> bool:
    return flags is not None and flag in flags


def read_signal_config(path: Path, problems: Problems) -> SignalConfig:
    return read_block(SignalConfig, parse(path, problems), [ROOT])


def write_signal_config(path: Path, config: SignalConfig) -> None:
    write_text(path, "G0", *declared_node("", config).items)
