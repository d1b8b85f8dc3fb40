"""OpenAL mixes into a file, which is then measured."""

import numpy as np
import pytest

from tests.support.commands import highball
from tests.support.layouts import plain_line, write_activity

RATE = 22_050


def mix(tmp_path, script, seconds):
    (tmp_path / "script.csv").write_text(f"time_s,control,value\n{script}")
    options = f"[general]\nfrequency={RATE}\nsample-type=int16\nchannels=mono\n[wave]\nfile={tmp_path}/mix.wav\n"
    (tmp_path / "alsoft.conf").write_text(options)
    activity = write_activity(tmp_path, plain_line(1000, start_m=100), ["electric"])
    arguments = "--offscreen", "--size", "160x120", "--script", tmp_path / "script.csv", "--duration", seconds
    assert (
        highball("run", activity, *arguments, ALSOFT_CONF=f"{tmp_path}/alsoft.conf", ALSOFT_DRIVERS="wave").returncode
        == 0
    )
    return np.frombuffer((tmp_path / "mix.wav").read_bytes()[100:], np.int16) / 32768


def levels(samples):
    """Of each tenth of a second."""
    return samples[: len(samples) // 2205 * 2205].reshape(-1, 2205).std(axis=1)


def test_the_horn_sounds_its_two_notes_while_it_is_held(tmp_path):
    samples = mix(tmp_path, "1,horn,1\n3,horn,0", 4)
    spectrum, hertz = np.abs(np.fft.rfft(samples)), np.fft.rfftfreq(len(samples), 1 / RATE)
    assert np.sum(levels(samples) > 0.02) / 10 == pytest.approx(2, abs=0.5)
    assert hertz[spectrum.argmax()] in (pytest.approx(311, abs=2), pytest.approx(370, abs=2))
    assert levels(samples)[-1] < 0.001
    assert np.abs(samples).max() < 0.95


def test_rolling_grows_louder_with_speed(tmp_path):
    heard = levels(mix(tmp_path, "1,reverser,1\n1,throttle,1", 8))
    assert heard[-10:].mean() > 1.5 * heard[-50:-40].mean() > 0.002
    assert heard[:5].max() < 1e-4
