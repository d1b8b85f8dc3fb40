import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

from runactivity.settings.store import change_settings
from tests.support.commands import highball
from tests.support.desktop import desktop, wait_for
from tests.support.layouts import plain_line, write_activity

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("Xvfb"), reason="needs Xvfb")


def test_launcher_menu_activity_throttle_motion_quit_and_the_menu_again(tmp_path):
    layout = plain_line(1000, start_m=100)
    layout.railway.name = "Short"
    write_activity(tmp_path, layout, ["emu_cab"])
    change_settings(installs=[str(tmp_path)], window_width=640, window_height=360, view_distance_m=300)

    with desktop() as screen:
        assert highball(**screen.environment).returncode == 0
        menu = screen.focus("Highball menu")
        menu_process = int(screen.do("getwindowpid", menu)[0])
        children = Path(f"/proc/{menu_process}/task/{menu_process}/children")
        try:
            wait_for(lambda: screen.pixels()[150:500, 720:950].std() > 15)  # The description of the first route.
            screen.do("key", "alt+r", "Down", "Return")
            screen.focus("Highball")
            game = Path(f"/proc/{children.read_text().split()[0]}/cmdline").read_text()
            assert str(tmp_path / "ROUTES/Short/ACTIVITIES/test.act") in game
            assert not screen.windows("Highball menu")

            wait_for(lambda: screen.pixels()[..., 1].mean() > 20)  # The loading screen is darker than that.
            screen.do("key", "F5", "F1")
            time.sleep(2)
            at_rest = screen.pixels()
            time.sleep(1)
            assert (abs(screen.pixels() - at_rest) > 20).mean() < 1e-4
            screen.do("key", "w")
            screen.hold("semicolon", 2.5)
            screen.hold("d", 4)
            wait_for(lambda: (abs(screen.pixels() - at_rest) > 20).mean() > 0.01, most_s=30)

            screen.do("key", "alt+F4")
            wait_for(lambda: screen.windows("Highball menu"))
            assert not screen.windows("Highball")
            assert not children.read_text()
        finally:
            os.killpg(menu_process, signal.SIGTERM)
