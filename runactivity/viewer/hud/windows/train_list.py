"""The train list (Alt+F9): watch any train, or take it over."""

from functools import partial

from runactivity.simulator.commands import TakeTrain
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.viewer.hud.canvas import RIGHT, Canvas
from runactivity.viewer.hud.names import full_name
from runactivity.viewer.hud.style import AMBER, FAINT, GREY, LIT, PADDING, SMALL, WHITE
from runactivity.viewer.hud.window import Window

ROW, MOST_ROWS = 20.0, 12


class TrainList(Window):
    title, dock, width, refresh_s, needs_player = "Trains", "left", 236.0, 1.0, False

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        trains = sorted(snapshot.trains, key=lambda train: (train.kind != "player", train.kind == "static", train.name))
        followed = self.desk.cameras.train
        for index in self.visible(canvas, top, len(trains), MOST_ROWS, ROW):
            train = trains[index]
            is_followed = followed is not None and train.id == followed.id
            is_lit = canvas.hotspot(6, top, self.width - 16, ROW, partial(self._choose, train, is_followed), train.name)
            if is_lit or is_followed:
                canvas.box(6, top, self.width - 16, ROW, LIT if is_lit else FAINT, 4)
            speed_mps, is_own = abs(train.state.whole["speed_mps"].item()), train.kind == "player"
            doing = self.desk.units.speed(speed_mps) if speed_mps > 0.1 else "at rest"
            canvas.text(
                PADDING, top + ROW / 2, full_name(train, 25), AMBER if is_own else WHITE, SMALL, most=self.inner - 52
            )
            canvas.text(self.width - PADDING - 2, top + ROW / 2, doing, GREY, SMALL, RIGHT)
            top += ROW
        hint = "Click to watch, and again to drive" if trains else "No train is running yet"
        canvas.text(PADDING, top + 12, hint, GREY, SMALL)
        return top + 18

    def _choose(self, train: TrainView, is_followed: bool) -> None:
        if is_followed and train.kind != "player":
            self.desk.send(TakeTrain(train.name))
        else:
            self.desk.cameras.follow(train.id)
