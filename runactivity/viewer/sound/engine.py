"""OpenAL: a device, a listener, and looping sources."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]  # Not from jit: the launcher's check should not wait for numba.

NEAR_M = 12.0  # Within this a source is at its full level.


class NoSoundLibrary(Exception):
    pass


class NoSoundDevice(Exception):
    pass


@contextmanager
def _drivers_hushed() -> Iterator[None]:
    """Without a sound card, ALSA writes a dozen lines of its own straight to standard error."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


class SoundEngine:
    """Positions are relative to the listener, in MSTS's frame. OpenAL's is right-handed, so z is negated."""

    def __init__(self, volume: float) -> None:
        try:
            from openal import al, alc
        except Exception as error:  # PyOpenAL raises several kinds when its library is absent.
            raise NoSoundLibrary from error
        self._al, self._alc = al, alc
        self._context = None
        with _drivers_hushed(), suppress(alc.ALCError):
            self._device = alc.alcOpenDevice(None)
            self._context = self._device and alc.alcCreateContext(self._device, None)
        if not self._context:
            raise NoSoundDevice
        alc.alcMakeContextCurrent(self._context)
        al.alListenerf(al.AL_GAIN, volume)
        self._loops: list[Loop] = []

    def loop(self, samples: Floats, rate: int) -> "Loop":
        self._loops.append(Loop(self._al, samples, rate))
        return self._loops[-1]

    def face(self, forward: Floats, up: Floats) -> None:
        axes = (ctypes.c_float * 6)(forward[0], forward[1], -forward[2], up[0], up[1], -up[2])
        self._al.alListenerfv(self._al.AL_ORIENTATION, axes)

    def close(self) -> None:
        for loop in self._loops:
            loop.delete()
        self._alc.alcMakeContextCurrent(None)
        self._alc.alcDestroyContext(self._context)
        self._alc.alcCloseDevice(self._device)


class Loop:
    """It always plays; a gain of 0 silences it."""

    def __init__(self, al: Any, samples: Floats, rate: int) -> None:
        self._al, self._buffer, self._source = al, ctypes.c_uint(), ctypes.c_uint()
        data = (samples * 32767).astype(np.int16).tobytes()
        al.alGenBuffers(1, ctypes.pointer(self._buffer))
        al.alBufferData(self._buffer, al.AL_FORMAT_MONO16, data, len(data), rate)
        al.alGenSources(1, ctypes.pointer(self._source))
        al.alSourcei(self._source, al.AL_BUFFER, self._buffer.value)
        al.alSourcei(self._source, al.AL_LOOPING, 1)
        al.alSourcef(self._source, al.AL_REFERENCE_DISTANCE, NEAR_M)
        al.alSourcef(self._source, al.AL_GAIN, 0.0)
        al.alSourcePlay(self._source)

    def set(self, position: Floats, gain: float, pitch: float = 1.0) -> None:
        self._al.alSource3f(self._source, self._al.AL_POSITION, position[0], position[1], -position[2])
        self._al.alSourcef(self._source, self._al.AL_GAIN, gain)
        self._al.alSourcef(self._source, self._al.AL_PITCH, pitch)

    def delete(self) -> None:
        self._al.alDeleteSources(1, ctypes.pointer(self._source))
        self._al.alDeleteBuffers(1, ctypes.pointer(self._buffer))
