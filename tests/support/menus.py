"""The menu, for pytest-qt."""

import numpy as np

from menu.children import Photographer
from menu.window import MenuWindow

PATIENCE_MS = 240_000


def open_menu(qtbot, monkeypatch, previews=False):
    """It takes no photographs, and starts no game: `started` holds what it would have run."""
    monkeypatch.setattr(Photographer, "ask", lambda *_: None)
    if not previews:
        monkeypatch.setattr("menu.children.Previews.ask", lambda *_: None)
    window = MenuWindow()
    window.started = []
    window.hub.game.run = lambda _, *arguments: window.started.append(list(arguments))
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
    settle(qtbot, window)
    return window


def settle(qtbot, window):
    qtbot.waitUntil(lambda: not window.hub.is_busy, timeout=PATIENCE_MS)


def titles(cards):
    return [card.title for card in cards.cards]


def pick(cards, title):
    cards.setCurrentRow(titles(cards).index(title))


def start_is_lit(screen):
    """On a virtual screen: whether there is a large green button near the bottom."""
    red, green, _ = np.asarray(screen.picture().crop((0, 630, 1280, 690)), int).reshape(-1, 3).T
    return (green - red > 60).sum() > 3000
