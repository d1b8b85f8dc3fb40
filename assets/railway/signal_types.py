"""The built-in types of signal: their lamps, their aspects and their scripts."""

from collections.abc import Sequence
from typing import NamedTuple

from assets.railway import signal_shapes
from runactivity.formats.signal_config import (
    ClearAhead,
    DrawState,
    Flags,
    Lamp,
    LampColour,
    LampTexture,
    ListedAspect,
    LitLamp,
    SignalType,
)

TURNOUT_KPH, LOOP_KPH, CALLING_ON_KPH = 50.0, 40.0, 25.0
LAMP_TEXTURES = [LampTexture(name="lens", file=signal_shapes.LAMP_IMAGE)]
LAMP_COLOURS = [
    LampColour(name=name, argb=(255, *rgb))
    for name, rgb in (
        ("red", (255, 36, 24)),
        ("yellow", (255, 184, 16)),
        ("green", (24, 255, 160)),
        ("white", (255, 250, 235)),
    )
]


class _Light(NamedTuple):
    colour: str
    at: tuple[float, float]
    radius_m: float = signal_shapes.MAIN_LENS_M


class _Showing(NamedTuple):
    aspect: str
    lights: Sequence[_Light]
    speed_kph: float | None = None


def _type(name: str, showings: list[_Showing], function: str = "NORMAL", has_arm: bool = False) -> SignalType:
    lights = list(dict.fromkeys(light for showing in showings for light in showing.lights))
    lamps = [
        Lamp(
            index=index,
            colour=light.colour,
            position_m=(-light.at[0], light.at[1], signal_shapes.LENS_FRONT_M),
            radius_m=light.radius_m,
            flags=Flags(first="SEMAPHORE_CHANGE") if has_arm else None,
        )
        for index, light in enumerate(lights)
    ]
    states = [
        DrawState(
            index=index,
            name=showing.aspect,
            lit=[LitLamp(lamp=lights.index(light)) for light in showing.lights],
            semaphore_frame=float(index > 0) if has_arm else None,
        )
        for index, showing in enumerate(showings)
    ]
    return SignalType(
        name=name,
        function=function,
        lamp_texture="lens",
        flags=Flags(first="SEMAPHORE") if has_arm else None,
        lamps=lamps,
        draw_states=states,
        aspects=[
            ListedAspect(aspect=each.aspect, draw_state=each.aspect, speed_kph=each.speed_kph) for each in showings
        ],
        clear_ahead=[ClearAhead(count=2 if has_arm else 3)] * 2,  # Given twice, it counts signals and not heads.
    )


def _colour_lights() -> list[SignalType]:
    red, yellow, green = (
        _Light("red", signal_shapes.RED_AT),
        _Light("yellow", signal_shapes.YELLOW_AT),
        _Light("green", signal_shapes.GREEN_AT),
    )

    def whites(places: Sequence[tuple[float, float]]) -> list[_Light]:
        return [_Light("white", at, signal_shapes.SMALL_LENS_M) for at in places]

    plain = [_Showing("STOP", [red]), _Showing("APPROACH_1", [yellow]), _Showing("CLEAR_2", [green])]
    controlled = [*plain, _Showing("RESTRICTING", [red, *whites(signal_shapes.CALL_ON_AT)], CALLING_ON_KPH)]
    types = [_type("Automatic", plain), _type("Controlled", controlled)]
    for name, side in (("LeftJunction", -1), ("RightJunction", 1)):
        feather = whites(signal_shapes.feather_at(side))
        diverging = (("APPROACH_2", yellow), ("CLEAR_1", green))
        types.append(
            _type(name, controlled + [_Showing(aspect, [light, *feather], TURNOUT_KPH) for aspect, light in diverging])
        )
    stop = _Showing("STOP", [_Light("red", at, signal_shapes.SMALL_LENS_M) for at in signal_shapes.GROUND_AT])
    proceed = [_Showing(aspect, whites(signal_shapes.GROUND_AT)) for aspect in ("APPROACH_1", "RESTRICTING")]
    return [*types, _type("Ground", [stop, *proceed])]


def _semaphores() -> list[SignalType]:
    red, yellow, green = ([_Light(colour, signal_shapes.SPECTACLE_AT)] for colour in ("red", "yellow", "green"))
    stop, calling_on = _Showing("STOP", red), _Showing("RESTRICTING", green, CALLING_ON_KPH)
    diverging = [stop, calling_on, _Showing("APPROACH_2", green, LOOP_KPH)]
    return [
        _type("Home", [stop, calling_on, _Showing("CLEAR_2", green)], has_arm=True),
        *(_type(name, diverging, has_arm=True) for name in ("LeftArm", "RightArm")),
        _type("Distant", [_Showing("APPROACH_1", yellow), _Showing("CLEAR_2", green)], "DISTANCE", has_arm=True),
    ]


def signal_types() -> list[SignalType]:
    return [*_colour_lights(), *_semaphores()]


_THREE_ASPECTS = """
        if (next_sig_lr (SIGFN_NORMAL) <=# SIGASP_RESTRICTING) { state = SIGASP_APPROACH_1; }
        else { state = SIGASP_CLEAR_2; }"""
_WITH_FEATHER = f"""
        if (route_set ()) {{{_THREE_ASPECTS} }}
        else if (next_sig_lr (SIGFN_NORMAL) <=# SIGASP_RESTRICTING) {{ state = SIGASP_APPROACH_2; }}
        else {{ state = SIGASP_CLEAR_1; }}"""
_INTO_PLATFORM = "trainhascallon_restricted ()"
# USER1 marks a signal whose diverging route leads to sidings, where a train may always draw up to another.
_INTO_SIDINGS = f"{_INTO_PLATFORM} || (sig_feature (SIGFEAT_USER1) && %s && trainhascallon ())"


def _stop_signal(name: str, worked: str, when_clear: str, may_call_on: str = _INTO_PLATFORM) -> str:
    return f"""
SCRIPT {name}
    state = SIGASP_STOP;
    if ({worked} && block_state () ==# BLOCK_CLEAR) {{{when_clear} }}
    else if ({worked} && block_state () ==# BLOCK_OCCUPIED) {{
        if ({may_call_on}) {{ state = SIGASP_RESTRICTING; }} }}
    draw_state = def_draw_state (state);
"""


SCRIPTS = "".join(
    [
        f"""
SCRIPT Automatic
    state = SIGASP_STOP;
    if (block_state () ==# BLOCK_CLEAR) {{{_THREE_ASPECTS} }}
    draw_state = def_draw_state (state);

SCRIPT Distant
    if (next_sig_lr (SIGFN_NORMAL) >=# SIGASP_CLEAR_1) {{ state = SIGASP_CLEAR_2; }}
    else {{ state = SIGASP_APPROACH_1; }}
    draw_state = def_draw_state (state);
""",
        _stop_signal("Controlled", "enabled", _THREE_ASPECTS),
        *(
            _stop_signal(name, "enabled", _WITH_FEATHER, _INTO_SIDINGS % "!route_set ()")
            for name in ("LeftJunction", "RightJunction")
        ),
        _stop_signal("Ground", "enabled", " state = SIGASP_APPROACH_1;"),
        _stop_signal("Home", "enabled && route_set ()", " state = SIGASP_CLEAR_2;"),
        *(
            _stop_signal(name, "enabled && route_set ()", " state = SIGASP_APPROACH_2;", _INTO_SIDINGS % "route_set ()")
            for name in ("LeftArm", "RightArm")
        ),
    ]
)
