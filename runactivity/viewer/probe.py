"""`python -m runactivity.viewer.probe` tries the graphics and the sound, and prints what it finds as JSON.

It is a process of its own because a broken driver may crash whatever loads it.
"""

import json
import sys

from runactivity.settings.model import Settings
from runactivity.viewer.display import Display, NoDisplay
from runactivity.viewer.sound.engine import NoSoundDevice, NoSoundLibrary, SoundEngine


def sound() -> str:
    try:
        SoundEngine().close()
    except NoSoundLibrary:
        return "no library"
    except NoSoundDevice:
        return "no device"
    return "ok"


def renderer(offscreen: bool) -> str | None:
    try:
        return Display(Settings(graphics="low", window_width=160, window_height=120), offscreen, hidden=True).renderer
    except NoDisplay:
        return None


if __name__ == "__main__":
    print(json.dumps({"sound": sound()}), flush=True)
    print(json.dumps({"renderer": renderer(offscreen="--offscreen" in sys.argv)}), flush=True)
