"""The menu's window: a bar of pages, the page that is open, and a status line."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar, QPushButton, QSizePolicy, QStackedWidget, QWidget

from menu.hub import Hub
from menu.pages.page import Page
from menu.theme import ICON_FILE
from menu.widgets import button, column, having, label, panel, row
from runactivity.folders import last_report_file

TITLE = "Highball menu"
_COMPILING = "Preparing the simulator, this time only"
# By module. A page is made when it is first opened, which keeps the start quick.
PAGES = {
    "drive": "&Drive",
    "career": "&Career",
    "saves": "Sa&ves",
    "report": "&Last run",
    "content": "Add co&ntent",
    "settings": "Settin&gs",
}


class MenuWindow(QWidget):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)
        self.hub, self._pages, self._stack = Hub(self), dict[str, Page](), QStackedWidget()
        self.page_name, self._report_age = "drive", 0.0
        self._lay_out()
        self.resize(QSize(1360, 820).boundedTo(self.screen().availableSize()))
        self.hub.said.connect(self._say)
        self.hub.busy_changed.connect(self._busy.setVisible)
        self.hub.scanned.connect(lambda: self._pages[self.page_name].refresh())
        self.hub.compiler.stateChanged.connect(lambda: self.compiling.setVisible(self.hub.compiler.is_running))
        self.hub.compiler.progressed.connect(lambda share: self.compiled.setValue(round(100 * share)))
        self.hub.leaving.connect(self._leave)
        self.hub.game.ended.connect(self._come_back)
        QShortcut(QKeySequence("Ctrl+Q"), self, self.close)
        QShortcut(QKeySequence("F5"), self, self.hub.rescan)
        self.turn_to("drive")
        self.hub.rescan()

    def turn_to(self, name: str) -> Any:
        if name not in self._pages:
            self._pages[name] = getattr(import_module(f"menu.pages.{name}"), f"{name.title()}Page")(self.hub)
            self._stack.addWidget(self._pages[name])
        self.page_name, page = name, self._pages[name]
        for each, tab in self._tabs.items():
            tab.setChecked(each == name)
        self._stack.setCurrentWidget(page)
        with self.hub.reporting():
            page.refresh()
        page.setFocus()
        return page

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.turn_to("content").add(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hub.close()
        self.closed.emit()

    def _lay_out(self) -> None:
        emblem = label()
        emblem.setPixmap(QIcon(str(ICON_FILE)).pixmap(30, 30))
        self._tabs = {
            name: self._tab(text, number, partial(self.turn_to, name))
            for number, (name, text) in enumerate(PAGES.items(), 1)
        }
        top = row(emblem, label("HIGHBALL   ", scale=1.6), *self._tabs.values(), None)
        bar = panel(top)
        bar.setObjectName("bar")
        top.setContentsMargins(14, 0, 14, 0)
        self.status, self._busy = (
            label(wrap=True),
            having(QProgressBar(maximum=0, textVisible=False), maximumWidth=120, maximumHeight=8),
        )
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.compiled = having(QProgressBar(value=0, textVisible=False), minimumWidth=160, maximumHeight=8)
        self.compiling = having(panel(row(label(_COMPILING, "faint"), self.compiled)), visible=False)
        body = column((self._stack, 1), row(self._busy, (self.status, 1), self.compiling))
        body.setContentsMargins(14, 2, 14, 8)
        self.setLayout(column(bar, (body, 1)))

    def _tab(self, text: str, number: int, turn: Callable[[], object]) -> QPushButton:
        tab = button(text, turn)
        tab.setCheckable(True)
        tab.setToolTip(f"Ctrl+{number}")
        QShortcut(QKeySequence(f"Ctrl+{number}"), self, turn)
        return tab

    def _say(self, text: str, bad: bool) -> None:
        self.status.setText(text[:600])
        self.status.setObjectName("fault" * bad)
        self.status.style().polish(self.status)

    def _leave(self) -> None:
        self._report_age = _report_written()
        self.hide()

    def _come_back(self, went_well: bool, said: str) -> None:
        self.show()
        self.activateWindow()
        self.turn_to("report" if _report_written() != self._report_age else self.page_name)
        self._say(said, not went_well)


def _report_written() -> float:
    file = last_report_file(".json")
    return file.stat().st_mtime if file.exists() else 0.0
