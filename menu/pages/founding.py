"""A career's first two steps: starting it, and founding a company."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtWidgets import QBoxLayout, QFileDialog, QWidget

from menu.cards import Card, Cards
from menu.hub import Hub
from menu.widgets import button, choice, column, field, heading, label, on_enter, panel, refill, row
from runactivity.fleet.career import Career
from runactivity.fleet.market import Market, Prospectus, read_market, same
from runactivity.fleet.markets import market_for
from runactivity.fleet.store import career_files, create_career, named_career_file

_PITCH = (
    "Begin with one small train. Every job that you drive yourself pays by distance, load, punctuality and care, "
    "and the money buys bigger trains, which earn more."
)


def _centred(content: QBoxLayout) -> QBoxLayout:
    content.setSpacing(14)
    card = panel(content, card=True)
    content.setContentsMargins(28, 24, 28, 24)
    return column(None, row(None, (card, 2), None), (None, 2))


class NewCareer(QWidget):
    def __init__(self, hub: Hub, then: Callable[[str], None]) -> None:
        super().__init__()
        self._hub, self._then = hub, then
        self.name, self.markets = field("A name for this career"), choice()
        self.start = button("&Start the career", self._start, primary=True)
        self.name.returnPressed.connect(self.start.click)
        questions = heading("N&ame", self.name), self.name, heading("&Trains for sale", self.markets), self.markets
        title = label("Run a railway of your own", scale=1.9)
        self.setLayout(_centred(column(title, label(_PITCH, wrap=True), *questions, row(None, self.start))))
        self.setFocusProxy(self.name)

    def refresh(self) -> None:
        own = (f"The consists in {install}" for install in self._hub.installs)
        refill(self.markets, ["The built-in trains", *own, "A market file…"])
        self.name.setText(self.name.text() or f"Career {len(career_files()) + 1}")

    def _start(self) -> None:
        at, name, market_file = self.markets.currentIndex(), self.name.text().strip(), ""
        if at == self.markets.count() - 1:
            market_file = QFileDialog.getOpenFileName(self, "Choose a market", filter="Markets (*.toml)")[0]
            if not market_file:
                return
        installs = [Path(install) for install in self._hub.installs[at - 1 : at]] if at else []

        def create() -> None:
            market = read_market(Path(market_file)) if market_file else market_for(installs)
            create_career(named_career_file(name), market, installs)

        def finish(error: Exception | None) -> None:
            if error:
                raise error
            self.name.clear()
            self._then(name)

        self._hub.in_background(create, finish)


class Founding(QWidget):
    def __init__(self, found: Callable[[str, str | None], None]) -> None:
        super().__init__()
        self.companies, self.name = Cards(trains=True), field("The company's name")
        self.found = button(
            "&Found it", lambda: found(*(self.companies.value or (self.name.text().strip(), None))), primary=True
        )
        self.companies.setMinimumHeight(260)
        on_enter(self.companies, self.found.click)
        self.name.returnPressed.connect(self.found.click)
        self.setLayout(
            _centred(column(label("Found a company", scale=1.9), self.companies, self.name, row(None, self.found)))
        )

    def present(self, career: Career) -> None:
        founded, market = {company.name for company in career.companies}, career.market
        self.companies.fill(
            card for each in market.companies if each.name not in founded for card in _cards(market, each)
        )
        self.companies.setVisible(bool(market.companies))
        self.name.setVisible(not market.companies)
        self.setFocusProxy(self.companies if market.companies else self.name)


def _cards(market: Market, company: Prospectus) -> Iterator[Card]:
    """Two, if its initial certificate is a dual one."""
    fixed = market.type_named(company.fixed) if company.fixed else None
    initial = next((each.types for each in market.certificates if same(each.id, company.initial or "")), [""])
    for kind in initial:
        trains = [*[f"{kind}, free"] * bool(kind), *([f"{fixed.name}, for £{fixed.price:,}"] if fixed else [])]
        cash = f"£{market.starting_cash - (fixed.price if fixed else 0):,}"
        detail = f"Starts with: {'; '.join(trains) or 'no train'}"
        yield Card((company.name, kind or None), company.name, detail, cash, kind or (fixed.name if fixed else ""))
