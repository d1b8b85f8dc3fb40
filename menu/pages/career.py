"""A career: founding companies, their fleets, the market, and the jobs that pay for it all."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from menu.cards import Cards
from menu.charts import chosen_units
from menu.hub import Hub
from menu.pages.founding import Founding, NewCareer
from menu.pages.jobs import Jobs
from menu.pages.page import Page
from menu.pages.trading import TradeDialog, charter_card, offer_card, train_card
from menu.painting import decoded
from menu.widgets import Table, ask, button, choice, column, heading, label, on_enter, panel, refill, row
from runactivity.fleet import rules
from runactivity.fleet.career import Career, Company, Train
from runactivity.fleet.overview import offers
from runactivity.fleet.runs import consist_of
from runactivity.fleet.store import career_files, changing, load_career

_NEW_CAREER, _NEW_COMPANY = "A new career…", "Found a company…"


class CareerPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.career: Career | None = None
        self._files: list[Path] = []
        self.careers, self.companies = choice(), choice()
        self.cash, self.phase = label(role="figure", scale=1.9), label(role="faint")
        self.starter, self.founding = NewCareer(hub, self._open), Founding(self._found)
        self.fleet = Cards("No trains. Buy one in the market.", trains=True)
        self.jobs, self.record = Jobs(hub, self._drive), Table("Job", "Ending", "Distance", "Score", "Pay")
        self.market = Cards("The bank has no certificates left.", trains=True)
        self.pool = Cards("The certificates of scrapped trains come here, to be bought again.", trains=True)
        self.charters = Cards("This market has no charters.", trains=True)
        self._lay_out()
        self.careers.activated.connect(lambda: self._load())
        self.companies.activated.connect(self._show)
        self.fleet.chosen.connect(self._show_train)

    @property
    def company(self) -> Company | None:
        companies = self.career.companies if self.career else []
        return dict(enumerate(companies)).get(self.companies.currentIndex())

    def refresh(self) -> None:
        self._open(self.hub.recall("career"))

    def _lay_out(self) -> None:
        self.trade, self.scrap = button("&Trade…", self._trade), button("Sc&rap…", self._scrap)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.jobs, "&Jobs")
        for name, cards, buy in (
            ("&Market", self.market, self._buy),
            ("P&ool", self.pool, self._buy),
            ("C&harters", self.charters, self._buy_charter),
        ):
            action = button("&Buy", partial(buy, cards), primary=True)
            action.setEnabled(False)
            cards.chosen.connect(lambda cards=cards, action=action: action.setEnabled(cards.card is not None))
            on_enter(cards, action.click)
            counter = panel(column(cards, row(None, action)))
            counter.setFocusProxy(cards)
            self.tabs.addTab(counter, name)
        self.tabs.addTab(self.record, "R&ecord")
        self.tabs.currentChanged.connect(self._enter_tab)
        owned = column(heading("&Fleet", self.fleet), self.fleet, row(self.trade, self.scrap, None))
        self._desk, self._stages = panel(row((owned, 27), (self.tabs, 73))), QStackedWidget()
        for stage in (self.starter, self.founding, self._desk):
            self._stages.addWidget(stage)
        self._company_heading = heading("Compan&y", self.companies)
        pickers = heading("Career", self.careers), (self.careers, 2), self._company_heading, (self.companies, 2)
        self.setLayout(column(row(*pickers, (None, 2), self.phase, self.cash), (self._stages, 1)))

    def _enter_tab(self) -> None:
        if not self.tabs.tabBar().hasFocus():
            self.tabs.currentWidget().setFocus()

    def _open(self, name: str) -> None:
        self._files = career_files()
        refill(self.careers, [*(file.stem for file in self._files), _NEW_CAREER], name)
        self._load(self.hub.recall("company"))

    def _file(self) -> Path:
        return self._files[self.careers.currentIndex()]

    def _load(self, company: str = "") -> None:
        self.career = None
        if self.careers.currentIndex() < len(self._files):
            with self.hub.reporting():
                self.career = load_career(self._file())
                self.hub.remember(career=self._file().stem)
        names = [each.name for each in self.career.companies] if self.career else []
        listed = self.career.market.companies if self.career else []
        may_found = self.career and (not listed or len(names) < len(listed))
        refill(self.companies, [*names, *[_NEW_COMPANY] * bool(may_found)], company or next(iter(names), ""))
        self._show()

    def _show(self) -> None:
        career, company = self.career, self.company
        for widget in (self.companies, self._company_heading):
            widget.setVisible(career is not None)
        self.cash.setText(f"£{company.cash:,}" if company else "")
        self.phase.setText("")
        if career is None:
            self.starter.refresh()
        elif company is None:
            self.founding.present(career)
            self._picture(self.founding.companies)
        else:
            self._show_company(career, company)
        stage = self._desk if company else self.founding if career else self.starter
        self.setFocusProxy(self.tabs.currentWidget() if company else stage)
        if stage is not self._stages.currentWidget():
            self._stages.setCurrentWidget(stage)
            self.setFocus()

    def _show_company(self, career: Career, company: Company) -> None:
        self.hub.remember(company=company.name)
        self.phase.setText(f"Phase {career.phase}  ·  {len(company.trains)} of {career.market.train_limit} trains  ")
        self.charters.fill(charter_card(career, each) for each in career.market.charters)
        for cards, pooled in ((self.market, False), (self.pool, True)):
            cards.fill(offer_card(each) for each in offers(career) if (each.certificate in career.pool) == pooled)
        self.jobs.refresh()
        units = chosen_units()
        self.fleet.fill(train_card(train, units) for train in company.trains)
        for cards in (self.charters, self.pool, self.market, self.fleet):
            self._picture(cards)

    def _picture(self, cards: Cards) -> None:
        """Each card's key is a type of train."""
        for name in dict.fromkeys(card.key for card in reversed(cards.cards) if card.key):
            if file := self._consist(name):
                arguments = {"file": str(file), "installs": self.hub.installs}
                self.hub.previews.ask((cards, name), "consist", arguments, partial(_set_picture, cards, name))

    def _consist(self, type_name: str) -> Path | None:
        ready = self.career and self.hub.catalogue.routes  # Until then, the built-in trains may not be built.
        return consist_of(self.career, type_name, map(Path, self.hub.installs)) if self.career and ready else None

    def _show_train(self) -> None:
        train: Train | None = self.fleet.value
        for action in (self.trade, self.scrap):
            action.setEnabled(bool(train and train.certificate))
        units = chosen_units()
        self.record.fill(
            (run.job, run.outcome, units.distance(run.distance_m), f"{run.score:.0f}", f"£{run.pay:,}")
            for run in reversed(train.runs if train else [])
        )
        self.jobs.use(train is not None, self._consist(train.type) if train else None)

    def _apply(self, rule: Callable[..., str], *arguments: Any, company: str = "") -> None:
        with self.hub.reporting():
            with changing(self._file()) as career:
                news = rule(career, *arguments)
            self.hub.say(news)
        self._load(company or self.companies.currentText())

    def _found(self, name: str, chosen_type: str | None) -> None:
        self._apply(rules.found, name, chosen_type, company=name)

    def _buy(self, cards: Cards) -> None:
        self._apply(rules.buy, self.companies.currentText(), cards.value.certificate, cards.value.type)

    def _buy_charter(self, cards: Cards) -> None:
        self._apply(rules.charter, self.companies.currentText(), cards.value.name)

    def _scrap(self) -> None:
        train = self.fleet.value
        if ask(
            self, f"Scrap {rules.title_of(train)}? Nothing is refunded, and its certificate goes to the pool.", "&Scrap"
        ):
            self._apply(rules.discard, train.certificate)

    def _trade(self) -> None:
        assert self.career
        train, others = self.fleet.value, [each.name for each in self.career.companies if each is not self.company]
        if not others:
            self.hub.say("A trade needs a second company: found one from the list of companies.", bad=True)
            return
        dialog = TradeDialog(self, train, others, self.career.market.type_named(train.type).price)
        if dialog.exec():
            self._apply(rules.trade, train.certificate, dialog.buyer.currentText(), dialog.price.value())

    def _drive(self, arguments: list[str]) -> None:
        options = (
            f"--career={self._file()}",
            f"--company={self.companies.currentText()}",
            f"--with={self.fleet.value.id}",
        )
        self.hub.play([*arguments, *options])


def _set_picture(cards: Cards, key: str, picture: str | None, _trouble: str) -> None:
    cards.set_picture(key, decoded(picture))
