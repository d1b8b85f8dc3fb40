"""Looks through the installs on another thread, so that the window stays alive."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from runactivity.content.catalogue import Catalogue, scan
from runactivity.failures import sentence_for
from runactivity.formats.problems import Problems


class Scanner(QObject):
    scanned = Signal(Catalogue, str)  # And what went wrong, if anything did.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)

    def scan(self, folders: list[str]) -> None:
        self._thread.submit(self._scan, [Path(folder) for folder in folders])

    def _scan(self, folders: list[Path]) -> None:
        problems = Problems()
        try:
            catalogue = scan(folders, problems)
        except Exception as error:
            self.scanned.emit(Catalogue([], []), sentence_for(error))
        else:
            others = f" There are {len(problems) - 1} more problems: see `highball list`." * (len(problems) > 1)
            self.scanned.emit(catalogue, next((f"{problem}.{others}" for problem in problems), ""))
