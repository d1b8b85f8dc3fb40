"""What the pages share: the catalogue, the helpers, the status line, and the memory of past choices."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from menu.children import Child, Compiler, Game, Photographer, Previews
from runactivity.content.catalogue import Catalogue, scan
from runactivity.failures import sentence_for
from runactivity.folders import settings_folder
from runactivity.formats.problems import Problems
from runactivity.settings.store import load_settings
from runactivity.warm_up import COMPILER, uncompiled


class Hub(QObject):
    scanned = Signal()
    said = Signal(str, bool)  # And whether it is bad news.
    busy_changed = Signal(bool)
    leaving = Signal()
    _done = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.catalogue = Catalogue([], [])
        self.installs: list[str] = []
        self.game, self.previews, self.compiler, self.checker = Game(self), Previews(self), Compiler(self), Child(self)
        self.photographer = Photographer(self, self.compiler)
        self._memory = QSettings(str(settings_folder() / "menu.ini"), QSettings.Format.IniFormat, self)
        self._jobs = self._scans = 0
        self._done.connect(self._finish_job)

    @property
    def is_busy(self) -> bool:
        return self._jobs > 0

    def say(self, text: str, bad: bool = False) -> None:
        self.said.emit(text, bad)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Whatever goes wrong ends up on the status line."""
        try:
            yield
        except Exception as error:
            self.complain(error)

    def complain(self, error: BaseException) -> None:
        if isinstance(error, Exception):
            self.say(sentence_for(error), bad=True)

    def remember(self, **choices: str) -> None:
        for name, value in choices.items():
            self._memory.setValue(name, value)

    def recall(self, name: str, default: str = "") -> str:
        return str(self._memory.value(name, default))

    def play(self, arguments: list[str]) -> None:
        if not self.game.is_running:
            self.previews.stop()
            self.photographer.stop()
            self._memory.sync()
            self.leaving.emit()
            self.game.run("runactivity", *arguments)

    def compile_kernels(self) -> None:
        if uncompiled():
            self.compiler.run(COMPILER)

    def close(self) -> None:
        for helper in (self.previews, self.photographer, self.compiler, self.checker):
            helper.stop()
        self._memory.sync()

    def in_background(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """`then` runs on the window's thread. It gets the result, or the error, which it may raise to have it shown."""

        def run() -> None:
            try:
                result = work()
            except Exception as error:
                result = error
            with suppress(RuntimeError):  # The window has closed.
                self._done.emit(lambda: then(result))

        self._jobs += 1
        self.busy_changed.emit(True)
        Thread(target=run, daemon=True).start()

    def rescan(self, news: str = "") -> None:
        problems = Problems()
        installs, self._scans = load_settings(problems).installs, self._scans + 1
        number = self._scans

        def show(catalogue: Catalogue | Exception) -> None:
            if isinstance(catalogue, Exception):
                raise catalogue
            if number == self._scans:
                self.catalogue, self.installs = catalogue, installs
                self.previews.answers.clear()
                others = f" There are {len(problems) - 1} more problems: see `highball list`." * (len(problems) > 1)
                self.say(news or next((f"{each}.{others}" for each in problems), ""), bad=not news)
                self.scanned.emit()

        self.say(news or "Looking for routes. The first time, this builds the built-in one.")
        self.in_background(lambda: scan(map(Path, installs), problems), show)

    def _finish_job(self, then: Callable[[], object]) -> None:
        self._jobs -= 1
        self.busy_changed.emit(self.is_busy)
        with self.reporting():
            then()
