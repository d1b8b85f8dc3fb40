"""RunActivity as a child process."""

import sys

from PySide6.QtCore import QObject, QProcess, Signal


class Game(QObject):
    ended = Signal(bool, str)  # Whether all went well, and the last thing that it said.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process = QProcess(self)
        self._process.setStandardOutputFile(QProcess.nullDevice())
        self._process.finished.connect(self._finished)
        self._process.errorOccurred.connect(self._failed)

    def start(self, arguments: list[str]) -> None:
        self._process.start(sys.executable, ["-P", "-X", "utf8", "-m", "runactivity", *arguments])

    def _finished(self, status: int, how: QProcess.ExitStatus) -> None:
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip().rpartition("\n")[2]
        if how == QProcess.ExitStatus.CrashExit:
            self.ended.emit(False, "The simulator crashed. `highball doctor` checks the graphics and sound drivers.")
        else:
            self.ended.emit(status == 0, said)

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.ended.emit(False, f"The simulator could not be started: {self._process.errorString()}.")
