"""The game's sound with no picture. OpenAL mixes on demand, so what is heard owes nothing to the wall clock."""

import ctypes
import random
from operator import itemgetter

import numpy as np
from openal import alc

from runactivity.formats.track_types import read_track_types
from runactivity.formats.wave import Wave, write_wave
from runactivity.simulator.physics.records import TICK_S
from runactivity.viewer.cameras import View
from runactivity.viewer.frame import Frame
from runactivity.viewer.sound.engine import SoundEngine
from runactivity.viewer.sound.soundscape import Sounding

RATE = 22_050
DEVICE_SOURCES = 256
NORTH = np.array([0.0, 0.0, 1.0])
_CHANNELS, _STEREO, _TYPE, _FLOAT, _LIMITER = 0x1990, 0x1501, 0x1991, 0x1406, 0x199A


def _extension(name, result, *arguments):
    return ctypes.CFUNCTYPE(result, *arguments)(alc.alcGetProcAddress(None, name))


class Ear:
    """It starts in the cab. OpenAL's own limiter is off, so a mix that would clip shows as a sample above 1."""

    def __init__(self, simulator, sources=DEVICE_SOURCES):
        random.seed(1)
        self.simulator, self.place, self.is_in_cab = simulator, None, True
        self._device = _extension(b"alcLoopbackOpenDeviceSOFT", ctypes.c_void_p, ctypes.c_char_p)(None)
        self._render = _extension(b"alcRenderSamplesSOFT", None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)
        attributes = [alc.ALC_FREQUENCY, RATE, _CHANNELS, _STEREO, _TYPE, _FLOAT, _LIMITER, 0, 0]
        self.engine = SoundEngine(self._device, (ctypes.c_int * len(attributes))(*attributes))
        self.engine.make_sources(DEVICE_SOURCES - sources)
        types = simulator.scenario.route.find("ttype.dat")
        self.sounding = Sounding(self.engine, simulator, read_track_types(types, simulator.problems) if types else [])

    def position_of(self, vehicle=0):
        train = self.simulator.snapshot().player
        return train.way.points_at(train.state.bodies["position_m"][[vehicle]])[0][0] + (0, 1.5, 0)

    def stand(self, east_m=0.0, north_m=0.0):
        """On the ground, that far from the first vehicle."""
        self.place = self.position_of() + np.array([east_m, 0, north_m])
        return self

    def frame(self, speed=1):
        snapshot = self.simulator.snapshot()
        if self.place is None:
            spec = snapshot.player.spec
            view = View(self.position_of(spec.lead), NORTH, train=spec, inside=spec.lead, in_cab=self.is_in_cab)
        else:
            view = View(self.place, NORTH)
        fields = {"snapshot": snapshot, "view": view, "models": {}, "elapsed_s": TICK_S, "speed": speed}
        return Frame(**{name: fields.get(name) for name in Frame.__slots__})

    def load(self, frame):
        while jobs := self.sounding.jobs(frame.view.eye, frame.snapshot):
            min(jobs, key=itemgetter(0))[1]()

    def mix(self):
        samples = np.zeros((round(RATE * TICK_S), 2), np.float32)
        self._render(self._device, samples.ctypes.data, len(samples))
        return samples

    def hear_both_ears(self, seconds, paused=False):
        heard = []
        for _ in range(round(seconds / TICK_S)):
            self.simulator.advance(0 if paused else 1)
            frame = self.frame(0 if paused else 1)
            self.load(frame)
            self.sounding.update(frame)
            heard.append(self.mix())
        return np.concatenate(heard)

    def hear(self, seconds, paused=False):
        return self.hear_both_ears(seconds, paused).sum(axis=1)


def write_notes(path, *notes, markers=(), level=0.5):
    """Each note is its frequency and its length in seconds, and so are the markers."""
    samples = np.concatenate([np.sin(2 * np.pi * hz * np.arange(round(s * RATE)) / RATE) for hz, s in notes])
    frames = tuple(round(at_s * RATE) for at_s in markers)
    write_wave(path, Wave((level * 32767 * samples).astype(np.int16)[:, None], RATE, frames))


def level_at(samples, hertz):
    """The amplitude of that one frequency."""
    window = np.hanning(len(samples))
    return 2 * abs(samples * window @ np.exp(2j * np.pi * hertz * np.arange(len(samples)) / RATE)) / window.sum()


def strongest_hz(samples, low=0, high=RATE):
    spectrum, hertz = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 8 * RATE)), np.arange(4 * RATE + 1) / 8
    return hertz[(spectrum * ((hertz > low) & (hertz < high))).argmax()]


def tune(samples, notes, step_s=0.02):
    """Which of those notes sound, in order, each with its length in seconds. Silence is left out."""
    runs, last = [], None
    for piece in samples[: len(samples) // round(step_s * RATE) * round(step_s * RATE)].reshape(
        -1, round(step_s * RATE)
    ):
        level, note = max((level_at(piece, hertz), hertz) for hertz in notes)
        note = note if level > 0.05 else None
        if note and note != last:
            runs.append([note, 0.0])
        if note:
            runs[-1][1] += step_s
        last = note
    return [(note, seconds) for note, seconds in runs]
