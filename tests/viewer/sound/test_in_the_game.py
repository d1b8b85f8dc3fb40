"""The whole game, with OpenAL mixing into a file that is measured as it grows."""

import numpy as np

from tests.support.commands import highball
from tests.support.desktop import wait_for
from tests.support.layouts import plain_line, write_activity
from tests.support.listening import RATE, level_at
from tests.support.seat import needs_screen, seated, theatre

CHORD_HZ = 310, 370, 470


def mixed(path):
    return np.fromfile(path, np.int16, offset=100) / 32768


def blow_the_horn(activity, mix):
    """The mixer runs by the wall clock, so each step waits until it has been heard."""

    def sounds(as_horn):
        seat.run(0.02)
        seat.viewer.render.draw_frame(0.2)
        latest = mixed(mix)[-RATE // 2 :] if mix.stat().st_size > 2 * RATE else np.zeros(RATE)
        return latest.std() > 0.005 and all((level_at(latest, hertz) > 0.02) == as_horn for hertz in CHORD_HZ)

    with seated(activity, displays=False) as seat:
        wait_for(lambda: sounds(as_horn=False))
        seat.do("keydown", "space")
        wait_for(lambda: sounds(as_horn=True))
        seat.do("keyup", "space")
        wait_for(lambda: sounds(as_horn=False))


@needs_screen
def test_the_horn_sounds_over_the_engine_while_its_key_is_held_and_nothing_clips(tmp_path):
    mix, options = tmp_path / "mix.wav", tmp_path / "alsoft.conf"
    options.write_text(f"[general]\nfrequency={RATE}\nsample-type=int16\nchannels=mono\n[wave]\nfile={mix}\n")
    with theatre(tmp_path, ALSOFT_CONF=str(options), ALSOFT_DRIVERS="wave") as play:
        play(blow_the_horn, write_activity(tmp_path, plain_line(1000, start_m=100), ["diesel"]), mix)
    assert np.abs(mixed(mix)).max() < 0.99


def test_without_a_device_the_game_runs_and_says_so_once(tmp_path):
    activity = write_activity(tmp_path, plain_line(1000, start_m=100))
    done = highball("run", activity, "--offscreen", "--size", "160x120", "--duration", 0.2, ALSOFT_DRIVERS="absent")
    assert (done.returncode, done.stderr.count("silent")) == (0, 1), done.stderr
