"""The first page: a route, and an activity, a path or a timetable's train on it."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QDate, QSize, QTime
from PySide6.QtGui import QKeySequence, QPixmap, QShortcut
from PySide6.QtWidgets import QComboBox, QDateEdit, QFormLayout, QTabBar, QTimeEdit, QWidget

from menu.cards import Card, Cards
from menu.hub import Hub
from menu.journey import Journey, JourneyView, activity_journey, timetable_journey
from menu.pages.page import Page
from menu.painting import decoded
from menu.widgets import (
    button,
    choice,
    column,
    field,
    having,
    heading,
    on_enter,
    panel,
    prose,
    refill,
    row,
    searchable_choice,
)
from runactivity.content.built_in import STAND_IN_CONSIST
from runactivity.content.catalogue import Entry, RouteEntry
from runactivity.content.textures import Season, Weather

MODES = ACTIVITIES, EXPLORE, TIMETABLES = range(3)


def matches(query: str, *texts: str) -> bool:
    text = " ".join(texts).casefold()
    return all(word in text for word in query.casefold().split())


class DrivePage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.search, self.about = field("Search (Ctrl+F)"), prose()
        self.routes, self.choices = Cards(thumbnail=QSize(72, 48)), Cards()
        self.modes, self.view = QTabBar(drawBase=False, usesScrollButtons=False), JourneyView(hub)
        self.start = button("&Start", self._start, primary=True)
        self.watch = button("Watc&h", self._watch)
        for name in ("&Activities", "E&xplore", "&Timetables"):
            self.modes.addTab(name)
        self._make_options()
        left = column(self.search, heading("&Routes", self.routes), (self.routes, 3), (self.about, 2))
        middle = column(self.modes, (self.choices, 1), panel(self._options), row(self.watch, (self.start, 1)))
        self.setLayout(row((left, 22), (middle, 26), (self.view, 56)))
        self.setFocusProxy(self.choices)
        # The user's own choice, which gives way only on a route that has nothing of the kind.
        self._mode = next((mode for mode in MODES if str(mode) == hub.recall("mode")), ACTIVITIES)
        self._show_options()
        self._connect()

    def refresh(self) -> None:
        refill(self.consist, _told_apart(self.hub.catalogue.consists), self.hub.recall("consist", STAND_IN_CONSIST))
        for route in self.hub.catalogue.routes[::-1]:
            self._find_picture(route)
        self._show_routes(self.hub.recall("route"))

    @property
    def journey(self) -> Journey | None:
        entry: Entry | None = self.choices.value
        if entry is None or self.modes.currentIndex() == ACTIVITIES:
            return entry and activity_journey(entry)
        if self.modes.currentIndex() == TIMETABLES:
            journey = timetable_journey(entry, self.date.date().toString("yyyy-MM-dd"))
            return journey._replace(arguments=[*journey.arguments, *self._conditions()])
        consist = self.hub.catalogue.consists[self.consist.currentIndex()]
        subject, time = {"path": str(entry.file), "consist": str(consist.file)}, self.time.time().toString("HH:mm")
        facts = "  ·  ".join([time, self.season.currentText(), self.weather.currentText(), consist.name])
        text = f"{entry.facts}\n\nDrive as you please, with no timetable to keep.".strip()
        arguments = ["--path", subject["path"], "--consist", subject["consist"], "--time", time, *self._conditions()]
        return Journey(entry._replace(facts=facts, description=text), arguments, subject)

    def _conditions(self) -> list[str]:
        return ["--season", self.season.currentText(), "--weather", self.weather.currentText()]

    def _make_options(self) -> None:
        recall = self.hub.recall
        self.consist, self.timetable, self.season, self.weather = searchable_choice(), choice(), choice(), choice()
        refill(self.season, [season.name.title() for season in Season], recall("season", "Summer"))
        refill(self.weather, [weather.name.title() for weather in Weather], recall("weather"))
        self.time = having(QTimeEdit(QTime.fromString(recall("time", "12:00"), "HH:mm")), displayFormat="HH:mm")
        self.date = having(QDateEdit(QDate.currentDate()), displayFormat="ddd yyyy-MM-dd", calendarPopup=True)
        self._options = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._used_in: dict[QWidget, tuple[int, ...]] = {}
        for name, widget, *modes in (
            ("Tra&in", self.consist, EXPLORE),
            ("Ti&me", self.time, EXPLORE),
            ("Timeta&ble", self.timetable, TIMETABLES),
            ("Dat&e", self.date, TIMETABLES),
            ("Seas&on", self.season, EXPLORE, TIMETABLES),
            ("&Weather", self.weather, EXPLORE, TIMETABLES),
        ):
            self._options.addRow(name, widget)
            self._used_in[widget] = tuple(modes)

    def _connect(self) -> None:
        self.search.textChanged.connect(lambda: self._show_routes())
        self.search.returnPressed.connect(self.choices.setFocus)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.routes.chosen.connect(self._show_route)
        self.modes.currentChanged.connect(self._choose_mode)
        self.timetable.currentIndexChanged.connect(lambda: self._show_choices())
        self.choices.chosen.connect(self._show_journey)
        self.choices.itemDoubleClicked.connect(self._start)
        self.view.photographed.connect(self._lend_photo)
        for widget in self._used_in:
            if isinstance(widget, QComboBox):
                widget.currentIndexChanged.connect(self._show_journey)
        for edit in (self.time, self.date):
            edit.dateTimeChanged.connect(self._show_journey)
        for each in (self.routes, self.choices, self.modes, self.start, *self._used_in.keys() - {self.consist}):
            on_enter(each, self._start)

    def _offered(self, route: RouteEntry, entries: Sequence[Entry]) -> list[Entry]:
        return [
            each for each in entries if matches(self.search.text(), route.name, each.name, each.facts, each.file.stem)
        ]

    def _found_by_mode(self, route: RouteEntry) -> list[list[Entry]]:
        trains = [train for timetable in route.timetables for train in timetable.trains]
        return [self._offered(route, entries) for entries in (route.activities, route.paths, trains)]

    def _show_routes(self, wanted: str = "") -> None:
        query = self.search.text()
        routes = [
            each for each in self.hub.catalogue.routes if matches(query, each.name) or any(self._found_by_mode(each))
        ]
        self.routes.when_empty = "No route matches." * bool(query)
        self.routes.fill((Card(each, each.name, _contents(each), key=_key(each)) for each in routes), wanted)

    def _show_route(self) -> None:
        route: RouteEntry | None = self.routes.value
        self.about.setPlainText(route.description if route else "")
        if route:
            found = self._found_by_mode(route)
            self.modes.blockSignals(True)
            self.modes.setCurrentIndex(next((mode for mode in (self._mode, *MODES) if found[mode]), self._mode))
            self.modes.blockSignals(False)
            self._show_options()
            names = _told_apart(route.timetables)
            fitting = [
                name for name, each in zip(names, route.timetables, strict=True) if self._offered(route, each.trains)
            ]
            wanted = next((name for name in (self.hub.recall("timetable"), *fitting) if name in fitting), "")
            refill(self.timetable, names, wanted)
        self._show_choices(self.hub.recall("choice"))

    def _choose_mode(self, mode: int) -> None:
        self._mode = mode
        self._show_options()
        self._show_choices()
        if not self.modes.hasFocus():
            self.choices.setFocus()

    def _show_options(self) -> None:
        self.watch.setVisible(self.modes.currentIndex() == TIMETABLES)
        for widget, modes in self._used_in.items():
            self._options.setRowVisible(widget, self.modes.currentIndex() in modes)

    def _show_choices(self, wanted: str = "") -> None:
        route, mode, entries = self.routes.value, self.modes.currentIndex(), []
        if route:
            trains = route.timetables[self.timetable.currentIndex()].trains if route.timetables else []
            entries = self._offered(route, (route.activities, route.paths, trains)[mode])
            kind = ("activities", "paths", "timetables")[mode]
            self.choices.when_empty = "Nothing here matches." if self.search.text() else f"This route has no {kind}."
        self.choices.fill(
            (Card(each, each.name, each.facts, key=f"{each.file.name}/{each.name}") for each in entries), wanted
        )

    def _show_journey(self) -> None:
        journey, route = self.journey, self.routes.card
        for action in (self.start, self.watch):
            action.setEnabled(journey is not None)
        self.view.present(journey, self.routes.pictures.get(route.key) if route else None)
        if journey and route and self.choices.card:
            self.hub.remember(route=route.key, mode=str(self._mode), choice=self.choices.card.key)
            self.hub.remember(time=self.time.time().toString("HH:mm"))
            pickers = {name: getattr(self, name) for name in ("consist", "timetable", "season", "weather")}
            self.hub.remember(**{name: each.itemText(each.currentIndex()) for name, each in pickers.items()})

    def _find_picture(self, route: RouteEntry) -> None:
        """A photo of its first activity, if one has been taken, or else the route's own picture."""
        if _key(route) in self.routes.pictures:
            return
        if route.activities and (photo := self.hub.photographer.taken(activity_journey(route.activities[0]).arguments)):
            self.routes.set_picture(_key(route), photo)
        else:
            self.hub.previews.ask(
                route.folder, "route", {"folder": str(route.folder)}, partial(self._set_picture, route)
            )

    def _set_picture(self, route: RouteEntry, picture: str | None, _trouble: str) -> None:
        if picture:
            self.routes.set_picture(_key(route), decoded(picture))
            if route == self.routes.value:
                self._show_journey()

    def _lend_photo(self, photo: QPixmap) -> None:
        if (route := self.routes.card) and route.key not in self.routes.pictures:
            self.routes.set_picture(route.key, photo)

    def _start(self) -> None:
        if journey := self.journey:
            self.hub.play(journey.arguments)

    def _watch(self) -> None:
        if journey := self.journey:
            self.hub.play(["--observe" if each.startswith("--train=") else each for each in journey.arguments])


def _told_apart(entries: list[Entry]) -> list[str]:
    counts = Counter(entry.name for entry in entries)
    return [entry.name if counts[entry.name] == 1 else f"{entry.name} ({entry.file.name})" for entry in entries]


def _key(route: RouteEntry) -> str:
    """The built-in route's folder changes with each release."""
    return route.name if route.builtin else str(route.folder)


def _contents(route: RouteEntry) -> str:
    count, one, many = (
        (len(route.activities), "activity", "activities") if route.activities else (len(route.paths), "path", "paths")
    )
    return f"{count} {one if count == 1 else many}"
