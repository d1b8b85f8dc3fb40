"""What the window shows until the railway can be seen."""

from runactivity.viewer.display import Display
from runactivity.viewer.hud.canvas import CENTRE, Canvas
from runactivity.viewer.hud.overlay import Layer, Overlay
from runactivity.viewer.hud.style import AMBER, FIGURE, GREY


class Closed(Exception):
    """The user closed the window while it was loading."""


class LoadingScreen:
    def __init__(self, display: Display, overlay: Overlay) -> None:
        self._display, self._overlay, self._layer = display, overlay, Layer(overlay.windows)

    def show(self, title: str, stage: str, share: float) -> None:
        self._overlay.fit()
        canvas, width, height = Canvas(self._overlay.glyphs), self._overlay.width, self._overlay.height
        canvas.text(width / 2, height / 2 - 45, title, face=FIGURE, align=CENTRE, most=0.9 * width)
        canvas.bar(0.3 * width, height / 2, 0.4 * width, share, AMBER, 6)
        canvas.text(width / 2, height / 2 + 30, stage, GREY, align=CENTRE)
        self._layer.place(0, 0, width, height)
        self._layer.fill(canvas.quads())
        self._overlay.send()
        self._display.draw()
        if self._display.is_closed:
            raise Closed

    def close(self) -> None:
        self._layer.fill(b"")
