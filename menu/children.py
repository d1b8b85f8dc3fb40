"""The menu's child processes: the game, and the helpers that do what would hold the window up."""

import hashlib
import json
import shutil
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QProcess, QTimer, Signal
from PySide6.QtGui import QPixmap

from runactivity.folders import cache_folder

Answered = Callable[[Any, str], None]  # The answer, or None and what went wrong.
_PHOTO_OPTIONS = ["--headless", "--duration", "0", "--camera", "front", "--size", "1280x560", "--set", "displays=false"]
_LINGER_MS = 700


class Child(QProcess):
    def run(self, module: str, *arguments: str) -> None:
        self.start(sys.executable, ["-P", "-X", "utf8", "-m", module, *arguments])

    @property
    def is_running(self) -> bool:
        return self.state() != QProcess.ProcessState.NotRunning

    def lines(self) -> Iterator[bytes]:
        while self.canReadLine():
            yield bytes(self.readLine().data())

    def stop(self) -> None:
        """Without a word to those who listen for its end."""
        self.blockSignals(True)
        self.kill()
        self.waitForFinished()
        self.blockSignals(False)


class Compiler(Child):
    """Compiles the kernels, the first time after an install."""

    progressed = Signal(float)  # The share that is done.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStandardErrorFile(QProcess.nullDevice())
        self.readyReadStandardOutput.connect(self._read)

    def _read(self) -> None:
        for line in self.lines():
            with suppress(ValueError):
                self.progressed.emit(float(line))


class Game(Child):
    ended = Signal(bool, str)  # Whether all went well, and the last thing that it said.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStandardOutputFile(QProcess.nullDevice())
        self.finished.connect(self._finished)
        self.errorOccurred.connect(self._failed)

    def _finished(self, status: int, how: QProcess.ExitStatus) -> None:
        said = bytes(self.readAllStandardError().data()).decode(errors="replace").strip().rpartition("\n")[2]
        if how == QProcess.ExitStatus.CrashExit:
            self.ended.emit(False, "The simulator crashed. `highball doctor` checks the graphics and sound drivers.")
        else:
            self.ended.emit(status == 0, said)

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.ended.emit(False, f"The simulator could not be started: {self.errorString()}.")


class Previews(Child):
    """Asks runactivity.previews one thing at a time, the newest first."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[Hashable, tuple[str, Answered]] = {}
        self._asked: tuple[Hashable, str] | None = None
        self.answers: dict[str, list[Any]] = {}
        self.setStandardErrorFile(QProcess.nullDevice())
        self.readyReadStandardOutput.connect(self._read)
        self.finished.connect(lambda: self._answer([None, "This could not be previewed."]))

    def ask(self, asker: Hashable, name: str, arguments: dict[str, Any], then: Answered) -> None:
        """An asker's new question takes the place of its last."""
        self._waiting.pop(asker, None)
        question = json.dumps([name, arguments])
        if question in self.answers:
            then(*self.answers[question])
        else:
            self._waiting[asker] = question, then
            self._ask_next()

    def stop(self) -> None:
        super().stop()
        self._asked = None
        self._waiting.clear()

    def _ask_next(self) -> None:
        if self._asked is None and self._waiting:
            if not self.is_running:
                self.run("runactivity.previews")
            asker, (question, _) = next(reversed(self._waiting.items()))
            self._asked = asker, question
            self.write(f"{question}\n".encode())

    def _read(self) -> None:
        for line in self.lines():
            if line.startswith(b"["):
                self._answer(json.loads(line))

    def _answer(self, reply: list[Any]) -> None:
        if self._asked:
            (asker, question), self._asked = self._asked, None
            self.answers[question] = reply
            if self._waiting.get(asker, [None])[0] == question:
                self._waiting.pop(asker)[1](*reply)
            self._ask_next()


class Photographer(Child):
    """Has the game draw a run's first frame, once the choice has rested on it."""

    def __init__(self, parent: QObject, compiler: Compiler) -> None:
        super().__init__(parent)
        self._compiler = compiler  # A run beside it would compile the same kernels, and slow both.
        self._wanted: tuple[list[str], Callable[[QPixmap], None]] | None = None
        self._tried: set[Path] = set()
        self._linger = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._linger.timeout.connect(self._go_on)
        self.setStandardOutputFile(QProcess.nullDevice())
        self.setStandardErrorFile(QProcess.nullDevice())
        self.finished.connect(self._go_on)
        compiler.finished.connect(self._go_on)

    @staticmethod
    def taken(arguments: list[str]) -> QPixmap:
        return QPixmap(str(_photo_file(arguments)))

    @staticmethod
    def forget() -> None:
        """New content may fill the gaps that old photos show."""
        shutil.rmtree(_photo_file([]).parent, ignore_errors=True)

    def ask(self, arguments: list[str], then: Callable[[QPixmap], None]) -> None:
        self._wanted = arguments, then
        self._linger.start()

    def stop(self) -> None:
        super().stop()
        self._wanted = None
        self._tried.clear()

    def _go_on(self) -> None:
        if self._wanted is None or self.is_running or self._compiler.is_running:
            return
        (arguments, then), file = self._wanted, _photo_file(self._wanted[0])
        if photo := self.taken(arguments):
            self._wanted = None
            then(photo)
        elif file not in self._tried:
            self._tried.add(file)
            with suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                self.run("runactivity", *arguments, *_PHOTO_OPTIONS, "--screenshot", str(file))


def _photo_file(arguments: list[str]) -> Path:
    return cache_folder() / "pictures" / f"{hashlib.sha256(json.dumps(arguments).encode()).hexdigest()[:16]}.jpg"
