"""The activities and timetable trains that a company's train can be driven on."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QWidget

from menu.cards import Card, Cards
from menu.hub import Hub
from menu.journey import Journey, JourneyView, activity_journey, timetable_journey
from menu.widgets import button, choice, column, on_enter, refill, row
from runactivity.content.catalogue import RouteEntry


class Jobs(QWidget):
    def __init__(self, hub: Hub, drive: Callable[[list[str]], None]) -> None:
        super().__init__()
        self._hub, self._routes = hub, list[RouteEntry]()
        self._has_train = False
        self._consist: Path | None = None
        self.routes, self.jobs, self.view = choice(), Cards(), JourneyView(hub)
        self.start = button("&Start", lambda: drive(self.jobs.value.arguments), primary=True)
        self.setLayout(row((column(self.routes, self.jobs, self.start), 1), (self.view, 2)))
        self.setFocusProxy(self.jobs)
        self.routes.currentIndexChanged.connect(self._show_jobs)
        self.jobs.chosen.connect(self._show_job)
        self.jobs.itemDoubleClicked.connect(self.start.click)
        on_enter(self.jobs, self.start.click)

    def refresh(self) -> None:
        self._routes = [route for route in self._hub.catalogue.routes if route.activities or route.timetables]
        refill(
            self.routes,
            [route.name for route in self._routes],
            self.routes.currentText() or self._hub.recall("job_route"),
        )
        self._show_jobs()

    def use(self, has_train: bool, consist: Path | None) -> None:
        self._has_train, self._consist = has_train, consist
        self._show_job()

    def _show_jobs(self) -> None:
        journeys: list[Journey] = []
        if self._routes:
            route, today = self._routes[self.routes.currentIndex()], date.today().isoformat()
            journeys += map(activity_journey, route.activities)
            journeys += (timetable_journey(train, today) for each in route.timetables for train in each.trains)
            self._hub.remember(job_route=route.name)
        self.jobs.fill(Card(journey, journey.entry.name, journey.entry.facts) for journey in journeys)

    def _show_job(self) -> None:
        journey: Journey | None = self.jobs.value
        self.start.setEnabled(journey is not None and self._has_train)
        if journey and self._consist:
            journey = Journey(
                journey.entry,
                [*journey.arguments, f"--consist={self._consist}"],
                journey.subject | {"consist": str(self._consist)},
            )
        self.view.present(journey, None)
