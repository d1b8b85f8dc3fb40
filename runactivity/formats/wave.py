"""Wave files (.wav), with the loop markers that the standard library's reader leaves out."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.container import read_bytes
from runactivity.formats.problems import Problems, UnusableFile

MAX_WAVE_BYTES = 128 * 2**20
MAX_CHUNKS = MAX_MARKERS = 1000
RATES_HZ = range(1000, 384_001)
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_FORMAT = struct.Struct("<HHIIHH")
_RECORD_WORDS = 6


@dataclass(frozen=True, eq=False)
class Wave:
    samples: NDArray[np.int16]  # A row for each frame, and a column for each of one or two channels.
    rate_hz: int
    markers: tuple[int, ...] = ()  # Frames, in order.


def read_wave(path: Path, problems: Problems) -> Wave:
    data = memoryview(read_bytes(path, MAX_WAVE_BYTES))
    if data[:4] != b"RIFF" or data[8:12] != b"WAVE":
        raise UnusableFile(path, "is not a wave file")
    chunks: dict[bytes, memoryview] = {}
    markers: list[int] = []
    for name, chunk, is_whole in islice(_chunks(data), MAX_CHUNKS):
        chunks.setdefault(name, chunk)
        markers = _markers(name, chunk) or markers
        if name == b"data" and not is_whole:
            problems.warn(path, "is cut short; playing what is there")
    if len(chunks.get(b"fmt ", b"")) < _FORMAT.size or b"data" not in chunks:
        raise UnusableFile(path, "is damaged: its format or its samples are missing")
    samples, rate_hz = _decode(path, chunks[b"fmt "], chunks[b"data"])
    return Wave(samples, rate_hz, tuple(sorted({marker for marker in markers if marker <= len(samples)})))


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview, bool]]:
    at = 12
    while at + 8 <= len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        yield name, data[at + 8 : at + 8 + size], at + 8 + size <= len(data)
        at += 8 + size + size % 2


def _markers(name: bytes, chunk: memoryview) -> list[int]:
    if name == b"cue ":
        return _records(chunk, 0, 4)[:, 3:].sum(axis=1).tolist()
    return _records(chunk, 28, 36)[:, 2:4].ravel().tolist() if name == b"smpl" else []


def _records(chunk: memoryview, count_at: int, start: int) -> NDArray[np.uint32]:
    declared = int.from_bytes(chunk[count_at : count_at + 4], "little")
    count = min(declared, len(chunk[start:]) // (4 * _RECORD_WORDS), MAX_MARKERS)
    return np.frombuffer(chunk[start:], "<u4", count * _RECORD_WORDS).reshape(-1, _RECORD_WORDS)


def _decode(path: Path, header: memoryview, data: memoryview) -> tuple[NDArray[np.int16], int]:
    coding, channels, rate_hz, _, _, bits = _FORMAT.unpack_from(header)
    if coding == _EXTENSIBLE:
        coding = int.from_bytes(header[24:26], "little")
    if (coding, bits) not in ((_PCM, 8), (_PCM, 16), (_PCM, 24), (_PCM, 32), (_FLOAT, 32)):
        raise UnusableFile(path, "is compressed or of an unknown kind; save it as PCM")
    width = bits // 8
    if not channels or rate_hz not in RATES_HZ or len(data) < channels * width:
        raise UnusableFile(path, "is damaged: it has no samples, or an impossible rate")
    raw = np.frombuffer(data, np.uint8, len(data) - len(data) % (channels * width)).reshape(-1, width)
    if coding == _FLOAT:
        samples = np.nan_to_num(raw.view("<f4")).clip(-1, 1) * 32767
    elif width == 1:
        samples = (raw.astype(np.int16) - 128) * 256
    else:
        samples = np.ascontiguousarray(raw[:, -2:]).view("<i2")
    return np.ascontiguousarray(samples.reshape(-1, channels)[:, :2], np.int16), rate_hz


def write_wave(path: Path, wave: Wave) -> None:
    channels = wave.samples.shape[1]
    cues = [struct.pack("<II4sIII", index, at, b"data", 0, 0, at) for index, at in enumerate(wave.markers)]
    chunks = {
        b"fmt ": _FORMAT.pack(_PCM, channels, wave.rate_hz, 2 * channels * wave.rate_hz, 2 * channels, 16),
        b"data": wave.samples.astype("<i2").tobytes(),
        b"cue ": struct.pack("<I", len(cues)) + b"".join(cues),
    }
    body = b"WAVE" + b"".join(name + struct.pack("<I", len(chunk)) + chunk for name, chunk in chunks.items())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
