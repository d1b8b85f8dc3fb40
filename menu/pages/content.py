"""Install folders, and adding content to them."""

from pathlib import Path

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QFileDialog, QInputDialog

from menu.cards import Card, Cards
from menu.hub import Hub
from menu.pages.page import Page
from menu.widgets import ask, button, choice, column, heading, label, panel, prose, refill, row
from runactivity.content.importing import Imported, NeedsRoute, WouldReplace, import_package, is_install, own_install
from runactivity.content.installs import full_path, routes_in
from runactivity.formats.problems import Problems
from runactivity.settings.store import add_install, change_settings, load_settings

_OWN = "Highball's own folder"
_HOW = (
    "Drop a folder, a .zip or an .apk anywhere on this window, or choose one.\n\n"
    "An MSTS or Open Rails install, or a route's folder, is used where it lies. Anything else is copied: "
    "activities go to their route, and the rest to the install chosen below. Nothing is replaced without asking."
)


class ContentPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.folders = Cards("Only the built-in route so far.")
        self.destination = choice()
        self.remove = button("&Remove from the list", self._remove)
        self.check = button("Check it for &problems", self._check)
        self.findings, self._checker = prose(), hub.checker
        self.findings.setPlaceholderText("What a check finds appears here.")
        self._checker.finished.connect(self._show_findings)
        add = button("&Add a folder…", self._ask_for_folder, primary=True)
        buttons = row(add, button("&Import a .zip or .apk…", self._ask_for_file), None)
        where = row(heading("C&opy into", self.destination), (self.destination, 1))
        adding = column(label("Add routes and trains", scale=1.9), label(_HOW, wrap=True), buttons, where, None)
        adding.setSpacing(20)
        listed = column(heading("Install &folders", self.folders), self.folders, row(self.check, self.remove, None))
        self.setLayout(
            column(row((panel(adding, card=True), 1), (listed, 1)), (panel(column(self.findings), card=True), 1))
        )
        self.setFocusProxy(add)

    def refresh(self) -> None:
        installs = load_settings(Problems()).installs
        self.folders.fill(
            Card(name, Path(name).name or name, name, self._holding(Path(name)), name) for name in installs
        )
        refill(self.destination, [_OWN, *(name for name in installs if Path(name) != own_install())])
        for action in (self.check, self.remove):
            action.setEnabled(bool(installs))

    def add(self, source: Path) -> None:
        source = full_path(source)
        if source.is_dir() and is_install(source):
            with self.hub.reporting():
                self.hub.remember(route=str(next(iter(routes_in(source)), "")), choice="")
                self._take_in(source, f"Added {source}.")
        else:
            self._import(source)

    def _take_in(self, install: Path, news: str) -> None:
        add_install(install)
        self.hub.photographer.forget()
        self.hub.rescan(news)

    def _holding(self, folder: Path) -> str:
        count = sum(route.folder.is_relative_to(folder) for route in self.hub.catalogue.routes)
        return f"{count} route{'s' * (count != 1)}" if folder.is_dir() else "missing"

    def _import(self, source: Path, route: Path | None = None, replace: bool | None = None) -> None:
        install = Path(self.destination.currentText()) if self.destination.currentIndex() > 0 else None
        installs = list(map(Path, self.hub.installs))

        def finish(result: Imported | Exception) -> None:
            self.hub.say("")
            if isinstance(result, NeedsRoute):
                if chosen := self._ask_for_route(result.fact):
                    self._import(source, chosen)
            elif isinstance(result, WouldReplace):
                if (answer := self._ask_to_replace(source, result.files)) is not None:
                    self._import(source, route, answer)
            elif isinstance(result, Exception):
                raise result
            else:
                self._take_in(result.install, str(result))

        self.hub.say(f"Importing {source.name}…")
        self.hub.in_background(lambda: import_package(source, install, installs, route, replace), finish)

    def _ask_for_route(self, fact: str) -> Path | None:
        routes = {f"{each.name} ({each.folder})": each.folder for each in self.hub.catalogue.routes if not each.builtin}
        if not routes:
            self.hub.say(f"{fact}. Add the route first.", bad=True)
            return None
        question = f"Which route is it for?\n{fact.replace('<', '(')}."
        name, accepted = QInputDialog.getItem(self, "Highball", question, list(routes), editable=False)
        return routes[name] if accepted else None

    def _ask_to_replace(self, source: Path, files: list[Path]) -> bool | None:
        names = "\n".join([*map(str, files[:6]), *[f"and {len(files) - 6} more"] * (len(files) > 6)])
        answer = ask(
            self, f"{source.name} has other versions of these files:\n\n{names}", "&Keep mine", "&Replace them"
        )
        return None if answer is None else answer == "&Replace them"

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose an install, a route or a train"):
            self.add(Path(folder))

    def _ask_for_file(self) -> None:
        if file := QFileDialog.getOpenFileName(self, "Choose a package", filter="Packages (*.zip *.apk)")[0]:
            self.add(Path(file))

    def _check(self) -> None:
        self._checker.stop()
        self.findings.setPlainText(f"Checking {self.folders.value}…")
        self._checker.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self._checker.run("launcher", "check", self.folders.value)

    def _show_findings(self) -> None:
        *lines, verdict = bytes(self._checker.readAll().data()).decode(errors="replace").splitlines() or [""]
        self.findings.setPlainText("\n".join([verdict, "", *lines]))

    def _remove(self) -> None:
        with self.hub.reporting():
            change_settings(installs=[card.value for card in self.folders.cards if card is not self.folders.card])
            self.hub.rescan(f"{self.folders.value} is off the list. Its files are untouched.")
