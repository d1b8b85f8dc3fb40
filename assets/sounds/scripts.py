"""What the built-in .sms files play. docs/sound.md lists the events by number."""

from typing import Any

from assets.sounds import waves
from assets.sounds.streams import always, at_events, between, level, now_and_then, pitch, rhythm
from runactivity.formats.sound_script import FULL_DETAIL, Conditions, Group, Stream

_FULL_FIRING_HZ = 3 * waves.IDLE_FIRING_HZ  # Most diesels' top speed is about three times their idle.
_SINGLE_BEATS_BELOW = 11.0  # In tenths of a turn a second, as a steam engine's Variable1 is.


def _brakes() -> list[Stream]:
    applied = level("BrakeCyl", {3: 0, 45: 1})
    return [
        between(54, (139, 14), "air", 0.14),
        always("brake_blocks", 0.25, applied, level("Speed", {0: 0, 2: 0.8, 15: 1, 40: 0.5})),
        always("brake_squeal", 0.16, applied, level("Speed", {0.02: 0, 0.4: 1, 2.5: 0.7, 6: 0})),
        at_events({58: "coupler", 61: "uncoupling"}, 0.7),
        at_events({105: "doors_opening", 106: "doors_closing"}, 0.3),
    ]


def _fittings(horn: str) -> list[Stream]:
    return [between(8, (9,), horn, 1.0), between(10, (11,), "bell", 0.5), between(4, (5,), "sand", 0.12), *_brakes()]


def _motors(volume: float, force: str, full: float) -> list[Stream]:
    moving, speed = level("Speed", {0: 0, 3: 0.5, 25: 1}), pitch("Speed", {0: 0.05, 4 * waves.MOTOR_MPS: 4})
    return [
        always("motors", volume, moving, level(force, {0: 0.2, 0.4 * full: 0.8, full: 1}), speed=speed),
        always("motors", volume, moving, level("Variable3", {0: 0, 0.4: 0.7, 1: 0.9}), speed=speed),
        between(12, (13,), "compressor", 0.2),
    ]


def _diesel(stem: str, volume: float, horn: str) -> list[Stream]:
    idle, working = (
        pitch("Variable2", {0: waves.IDLE_FIRING_HZ / own_hz, 1: _FULL_FIRING_HZ / own_hz})
        for own_hz in (waves.IDLE_FIRING_HZ, waves.WORKING_FIRING_HZ)
    )
    load = level("Variable1", {0: 0.6, 1: 1})
    return [
        between(23, (24,), f"{stem}_idle", volume, level("Variable2", {0: 0.55, 0.15: 0.6, 0.45: 0}), speed=idle),
        between(
            23, (24,), f"{stem}_working", volume, level("Variable2", {0.1: 0, 0.4: 0.8, 1: 1}), load, speed=working
        ),
        always("turbo", 0.07, level("Variable2", {0.2: 0, 1: 1}), load, speed=pitch("Variable2", {0: 0.4, 1: 1.3})),
        *_motors(0.1, "Variable1", 1),
        *_fittings(horn),
    ]


def _electric(blowers: float, inverter: float, horn: str) -> list[Stream]:
    starting = level("Speed", {0: 1, 9: 0.8, 16: 0}), level("Variable2", {0: 0, 10: 0.6, 100: 1})
    return [
        between(23, (24,), "blowers", blowers, level("Variable2", {0: 0.55, 60: 1})),
        always("inverter", inverter, *starting, speed=pitch("Speed", {0: 0.6, 3: 0.6, 7: 1.3, 7.2: 0.8, 16: 1.5})),
        at_events({45: "pantograph_up", 46: "pantograph_down", 66: "pantograph_up", 67: "pantograph_down"}, 0.4),
        at_events({150: "breaker", 152: "breaker"}, 0.5),
        *_motors(0.3, "Variable2", 100),
        *_fittings(horn),
    ]


def _steam() -> list[Stream]:
    effort = level("Variable2", {0: 0, 5: 0.3, 60: 1})
    slowly = level("Variable1", {0.96 * _SINGLE_BEATS_BELOW: 1, 1.04 * _SINGLE_BEATS_BELOW: 0})
    return [
        *(
            at_events(dict.fromkeys((121 + 2 * beat, 129 + 2 * beat), f"beat_{beat}"), 0.9 * weight, effort, slowly)
            for beat, weight in enumerate(waves.BEAT_WEIGHTS)
        ),
        *rhythm(
            "beats", "Variable1", [10 * turns for turns in waves.BEAT_TURNS_PER_S], _SINGLE_BEATS_BELOW, 0.9, effort
        ),
        always("fire", 0.14, level("Variable3", {0: 0.6, 100: 1})),
        between(137, (138,), "steam", 0.45, effort),
        between(42, (43,), "safety_valve", 0.5),
        between(30, (31,), "injector", 0.12),
        between(27, (28,), "injector", 0.12),
        now_and_then(["shovel"], (4, 9), 0.15, level("Variable3", {15: 0, 25: 1})),
        *_fittings("whistle"),
    ]


def _desk() -> list[Stream]:
    return [
        at_events(dict.fromkeys((15, 16, 17, 18, 20, 32, 33, 34, 36, 147), "lever"), 0.2),
        at_events(dict.fromkeys((37, 47, 48, 161), "switch"), 0.15),
        between(142, (143, 141), "valve", 0.16),
        between(22, (140, 21), "air", 0.1),
        between(6, (7,), "wipers", 0.12),
        between(56, (57,), "alarm", 0.3),
    ]


def _track(roar: str, volume: float) -> list[Stream]:
    rolling = level("Speed", {0.05: 0, 2: 0.12, 10: 0.42, 30: 0.85, 60: 1})
    knocking = level("Speed", {0: 0.25, 12: 0.8, 30: 1})
    return [
        always(roar, volume, rolling, speed=pitch("Speed", {0: 0.55, waves.ROAR_MPS: 1, 80: 1.7})),
        *rhythm("joints", "Speed", waves.JOINT_SPEEDS_MPS, 0.8, 0.8 * volume, knocking),
        always(
            "flanges", 0.5 * volume, level("CurveForce", {450: 0, 1100: 1}), level("Speed", {0.3: 0, 4: 1, 35: 0.4})
        ),
    ]


def _outside(streams: list[Stream], reach_m: float) -> Group:
    off = Conditions(cab=True, seat=True, distance_m=reach_m)
    on = Conditions(outside=True, distance_m=reach_m)
    return Group(level=FULL_DETAIL, activation=on, deactivation=off, streams=streams)


def _unplaced(streams: list[Stream], volume: float = 1.0, **cameras: Any) -> Group:
    others: dict[str, Any] = {camera: True for camera in ("outside", "cab", "seat") if camera not in cameras}
    on, off = (Conditions(**kinds, distance_m=0.0) for kinds in (cameras, others))
    return Group(level=0, activation=on, deactivation=off, volume=volume, ignores_position=True, streams=streams)


def scripts() -> dict[str, Group]:
    """By file name, without ".sms"."""
    engines = {
        "diesel": _diesel("diesel", 0.8, "chime_horn"),
        "railcar": _diesel("railcar", 0.45, "unit_horn"),
        "electric": _electric(0.3, 0.0, "horn"),
        "unit": _electric(0.1, 0.07, "unit_horn"),
        "steam": _steam(),
    }
    songs = [f"bird_{seed}" for seed in range(4)]
    daylight = level("Variable1", {0: 0, 1: 1})
    messages = {60: "guards_whistle", 61: "granted", 62: "refused"}
    found = {
        "wagon": _outside(_brakes(), 200),
        "wagon_cab": _unplaced(_brakes() + _desk(), 0.6, cab=True),
        "wagon_seat": _unplaced(_brakes(), 0.5, seat=True),
        "track_ex": _outside(_track("roar", 0.45), 500),
        "track_in": _unplaced(_track("rumble", 0.3), cab=True, seat=True),
        "tunnel_ex": _outside(_track("roar", 0.7), 500),
        "tunnel_in": _unplaced(_track("roar", 0.55), cab=True, seat=True),
        "clear_ex": _unplaced([always("wind", 0.025), now_and_then(songs, (3, 14), 0.03, daylight)], outside=True),
        "rain_ex": _unplaced([always("rain", 0.25)], outside=True),
        "rain_in": _unplaced([always("rain_on_roof", 0.14)], cab=True, seat=True),
        "snow_ex": _unplaced([always("wind", 0.12)], outside=True),
        "snow_in": _unplaced([always("wind", 0.03)], cab=True, seat=True),
        "crossing": _outside([between(3, (4,), "crossing_bell", 0.4)], 250),
        "table": _outside([between(1, (3,), "compressor", 0.4), at_events({3: "breaker"}, 0.5)], 200),
        "supply": _unplaced([between(9, (10,), "valve", 0.15)], outside=True, cab=True, seat=True),
        "clear_in": Group(),
        "signal": _outside([at_events({1: "signal_arm"}, 0.4)], 120),
        "ingame": _unplaced(
            [at_events(messages, 0.15), at_events({20: "crash"}, 0.9)], outside=True, cab=True, seat=True
        ),
    }
    for name, streams in engines.items():
        found[name] = _outside(streams, 1500)
        found[f"{name}_cab"] = _unplaced(streams + _desk(), 0.55, cab=True)
        found[f"{name}_seat"] = _unplaced(streams, 0.3, seat=True)
    return found
