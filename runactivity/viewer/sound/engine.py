"""OpenAL: a device, its buffers and its sources. It pans and resamples; level and pitch are worked out elsewhere."""

import ctypes
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ctypes import c_float, c_int, c_uint
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LOOP_POINTS, _SOURCE_RADIUS = 0x2015, 0x1031  # OpenAL Soft's extensions.
_SPREAD = 0.5  # A source within this of the listener surrounds them.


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


def _quick(function: Any, *argument_types: Any) -> Callable[..., None]:
    """The same call, but keeping the global lock: winning it back from the loader takes longer than the call."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(None, *argument_types))


class SoundEngine:
    """Directions are in MSTS's frame. OpenAL's is right-handed, so z is negated."""

    def __init__(self, device: Any = None, attributes: Any = None) -> None:
        """Opens the default device, unless it is given one."""
        try:
            from openal import al, alc
        except Exception as error:  # PyOpenAL raises several kinds when its library is absent.
            raise NoSoundLibrary from error
        self._al, self._alc = al, alc
        self._context = None
        with _drivers_hushed(), suppress(alc.ALCError):
            self._device = device or alc.alcOpenDevice(None)
            self._context = self._device and alc.alcCreateContext(self._device, attributes)
        if not self._context:
            raise NoSoundDevice
        alc.alcMakeContextCurrent(self._context)
        al.alDistanceModel(al.AL_NONE)
        self._sources: list[int] = []
        self._buffers: list[int] = []
        self._set_int = _quick(al.alSourcei, c_uint, c_int, c_int)
        self._set_float = _quick(al.alSourcef, c_uint, c_int, c_float)
        self._set_vector = _quick(al.alSource3f, c_uint, c_int, c_float, c_float, c_float)
        self._get_int = _quick(al.alGetSourcei, c_uint, c_int, ctypes.POINTER(c_int))
        self._set_listener = _quick(al.alListenerfv, c_int, ctypes.POINTER(c_float))
        self._play, self._pause, self._rewind = (
            _quick(call, c_uint) for call in (al.alSourcePlay, al.alSourcePause, al.alSourceRewind)
        )

    def make_sources(self, count: int) -> list[int]:
        """As many of that count as the device has."""
        first = len(self._sources)
        with suppress(self._al.ALError):
            for _ in range(count):
                source = c_uint()
                self._al.alGenSources(1, ctypes.pointer(source))
                self._sources.append(source.value)
        for made in self._sources[first:]:
            self._set_float(made, _SOURCE_RADIUS, _SPREAD)
        return self._sources[first:]

    def make_buffer(self, samples: NDArray[np.int16], rate_hz: int, loop: tuple[int, int] | None = None) -> int:
        """Any thread may call this."""
        al, buffer = self._al, c_uint()
        layout = al.AL_FORMAT_STEREO16 if samples.shape[1] == 2 else al.AL_FORMAT_MONO16
        # OpenAL keeps one error for all threads, so one that is raised here may be another call's.
        with suppress(al.ALError):
            al.alGetError()
            al.alGenBuffers(1, ctypes.pointer(buffer))
        with suppress(al.ALError):
            al.alBufferData(buffer, layout, samples.tobytes(), samples.nbytes, rate_hz)
        if loop:
            with suppress(al.ALError):
                al.alBufferiv(buffer, _LOOP_POINTS, (c_int * 2)(*loop))
        self._buffers.append(buffer.value)
        return buffer.value

    def start(self, source: int, buffer: int, frame: int, looping: bool) -> None:
        self._rewind(source)
        self._set_int(source, self._al.AL_BUFFER, buffer)
        self._set_int(source, self._al.AL_LOOPING, looping)
        self._set_int(source, self._al.AL_SAMPLE_OFFSET, frame)
        self._play(source)

    def stop(self, source: int) -> None:
        self._rewind(source)

    def stop_looping(self, source: int) -> None:
        self._set_int(source, self._al.AL_LOOPING, False)

    def set_paused(self, source: int, paused: bool) -> None:
        if self._read(source, self._al.AL_SOURCE_STATE) == (self._al.AL_PLAYING if paused else self._al.AL_PAUSED):
            (self._pause if paused else self._play)(source)

    def frame_of(self, source: int) -> int:
        return self._read(source, self._al.AL_SAMPLE_OFFSET)

    def set_gain(self, source: int, gain: float) -> None:
        self._set_float(source, self._al.AL_GAIN, gain)

    def adjust(self, source: int, gain: float, pitch: float, east: float, up: float, north: float) -> None:
        al = self._al
        self._set_float(source, al.AL_GAIN, gain)
        self._set_float(source, al.AL_PITCH, pitch)
        self._set_vector(source, al.AL_POSITION, east, up, -north)

    def set_volume(self, volume: float) -> None:
        self._set_listener(self._al.AL_GAIN, c_float(volume))

    def face(self, forward: list[float], up: list[float]) -> None:
        axes = (c_float * 6)(forward[0], forward[1], -forward[2], up[0], up[1], -up[2])
        self._set_listener(self._al.AL_ORIENTATION, axes)

    def close(self) -> None:
        for delete, names in ((self._al.alDeleteSources, self._sources), (self._al.alDeleteBuffers, self._buffers)):
            with suppress(self._al.ALError):
                delete(len(names), (c_uint * len(names))(*names))
        self._alc.alcMakeContextCurrent(None)
        self._alc.alcDestroyContext(self._context)
        self._alc.alcCloseDevice(self._device)

    def _read(self, source: int, what: int) -> int:
        value = c_int()
        self._get_int(source, what, value)
        return value.value
