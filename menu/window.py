"""The menu's window: install folders, routes, and what can be driven on each."""

from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QShortcut
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from menu.game import Game
from menu.scanner import Scanner
from runactivity.content.catalogue import Catalogue, Entry, RouteEntry
from runactivity.content.installs import routes_in
from runactivity.failures import sentence_for
from runactivity.formats.filenames import locate
from runactivity.formats.problems import Problems
from runactivity.settings.store import change_settings, load_settings

TITLE = "Highball menu"
Item = TypeVar("Item")


class MenuWindow(QWidget):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.resize(980, 640)
        self._catalogue = Catalogue([], [])
        self._choices: list[Entry] = []
        self._newest_folder: Path | None = None
        self._make_widgets()
        self._lay_out()
        self._scanner, self._game = Scanner(self), Game(self)
        self._scanner.scanned.connect(self._show_catalogue)
        self._game.ended.connect(self._come_back)
        self.folders.addItems(load_settings(Problems()).installs)
        self._rescan()

    def add_folder(self, folder: Path) -> None:
        folder = folder.absolute()
        if not (routes_in(folder) or locate(folder, "TRAINS")):
            self._say(
                f"{folder} holds no routes or trains. Choose the folder that has ROUTES in it, or a route's own.",
                bad=True,
            )
            return
        self._newest_folder = folder
        self._set_folders(list(dict.fromkeys([*self._folder_names(), str(folder)])))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _make_widgets(self) -> None:
        self.routes, self.activities, self.folders = QListWidget(), QListWidget(), QListWidget()
        self.folders.setMaximumHeight(90)
        self.consists, self.details, self.status, self._busy = QComboBox(), QPlainTextEdit(), QLabel(), QProgressBar()
        self.consists.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.details.setReadOnly(True)
        self.details.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.status.setTextFormat(Qt.TextFormat.PlainText)
        self.status.setWordWrap(True)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._busy.setRange(0, 0)
        self._busy.setMaximumWidth(140)
        self._add, self.remove, self.start = QPushButton("&Add folder…"), QPushButton("Re&move"), QPushButton("&Start")
        self.start.setMinimumSize(160, 44)
        self.start.setEnabled(False)
        self.routes.currentRowChanged.connect(self._show_route)
        self.activities.currentRowChanged.connect(self._show_choice)
        self.activities.itemDoubleClicked.connect(self._start)
        self._add.clicked.connect(self._ask_for_folder)
        self.remove.clicked.connect(self._remove_folder)
        self.start.clicked.connect(self._start)
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            QShortcut(key, self, self._start)

    def _lay_out(self) -> None:
        title = QLabel("Highball")
        title.setStyleSheet("font-size: 26pt; font-weight: bold")
        buttons, bottom, grid = QHBoxLayout(), QHBoxLayout(), QGridLayout()
        buttons.addWidget(self._add)
        buttons.addWidget(self.remove)
        for row, column, text, widget in (
            (0, 0, "&Route", self.routes),
            (0, 1, "A&ctivity", self.activities),
            (2, 0, "Install &folders", self.folders),
            (2, 1, "&Train, when exploring", self.consists),
        ):
            label = QLabel(text)
            label.setBuddy(widget)
            grid.addWidget(label, row, column)
            grid.addWidget(widget, row + 1, column, Qt.AlignmentFlag.AlignTop if row else Qt.AlignmentFlag(0))
        grid.addLayout(buttons, 4, 0)
        grid.addWidget(self.details, 1, 2, 4, 1)
        grid.setRowStretch(1, 1)
        for column, stretch in enumerate((3, 4, 4)):
            grid.setColumnStretch(column, stretch)
        bottom.addWidget(self._busy)
        bottom.addWidget(self.status, 1)
        bottom.addWidget(self.start)
        page = QVBoxLayout(self)
        page.addWidget(title)
        page.addLayout(grid, 1)
        page.addLayout(bottom)

    def _say(self, text: str, bad: bool = False) -> None:
        self.status.setText(text)
        self.status.setStyleSheet("color: #d0342c" if bad else "")

    def _folder_names(self) -> list[str]:
        return [self.folders.item(row).text() for row in range(self.folders.count())]

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose an install folder"):
            self.add_folder(Path(folder))

    def _remove_folder(self) -> None:
        self._set_folders([name for row, name in enumerate(self._folder_names()) if row != self.folders.currentRow()])

    def _set_folders(self, names: list[str]) -> None:
        try:
            change_settings(installs=names)
        except OSError as error:
            self._say(sentence_for(error), bad=True)
            return
        self.folders.clear()
        self.folders.addItems(names)
        self._rescan()

    def _rescan(self) -> None:
        self.folders.setCurrentRow(self.folders.count() - 1)
        self.remove.setEnabled(self.folders.count() > 0)
        self._busy.show()
        self._say("Looking for routes. The first time, this builds the built-in one.")
        self._scanner.scan(self._folder_names())

    def _show_catalogue(self, catalogue: Catalogue, trouble: str) -> None:
        self._catalogue = catalogue
        self._busy.hide()
        self._say(trouble, bad=True)
        self.routes.clear()
        self.routes.addItems([route.name for route in catalogue.routes])
        self.consists.clear()
        self.consists.addItems([consist.name for consist in catalogue.consists])
        new = self._newest_folder
        added = (
            row
            for row, route in enumerate(catalogue.routes)
            if new and route.folder.is_relative_to(new) and route.activities
        )
        self.routes.setCurrentRow(next(added, 0))
        self.activities.setFocus()

    def _route(self) -> RouteEntry | None:
        return _selected(self.routes, self._catalogue.routes)

    def _show_route(self) -> None:
        route = self._route()
        self.activities.clear()
        self._choices = route.activities + route.paths if route else []
        if route:
            self.activities.addItems(
                [entry.name for entry in route.activities] + [f"Explore: {entry.name}" for entry in route.paths]
            )
        self.activities.setCurrentRow(0)
        self._show_choice()

    def _choice(self) -> Entry | None:
        return _selected(self.activities, self._choices)

    def _show_choice(self) -> None:
        shown = [entry for entry in (self._choice(), self._route()) if entry]
        self.details.setPlainText("\n\n\n".join(f"{entry.name}\n\n{entry.description}" for entry in shown))
        self.start.setEnabled(self._choice() is not None)
        self.consists.setEnabled(self._is_exploring())

    def _is_exploring(self) -> bool:
        choice = self._choice()
        return choice is not None and choice.file.suffix.lower() == ".pat"

    def _start(self) -> None:
        if (choice := self._choice()) is None or self.isHidden():
            return
        arguments = [str(choice.file)]
        if self._is_exploring():
            arguments = [
                "--path",
                *arguments,
                "--consist",
                str(self._catalogue.consists[self.consists.currentIndex()].file),
            ]
        self.hide()
        self._game.start(arguments)

    def _come_back(self, went_well: bool, said: str) -> None:
        self._say(said, bad=not went_well)
        self.show()
        self.activateWindow()


def _selected(widget: QListWidget, items: list[Item]) -> Item | None:
    return items[widget.currentRow()] if widget.currentRow() in range(len(items)) else None
