"""Going back in time: from a copy of the state, the logged commands lead to any later tick."""

from collections import deque

from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator, State
from runactivity.simulator.state_tree import copy_tree

STEP_TICKS = 30 * TICKS_PER_S
REACH_TICKS = 600 * TICKS_PER_S
COPY_TICKS = 10 * TICKS_PER_S


class Rewinder:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._copies: deque[State] = deque([copy_tree(simulator.state)], REACH_TICKS // COPY_TICKS + 1)

    def note(self) -> None:
        """Once a second."""
        if self._simulator.state.recording.tick % COPY_TICKS == 0:
            self._copies.append(copy_tree(self._simulator.state))

    def rewind(self) -> bool:
        """Goes back one step, or as far as it can. False if that is no way at all."""
        simulator, present = self._simulator, self._simulator.state
        target = max(present.recording.tick - STEP_TICKS, self._copies[0].recording.tick)
        if target == present.recording.tick:
            return False
        while self._copies[-1].recording.tick > target:
            self._copies.pop()
        simulator.restore(copy_tree(self._copies[-1]))
        for tick, command in present.commands[len(simulator.state.commands) :]:
            if tick <= target:
                simulator.advance(tick - simulator.state.recording.tick)
                simulator.advance(0, [command])
        simulator.advance(target - simulator.state.recording.tick)
        return True
