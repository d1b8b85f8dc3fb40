"""A virtual screen, with real keys."""

import os
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab


@contextmanager
def desktop():
    """Keys do not repeat, so it does not matter how long a busy machine leaves one down."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset", "-r"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Desktop(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()


def wait_for(condition, most_s=180):
    end = time.monotonic() + most_s
    while not (result := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.2)
    return result


class Desktop:
    def __init__(self, name):
        self.name = name
        self.environment = {"DISPLAY": name, "QT_QPA_PLATFORM": "xcb"}

    def do(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=os.environ | self.environment, capture_output=True, text=True).stdout.split()

    def windows(self, title):
        return self.do("search", "--onlyvisible", "--name", f"^{title}$")

    def focus(self, title):
        window = wait_for(lambda: self.windows(title))[0]
        self.do("windowfocus", "--sync", window)
        return window

    def hold(self, key, seconds):
        self.do("keydown", key, "sleep", seconds, "keyup", key)

    def picture(self):
        return ImageGrab.grab(xdisplay=self.name)

    def pixels(self):
        return np.asarray(self.picture(), float)
