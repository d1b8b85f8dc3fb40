"""The values that a source of sound has, and what each numbered event means in terms of them.

No event is ever sent. Each is a change in a value, so a source that comes into earshot can catch up.
"""

from typing import NamedTuple

from runactivity.simulator.physics.records import CONTROL_NAMES

SPEED, DISTANCE, VARIABLE_1, VARIABLE_2, VARIABLE_3, BRAKE_CYLINDER, CURVE_FORCE, CLOCK, ODOMETER = range(9)
# Trends are -1, 0 or 1. The breaker is open, closing or closed. Beats count eighths of a turn.
CYLINDER_TREND, DIRECT_TREND, PIPE_TREND, DOORS, POWER, BREAKER, COMPRESSOR, SAFETY_VALVE = range(9, 17)
ALARM, GEAR, BEATS, VEHICLES, FIRST_CONTROL = range(17, 22)
CHANNEL_COUNT = FIRST_CONTROL + len(CONTROL_NAMES)

VARIABLES = {
    "speed": SPEED,
    "distance": DISTANCE,
    "variable1": VARIABLE_1,
    "variable2": VARIABLE_2,
    "variable3": VARIABLE_3,
    "brakecyl": BRAKE_CYLINDER,
    "curveforce": CURVE_FORCE,
}

NEVER, AT_ONCE, RISES_PAST, FALLS_PAST, BECOMES, LEAVES, MOVES, INCREASES, DECREASES, CYCLES, ELAPSES = range(11)
BEATS_PER_CYCLE = 16


class Cause(NamedTuple):
    channel: int
    test: int
    threshold: float = 0.0


def _control(name: str) -> int:
    return FIRST_CONTROL + CONTROL_NAMES.index(name)


def _switch(on: int, off: int, channel: int) -> dict[int, Cause]:
    return {on: Cause(channel, LEAVES), off: Cause(channel, BECOMES)}


def _states(channel: int, events: dict[int, int]) -> dict[int, Cause]:
    return {event: Cause(channel, BECOMES, state) for event, state in events.items()}


_SWITCHES = {
    "sander": (4, 5),
    "wipers": (6, 7),
    "horn": (8, 9),
    "bell": (10, 11),
    "injector_2": (27, 28),
    "injector_1": (30, 31),
    "fire_door": (40, 41),
    "pantograph": (45, 46),
    "pantograph_2": (66, 67),
    "reverser": (103, 104),
    "mirrors": (107, 108),
    "cylinder_cocks": (137, 138),
    "manual_firing": (149, 148),
    "breaker": (153, 154),
}
_LEVERS = {
    **{15: "reverser", 16: "throttle", 17: "train_brake", 18: "engine_brake", 20: "dynamic_brake", 32: "damper"},
    **{33: "blower", 34: "cylinder_cocks", 36: "fire_door", 37: "headlight", 47: "pantograph", 147: "gear"},
    161: "cab_light",
}

VEHICLE_EVENTS = {
    **{event: cause for name, pair in _SWITCHES.items() for event, cause in _switch(*pair, _control(name)).items()},
    **{event: Cause(_control(name), MOVES) for event, name in _LEVERS.items()},
    **_switch(12, 13, COMPRESSOR),
    **_switch(23, 24, POWER),
    **_switch(42, 43, SAFETY_VALVE),
    **_switch(56, 57, ALARM),
    **_switch(105, 106, DOORS),
    **_states(CYLINDER_TREND, {14: 1, 54: -1, 139: 0}),
    **_states(DIRECT_TREND, {21: 1, 22: -1, 140: 0}),
    **_states(PIPE_TREND, {141: 1, 142: -1, 143: 0}),
    **_states(BREAKER, {150: 0, 151: 1, 152: 2}),
    **_states(GEAR, {200 + gear: gear for gear in range(9)}),
    **{121 + beat: Cause(BEATS, CYCLES, beat) for beat in range(BEATS_PER_CYCLE)},
    2: Cause(_control("dynamic_brake"), INCREASES),
    3: Cause(_control("dynamic_brake"), BECOMES),
    48: Cause(_control("alerter_reset"), LEAVES),
    58: Cause(VEHICLES, INCREASES),
    61: Cause(VEHICLES, DECREASES),
    101: Cause(GEAR, INCREASES),
    102: Cause(GEAR, DECREASES),
}

# Other sources number their events afresh. Most have one state, kept in the first variable.
MESSAGE_CHANNELS = {event: FIRST_CONTROL + index for index, event in enumerate((20, 60, 61, 62))}
EVENTS = {
    "vehicle": VEHICLE_EVENTS,
    "place": {},
    "crossing": _switch(3, 4, VARIABLE_1),
    "signal": {1: Cause(VARIABLE_1, MOVES)},
    "table": _states(VARIABLE_1, {1: 1, 2: 2, 3: 0}),
    "supply": _switch(9, 10, VARIABLE_1) | _switch(6, 7, VARIABLE_1),
    "message": {event: Cause(channel, INCREASES) for event, channel in MESSAGE_CHANNELS.items()},
}
