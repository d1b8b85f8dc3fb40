import struct
import wave

import numpy as np
import pytest

from runactivity.formats.problems import UnusableFile
from runactivity.formats.wave import Wave, read_wave, write_wave

LEVELS = np.array([0.0, 0.5, -0.5, -1.0] * 25)


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)


def cue(*frames):
    return chunk(
        b"cue ", struct.pack("<I", len(frames)) + b"".join(struct.pack("<6I", 0, 0, 0, 0, 0, at) for at in frames)
    )


def sampler(*loops):
    records = b"".join(struct.pack("<6I", 0, 0, *loop, 0, 0) for loop in loops)
    return chunk(b"smpl", bytes(28) + struct.pack("<II", len(loops), 0) + records)


def riff(path, *more, coding=1, bits=16, data=bytes(200)):
    header = chunk(b"fmt ", struct.pack("<HHIIHH", coding, 1, 11025, 0, 0, bits))
    path.write_bytes(b"RIFF\0\0\0\0WAVE" + header + chunk(b"LIST", b"odd") + chunk(b"data", data) + b"".join(more))
    return path


@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_every_depth_that_the_standard_library_writes_gives_the_same_levels(tmp_path, problems, width):
    values = (LEVELS * 2 ** (8 * width - 1)).astype(int) + 128 * (width == 1)
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((2, width, 8000, 0, "NONE", ""))
        file.writeframes(b"".join(int(value).to_bytes(width, "little", signed=width > 1) for value in values))
    read = read_wave(tmp_path / "a.wav", problems)
    assert (read.rate_hz, read.samples.shape) == (8000, (50, 2))
    assert read.samples.ravel() / 32768 == pytest.approx(LEVELS)


def test_floats_are_read_and_compressed_waves_are_refused(tmp_path, problems):
    floats = riff(tmp_path / "a.wav", coding=3, bits=32, data=LEVELS.astype("<f4").tobytes())
    assert read_wave(floats, problems).samples.ravel() / 32767 == pytest.approx(LEVELS, abs=1e-4)
    with pytest.raises(UnusableFile, match="save it as PCM"):
        read_wave(riff(tmp_path / "b.wav", coding=2, bits=4), problems)


@pytest.mark.parametrize(
    ("chunks", "markers"),
    [
        ([cue(60, 20, 500)], (20, 60)),
        ([cue(60, 20), sampler((10, 90))], (10, 90)),
        ([sampler((10, 90)), cue(60, 20)], (20, 60)),
        ([cue(60, 20), sampler()], (20, 60)),
    ],
)
def test_markers_come_from_the_later_chunk_that_has_any_sorted_and_within_the_data(tmp_path, problems, chunks, markers):
    assert read_wave(riff(tmp_path / "a.wav", *chunks), problems).markers == markers


def test_a_wave_that_is_cut_short_plays_what_is_there(tmp_path, problems):
    write_wave(tmp_path / "a.wav", Wave(np.ones((100, 1), np.int16), 8000, (10, 90)))
    (tmp_path / "a.wav").write_bytes((tmp_path / "a.wav").read_bytes()[:145])
    assert len(read_wave(tmp_path / "a.wav", problems).samples) == 50
    assert "cut short" in str(*problems)
