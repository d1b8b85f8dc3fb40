"""Colours, light or dark as the system is, and the signal that is Highball's emblem."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

ICON_FILE = Path(__file__).with_name("highball.svg")


class Colours(NamedTuple):
    page: str
    card: str
    line: str
    text: str
    faint: str
    accent: str
    on_accent: str
    chosen: str
    warning: str
    fault: str
    bar: str = "#10251f"
    on_bar: str = "#f2efe4"
    brass: str = "#f0b840"


LIGHT = Colours(
    "#eeece5", "#ffffff", "#d5d2c8", "#1d2421", "#5f6964", "#14724d", "#ffffff", "#d9ecdf", "#8a5200", "#b3261e"
)
DARK = Colours(
    "#141817", "#1f2523", "#38413e", "#e9ebe7", "#9ba7a1", "#46c08a", "#06130d", "#264035", "#f0b840", "#ff8a80"
)
_current = LIGHT
_STYLE = """
#bar {{ background: {bar}; }}
#bar QLabel {{ color: {on_bar}; }}
#bar QPushButton {{ color: {on_bar}; background: none; border: none; border-bottom: 3px solid {bar}; border-radius: 0;
    padding: 15px 16px 12px; font-weight: bold; }}
#bar QPushButton:checked {{ color: {brass}; border-color: {brass}; }}
#bar QPushButton:hover, #bar QPushButton:focus {{ background: #1e3c32; }}
#card, QListWidget, QTableWidget, QTreeWidget {{ background: {card}; border: 1px solid {line}; border-radius: 8px; }}
QListWidget:focus, QTableWidget:focus, QTreeWidget:focus {{ border-color: {accent}; }}
QPlainTextEdit, QScrollArea, QScrollArea > QWidget > QWidget#form {{ background: transparent; border: none; }}
QLineEdit#field {{ background: {card}; border: 1px solid {line}; border-radius: 6px; padding: 6px 8px; }}
QLineEdit#field:focus {{ border-color: {accent}; }}
QPushButton {{ background: {card}; border: 1px solid {line}; border-radius: 6px; padding: 7px 14px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; background: {chosen}; }}
QPushButton#primary {{ background: {accent}; color: {on_accent}; border: 2px solid {accent}; font-weight: bold;
    padding: 10px 36px; }}
QPushButton#primary:hover, QPushButton#primary:focus {{ border-color: {brass}; }}
QPushButton:disabled, QPushButton#primary:disabled {{ color: {faint}; background: {page}; border-color: {line}; }}
QCheckBox::indicator {{ width: 16px; height: 16px; border: 1px solid {faint}; border-radius: 4px; }}
QCheckBox::indicator:checked {{ background: {accent}; border-color: {accent}; image: url("{tick}"); }}
QCheckBox:focus {{ background: {chosen}; }}
QTabWidget::pane {{ border: none; }}
QTabBar::tab {{ color: {faint}; padding: 7px 10px; margin-bottom: 6px; border-bottom: 2px solid {line}; }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent}; }}
QTabBar::tab:focus {{ background: {chosen}; }}
QHeaderView {{ background: transparent; }}
QHeaderView::section {{ background: transparent; color: {faint}; border: none; border-bottom: 1px solid {line};
    padding: 5px; }}
QScrollBar:vertical {{ background: transparent; width: 10px; margin: 4px 2px; }}
QScrollBar::handle:vertical {{ background: {line}; border-radius: 3px; min-height: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page {{ height: 0;
    background: none; }}
QProgressBar {{ background: {line}; border: none; border-radius: 4px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 4px; }}
#faint, #heading {{ color: {faint}; }}
#warning {{ color: {warning}; }}
#fault {{ color: {fault}; }}
#figure {{ color: {accent}; }}
"""


def colours() -> Colours:
    return _current


def follow_system(application: QApplication) -> None:
    def update(scheme: Qt.ColorScheme) -> None:
        apply_colours(application, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)

    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(ICON_FILE)))
    application.styleHints().colorSchemeChanged.connect(update)
    update(application.styleHints().colorScheme())


def apply_colours(application: QApplication, chosen: Colours) -> None:
    global _current
    _current, role = chosen, QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.page))
    for colour, roles in (
        (chosen.card, (role.Base, role.AlternateBase)),
        (chosen.text, (role.Text, role.WindowText, role.ButtonText)),
        (chosen.faint, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Accent)),
        (chosen.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    application.setPalette(palette)
    application.setStyleSheet(_STYLE.format(**chosen._asdict(), tick=ICON_FILE.with_name("tick.svg").as_posix()))
