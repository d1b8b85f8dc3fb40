"""What one signal can see: the signals ahead of it and behind, its block, and the train that it is for."""

from collections.abc import Iterator
from functools import cache

from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.line import Line
from runactivity.simulator.signalling.signals import Signal
from runactivity.simulator.signalling.state import Block, Request, SignallingState
from runactivity.simulator.track.graph import Step
from runactivity.simulator.train import Train

MOST_SWITCHES_FOLLOWED = 50


class Lookout:
    """With no train, a signal sees only as far as the next junction. With one, it sees along that train's route.

    It notes all that it is asked about, so that the signal's scripts run again when any of that changes.
    """

    def __init__(self, railway: Railway, state: SignallingState, trains: dict[int, Train]) -> None:
        self.railway, self.state, self._trains = railway, state, trains
        self._plain_ahead = cache(self._find_plain_ahead)
        self.clock_s = 0.0

    def stand_at(self, signal: Signal) -> None:
        self.signal = signal
        self.request: Request | None = self.state.requests.get(signal.number)

    def train_of(self, request: Request) -> Train:
        return self._trains[request.train]

    def line_of(self, request: Request) -> Line:
        train = self.train_of(request)
        return self.railway.line(train.way, train.authority.direction)

    def read(self, signal: Signal) -> Signal:
        self.state.watchers.setdefault(signal.number, set()).add(self.signal.number)
        return signal

    def keep_looking(self) -> None:
        """For what changes all the time, such as a train's distance."""
        self.state.due_next_beat.add(self.signal.number)

    def ahead(self, function: int) -> Iterator[Signal]:
        return (signal for signal in self.all_ahead() if function in signal.by_function)

    def all_ahead(self) -> list[Signal]:
        if (request := self.request) is None:
            return self._plain_ahead(self.signal)[0]
        line, set_to_m = self.line_of(request), max(self.train_of(request).authority.end_m, request.end_m)
        return [signal for _, signal in line.signals_between(request.at_m, line.plain_end_m(set_to_m))]

    def opposing(self, function: int) -> Iterator[Signal]:
        """Those that face the other way, going back over the track that is set for the train."""
        if request := self.request:
            train = self.train_of(request)
            line = self.railway.line(train.way, -train.authority.direction)
            for _, signal in line.signals_between(-request.at_m, line.plain_end_m(-train.rear_m)):
                if function in signal.by_function:
                    yield signal

    def block(self) -> Block:
        request = self.request
        if request and self.signal.is_normal:
            return request.block
        if request is None:
            _, lanes, meets_junction = self._plain_ahead(self.signal)
            if meets_junction and self.signal.is_normal:
                return Block.JN_OBSTRUCTED
            return max([*map(self._lane_state, lanes), Block.JN_OBSTRUCTED if meets_junction else Block.CLEAR])
        line, end_m = self.line_of(request), self.train_of(request).authority.end_m
        return max(
            self._lane_state(line.lanes[cell], request.train)
            if line.is_plain(cell) or line.bounds_m[cell] < end_m
            else Block.JN_OBSTRUCTED
            for cell in line.cells(request.at_m, line.block_end_m(request.at_m))
        )

    def leads_to(self, node: int) -> bool:
        if request := self.request:
            return self.line_of(request).node_ends_m.get(node, request.at_m) > request.at_m
        graph = self.railway.graph
        step = None if self.signal.is_normal else Step(self.signal.place.node, self.signal.forward)
        for _ in range(MOST_SWITCHES_FOLLOWED):
            if step is None or step.node == node:
                return step is not None
            if ahead := graph.junction_ahead(step):
                self._watch_section(self.railway.sections.of_junction[ahead[0]])
            step = graph.step_after(step, self.state.switches)
        return False

    def next_facing_leg(self) -> int:
        graph, step = self.railway.graph, Step(self.signal.place.node, self.signal.forward)
        for _ in range(MOST_SWITCHES_FOLLOWED):
            choices, ahead = graph.choices_after(step), graph.junction_ahead(step)
            if ahead and len(choices) > 1:
                self._watch_section(self.railway.sections.of_junction[ahead[0]])
                return int(self.state.switches[ahead[0]])
            step = choices[0] if choices else step
        return 0

    def _lane_state(self, lane: int, own_train: int | None = None) -> Block:
        section = lane >> 1
        self._watch_section(section)
        if any(train != own_train for train in self.state.occupants.get(section, ())):
            return Block.OCCUPIED
        holder = self.state.holders.get(section)
        opposed = holder is not None and self._trains[holder].authority.held[section] != lane
        return Block.JN_OBSTRUCTED if opposed else Block.CLEAR

    def _watch_section(self, section: int) -> None:
        self.state.watchers.setdefault(~section, set()).add(self.signal.number)

    def _find_plain_ahead(self, signal: Signal) -> tuple[list[Signal], list[int], bool]:
        """The signals before the next junction, the lanes of the block so far, and whether the block goes on."""
        railway, (node, at_m), sign = self.railway, signal.place, 1 if signal.forward else -1
        pieces = [
            (piece.section, near_m)
            for piece in railway.sections.pieces[node][::sign]
            for near_m, far_m in [sorted((piece.start_m * sign, piece.end_m * sign))]
            if far_m > at_m * sign
        ]
        diamond_m = next((near_m for section, near_m in pieces if railway.sections.is_diamond(section)), None)
        signals = [
            other
            for other in railway.signals.on_node[node][::sign]
            if other.forward == signal.forward and at_m * sign < other.place.distance_m * sign
            if diamond_m is None or other.place.distance_m * sign <= diamond_m
        ]
        end_m = next((other.place.distance_m * sign for other in signals if other.is_normal), None)
        sections = [section for section, near_m in pieces if end_m is None or near_m < end_m - 0.001]
        plain = [section for section in sections if section >= railway.sections.first_plain]
        return signals, [2 * section + signal.forward for section in plain], end_m is None and plain != sections
