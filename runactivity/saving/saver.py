"""Writes saves into the user's folder while the game goes on."""

import io
import re
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from time import monotonic, strftime
from typing import TYPE_CHECKING

from runactivity.failures import sentence_for
from runactivity.folders import saves_folder
from runactivity.saving.archive import SUFFIX, list_saves
from runactivity.saving.saved_run import Moment
from runactivity.simulator.simulator import Simulator

if TYPE_CHECKING:
    from PIL.Image import Image

AUTOSAVE_S = 300.0  # By the player's clock.
AUTOSAVES_KEPT = 10  # Each from a different run.
THUMBNAIL_PX = (480, 270)
_AUTOSAVE = f" autosave{SUFFIX}"


def with_thumbnail(moment: Moment, picture: "Image | None") -> Moment:
    if picture is None:
        return moment
    small, encoded = picture.convert("RGB"), io.BytesIO()
    small.thumbnail(THUMBNAIL_PX)
    small.save(encoded, "JPEG", quality=80)
    return replace(moment, thumbnail=encoded.getvalue())


class Saver:
    def __init__(self, simulator: Simulator, news: deque[str]) -> None:
        """How each save went is added to `news`."""
        self._simulator, self._news = simulator, news
        self._writer = ThreadPoolExecutor(1, "saver")
        self._taken: set[Path] = set()
        self._autosave_file = self.new_file(_AUTOSAVE)
        self._autosaved_at_s = monotonic()

    @property
    def autosave_is_due(self) -> bool:
        return monotonic() - self._autosaved_at_s >= AUTOSAVE_S

    def new_file(self, ending: str = SUFFIX) -> Path:
        """Named after the run and the time. The run's name comes from content, so only its words are kept."""
        title = " ".join(re.findall(r"\w+", self._simulator.scenario.header.name))[:40] or "Run"
        stem = f"{title} {strftime('%Y-%m-%d %H.%M.%S')}"
        path, copies = saves_folder() / f"{stem}{ending}", 1
        while path in self._taken or path.exists():
            copies += 1
            path = saves_folder() / f"{stem} ({copies}){ending}"
        self._taken.add(path)
        return path

    def save(self, moment: Moment, picture: "Image | None") -> Path:
        self._writer.submit(self._write, path := self.new_file(), moment, picture)
        return path

    def autosave(self, moment: Moment, picture: "Image | None") -> None:
        self._autosaved_at_s = monotonic()
        self._writer.submit(self._write, self._autosave_file, moment, picture)

    def wait(self) -> None:
        self._writer.submit(int).result()

    def _write(self, path: Path, moment: Moment, picture: "Image | None") -> None:
        try:
            with_thumbnail(moment, picture).write(path, self._simulator)
            if path == self._autosave_file:
                for old in [save for save in list_saves() if save.name.endswith(_AUTOSAVE)][AUTOSAVES_KEPT:]:
                    old.unlink(missing_ok=True)
            else:
                self._news.append("Saved")
        except Exception as error:
            self._news.append(f"The run could not be saved. {sentence_for(error)}")
