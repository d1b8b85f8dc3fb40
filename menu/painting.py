"""Drawing that several widgets share."""

import base64

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QLinearGradient, QPainter, QPainterPath, QPixmap, QPolygonF

_HILLS = (
    ("#5d8a86", (0.50, 0.42, 0.47, 0.36, 0.44, 0.52, 0.45, 0.38, 0.48)),
    ("#35675a", (0.58, 0.62, 0.54, 0.60, 0.68, 0.63, 0.56, 0.60, 0.53)),
)


def decoded(picture: str | None) -> QPixmap:
    pixmap = QPixmap()
    pixmap.loadFromData(base64.b64decode(picture or ""))
    return pixmap


def draw_line_of_text(
    painter: QPainter,
    area: QRect,
    text: str,
    font: QFont,
    colour: str,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> int:
    """Shortened to fit. Returns its width."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    text = painter.fontMetrics().elidedText(" ".join(text[:400].split()), Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter, text)
    return painter.fontMetrics().horizontalAdvance(text)


def rounded(area: QRect, radius: float) -> QPainterPath:
    outline = QPainterPath()
    outline.addRoundedRect(QRectF(area), radius, radius)
    return outline


def draw_covering(painter: QPainter, area: QRect, picture: QPixmap | None, radius: float) -> None:
    """The picture, cropped to fill the area; without one, a landscape."""
    painter.save()
    painter.setClipPath(rounded(area, radius), Qt.ClipOperation.IntersectClip)
    if picture:
        source = QRectF(QPointF(), area.size().scaled(picture.size(), Qt.AspectRatioMode.KeepAspectRatio))
        source.moveCenter(QRectF(picture.rect()).center())
        painter.drawPixmap(QRectF(area), picture, source)
    else:
        _draw_landscape(painter, area)
    painter.restore()


def draw_train(painter: QPainter, area: QRect, picture: QPixmap | None) -> None:
    """It shrinks a little to fit, but a long train runs off to the right."""
    if picture:
        fullest = area.height() / picture.height()
        scale = min(max(area.width() / picture.width(), 0.7 * fullest), fullest)
        width, height = min(picture.width() * scale, area.width()), picture.height() * scale
        target = QRectF(area.left(), area.top() + area.height() - height, width, height)
        painter.drawPixmap(target, picture, QRectF(0, 0, width / scale, picture.height()))
    painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(128, 128, 128, 150))


def _draw_landscape(painter: QPainter, area: QRect) -> None:
    painter.translate(area.topLeft())
    width, height = area.width(), area.height()
    sky = QLinearGradient(0, 0, 0, height * 0.6)
    sky.setStops([(0, QColor("#2f5d7c")), (1, QColor("#f3d29a"))])
    painter.fillRect(0, 0, width, height, sky)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, tops in _HILLS:
        ridge = [QPointF(width * step / (len(tops) - 1), height * top) for step, top in enumerate(tops)]
        painter.setBrush(QColor(colour))
        painter.drawPolygon(QPolygonF([*ridge, QPointF(width, height), QPointF(0, height)]))
