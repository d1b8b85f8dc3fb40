"""The last run's report."""

import json
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from menu.hub import Hub
from menu.pages.page import Page
from menu.widgets import Table, button, column, label, panel, row
from runactivity.folders import last_report_file
from runactivity.reports.units import clock


class ReportPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.title, self.reason = label(scale=1.9, wrap=True), label(role="faint", wrap=True)
        self.score, self.earned = label(role="figure", scale=2.4), label(role="figure", wrap=True)
        self.stops = Table("Stop", "Due", "Arrived", "Due out", "Left")
        self.figures, self.pay = Table("The run", ""), Table("Pay", "")
        self._open = button("&Open the full report", self._open_page)
        top = panel(row((column(self.title, self.reason, self.earned), 1), self.score), card=True)
        tables = row((self.stops, 5), (self.figures, 4), (self.pay, 3))
        self.setLayout(column(top, (panel(tables), 1), row(None, self._open)))
        self.setFocusProxy(self._open)

    def refresh(self) -> None:
        try:
            self._show(json.loads(last_report_file(".json").read_bytes()))
        except (OSError, ValueError, TypeError, LookupError, AttributeError):
            self._show({"title": "No run yet", "reason": "When a run ends, its stops and its score appear here."})
        self._open.setEnabled(last_report_file(".html").exists())

    def _show(self, report: dict[str, Any]) -> None:
        player: dict[str, Any] = next((train for train in report.get("trains", []) if train["kind"] == "player"), {})
        payslip, times = report.get("pay") or {}, ("booked_arrival_s", "arrival_s", "booked_departure_s", "departure_s")
        self.title.setText(report["title"])
        self.reason.setText(report["reason"])
        self.score.setText("" if report.get("score") is None else f"{report['score']:.0f} / 100")
        self.stops.fill((stop["station"], *(_clock(stop[time]) for time in times)) for stop in player.get("stops", []))
        self.figures.fill(report.get("figures", []))
        self.earned.setText(payslip.get("sentence", ""))
        self.pay.fill((text, f"{amount:+,}") for text, amount in payslip.get("lines", []))
        self.earned.setVisible(bool(payslip))
        self.stops.setVisible(bool(player.get("stops")))
        self.figures.setVisible(bool(report.get("figures")))
        self.pay.setVisible(bool(payslip.get("lines")))

    def _open_page(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(last_report_file(".html"))):
            self.hub.say(f"No browser would open {last_report_file('.html')}.", bad=True)


def _clock(time_s: float | None) -> str:
    return "" if time_s is None else clock(time_s)
