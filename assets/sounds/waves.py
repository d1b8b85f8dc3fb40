"""The recipe of each built-in wave."""

from collections.abc import Callable
from functools import partial

import numpy as np

from assets.sounds.synthesis import burst, held, noise, placed, struck, swell, times, tone, wave, wavering
from runactivity.formats.wave import Wave
from runactivity.jit import Floats

# Each is the state that a wave was made for, in which it plays at its own pitch.
IDLE_FIRING_HZ, WORKING_FIRING_HZ = 32, 72
MOTOR_MPS = ROAR_MPS = 20.0
JOINT_SPEEDS_MPS = (3, 6, 12, 24, 48)
BEAT_TURNS_PER_S = (1.5, 2.4, 3.8, 6.0)

_RAIL_M, _AXLES_M = 24.0, (0.0, 2.5, 7.2, 9.7)
BEAT_WEIGHTS = (1.0, 0.7, 0.85, 0.62)  # No valve gear is set quite square.


def _diesel(firing_hz: int, cylinders: int, pipe_hz: float, clatter: float) -> Floats:
    """Each cylinder's bark rings the exhaust pipe; no two cylinders, and no two cycles, are quite alike."""
    seconds, random = 3.0, np.random.default_rng(cylinders)
    bark = struck(0.12, (firing_hz, 0.03, 1.0), (pipe_hz, 0.022, 1.0), (2.7 * pipe_hz, 0.009, 0.7))
    count = round(seconds * firing_hz)
    strengths = np.resize(random.uniform(0.6, 1.0, cylinders), count) * random.uniform(0.88, 1.0, count)
    exhaust = placed(seconds, [(index / firing_hz, strength * bark) for index, strength in enumerate(strengths)])
    pulsing = np.exp(-5 * (times(seconds) * firing_hz % 1))
    knock = noise(seconds, (480, 1.2, 1.0), (1900, 1.0, 0.55)) * (0.25 + pulsing)
    return (exhaust - exhaust.mean()) / exhaust.std() + clatter * knock


def _horn(*notes_hz: int) -> Wave:
    harmonics = np.arange(1, 15)
    reeds = sum(tone(1, hertz, harmonics**-0.9 * np.exp(-((harmonics * hertz / 3200) ** 2))) for hertz in notes_hz)
    return held(reeds + 0.05 * noise(1, (2200, 1.0, 1.0)), 0.07, 0.2, glide=0.06)


def _whistle() -> Wave:
    chime = sum(tone(2, hertz, (1, 0.3, 0.2, 0.05)) * wavering(2, hertz / 60, 0.07) for hertz in (520, 620, 780))
    return held(chime + 0.4 * noise(2, (650, 0.5, 1.0), (3500, 1.2, 0.8)), 0.18, 0.35, glide=0.12)


def _bell(seconds: float, hertz: float) -> Floats:
    partials = (
        (0.5, 0.9, 0.25),
        (1.0, 0.6, 1.0),
        (1.19, 0.45, 0.6),
        (1.5, 0.3, 0.3),
        (2.0, 0.35, 0.7),
        (2.98, 0.12, 0.4),
    )
    return struck(seconds, *((ratio * hertz, decay * seconds / 2, weight) for ratio, decay, weight in partials))


def _ringing(period_s: float, hertz: float) -> Wave:
    """The first stroke, a stroke among others that loops, and the last one dying away."""
    strokes = placed(period_s * 5, [(period_s * stroke, _bell(period_s * 3, hertz)) for stroke in range(3)])
    period = len(times(period_s))
    return wave(strokes, (2 * period, 3 * period))


def _clank(hertz: float, seconds: float = 0.5) -> Floats:
    modes = ((1.0, 0.12, 1.0), (2.3, 0.09, 0.7), (4.1, 0.06, 0.5), (7.7, 0.04, 0.35))
    ring = struck(seconds, *((ratio * hertz, decay * seconds, weight) for ratio, decay, weight in modes))
    return ring + 0.5 * burst(seconds, 0.0005, 0.03 * seconds, (6 * hertz, 2.0, 1.0))


def _joints(speed_mps: float) -> Wave:
    """Two bogies pass each joint, and the second rail is laid a little better than the first."""
    knock = _clank(70 + 2 * speed_mps, 0.3)
    hits = [
        ((rail * _RAIL_M + axle_m) / speed_mps, knock * (1 - 0.25 * rail) * (1 - 0.2 * (axle % 2)))
        for rail in range(2)
        for axle, axle_m in enumerate(_AXLES_M)
    ]
    return wave(placed(2 * _RAIL_M / speed_mps, hits))


def _beat(decay_s: float, variant: int = 0) -> Floats:
    seconds = 6 * decay_s
    blast = burst(seconds, 0.005, decay_s, (170 + variant, 0.9, 1.0), (600, 1.2, 0.9), (2600, 1.3, 0.35))
    return blast + struck(seconds, (75, 0.4 * decay_s, 1.5))


def _single_beat(variant: int) -> Wave:
    return wave(_beat(0.085, variant))


def _beats(turns_per_s: float) -> Wave:
    apart_s = 1 / (4 * turns_per_s)
    hits = [(beat * apart_s, BEAT_WEIGHTS[beat % 4] * _beat(0.38 * apart_s, beat)) for beat in range(16)]
    return wave(placed(16 * apart_s, hits))


def _squeal(*notes_hz: int) -> Wave:
    """A wheel's modes take turns to sing."""
    modes = sum(noise(4, (hertz, 0.002, 1.0)) * wavering(4, 0.7 + hertz / 2000, 0.6) for hertz in notes_hz)
    return wave(np.tanh(0.3 * modes) + 0.12 * noise(4, (900, 1.5, 1.0), (5000, 0.7, 0.6)))


def _hiss(hertz: float, rise_s: float = 0.08, fall_s: float = 0.5) -> Wave:
    return held(noise(2, (hertz, 1.1, 1.0), (hertz / 4, 1.0, 0.25)), rise_s, fall_s)


def _pantograph(travel_s: float) -> Wave:
    air = burst(travel_s, 0.05, 0.4 * travel_s, (3000, 1.0, 1.0))
    return wave(placed(travel_s + 0.6, [(0.0, 0.25 * air), (travel_s - 0.2, _clank(190, 0.7))]))


def _birdsong(seed: int) -> Wave:
    random, notes, at_s = np.random.default_rng(seed), [], 0.0
    for _ in range(random.integers(5, 10)):
        seconds, start_hz, sweep = random.uniform(0.05, 0.16), random.uniform(2400, 4200), random.uniform(-0.3, 0.3)
        gone = times(seconds) / seconds
        phase = 2 * np.pi * start_hz * seconds * gone * (1 + sweep * gone / 2)
        notes.append((at_s, np.sin(phase + 2 * np.sin(40 * gone)) * np.sin(np.pi * gone) ** 2))
        at_s += seconds + random.uniform(0.02, 0.12)
    return wave(placed(at_s, notes))


def _rain(drop_hz: float) -> Wave:
    random, drop = np.random.default_rng(7), burst(0.03, 0.0003, 0.004, (drop_hz, 1.0, 1.0))
    drops = placed(5, [(at_s, drop * random.random() ** 3) for at_s in random.uniform(0, 5, 700)])
    return wave(drops + 0.2 * noise(5, (1.5 * drop_hz, 1.6, 1.0), (300, 1.0, 0.3)))


def _guards_whistle() -> Wave:
    trill = np.sin(2 * np.pi * 2900 * times(0.9) + 5 * np.sin(2 * np.pi * 34 * times(0.9)))
    return wave((trill + 0.2 * noise(0.9, (2900, 0.4, 1.0))) * swell(0.9, 0.02, 5.0))


def _crash() -> Wave:
    random = np.random.default_rng(3)
    blows = [
        (at_s, _clank(random.uniform(45, 220), 1.2) * np.exp(-at_s / 2)) for at_s in 3 * np.linspace(0, 1, 24) ** 2
    ]
    return wave(placed(4.5, blows) + 0.4 * burst(4.5, 0.02, 1.3, (120, 1.5, 1.0), (2000, 1.0, 0.4)))


def _compressor() -> Wave:
    strokes = np.exp(-4 * (times(2) * 10 % 1))
    thump = tone(2, 50, (1, 0.8, 0.4, 0.3)) + noise(2, (420, 1.0, 1.0), (1500, 0.8, 0.4))
    return held(thump * (0.3 + strokes), 0.5, 0.9, glide=0.6)


RECIPES: dict[str, Callable[[], Wave]] = {
    "diesel_idle": lambda: held(_diesel(IDLE_FIRING_HZ, 12, 105, 0.7), 2.5, 3.5, glide=0.8),
    "diesel_working": lambda: held(_diesel(WORKING_FIRING_HZ, 12, 150, 0.8), 0.5, 1.0),
    "railcar_idle": lambda: held(_diesel(IDLE_FIRING_HZ, 6, 160, 1.0), 1.2, 1.8, glide=0.8),
    "railcar_working": lambda: held(_diesel(WORKING_FIRING_HZ, 6, 215, 0.7), 0.5, 1.0),
    "turbo": lambda: wave(noise(2, (2400, 0.01, 1.0), (4800, 0.01, 0.3), (2000, 1.5, 0.6))),
    "motors": lambda: wave(
        tone(2, 420, (1, 0.5, 0.15, 0.1)) * wavering(2, 6, 0.1) + noise(2, (105, 0.1, 1), (700, 1, 0.7))
    ),
    "inverter": lambda: wave(tone(1, 750, (1, 0.45, 0.2, 0.1)) + 0.4 * tone(1, 850) + 0.4 * tone(1, 650)),
    "blowers": lambda: held(noise(3, (380, 1.6, 1.0), (290, 0.02, 0.5)) + 0.3 * tone(3, 100, (1, 0.6, 0.4)), 2, 3, 0.7),
    "compressor": _compressor,
    "pantograph_up": partial(_pantograph, 3.5),
    "pantograph_down": partial(_pantograph, 1.6),
    "breaker": lambda: wave(_clank(110, 0.6)),
    **{f"beat_{beat}": partial(_single_beat, beat) for beat in range(4)},
    **{f"beats_{band}": partial(_beats, turns) for band, turns in enumerate(BEAT_TURNS_PER_S)},
    "fire": lambda: wave(noise(4, (90, 1.2, 1.0), (3800, 1.0, 0.22)) * wavering(4, 3, 0.15)),
    "steam": partial(_hiss, 3600),
    "safety_valve": partial(_hiss, 1900, 0.03, 0.25),
    "injector": lambda: held(noise(2, (1350, 0.05, 0.7), (2500, 1.2, 1.0)) * wavering(2, 14, 0.25), 0.5, 0.4, 0.3),
    "shovel": lambda: wave(placed(1.3, [(0, burst(0.6, 0.1, 0.25, (1700, 1.2, 1.0))), (0.6, _clank(260, 0.6))])),
    "horn": partial(_horn, 310, 370),
    "chime_horn": partial(_horn, 310, 370, 470),
    "unit_horn": partial(_horn, 370, 660),
    "whistle": _whistle,
    "bell": partial(_ringing, 1.0, 660),
    "roar": lambda: wave(noise(4, (85, 1.2, 1.0), (380, 1.3, 0.8), (1100, 0.9, 0.45)) * wavering(4, 7, 0.1)),
    "rumble": lambda: wave(noise(4, (70, 1.1, 1.0), (260, 1.2, 0.6), (900, 1.0, 0.14)) * wavering(4, 5, 0.1)),
    **{f"joints_{band}": partial(_joints, speed) for band, speed in enumerate(JOINT_SPEEDS_MPS)},
    "flanges": partial(_squeal, 1750, 2930, 4310),
    "brake_squeal": partial(_squeal, 1120, 2260),
    "brake_blocks": lambda: wave(noise(3, (520, 1.3, 1.0), (2400, 0.8, 0.35)) * wavering(3, 12, 0.2)),
    "air": partial(_hiss, 4200),
    "valve": partial(_hiss, 2000),
    "sand": partial(_hiss, 5500, 0.1, 0.2),
    "coupler": lambda: wave(placed(1.1, [(0, _clank(85, 0.9)), (0.13, 0.5 * _clank(210))])),
    "uncoupling": lambda: wave(placed(1.3, [(0, _clank(210)), (0.25, 0.6 * burst(1, 0.003, 0.2, (3000, 1.3, 1.0)))])),
    "doors_opening": lambda: wave(
        placed(1.9, [(0, 0.3 * burst(1.5, 0.03, 0.5, (2600, 1.4, 1.0))), (1.3, _clank(130))])
    ),
    "doors_closing": lambda: wave(
        placed(2.6, [*((0.25 * n, 0.2 * tone(0.14, 1900) * swell(0.14, 0.004, 1)) for n in range(7)), (2, _clank(95))])
    ),
    "lever": lambda: wave(_clank(420, 0.12)),
    "switch": lambda: wave(_clank(900, 0.06)),
    "wipers": lambda: wave(placed(1.6, [(0.8 * n, burst(0.7, 0.3, 0.2, (700 + 250 * n, 1.0, 1.0))) for n in (0, 1)])),
    "alarm": lambda: wave(placed(0.5, [(0, tone(0.3, 1000, (1, 0, 0.3)) * swell(0.3, 0.004, 5))])),
    "rain": partial(_rain, 3200),
    "rain_on_roof": partial(_rain, 900),
    "wind": lambda: wave(noise(8, (240, 1.3, 1.0), (900, 1.0, 0.25)) * wavering(8, 0.3, 0.35)),
    **{f"bird_{seed}": partial(_birdsong, seed) for seed in range(4)},
    "crossing_bell": partial(_ringing, 0.5, 1050),
    "signal_arm": lambda: wave(placed(0.9, [(0, 0.4 * _clank(330, 0.3)), (0.35, _clank(240))])),
    "guards_whistle": _guards_whistle,
    "granted": lambda: wave(_bell(0.8, 880)),
    "refused": lambda: wave(tone(0.35, 220, (1, 0.5, 0.4)) * swell(0.35, 0.005, 1)),
    "crash": _crash,
}
