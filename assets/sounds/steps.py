"""The steps that write the built-in sounds, as an install that has only a SOUND folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from assets.sounds.scripts import scripts
from assets.sounds.waves import RECIPES
from runactivity.formats.sound_script import write_sound_script
from runactivity.formats.wave import write_wave


def build_steps(install: Path) -> list[Callable[[], None]]:
    def synthesise(name: str) -> None:
        write_wave(install / f"SOUND/{name}.wav", RECIPES[name]())

    return [
        *(partial(synthesise, name) for name in RECIPES),
        *(partial(write_sound_script, install / f"SOUND/{name}.sms", group) for name, group in scripts().items()),
    ]
