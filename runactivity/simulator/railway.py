"""All that was read from files, and never changes."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from runactivity.content.rolling_stock import RollingStock
from runactivity.formats.problems import Problems
from runactivity.jit import Records
from runactivity.simulator.signalling.line import Line
from runactivity.simulator.signalling.sections import Sections
from runactivity.simulator.signalling.signals import Signals
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.lineside import Lineside
from runactivity.simulator.track.way import Way


@dataclass(frozen=True, eq=False)
class Railway:
    graph: TrackGraph
    lineside: Lineside
    signals: Signals
    sections: Sections
    stock: RollingStock
    rules: Records
    speed_limit_mps: float
    problems: Problems
    _lines: WeakKeyDictionary[Way, dict[int, Line]] = field(default_factory=WeakKeyDictionary)

    def line(self, way: Way, direction: int) -> Line:
        try:
            return self._lines[way][direction]
        except KeyError:
            line = Line(way, direction, self.sections, self.signals, self.lineside)
            self._lines.setdefault(way, {})[direction] = line
            return line
