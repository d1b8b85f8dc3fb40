"""Synthesised sounds. Each is a loop with no seam, peaking at 1."""

import numpy as np

from runactivity.jit import Floats

SAMPLE_RATE = 22_050
ROLLING_AT_MPS = 20.0  # The speed at which the rolling loop plays at its own pitch.
_RAIL_LENGTH_M = 30.0


def rolling() -> Floats:
    """The roar of wheels, and two bogies passing a rail joint."""
    count = round(2 * _RAIL_LENGTH_M / ROLLING_AT_MPS * SAMPLE_RATE)
    hertz = np.fft.rfftfreq(count, 1 / SAMPLE_RATE)
    shape = hertz / (hertz + 40) / (1 + (hertz / 220) ** 1.5) + 0.1 * np.exp(-(((hertz - 900) / 450) ** 2))
    roar = np.fft.irfft(np.fft.rfft(np.random.default_rng(1).standard_normal(count)) * shape, count)
    roar /= np.abs(roar).max()
    seconds = np.arange(count) / SAMPLE_RATE
    for axle_m in (0.0, 2.5, 7.2, 9.7):
        since = (seconds - axle_m / ROLLING_AT_MPS) % (_RAIL_LENGTH_M / ROLLING_AT_MPS)
        roar += 0.6 * np.exp(-since * 45) * (np.sin(2 * np.pi * 95 * since) + 0.4 * np.sin(2 * np.pi * 310 * since))
    return roar / np.abs(roar).max()


def horn() -> Floats:
    """Two reeds a minor third apart. Whole numbers of hertz make one second a loop."""
    seconds = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    harmonics = np.arange(1, 11)[:, None]
    reeds = sum(np.sin(2 * np.pi * hertz * harmonics * seconds + harmonics**2) / harmonics**1.1 for hertz in (311, 370))
    wave = np.sum(reeds, axis=0)
    return wave / np.abs(wave).max()
