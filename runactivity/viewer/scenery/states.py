"""What scenery follows: signals' aspects, closed crossings, switches, turntables and the supply points in use."""

import numpy as np

from runactivity.jit import Floats
from runactivity.simulator.activity.supplies import REACH_M
from runactivity.simulator.snapshot import Snapshot

MOST_PICKUPS = 256


class States:
    """All that scenery follows, in one array. The first is always 1, and the second always -1."""

    ALWAYS, NEVER = 0, 1

    def __init__(self, item_count: int, node_count: int, snapshot: Snapshot) -> None:
        self._item_count = item_count
        self._crossings, self._switches = 2 + item_count, 2 + 2 * item_count
        self._bridges = self._switches + node_count
        # By the tile and UiD of each moving table: its state, and the name of the part that moves.
        tables = enumerate(snapshot.activity.tables, self._bridges)
        self.bridges = {(*table.tile, table.uid): (state, table.animation) for state, table in tables}
        self._first_pickup = self._bridges + len(snapshot.activity.tables)
        self._pickups: dict[tuple[float, float], int] = {}
        self._refilling = ""
        self.values = np.zeros(self._first_pickup + MOST_PICKUPS)
        self.values[:2] = 1, -1
        self._shown: object = None

    def head(self, item: int) -> int:
        return 2 + item if 0 <= item < self._item_count else self.NEVER

    def crossing(self, item: int) -> int:
        return self._crossings + item if 0 <= item < self._item_count else self.NEVER

    def switch(self, node: int) -> int:
        return self._switches + node

    def pickup(self, position: Floats) -> int:
        """Only tiles say where these are, so each is given a state when it is first built."""
        state = self._pickups.setdefault((position[0], position[2]), self._first_pickup + len(self._pickups))
        return state if state < len(self.values) else self.NEVER

    def follow(self, snapshot: Snapshot) -> None:
        view, values = snapshot.signalling, self.values
        if view is not self._shown:
            self._shown = view
            values[2 : self._crossings], values[self._switches : self._bridges] = view.draw_states, view.switches
            values[self._crossings : self._switches] = 0
            values[[self._crossings + item for item in view.closed_crossings]] = 1
        for state, table in enumerate(snapshot.activity.tables, self._bridges):
            values[state] = table.share
        if snapshot.activity.refilling or self._refilling:
            self._follow_pickups(snapshot)

    def _follow_pickups(self, snapshot: Snapshot) -> None:
        self._refilling, self.values[self._first_pickup :] = snapshot.activity.refilling, 0
        if self._refilling and (train := snapshot.player):
            middles = train.way.points_at(train.state.bodies["position_m"])[0][:, ::2]
            reaches_m = train.spec.bodies["length_m"] / 2 + REACH_M
            for place, state in list(self._pickups.items())[:MOST_PICKUPS]:
                self.values[state] = (np.hypot(*(middles - place).T) <= reaches_m).any()
