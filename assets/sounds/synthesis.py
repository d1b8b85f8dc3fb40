"""The parts that sounds are made of. Whatever lasts is periodic, so that it loops with no seam."""

from collections.abc import Sequence

import numpy as np

from runactivity.formats.wave import Wave
from runactivity.jit import Floats

RATE_HZ = 22_050
MARKER_S = 0.1  # A held sound can be left this often, with no click if its tones are multiples of 10 Hz.
_PEAK = 0.9 * 32767


def times(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE_HZ)) / RATE_HZ


def noise(seconds: float, *bands: tuple[float, float, float]) -> Floats:
    """Of unit power. Each band is its centre in Hz, its width in octaves and its weight."""
    count = len(times(seconds))
    hertz = np.fft.rfftfreq(count, 1 / RATE_HZ).clip(1.0)
    shape = sum(
        weight * np.exp(-((np.log2(hertz / centre) / width) ** 2)) / np.sqrt(hertz * width)
        for centre, width, weight in bands
    )
    phases = np.random.default_rng([count, int(bands[0][0])]).random(len(hertz))
    samples = np.fft.irfft(shape * np.exp(2j * np.pi * phases), count)
    return samples / samples.std()


def tone(seconds: float, hertz: float, weights: Sequence[float] | Floats = (1.0,)) -> Floats:
    """A note with those weights of harmonics, of unit power."""
    count, harmonics = len(times(seconds)), np.arange(1, len(weights) + 1)
    spectrum = np.zeros(count // 2 + 1, complex)
    # Phases that spread the harmonics' peaks give more sound for the same headroom.
    spectrum[round(hertz * seconds) * harmonics] = np.array(weights) * np.exp(1j * harmonics**2)
    samples = np.fft.irfft(spectrum, count)
    return samples / samples.std()


def wavering(seconds: float, hertz: float, depth: float) -> Floats:
    """A level that wanders about 1."""
    return np.exp(depth * noise(seconds, (hertz, 1.0, 1.0)))


def swell(seconds: float, rise_s: float, decay_s: float) -> Floats:
    """An envelope that ends at nothing."""
    at_s = times(seconds)
    return (1 - np.exp(-at_s / rise_s)) * np.exp(-at_s / decay_s) * np.minimum(5 * (1 - at_s / seconds), 1.0)


def burst(seconds: float, rise_s: float, decay_s: float, *bands: tuple[float, float, float]) -> Floats:
    return noise(seconds, *bands) * swell(seconds, rise_s, decay_s)


def struck(seconds: float, *partials: tuple[float, float, float]) -> Floats:
    """Each partial is its frequency, its decay time and its weight."""
    at_s = times(seconds)
    return np.sum(
        [
            weight * np.sin(2 * np.pi * hertz * at_s) * swell(seconds, 0.0006, decay_s)
            for hertz, decay_s, weight in partials
        ],
        axis=0,
    )


def placed(seconds: float, hits: Sequence[tuple[float, Floats]]) -> Floats:
    """Each sound at its time. One that runs past the end comes round to the start."""
    samples = np.zeros(len(times(seconds)))
    for at_s, hit in hits:
        np.add.at(samples, (round(at_s * RATE_HZ) + np.arange(len(hit))) % len(samples), hit)
    return samples


def wave(samples: Floats, markers: Sequence[int] = ()) -> Wave:
    scaled = samples * (_PEAK / np.abs(samples).max())
    return Wave(scaled.astype(np.int16)[:, None], RATE_HZ, tuple(markers))


def held(loop: Floats, rise_s: float, fall_s: float, glide: float = 0.0) -> Wave:
    """A loop with a lead-in, markers and a tail. At the two ends its pitch is lower by the share `glide`."""

    def fading(seconds: float, direction: int) -> Floats:
        gone = times(seconds) / seconds
        frames = direction * np.cumsum(1 - glide * gone)
        return np.interp(frames, np.arange(len(loop)), loop, period=len(loop)) * np.cos(gone * np.pi / 2) ** 2

    lead_in = fading(rise_s, -1)[::-1]
    markers = range(len(lead_in), len(lead_in) + len(loop) + 1, round(MARKER_S * RATE_HZ))
    return wave(np.concatenate([lead_in, loop, loop[:1], fading(fall_s, 1)]), markers)
