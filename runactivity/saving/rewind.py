"""Going back in time: from a copy of the state, the logged commands lead to any later tick."""

from collections.abc import Callable
from dataclasses import dataclass

from runactivity.formats.problems import UnusableFile
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator, State
from runactivity.simulator.state_tree import copy_tree

STEP_TICKS = 30 * TICKS_PER_S
REACH_TICKS = 600 * TICKS_PER_S
COPY_TICKS = 10 * TICKS_PER_S
SAVED_COPY_TICKS = 200 * TICKS_PER_S


@dataclass(frozen=True)
class StoredState:
    """A copy as a save holds it. It is rebuilt only if a rewind comes to it."""

    text: bytes
    rebuild: Callable[[Simulator], State]


Copies = dict[int, State | StoredState]  # By tick, in order.


class Rewinder:
    def __init__(self, simulator: Simulator, earlier: Copies) -> None:
        self._simulator = simulator
        self._copies = earlier | {simulator.state.recording.tick: copy_tree(simulator.state)}

    def note(self) -> None:
        """Once a second."""
        if (tick := self._simulator.state.recording.tick) % COPY_TICKS == 0:
            self._copies[tick] = copy_tree(self._simulator.state)
            self._keep(self._copy_for(tick - REACH_TICKS), tick)

    def worth_saving(self) -> Copies:
        """Few, but enough to go back as far after a resume, and no step takes long."""
        first, now = min(self._copies), self._simulator.state.recording.tick
        kept = (tick for tick in self._copies if tick < now and (tick == first or tick % SAVED_COPY_TICKS == 0))
        return {tick: self._copies[tick] for tick in kept}

    def rewind(self) -> bool:
        """Goes back one step, or as far as it can. False if that is no way at all."""
        simulator, present = self._simulator, self._simulator.state
        target = max(present.recording.tick - STEP_TICKS, min(self._copies))
        if target == present.recording.tick:
            return False
        copy = self._copies[from_tick := self._copy_for(target)]
        try:
            state = copy.rebuild(simulator) if isinstance(copy, StoredState) else copy_tree(copy)
        except UnusableFile:  # It had a train whose files have changed since.
            self._keep(from_tick + 1, present.recording.tick)
            return self.rewind()
        self._keep(0, target)
        simulator.restore(state)
        for tick, command in present.commands[len(state.commands) :]:
            if tick <= target:
                simulator.advance(tick - state.recording.tick)
                simulator.advance(0, [command])
        simulator.advance(target - state.recording.tick)
        return True

    def _copy_for(self, target: int) -> int:
        return max((tick for tick in self._copies if tick <= target), default=min(self._copies))

    def _keep(self, first: int, last: int) -> None:
        self._copies = {tick: copy for tick, copy in self._copies.items() if first <= tick <= last}
