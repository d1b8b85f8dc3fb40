"""The launcher, the menu and the game on a virtual screen, with real keys."""

import os
import shutil
import signal
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from runactivity.fleet.store import load_career
from runactivity.saving.archive import open_archive
from runactivity.settings.store import change_settings
from tests.support.commands import highball
from tests.support.desktop import desktop, wait_for
from tests.support.layouts import plain_line, write_activity
from tests.support.menus import start_is_lit

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("Xvfb"), reason="needs Xvfb")
MENU, GAME = "Highball menu", "Highball"


@contextmanager
def menu_open(tmp_path):
    """With a second route, Short. Yields the screen and the menu's process."""
    layout = plain_line(30_000, start_m=100)
    layout.railway.name, layout.railway.top_kph = "Short", 200
    write_activity(tmp_path, layout, ["emu_cab"])
    change_settings(installs=[str(tmp_path)], window_width=400, window_height=240, view_distance_m=300, displays=False)
    with desktop() as screen:
        assert highball(**screen.environment, XDG_DATA_HOME=str(tmp_path / "data")).returncode == 0
        process = int(screen.do("getwindowpid", screen.focus(MENU))[0])
        try:
            wait_for(lambda: start_is_lit(screen))
            yield screen, process
        finally:
            os.killpg(process, signal.SIGTERM)


def children_of(process):
    numbers = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    return [Path(f"/proc/{number}/cmdline").read_text() for number in numbers]


def set_off(screen):
    screen.do("key", "w")
    screen.hold("semicolon", 2.5)
    screen.hold("d", 4)


def wait_for_the_picture(screen):
    screen.focus(GAME)
    assert not screen.windows(MENU)
    wait_for(lambda: screen.pixels()[..., 1].sum() > 400 * 240 * 70)  # The loading screen is darker than that.
    time.sleep(1)


def leave_the_game(screen):
    screen.do("key", "alt+F4")
    screen.focus(MENU)
    assert not screen.windows(GAME)


def test_launcher_menu_activity_throttle_motion_quit_and_the_menu_again(tmp_path):
    with menu_open(tmp_path) as (screen, menu):
        screen.do("key", "alt+r", "Down", "Return")
        wait_for_the_picture(screen)
        assert str(tmp_path / "ROUTES/Short/ACTIVITIES/test.act") in children_of(menu)[-1]
        at_rest = screen.pixels()
        set_off(screen)
        wait_for(lambda: (abs(screen.pixels() - at_rest) > 20).sum() > 3000, most_s=60)
        leave_the_game(screen)
        assert not any("test.act" in child for child in children_of(menu))


def test_a_career_is_founded_buys_a_train_drives_it_and_is_paid(tmp_path):
    file = tmp_path / "data/highball/careers/Career 1.career"

    def saved_distance_m():
        screen.do("key", "F2", "sleep", 1)
        return max((open_archive(save).header.distance_m for save in tmp_path.glob("data/*/saves/*.save")), default=0)

    with menu_open(tmp_path) as (screen, _):
        screen.do("key", "ctrl+2", "Return")
        wait_for(file.exists)
        wait_for(lambda: load_career(file).companies or screen.do("key", "alt+f", "sleep", 1))
        screen.do("key", "alt+m", "Return")
        wait_for(lambda: len(load_career(file).trains) == 2)
        screen.do("key", "alt+f", "Down", "alt+j", "shift+Tab", "Down", "Tab", "Return")
        wait_for_the_picture(screen)
        set_off(screen)
        screen.do("key", *["ctrl+alt+Prior"] * 6)
        wait_for(lambda: saved_distance_m() > 2000)
        leave_the_game(screen)

    (company,) = load_career(file).companies
    (run,) = company.trains[1].runs
    assert (run.job, run.distance_m > 2000, run.pay > 0) == ("Test", True, True)
    assert company.cash == 500 - 300 + run.pay
