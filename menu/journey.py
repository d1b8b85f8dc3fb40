"""What is shown of a journey before it starts: a picture, the briefing, the charts and what is missing."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from menu.charts import Gradients, RouteMap, Survey, TrainPicture
from menu.hub import Hub
from menu.painting import draw_covering, draw_line_of_text, rounded
from menu.theme import colours
from menu.widgets import column, label, panel, prose, row, scaled_font
from runactivity.content.catalogue import Entry


class Journey(NamedTuple):
    entry: Entry
    arguments: list[str]  # Of `highball run`.
    subject: dict[str, str]  # Of the survey.


def activity_journey(activity: Entry) -> Journey:
    return Journey(activity, [str(activity.file)], {"activity": str(activity.file)})


def timetable_journey(train: Entry, day: str) -> Journey:
    subject = {"timetable": str(train.file), "train": train.name, "date": day}
    return Journey(train, [f"--{name}={value}" for name, value in subject.items()], subject)


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(110)
        self.title, self.facts, self._picture = "Highball", "", QPixmap()

    def announce(self, title: str, facts: str) -> None:
        self.title, self.facts = title, facts
        self.update()

    def set_picture(self, picture: QPixmap | None) -> None:
        self._picture = picture or QPixmap()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height()
        shade = QLinearGradient(0, self.height() - 7 * line, 0, self.height())
        shade.setStops([(0, QColor(0, 0, 0, 0)), (1, QColor(0, 0, 0, 200))])
        facts = QRect(18, self.height() - line - 14, self.width() - 36, line)
        title = facts.adjusted(0, -2 * line - 4, 0, -line - 2)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            draw_covering(painter, self.rect(), self._picture, radius=8)
            painter.fillPath(rounded(self.rect(), 8), shade)
            draw_line_of_text(painter, title, self.title, scaled_font(self.font(), 1.9, bold=True), "white")
            draw_line_of_text(painter, facts, self.facts, scaled_font(self.font(), 1, bold=True), colours().brass)


class JourneyView(QWidget):
    photographed = Signal(QPixmap)

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._journey: Journey | None = None
        self.banner, self.briefing, self.gaps = Banner(), prose(), label(role="warning", wrap=True)
        self.map, self.gradients, self.train = RouteMap(), Gradients(), TrainPicture()
        self.gaps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.map.setMinimumHeight(90)
        for chart in (self.gradients, self.train):
            chart.setFixedHeight(self.fontMetrics().height() + 42)
        charts = column((self.map, 1), self.gradients)
        details = column((row((self.briefing, 1), (charts, 1)), 1), self.train, self.gaps)
        self.setLayout(column((self.banner, 4), (panel(details, card=True), 6)))

    def present(self, journey: Journey | None, picture: QPixmap | None, photograph: bool = True) -> None:
        """`picture` serves until the journey's own has been taken."""
        self._journey = journey
        self._show_survey(None, "")
        self.banner.set_picture(picture)
        self.banner.announce(*((journey.entry.name, journey.entry.facts) if journey else ("Highball", "")))
        self.briefing.setPlainText(journey.entry.description if journey else "")
        self.briefing.setVisible(not self.briefing.document().isEmpty())
        if journey is None:
            return

        def if_still_shown(action: Callable[..., None]) -> Callable[..., None]:
            return lambda *found: action(*found) if self._journey is journey else None

        hub = self._hub
        hub.previews.ask(
            self, "survey", journey.subject | {"installs": hub.installs}, if_still_shown(self._show_survey)
        )
        if photograph and (photo := hub.photographer.taken(journey.arguments)):
            self._show_photo(photo)
        elif photograph:
            hub.photographer.ask(journey.arguments, if_still_shown(self._show_photo))

    def _show_photo(self, photo: QPixmap) -> None:
        self.banner.set_picture(photo)
        self.photographed.emit(photo)

    def _show_survey(self, survey: Survey | None, trouble: str) -> None:
        for chart in (self.map, self.gradients, self.train):
            chart.show_survey(survey)
        self.gaps.setText("\n".join(line[:300] for line in (survey["gaps"] if survey else [trouble])))
        self.gaps.setVisible(bool(self.gaps.text()))
