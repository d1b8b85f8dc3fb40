"""Lays the windows out, gives them the mouse, and paints a few of them in each frame."""

import math
from collections import defaultdict
from collections.abc import Sequence

from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud.canvas import CENTRE, Canvas, Point
from runactivity.viewer.hud.overlay import Overlay
from runactivity.viewer.hud.style import CORNER, GAP, GREY, HEADING, PADDING, STRONG, WHITE
from runactivity.viewer.hud.window import TITLE_BAR, Dock, Window

PAINTINGS_PER_S = 36.0  # Shared among the open windows, so that opening more costs a frame no more.
LEAST_DRAG = 4.0


class WindowManager:
    def __init__(self, overlay: Overlay, windows: Sequence[Window]) -> None:
        """Windows that share a dock are stacked in this order."""
        self._overlay, self._windows = overlay, windows
        self._stack = list(windows)  # The topmost last.
        self._credit = 0.0
        self._pointer: Point | None = None
        self._hovered: Window | None = None
        self._grabbed: tuple[Window, Point] | None = None
        self._has_dragged = False
        self._focus: int | None = None  # The top dialog's button that the keys are on.
        self._restack()

    @property
    def dialog(self) -> Window | None:
        return next((window for window in reversed(self._stack) if window.is_open and window.is_dialog), None)

    @property
    def has_pointer(self) -> bool:
        return self._hovered is not None or self._grabbed is not None

    def open(self, window: Window) -> None:
        window.is_open, window.age_s, self._focus = True, math.inf, None
        self._stack.remove(window)
        self._stack.append(window)
        self._restack()

    def toggle(self, window: Window) -> None:
        if window.is_open:
            window.close()
        else:
            self.open(window)

    def paint_all_again(self) -> None:
        for window in self._windows:
            window.age_s = math.inf

    def point_at(self, pixel: Point | None) -> None:
        before, pointer = self._pointer, pixel and (pixel[0] / self._overlay.scale, pixel[1] / self._overlay.scale)
        if pointer == before:
            return
        if self._grabbed and pointer and before:
            window, start = self._grabbed
            if not self._has_dragged and math.dist(pointer, before) < LEAST_DRAG:
                return
            window.drag(start, pointer[0] - before[0], pointer[1] - before[1])
            self._has_dragged = True
            self._lay_out()
        self._pointer, self._focus = pointer, None
        left, self._hovered = self._hovered, next(filter(self._is_under_pointer, reversed(self._stack)), None)
        for touched in (left, self._hovered):
            if touched and touched.hotspots:
                touched.age_s = max(touched.age_s, 4 * touched.refresh_s)

    def press(self) -> None:
        if (window := self._hovered) and (at := self._within(window)):
            self.open(window)
            self._grabbed, self._has_dragged = (window, at), False

    def release(self) -> None:
        if self._grabbed and not self._has_dragged:
            window, at = self._grabbed
            window.click(at)
            window.age_s = math.inf
        self._grabbed = None

    def other_click(self) -> None:
        if (window := self._hovered) and (at := self._within(window)):
            window.other_click(at)

    def turn_wheel(self, clicks: int) -> None:
        if (window := self._hovered) and (at := self._within(window)):
            window.turn_wheel(clicks, at)
            window.age_s = math.inf

    def move_focus(self, steps: int) -> None:
        if (dialog := self.dialog) and dialog.hotspots:
            self._focus, dialog.age_s = self._focused(dialog) + steps, math.inf

    def choose_focused(self) -> None:
        if (dialog := self.dialog) and (at := self._focused_point(dialog)):
            dialog.click(at)
            dialog.age_s, self._focus = math.inf, self._focus if dialog.is_open else None

    def update(self, snapshot: Snapshot, elapsed_s: float) -> None:
        has_moved = self._overlay.fit()
        if has_moved or elapsed_s == 0:
            self.paint_all_again()
        self._credit = min(self._credit + elapsed_s * PAINTINGS_PER_S, 1 + elapsed_s * PAINTINGS_PER_S)
        due, dialog = [], self.dialog
        for window in self._windows:
            is_covered = window.is_dialog and window is not dialog
            if window.is_open and not is_covered and (snapshot.player or not window.needs_player):
                window.age_s += elapsed_s
                if window.age_s >= window.refresh_s:
                    due.append(window)
            elif window.height:
                window.hide()
                window.age_s, has_moved = math.inf, True
                self._hovered = None if window is self._hovered else self._hovered
        for window in sorted(due, key=lambda window: -window.age_s / window.refresh_s):
            if self._credit >= 1 or window.age_s == math.inf:
                self._credit = max(self._credit - 1, 0.0)
                has_moved |= self._paint(window, snapshot)
        if has_moved:
            self._lay_out()

    def _paint(self, window: Window, snapshot: Snapshot) -> bool:
        """Returns whether its size has changed."""
        pointer = self._within(window) if window is self._hovered else None
        if window is self.dialog and (self._focus is not None or pointer is None):
            pointer = self._focused_point(window)
        size, canvas = (window.width, window.height), Canvas(self._overlay.glyphs, pointer)
        bottom = window.paint(canvas, TITLE_BAR + 4 if window.title else GAP, snapshot)
        window.age_s, window.height = 0.0, bottom and bottom + GAP + 2 * bool(window.title)
        if bottom and window.title:
            canvas.text(PADDING, TITLE_BAR / 2 + 2, window.title, WHITE, STRONG, most=window.inner - 20)
            is_lit = canvas.hotspot(window.width - 30, 0, 30, TITLE_BAR, window.close, "Close")
            canvas.text(window.width - 17, 15, "\N{MULTIPLICATION SIGN}", WHITE if is_lit else GREY, HEADING, CENTRE)
        if bottom and window.backing:
            canvas.box(0, 0, window.width, window.height, window.backing, CORNER)
            canvas.parts.insert(0, canvas.parts.pop())
        if window.is_dialog and canvas.hotspots and not window.hotspots:
            window.age_s = math.inf  # Only now is it known where the button is that Enter would work.
        window.hotspots = canvas.hotspots
        window.layer.fill(canvas.quads() if bottom else b"")
        return size != (window.width, window.height)

    def _lay_out(self) -> None:
        width, height = self._overlay.width, self._overlay.height
        used: dict[Dock, float] = defaultdict(lambda: GAP)
        for window in (window for window in self._windows if window.height):
            dock, spare = window.dock, width - window.width
            left = {"left": GAP, "right": spare - GAP}.get(dock, spare / 2)
            if window.dragged_to:
                left, top = window.dragged_to
            elif dock == "centre":
                top = 0.45 * (height - max(window.height, window.room))
            elif dock in ("left", "right") and used[dock] > GAP and used[dock] + window.height > height:
                left, top = left + (window.width + GAP) * (1 if dock == "left" else -1), height - window.height - GAP
            else:
                top = height - used[dock] - window.height if dock == "bottom" else used[dock]
                used[dock] += window.height + GAP
            window.place(max(min(left, spare), 0), max(min(top, height - window.height), 0))

    def _restack(self) -> None:
        """Dialogs lie over the other windows, and what takes no mouse lies over all."""
        self._stack.sort(key=lambda window: (window.backing is None, window.is_dialog))
        for order, window in enumerate(self._stack):
            window.raise_to(10 * (order + 1))

    def _within(self, window: Window) -> Point | None:
        return self._pointer and (self._pointer[0] - window.left, self._pointer[1] - window.top)

    def _is_under_pointer(self, window: Window) -> bool:
        at = self._within(window)
        return bool(at and window.backing and 0 <= at[0] < window.width and 0 <= at[1] < window.height)

    def _focused(self, dialog: Window) -> int:
        return dialog.first_button if self._focus is None else self._focus

    def _focused_point(self, dialog: Window) -> Point | None:
        if not dialog.hotspots:
            return None
        spot = dialog.hotspots[self._focused(dialog) % len(dialog.hotspots)]
        return spot.left + spot.width / 2, spot.top + spot.height / 2
