"""Saved runs: resuming, replaying and deleting them."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QKeySequence, QPixmap, QShortcut

from menu.cards import Card, Cards
from menu.charts import chosen_units
from menu.hub import Hub
from menu.journey import Banner
from menu.pages.page import Page
from menu.widgets import ask, button, column, heading, label, on_enter, row
from runactivity.failures import sentence_for
from runactivity.formats.problems import UnusableFile
from runactivity.reports.units import Units, clock
from runactivity.saving.archive import list_saves, open_archive


class Save(NamedTuple):
    file: Path
    title: str
    facts: str
    saved: str
    picture: QImage
    trouble: str = ""


def _read(file: Path, units: Units) -> Save:
    try:
        archive = open_archive(file)
        header, picture = archive.header, QImage.fromData(archive.thumbnail or b"")
        facts = (
            header.route,
            clock(header.clock_s)[:5],
            f"{units.distance(header.distance_m)} in {header.elapsed_s / 60:.0f} min",
            header.outcome,
        )
        saved = f"{datetime.fromtimestamp(header.saved_at):%Y-%m-%d %H:%M}"
    except (UnusableFile, OSError, ValueError, OverflowError) as error:
        return Save(file, file.stem, "Cannot be opened", "", QImage(), sentence_for(error))
    return Save(file, header.title or file.stem, "  ·  ".join(filter(None, facts)), saved, picture)


class SavesPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.saves = Cards("No saves yet. F2 saves a run, and so does leaving it.", QSize(112, 63))
        self._banner, self.note = Banner(), label(role="faint", wrap=True)
        self.resume = button("&Resume", lambda: self._play("--resume"), primary=True)
        self.replay = button("R&eplay from the start", lambda: self._play("--replay"))
        self.delete = button("Dele&te…", self._delete)
        actions = row(self.delete, None, self.replay, self.resume)
        left = column(heading("&Saved runs", self.saves), self.saves)
        self.setLayout(row((left, 1), (column((self._banner, 3), self.note, actions, (None, 2)), 1)))
        self.setFocusProxy(self.saves)
        self.saves.chosen.connect(self._show_save)
        self.saves.itemDoubleClicked.connect(self.resume.click)
        on_enter(self.saves, self.resume.click)
        QShortcut(QKeySequence.StandardKey.Delete, self.saves, self.delete.click)
        self._show_save()

    def refresh(self) -> None:
        units = chosen_units()
        self.hub.in_background(lambda: [_read(file, units) for file in list_saves()], self._show_saves)

    def _show_saves(self, saves: list[Save] | Exception) -> None:
        if isinstance(saves, Exception):
            raise saves
        self.saves.pictures = {str(save.file): QPixmap(save.picture) for save in saves}
        cards = [Card(save, save.title, save.facts, save.saved, str(save.file)) for save in saves]
        self.saves.fill(cards, cards[0].key if cards else "")

    def _show_save(self) -> None:
        save: Save | None = self.saves.value
        self._banner.announce(*((save.title, save.facts) if save else ("", "")))
        self._banner.set_picture(QPixmap(save.picture) if save else None)
        self.note.setText((save.trouble or save.file.name) if save else "")
        self.delete.setEnabled(save is not None)
        for each in (self.resume, self.replay):
            each.setEnabled(save is not None and not save.trouble)

    def _play(self, option: str) -> None:
        self.hub.play([option, str(self.saves.value.file)])

    def _delete(self) -> None:
        save: Save = self.saves.value
        if ask(self, f"Delete the save {save.file.stem}? This cannot be undone.", "&Delete"):
            with self.hub.reporting():
                save.file.unlink(missing_ok=True)
            self.refresh()
