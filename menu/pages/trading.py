"""How trains, certificates and charters are listed, and how a trade is agreed."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from menu.cards import Card
from menu.widgets import choice, label
from runactivity.fleet import rules
from runactivity.fleet.career import Career, Train
from runactivity.fleet.market import Charter
from runactivity.fleet.overview import Offer, charter_state
from runactivity.reports.units import Units


class TradeDialog(QDialog):
    def __init__(self, parent: QWidget, train: Train, buyers: list[str], price: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Trade")
        self.buyer, self.price = choice(buyers), QSpinBox(maximum=2**31 - 1, singleStep=10)
        self.price.setValue(min(price, self.price.maximum()))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(label(f"Sell {rules.title_of(train)}, with its certificate."))
        form.addRow("&To", self.buyer)
        form.addRow("&For", self.price)
        form.addRow(buttons)


def offer_card(offer: Offer) -> Card:
    detail = "  ·  ".join(filter(None, (f"Certificate {offer.certificate}", offer.note)))
    return Card(offer, offer.type, detail, f"£{offer.price:,}", offer.type)


def train_card(train: Train, units: Units) -> Card:
    paper = f"Certificate {train.certificate}" if train.certificate else "Not tradable"
    return Card(train, rules.title_of(train), f"{paper}  ·  {units.distance(train.mileage_m)}", key=train.type)


def charter_card(career: Career, charter: Charter) -> Card:
    detail = f"Grants: {charter.grants}  ·  {charter_state(career, charter)}"
    return Card(charter, charter.name, detail, f"£{charter.price:,}", charter.grants)
