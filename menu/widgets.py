"""The pieces that pages are made of. All of them show text as plain text."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QFont, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QCompleter,
    QFrame,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

Item = TypeVar("Item", bound=QObject)
Part = QWidget | QLayout | None  # None is a gap that takes up the slack.


def having(item: Item, **properties: object) -> Item:
    """Sets Qt properties, inherited ones too, which the constructors' type stubs leave out."""
    for name, value in properties.items():
        item.setProperty(name, value)
    return item


def scaled_font(font: QFont, scale: float, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(bold)
    return font


def label(text: str = "", role: str = "", scale: float = 1.0, wrap: bool = False) -> QLabel:
    widget = having(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), objectName=role)
    widget.setFont(scaled_font(widget.font(), scale, bold=scale > 1 or role == "heading"))
    return widget


def heading(text: str, buddy: QWidget) -> QLabel:
    """Alt and the letter after its & lead to the buddy."""
    widget = label(text, "heading")
    widget.setBuddy(buddy)
    buddy.setAccessibleName(text.replace("&", ""))
    return widget


def button(text: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = having(QPushButton(text, autoDefault=True), objectName="primary" * primary)
    widget.clicked.connect(lambda: action())
    return widget


def field(hint: str) -> QLineEdit:
    return having(QLineEdit(placeholderText=hint, clearButtonEnabled=True), objectName="field")


def choice(names: Iterable[str] = ()) -> QComboBox:
    widget = QComboBox(minimumContentsLength=8, maxVisibleItems=20)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.addItems(list(names))
    return widget


def searchable_choice() -> QComboBox:
    """For thousands of names: typing any part of one offers it."""
    widget = having(choice(), editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    if (completer := widget.completer()) and (line := widget.lineEdit()):
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        line.editingFinished.connect(lambda: line.setText(widget.itemText(widget.currentIndex())))
    return widget


def refill(widget: QComboBox, names: Sequence[str], wanted: str = "") -> None:
    """Quietly, keeping the present choice if no other is wanted."""
    wanted = wanted or widget.currentText()
    widget.blockSignals(True)
    widget.clear()
    widget.addItems(names)
    widget.setCurrentIndex(max(widget.findText(wanted), 0))
    widget.blockSignals(False)


def prose() -> QPlainTextEdit:
    return QPlainTextEdit(readOnly=True, tabChangesFocus=True)


def on_enter(widget: QWidget, action: Callable[[], object]) -> None:
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        QShortcut(key, widget, action).setContext(Qt.ShortcutContext.WidgetShortcut)


def row(*parts: Part | tuple[Part, int]) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts)


def column(*parts: Part | tuple[Part, int]) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts)


def panel(layout: QLayout, card: bool = False) -> QFrame:
    frame = having(QFrame(), objectName="card" * card)
    layout.setContentsMargins(*[12 * card] * 4)
    frame.setLayout(layout)
    return frame


def _box(direction: QBoxLayout.Direction, parts: Sequence[Part | tuple[Part, int]]) -> QBoxLayout:
    """A part may come with its share of the spare room."""
    box = QBoxLayout(direction)
    box.setSpacing(10)
    box.setContentsMargins(0, 0, 0, 0)
    for each in parts:
        part, share = each if isinstance(each, tuple) else (each, 0)
        if part is None:
            box.addStretch(share or 1)
        elif isinstance(part, QLayout):
            box.addLayout(part, share)
        else:
            box.addWidget(part, share)
    return box


class Table(QTreeWidget):
    def __init__(self, *headings: str) -> None:
        super().__init__()
        having(self, rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        self.setHeaderLabels(headings)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setStyleSheet("::item { padding: 4px 10px 4px 4px; }")

    def fill(self, rows: Iterable[Sequence[object]]) -> None:
        self.clear()
        self.rows = [QTreeWidgetItem([str(cell) for cell in cells]) for cells in rows]
        self.addTopLevelItems(self.rows)


def ask(parent: QWidget, question: str, *answers: str) -> str | None:
    """None if the user cancels, which is also what Enter does."""
    box = QMessageBox(QMessageBox.Icon.Question, "Highball", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    buttons = {box.addButton(answer, QMessageBox.ButtonRole.AcceptRole): answer for answer in answers}
    box.exec()
    return next((answer for each, answer in buttons.items() if each is box.clickedButton()), None)
