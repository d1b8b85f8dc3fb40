"""A wave that has been handed to the device."""

from bisect import bisect_right

import numpy as np

from runactivity.formats.wave import Wave
from runactivity.viewer.sound.engine import SoundEngine


class Clip:
    def __init__(self, engine: SoundEngine, wave: Wave, stereo: bool, marked: bool) -> None:
        """Only a mono clip can be placed. One that is not `marked` loops as a whole."""
        samples = wave.samples
        is_mono = samples.shape[1] == 1
        # The frequency at which it has its own pitch. Content expects a mono file in a stereo group to play fast.
        self.curve_hz = wave.rate_hz / (2 if stereo and is_mono else 1)
        if not (stereo or is_mono):
            samples = (samples[:, :1] >> 1) + (samples[:, 1:] >> 1)
        self.frames, self.rate_hz = len(samples), wave.rate_hz
        self._markers = wave.markers if marked and len(wave.markers) > 1 else (0, self.frames)
        self.loop_start, self.loop_end = self._markers[0], self._markers[-1]
        self.buffer = engine.make_buffer(samples, wave.rate_hz, (self.loop_start, self.loop_end))
        self.peak = max(int(samples.max()), -int(samples.min())) / 32768
        self.power = float(samples[:: 1 + self.frames // 5000].std()) / 32768
        self._engine = engine
        self._samples = samples if len(self._markers) > 2 else samples[:0].copy()
        self._shortened: dict[int, int] = {}

    def frame_at(self, played: float) -> int:
        """Where a loop is, after playing that many frames."""
        if played < self.loop_end:
            return int(played)
        return self.loop_start + int(played - self.loop_start) % (self.loop_end - self.loop_start)

    def jump_from(self, frame: int) -> tuple[int, int]:
        """A buffer that goes straight from the next marker to the tail, and its length."""
        later = self._markers[max(bisect_right(self._markers, frame), 1) :]
        if len(later) < 2:
            return self.buffer, self.frames
        marker = later[0]
        if marker not in self._shortened:
            joined = np.concatenate([self._samples[:marker], self._samples[self.loop_end :]])
            self._shortened[marker] = self._engine.make_buffer(joined, self.rate_hz)
        return self._shortened[marker], marker + self.frames - self.loop_end
