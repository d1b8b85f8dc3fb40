"""The whole game, with OpenAL mixing into a file that is then measured."""

import numpy as np

from tests.support.commands import highball
from tests.support.layouts import plain_line, write_activity
from tests.support.listening import RATE, level_at


def play(tmp_path, vehicle, script, seconds, driver="wave"):
    (tmp_path / "script.csv").write_text(f"time_s,control,value\n{script}")
    options = f"[general]\nfrequency={RATE}\nsample-type=int16\nchannels=mono\n[wave]\nfile={tmp_path}/mix.wav\n"
    (tmp_path / "alsoft.conf").write_text(options)
    activity = write_activity(tmp_path, plain_line(1000, start_m=100), [vehicle])
    arguments = "--offscreen", "--size", "160x120", "--script", tmp_path / "script.csv", "--duration", seconds
    done = highball("run", activity, *arguments, ALSOFT_CONF=f"{tmp_path}/alsoft.conf", ALSOFT_DRIVERS=driver)
    assert done.returncode == 0, done.stderr
    return done


def test_the_horn_sounds_over_the_engine_while_it_is_held_and_nothing_clips(tmp_path):
    play(tmp_path, "diesel", "1,horn,1\n3,horn,0", 5)
    samples = np.frombuffer((tmp_path / "mix.wav").read_bytes()[100:], np.int16) / 32768
    tenths = samples[: len(samples) // 2205 * 2205].reshape(-1, 2205)
    hooting = np.array([min(level_at(tenth, hertz) for hertz in (310, 370, 470)) > 0.02 for tenth in tenths])
    # A busy machine stretches the run, so only the order of things is sure.
    assert np.count_nonzero(np.diff(hooting)) == 2
    assert hooting.sum() >= 10
    assert tenths[np.flatnonzero(hooting)[-1] + 5].std() > 0.005
    assert np.abs(samples).max() < 0.99


def test_without_a_device_the_game_runs_and_says_so_once(tmp_path):
    assert play(tmp_path, "railcar", "0,horn,1", 0.2, driver="absent").stderr.count("silent") == 1
