"""A journey drawn three ways: its map, its gradients and its train."""

import math
from typing import Any

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from menu.painting import decoded, draw_line_of_text, draw_train
from menu.theme import colours
from menu.widgets import scaled_font
from runactivity.formats.problems import Problems
from runactivity.reports.units import Units
from runactivity.settings.store import load_settings

Survey = dict[str, Any]  # As runactivity.previews.survey makes it.


def chosen_units(route_is_metric: bool = True) -> Units:
    return Units.chosen(load_settings(Problems()).units, route_is_metric)


class Chart(QWidget):
    survey: Survey | None = None
    units = Units(metric=True)

    def show_survey(self, survey: Survey | None) -> None:
        self.survey = survey
        if survey:
            self.units = chosen_units(survey["metric"])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.survey:
            with QPainter(self) as painter:
                painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
                painter.setFont(scaled_font(self.font(), 0.88))
                self.draw(painter, self.survey)

    def draw(self, painter: QPainter, survey: Survey) -> None:
        raise NotImplementedError

    def caption(self, painter: QPainter, left: str, right: str) -> int:
        """Along the top. Returns its height."""
        line, font = QRect(0, 0, self.width(), painter.fontMetrics().height()), painter.font()
        taken = draw_line_of_text(painter, line.adjusted(0, 0, -self.width() // 2, 0), left, font, colours().faint)
        rest = line.adjusted(taken + 10, 0, 0, 0)
        draw_line_of_text(painter, rest, right, font, colours().faint, Qt.AlignmentFlag.AlignRight)
        return line.height()


class RouteMap(Chart):
    """North is up. The path is framed, and the rest of the route shows where it fits."""

    def draw(self, painter: QPainter, survey: Survey) -> None:
        path = QPolygonF([QPointF(x, z) for x, _, z in survey["path"]])
        bounds = path.boundingRect()
        scale = min((self.width() - 60) / max(bounds.width(), 200), (self.height() - 30) / max(bounds.height(), 200))
        view = QTransform().translate(self.width() / 2, self.height() / 2).scale(scale, -scale)
        view.translate(-bounds.center().x(), -bounds.center().y())
        painter.setPen(QPen(QColor(colours().faint), 0.6))
        for line in survey["track"]:
            painter.drawPolyline(view.map(QPolygonF([QPointF(x, z) for x, z in line])))
        path = view.map(path)
        painter.setPen(QPen(QColor(colours().accent), 3, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(path)
        painter.setPen(QPen(QColor(colours().text), 1.2))
        painter.setBrush(QColor(colours().brass))
        painter.drawEllipse(path.first(), 7, 7)
        stations = survey["stations"]
        named: list[QRectF] = []
        for station in sorted(stations, key=lambda each: (each not in (stations[0], stations[-1]), not each["stop"])):
            at = path.at(_sample_at(survey, station["at_m"]))
            painter.setBrush(QColor(colours().text if station["stop"] else colours().card))
            painter.drawEllipse(at, 3.2, 3.2)
            self._name(painter, at, station["name"][:28], named, path)

    def _name(self, painter: QPainter, at: QPointF, name: str, named: list[QRectF], path: QPolygonF) -> None:
        """Clear of the path and of other names. One with no room is left out."""
        width, height = painter.fontMetrics().horizontalAdvance(name) + 2, painter.fontMetrics().height()
        places = [
            QRectF(at.x() + across, at.y() + down, width, height)
            for down in (-height / 2, -height - 3, 3)
            for across in (9, -width - 9, 18, -width - 18)
        ]
        centred = min(max(at.x() - width / 2, 0), self.width() - width)
        places += [QRectF(centred, at.y() + down, width, height) for down in (-height - 8, 8)]
        taken = [*named, *(QRectF(point.x() - 3, point.y() - 1, 6, 2) for point in path.toList()[::3])]
        for box in places:
            if QRectF(self.rect()).contains(box) and not any(map(box.intersects, taken)):
                named.append(box)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
                return


class Gradients(Chart):
    def draw(self, painter: QPainter, survey: Survey) -> None:
        heights_m = [y for _, y, _ in survey["path"]]
        low, high = min(heights_m), max(heights_m)
        steepest = _steepest(heights_m, survey["length_m"])
        figures = f"{low:.0f} to {high:.0f} m high, steepest {steepest:.1%}" if high - low > 0.5 else "level"
        top = self.caption(painter, self.units.distance(survey["length_m"]), figures) + 5
        foot, rise = self.height() - 1, (self.height() - top - 7) / max(high - low, 20)
        across = (self.width() - 8) / (len(heights_m) - 1)
        line = [QPointF(4 + step * across, foot - 6 - (y - low) * rise) for step, y in enumerate(heights_m)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().chosen))
        painter.drawPolygon(QPolygonF([*line, QPointF(line[-1].x(), foot), QPointF(4, foot)]))
        painter.setPen(QPen(QColor(colours().accent), 2))
        painter.drawPolyline(QPolygonF(line))
        painter.setPen(QPen(QColor(colours().text), 1.2))
        for station in survey["stations"]:
            painter.setBrush(QColor(colours().text if station["stop"] else colours().card))
            painter.drawEllipse(line[_sample_at(survey, station["at_m"])], 3, 3)


class TrainPicture(Chart):
    _picture: QPixmap | None = None

    def show_survey(self, survey: Survey | None) -> None:
        self._picture = decoded(survey["picture"]) if survey else None
        super().show_survey(survey)

    def draw(self, painter: QPainter, survey: Survey) -> None:
        train = survey["train"]
        vehicles = f"{train['vehicles']} vehicle{'s' * (train['vehicles'] != 1)}"
        top = self.caption(
            painter, train["name"], f"{vehicles}, {train['mass_kg'] / 1000:,.0f} t, {train['length_m']:,.0f} m"
        )
        draw_train(painter, self.rect().adjusted(0, top, 0, 0), self._picture)


def _steepest(heights_m: list[float], length_m: float) -> float:
    step_m = max(length_m, 1) / (len(heights_m) - 1)
    span = min(math.ceil(150 / step_m), len(heights_m) - 1)  # About a train's length.
    return max(abs(far - near) for near, far in zip(heights_m, heights_m[span:], strict=False)) / (span * step_m)


def _sample_at(survey: Survey, at_m: float) -> int:
    return round(min(max(at_m / max(survey["length_m"], 1), 0), 1) * (len(survey["path"]) - 1))
