"""Decides what each signal shows, by running its heads' scripts until nothing changes any more."""

from collections.abc import Collection
from functools import lru_cache

from runactivity.formats.signal_config import FEATURES, Aspect
from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.functions import FUNCTIONS, ScriptFunctions
from runactivity.simulator.signalling.lookout import Lookout
from runactivity.simulator.signalling.programs import Compiler, Program
from runactivity.simulator.signalling.signals import NO_FUNCTION, NORMAL, Head, HeadType, Meaning, Signal
from runactivity.simulator.signalling.state import Block, SignallingState
from runactivity.simulator.train import Train

MOST_PASSES = 20  # Scripts that never settle go on where they left off a second later.


def state_at_rest(railway: Railway, failed_items: Collection[int] = ()) -> SignallingState:
    """With no train anywhere and the switches in their default positions."""
    items = len(railway.graph.database.items.node)
    state = SignallingState(railway.graph.default_switches.copy(), [int(Aspect.STOP)] * items, [-1] * items)
    state.failed = {at.number for at in railway.signals.all if any(head.item in failed_items for head in at.heads)}
    state.due.update(range(len(railway.signals.all)))
    Aspects(railway, state, {}).settle(0.0)
    return state


@lru_cache(maxsize=2)
def compile_scripts(railway: Railway) -> dict[HeadType, Program]:
    """For every type that has a script which can run."""
    signals = railway.signals
    constants = (
        {f"SIGASP_{aspect.name}": int(aspect) for aspect in Aspect}
        | {f"BLOCK_{block.name}": int(block) for block in Block}
        | {f"SIGFN_{name}": number for number, name in enumerate(signals.functions)}
        | {f"SIGFEAT_{name}": number for name, number in FEATURES.items()}
        | {f"ORSUBTYPE_{name}": number for number, name in enumerate(signals.subtypes)}
    )
    programs = {}
    for kind in signals.types.values():
        if kind.script and kind.script.body is not None:
            own = dict(zip(("APPROACH_CONTROL_REQ_POSITION", "APPROACH_CONTROL_REQ_SPEED"), kind.approach, strict=True))
            programs[kind] = Compiler(kind.script, constants | own, FUNCTIONS, railway.problems).program(
                kind.script.body
            )
    return programs


class Aspects:
    def __init__(self, railway: Railway, state: SignallingState, trains: dict[int, Train]) -> None:
        self._state, self._signals, self._programs = state, railway.signals.all, compile_scripts(railway)
        self._lookout = Lookout(railway, state, trains)
        self._functions = ScriptFunctions(self._lookout)

    def settle(self, clock_s: float) -> None:
        state, self._lookout.clock_s = self._state, clock_s
        state.due |= state.due_next_beat
        state.due_next_beat.clear()
        for _ in range(MOST_PASSES):
            if not state.due:
                break
            for number in sorted(state.due):
                self.run(self._signals[number], clock_s)

    def run(self, signal: Signal, clock_s: float) -> None:
        state, self._lookout.clock_s = self._state, clock_s
        state.due.discard(signal.number)
        self._lookout.stand_at(signal)
        if request := self._lookout.request:
            request.awaits_approach = False
        is_held = state.is_held(signal.number)
        for head in signal.heads:
            shown = _showing(head, min(head.type.meanings, default=0)) if is_held else self._decide(head)
            if shown != (state.aspects[head.item], state.draw_states[head.item]):
                state.aspects[head.item], state.draw_states[head.item] = shown
                state.signal_changed(signal.number)

    def meaning(self, signal: Signal, function: int = NORMAL) -> Meaning:
        """Trains obey the least restrictive head."""
        head = max(signal.by_function[function], key=lambda head: self._state.aspects[head.item])
        return head.type.meaning(self._state.aspects[head.item])

    def shown(self, signal: Signal) -> int:
        """Scripts may leave any number as a state. Below the lowest aspect is danger too."""
        highest = max([self._state.aspects[head.item] for head in signal.by_function[NORMAL]])
        return min(max(highest, 0), len(Aspect) - 1)

    def _decide(self, head: Head) -> tuple[int, int]:
        kind, lookout = head.type, self._lookout
        if program := self._programs.get(kind):
            variables = {"STATE": self._state.aspects[head.item], "DRAW_STATE": self._state.draw_states[head.item]}
            self._functions.head = head
            program(self._functions, variables)
            shown = variables["STATE"], variables["DRAW_STATE"]
        else:
            clears = kind.script is None and kind.function != NO_FUNCTION and lookout.block() == Block.CLEAR
            shown = _showing(head, (max if clears else min)(kind.meanings, default=0))
        request = lookout.request
        if request and kind.function == NORMAL and lookout.train_of(request).authority.mode == "manual":
            lowest = min((aspect for aspect in kind.meanings if aspect > Aspect.STOP), default=shown[0])
            return _showing(head, lowest) if shown[0] > lowest else shown
        return shown


def _showing(head: Head, aspect: int) -> tuple[int, int]:
    return aspect, head.type.meaning(aspect).draw_state
