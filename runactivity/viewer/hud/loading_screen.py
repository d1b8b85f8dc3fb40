"""What the window shows until the railway can be seen."""

from runactivity.viewer.display import Display
from runactivity.viewer.hud.overlay import AMBER, GREY, HEIGHT, Overlay, Panel, rectangle

_BAR_SHARE, _BAR_HEIGHT = 0.5, 8.0


class Closed(Exception):
    """The user closed the window while it was loading."""


class LoadingScreen:
    def __init__(self, display: Display, overlay: Overlay) -> None:
        self._display, self._overlay = display, overlay
        self._title, self._stage = Panel(overlay, (0.5, 0.4), 30, wrap=1000), Panel(overlay, (0.5, 0.6), 16, (GREY,))
        self._track, self._bar = rectangle(overlay.root, (1, 1, 1, 0.15)), rectangle(overlay.root, AMBER)

    def show(self, title: str, stage: str, share: float) -> None:
        self._overlay.fit()
        self._title.show(title)
        self._stage.show(stage)
        for bar, filled in ((self._track, 1.0), (self._bar, max(share, 0.001))):
            bar.set_pos(self._overlay.width * (1 - _BAR_SHARE) / 2, -0.52 * HEIGHT, 0)
            bar.set_scale(self._overlay.width * _BAR_SHARE * filled, _BAR_HEIGHT, 1)
        self._display.draw()
        if self._display.is_closed:
            raise Closed

    def close(self) -> None:
        for node in (self._title.node, self._stage.node, self._track, self._bar):
            node.remove_node()
