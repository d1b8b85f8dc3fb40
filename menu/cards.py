"""A list whose rows have a title, a line below it, a figure at the right and perhaps a picture."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from menu.painting import draw_covering, draw_line_of_text, draw_train
from menu.theme import colours
from menu.widgets import scaled_font

Index = QModelIndex | QPersistentModelIndex
_MARGIN, _TRAIN_HEIGHT = 10, 34


class Card(NamedTuple):
    value: Any
    title: str
    detail: str = ""
    figure: str = ""
    key: str = ""  # Names its picture, and tells it from its namesakes.


class Cards(QListWidget):
    """A `thumbnail` stands to the left of the text, and with `trains` the picture runs below it."""

    chosen = Signal()

    def __init__(self, when_empty: str = "", thumbnail: QSize | None = None, trains: bool = False) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self.pictures: dict[str, QPixmap] = {}
        self.when_empty, self.thumbnail, self.trains = when_empty, thumbnail, trains
        self.setItemDelegate(_Painter(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(lambda _: self.chosen.emit())

    @property
    def card(self) -> Card | None:
        return self.cards[self.currentRow()] if self.currentRow() in range(len(self.cards)) else None

    @property
    def value(self) -> Any:
        return self.card.value if self.card else None

    def fill(self, cards: Iterable[Card], wanted: str = "") -> None:
        """Chooses the card whose key or title is wanted, or else the one that was chosen, or else the first."""
        wanted = wanted or ((self.card.key or self.card.title) if self.card else "")
        self.blockSignals(True)
        self.cards = list(cards)
        self.clear()
        self.addItems([card.title for card in self.cards])
        rows = (row for row, card in enumerate(self.cards) if wanted and wanted in (card.key, card.title))
        self.setCurrentRow(next(rows, 0))
        self.blockSignals(False)
        self.chosen.emit()

    def set_picture(self, key: str, picture: QPixmap) -> None:
        self.pictures[key] = picture
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cards:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colours().faint))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(20, 0, -20, 0), flags, self.when_empty)


class _Painter(QStyledItemDelegate):
    def __init__(self, cards: Cards) -> None:
        super().__init__(cards)
        self._list = cards

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        text = 2 * self._list.fontMetrics().height() + 2 + _TRAIN_HEIGHT * self._list.trains
        return QSize(0, max(text, self._list.thumbnail.height() if self._list.thumbnail else 0) + 2 * _MARGIN)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cards, card = self._list, self._list.cards[index.row()]
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QColor(colours().accent) if cards.hasFocus() else QColor(colours().chosen))
            painter.setBrush(QColor(colours().chosen))
            painter.drawRoundedRect(option.rect.adjusted(3, 3, -3, -3), 6, 6)
        area, picture = option.rect.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN), cards.pictures.get(card.key)
        if cards.thumbnail:
            draw_covering(painter, QRect(area.topLeft(), cards.thumbnail), picture, radius=4)
            area.setLeft(area.left() + cards.thumbnail.width() + _MARGIN)
        if cards.trains:
            area.setBottom(area.bottom() - _TRAIN_HEIGHT)
            draw_train(painter, QRect(area.left(), area.bottom(), area.width(), _TRAIN_HEIGHT), picture)
        self._write(painter, area, card)
        painter.restore()

    def _write(self, painter: QPainter, area: QRect, card: Card) -> None:
        font, height = self._list.font(), self._list.fontMetrics().height() + 1
        line = QRect(area.left(), area.center().y() - (height if card.detail else height // 2), area.width(), height)
        draw_line_of_text(
            painter, line.translated(0, height + 1), card.detail, scaled_font(font, 0.92), colours().faint
        )
        bold = scaled_font(font, 1, bold=True)
        taken = draw_line_of_text(painter, line, card.figure, bold, colours().accent, Qt.AlignmentFlag.AlignRight)
        draw_line_of_text(
            painter, line.adjusted(0, 0, -taken - _MARGIN * bool(taken), 0), card.title, bold, colours().text
        )
