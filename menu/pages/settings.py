"""The settings. The page is made from their models, so a new field appears here by itself."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QScrollArea, QStackedWidget, QWidget

from menu.cards import Card, Cards
from menu.hub import Hub
from menu.pages.bindings import Bindings
from menu.pages.page import Page
from menu.widgets import button, choice, column, field, having, heading, label, panel, row
from runactivity.formats.problems import Problems
from runactivity.settings.model import Settings
from runactivity.settings.store import change_settings, load_settings, reset_settings

_UNITS = {"m": "m", "deg": "°", "s": "s", "mb": "MB"}
_GROUP_TITLES = {"Rule": "Realism", "": "Advanced"}
_ELSEWHERE = ("installs", "keys", "buttons", "axes")
Editor = tuple[QWidget, Callable[[Any], object]]  # And the way to show a value in it.


def groups() -> dict[str, list[str]]:
    """Each field goes with the model that declares it."""
    found: dict[str, list[str]] = {}
    for model in reversed(Settings.__mro__):
        placed = [name for names in found.values() for name in names]
        if names := [name for name in getattr(model, "model_fields", ()) if name not in (*placed, *_ELSEWHERE)]:
            title = model.__name__.removesuffix("Settings")
            found[_GROUP_TITLES.get(title, title)] = names
    return found


class SettingsPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.editors: dict[str, Editor] = {}
        self.sections, self._forms = Cards(), QStackedWidget()
        self.keys, self.gamepad = Bindings.of_keys(hub), Bindings.of_gamepad(hub)
        cards = []
        for title, names in groups().items():
            self._forms.addWidget(self._form(names))
            cards.append(Card(names, title, ", ".join(_title(name).lower() for name in names)))
        for title, detail, names, widget in (
            ("Keys", "what each key does", ["keys"], self.keys),
            ("Gamepad", "buttons and levers", ["buttons", "axes"], self.gamepad),
        ):
            self._forms.addWidget(widget)
            cards.append(Card(names, title, detail))
        self.sections.chosen.connect(lambda: self._forms.setCurrentIndex(self.sections.currentRow()))
        self.sections.fill(cards)
        self.reset = button("&Reset these", self._reset)
        note = label("Changes are kept at once, and apply from the next run.", "faint")
        left = column(heading("&Settings", self.sections), self.sections)
        self.setLayout(row((left, 1), (column((self._forms, 1), row(note, None, self.reset)), 3)))
        self.setFocusProxy(self.sections)

    def refresh(self) -> None:
        settings = load_settings(Problems())
        for name, (widget, show) in self.editors.items():
            widget.blockSignals(True)
            show(getattr(settings, name))
            widget.blockSignals(False)
        self.keys.refresh()
        self.gamepad.refresh()

    def _form(self, names: list[str]) -> QWidget:
        grid = having(QGridLayout(), spacing=16)
        for line, name in enumerate(names):
            info = Settings.model_fields[name]
            if editor := _editor(name, info, partial(self._change, name)):
                self.editors[name] = editor
                editor[0].setAccessibleName(_title(name))
                editor[0].setMinimumWidth(150)
                for place, widget in enumerate(
                    (label(_title(name)), editor[0], label(info.description or "", "faint", wrap=True))
                ):
                    grid.addWidget(widget, line, place, Qt.AlignmentFlag.AlignVCenter)
        grid.setColumnStretch(2, 1)
        form, area = having(QWidget(), objectName="form"), QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        form.setLayout(column(grid, None))
        area.setWidget(form)
        return panel(column(area), card=True)

    def _change(self, name: str, value: Any) -> None:
        with self.hub.reporting():
            change_settings(**{name: value})

    def _reset(self) -> None:
        with self.hub.reporting():
            reset_settings(self.sections.value)
        self.refresh()


def _title(name: str) -> str:
    return (
        Settings.model_fields[name].title or re.sub(f"_({'|'.join(_UNITS)})$", "", name).replace("_", " ").capitalize()
    )


def _editor(name: str, info: FieldInfo, change: Callable[[Any], None]) -> Editor | None:
    kind = info.annotation
    if kind is bool:
        box = QCheckBox()
        box.toggled.connect(change)
        return box, box.setChecked
    if get_origin(kind) is Literal:
        values = get_args(kind)
        picker = choice(str(value).replace("_", " ").capitalize() for value in values)
        picker.currentIndexChanged.connect(lambda at: change(values[at]))
        return picker, lambda value: picker.setCurrentIndex(values.index(value))
    if kind in (int, float):
        spinner = _spinner(name, info)
        spinner.valueChanged.connect(lambda value: change(round(value) if kind is int else value))
        return spinner, spinner.setValue
    if kind in (str, list[str]):
        line = field("" if kind is str else "Separated by commas")
        line.textChanged.connect(lambda text: change(text if kind is str else re.findall(r"[^,\s][^,]*", text.strip())))
        return line, lambda value: line.setText(value if kind is str else ", ".join(value))
    return None


def _spinner(name: str, info: FieldInfo) -> QDoubleSpinBox:
    low, high = (
        next((getattr(note, limit) for note in info.metadata if hasattr(note, limit)), default)
        for limit, default in (("ge", 0), ("le", 1e6))
    )
    is_fine = info.annotation is float and high - low <= 10
    step = 0.05 if is_fine else 100 if high - low > 2000 else 1
    unit = _UNITS.get(name.rpartition("_")[2], "")
    spinner = QDoubleSpinBox(decimals=2 * is_fine, minimum=low, maximum=high, singleStep=step)
    return having(spinner, suffix=f" {unit}".rstrip(), keyboardTracking=False)
