"""What every window is, and the lists and tables that many of them hold."""

from collections.abc import Sequence
from typing import Literal

from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud.canvas import LEFT, RIGHT, Canvas, Hotspot, Point
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.overlay import Layer
from runactivity.viewer.hud.style import BACKING, DIM, FAINT, GREY, PADDING, ROW, SMALL, STRONG, WHITE, Colour

Dock = Literal["left", "top", "right", "bottom", "centre"]
TITLE_BAR = 28.0
_LETTER = 6.9  # About how wide one is.
_LONGEST_CELL = 36


class Window:
    title = ""  # A window that has one can be closed with the mouse.
    dock: Dock = "left"
    width = 240.0
    backing: Colour | None = BACKING  # With none, the mouse passes through it.
    room = 0.0  # In the centre it is placed as if it were this high, so that its top stays still.
    refresh_s = 0.25
    needs_player = True  # If so, it may take the snapshot's first train for the player's.
    is_dialog = False  # Esc closes it, and the arrow keys and Enter work its buttons.
    first_button = 0  # The one that Enter works until the arrows choose another. The last is the one that closes.
    pauses = False

    def __init__(self, desk: Desk) -> None:
        self.desk, self.layer = desk, Layer(desk.overlay.windows)
        self.is_open = False
        self.left = self.top = self.height = 0.0
        self.dragged_to: Point | None = None
        self.hotspots: list[Hotspot] = []
        self.age_s = 0.0  # Since it was painted.
        self.scroll = 0

    @property
    def inner(self) -> float:
        return self.width - 2 * PADDING

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        """Returns where its content ends, or 0 if it has none."""
        raise NotImplementedError

    def close(self) -> None:
        self.is_open = False

    def place(self, left: float, top: float) -> None:
        self.left, self.top = left, top
        self.layer.place(left, top, self.width, self.height)

    def raise_to(self, order: int) -> None:
        self.layer.raise_to(order)

    def hide(self) -> None:
        self.height, self.hotspots = 0.0, []
        self.layer.fill(b"")

    def turn_wheel(self, clicks: int, at: Point) -> None:
        self.scroll -= 3 * clicks

    def drag(self, start: Point, across: float, down: float) -> None:
        """`start` is where in it the button went down."""
        self.dragged_to = self.left + across, self.top + down

    def click(self, at: Point) -> None:
        if spot := next((spot for spot in reversed(self.hotspots) if spot.holds(*at)), None):
            spot.action()

    def other_click(self, at: Point) -> None:
        """With the right button."""

    def visible(self, canvas: Canvas, top: float, count: int, most: int, row: float = ROW) -> range:
        """Which of `count` rows show, as the wheel has scrolled them."""
        self.scroll = min(max(self.scroll, 0), max(count - most, 0))
        if count > most:
            height = most * row
            canvas.box(self.width - 7, top, 3, height, FAINT, 1.5)
            canvas.box(self.width - 7, top + height * self.scroll / count, 3, height * most / count, GREY, 1.5)
        return range(self.scroll, min(self.scroll + most, count))

    def table(
        self,
        canvas: Canvas,
        top: float,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        colours: Sequence[Colour] = (),
    ) -> float:
        """A heading that begins with a space is over a column set to the right. Returns where the table ends."""
        columns = list(zip(headings, *rows, strict=True))
        letters = [min(max(map(len, column)), _LONGEST_CELL) + 2 for column in columns]
        stretch = min((self.inner + 2 * _LETTER) / sum(letters), 2.5 * _LETTER)
        canvas.box(PADDING, top + ROW - 1, self.inner, 1, DIM)
        left = PADDING
        for (heading, *cells), count in zip(columns, letters, strict=True):
            width = count * stretch - 2 * _LETTER
            x, align = (left + width, RIGHT) if heading.startswith(" ") else (left, LEFT)
            canvas.text(x, top + ROW / 2 - 1, heading.strip(), GREY, SMALL, align, width + 10)
            for line, cell in enumerate(cells):
                colour = colours[line] if colours else WHITE
                canvas.text(x, top + 2 + (line + 1.5) * ROW, cell, colour, SMALL, align, width + 10)
            left += count * stretch
        return top + 2 + (len(rows) + 1) * ROW

    def long_table(
        self,
        canvas: Canvas,
        top: float,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        colours: Sequence[Colour],
        most: int,
    ) -> float:
        shown = self.visible(canvas, top + ROW + 2, len(rows), most)
        return self.table(canvas, top, headings, rows[shown.start : shown.stop], colours[shown.start :])

    def long_text(self, canvas: Canvas, top: float, text: str, most: int) -> float:
        lines = canvas.wrap(self.desk.bindings.with_keys(text), self.inner - 4)
        for index in self.visible(canvas, top, len(lines), most):
            canvas.text(PADDING, top + ROW / 2, lines[index], most=self.inner)
            top += ROW
        return top

    def pair(self, canvas: Canvas, top: float, label: str, value: str, colour: Colour = WHITE) -> float:
        canvas.text(PADDING, top + ROW / 2, label, GREY)
        canvas.text(self.width - PADDING, top + ROW / 2, value, colour, align=RIGHT)
        return top + ROW

    def heading(self, canvas: Canvas, top: float, text: str) -> float:
        canvas.text(PADDING, top + ROW / 2, text, WHITE, STRONG, most=self.inner)
        return top + ROW + 2

    def rule(self, canvas: Canvas, top: float) -> float:
        canvas.box(PADDING, top + 3, self.inner, 1, FAINT)
        return top + 7
