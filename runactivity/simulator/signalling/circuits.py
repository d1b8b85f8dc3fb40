"""Track circuits and route locking: who stands in each section, and who holds it."""

from collections.abc import Iterable

from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.line import Line
from runactivity.simulator.signalling.state import SignallingState
from runactivity.simulator.train import Train


class Circuits:
    """Any number of trains may stand in a section, as in a siding, but only one holds it."""

    def __init__(self, railway: Railway, state: SignallingState) -> None:
        self._state, self._junctions = state, railway.sections.of_junction

    def others_in(self, sections: Iterable[int], train: Train) -> list[int]:
        occupants = self._state.occupants
        return [other for section in sections for other in occupants.get(section, ()) if other != train.id]

    def users_of(self, section: int) -> list[int]:
        holder = self._state.holders.get(section)
        return self._state.occupants.get(section, []) + ([] if holder is None else [holder])

    def occupy(self, train: Train, sections: list[int]) -> None:
        state, before = self._state, train.authority.occupied
        for section in dict.fromkeys(before):
            if section not in sections:
                state.occupants[section].remove(train.id)
                if not state.occupants[section]:
                    del state.occupants[section]
                state.section_changed(section)
        for section in dict.fromkeys(sections):
            if section not in before:
                state.occupants.setdefault(section, []).append(train.id)
                state.section_changed(section)
        train.authority.occupied = sections

    def hold(self, train: Train, line: Line, cells: range) -> None:
        """Takes those that nobody else holds, and sets their switches unless a train stands on them."""
        state = self._state
        for cell in cells:
            section = line.sections[cell]
            if state.holders.setdefault(section, train.id) == train.id:
                train.authority.held[section] = line.lanes[cell]
                state.section_changed(section)
                if (points := line.points.get(cell)) and section not in state.occupants:
                    self.throw(points.junction, points.leg)

    def release(self, train: Train, keeping: Iterable[int] = ()) -> None:
        for section in sorted(train.authority.held.keys() - keeping):
            del train.authority.held[section], self._state.holders[section]
            self._state.section_changed(section)

    def throw(self, junction: int, leg: int) -> None:
        self._state.switches[junction] = leg
        self._state.section_changed(self._junctions[junction])
