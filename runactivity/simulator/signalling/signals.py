"""A route's signals as its files describe them: heads of known types, grouped by mast and direction."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from runactivity.content.signalling import SignalFiles
from runactivity.formats.problems import Problems
from runactivity.formats.signal_config import FEATURES, FUNCTIONS, Aspect, SignalShape, SignalType, has_flag
from runactivity.formats.signal_objects import Mast
from runactivity.formats.signal_script import Script
from runactivity.formats.track_items import SignalHead
from runactivity.simulator.track.graph import Place, TrackGraph

NORMAL, INFO, SPEED = (FUNCTIONS.index(name) for name in ("NORMAL", "INFO", "SPEED"))
NO_FUNCTION = -1
EVERYTHING = -1  # As a mask.
INSIDE_NODE_M = 0.2  # A signal on the very joint would belong to neither side.


@dataclass(frozen=True, slots=True)
class Meaning:
    """What one aspect of one type of head tells a driver."""

    draw_state: int = -1
    speed_mps: float = math.inf
    resets_speed: bool = False
    needs_caution: bool = False

    @property
    def posted_mps(self) -> float | None:
        """On a speed signal: 0 goes back to the last post's limit, and None changes nothing."""
        return 0.0 if self.resets_speed else None if self.speed_mps == math.inf else self.speed_mps


@dataclass(frozen=True, slots=True, eq=False)
class HeadType:
    function: int
    meanings: dict[int, Meaning]  # By aspect.
    script: Script | None = None
    subtype: int = -1
    clear_ahead: int | None = None
    counts_signals: bool = False  # Toward `clear_ahead`; otherwise heads are counted.
    approach: tuple[int, int] = (-1, -1)  # Metres, and metres a second.

    def meaning(self, aspect: int) -> Meaning:
        return self.meanings.get(aspect, _UNLISTED)


_UNLISTED, _UNKNOWN_TYPE = Meaning(), HeadType(NO_FUNCTION, {})


@dataclass(frozen=True, slots=True)
class Head:
    item: int
    type: HeadType
    linked_node: int | None


@dataclass(frozen=True, eq=False)
class Signal:
    number: int
    place: Place
    forward: bool
    heads: tuple[Head, ...]  # The NORMAL ones first.
    features: int  # A mask, as is the next.
    fitted: int

    @cached_property
    def by_function(self) -> dict[int, list[Head]]:
        heads = defaultdict(list)
        for head in self.heads:
            heads[head.type.function].append(head)
        return dict(heads)

    @cached_property
    def is_normal(self) -> bool:
        return NORMAL in self.by_function

    @cached_property
    def clear_ahead(self) -> int:
        counts = [
            head.type.clear_ahead for head in self.by_function.get(NORMAL, ()) if head.type.clear_ahead is not None
        ]
        return max(counts, default=1)


class Signals:
    def __init__(self, graph: TrackGraph, files: SignalFiles, problems: Problems) -> None:
        self._graph, self.files, self._problems = graph, files, problems
        self.config = config = files.config
        self.functions = list(dict.fromkeys([*FUNCTIONS, *(named.name.upper() for named in config.functions)]))
        self.subtypes = [named.name.upper() for named in config.subtypes]
        self.types = {kind.name.upper(): self._head_type(kind) for kind in reversed(config.types)}
        self._shapes = {shape.file.upper(): shape for shape in reversed(config.shapes)}
        self._masts = self._masts_by_item()
        self.all = [self._signal(number, heads) for number, heads in enumerate(self._group_heads())]
        self.on_node: dict[int, list[Signal]] = {}
        for signal in sorted(self.all, key=lambda signal: signal.place):
            self.on_node.setdefault(signal.place.node, []).append(signal)

    def _head_type(self, kind: SignalType) -> HeadType:
        draw_states = {state.name.upper(): state.index for state in reversed(kind.draw_states)}
        meanings = {
            int(aspect): Meaning(
                draw_states.get(listed.draw_state.upper(), -1),
                listed.speed_mps if listed.speed_mps > 0 else math.inf,
                has_flag(listed.flags, "OR_SPEEDRESET"),
                Aspect.STOP < aspect <= Aspect.RESTRICTING and not has_flag(listed.flags, "OR_NOSPEEDREDUCTION"),
            )
            for listed in reversed(kind.aspects)
            if (aspect := Aspect.__members__.get(listed.aspect.upper())) is not None
        }
        function, subtype, control = kind.function.upper(), (kind.subtype or "").upper(), kind.approach_control
        return HeadType(
            self.functions.index(function) if function in self.functions else INFO,
            meanings,
            self.files.scripts.get((kind.script or kind.name).upper()),
            self.subtypes.index(subtype) if subtype in self.subtypes else -1,
            kind.clear_ahead[0].count if kind.clear_ahead else None,
            self.files.is_for_open_rails or len(kind.clear_ahead) > 1,
            (round(control.distance_m), round(control.speed_mps)) if control else (-1, -1),
        )

    def _masts_by_item(self) -> dict[int, Mast]:
        known, masts = {head.item for head in self._graph.database.items.signal_heads}, dict[int, Mast]()
        for mast in self.files.objects.masts:
            if strangers := mast.heads.keys() - known:
                message = f"track item {min(strangers)} is not a signal in the .tdb; ignoring this mast"
                self._problems.warn(mast.where, message)
                continue
            if mast.shape.upper() not in self._shapes:
                self._problems.warn(mast.where, f"sigcfg.dat has no signal shape {mast.shape}; it has no features")
            masts |= dict.fromkeys(mast.heads, mast)
        return masts

    def _group_heads(self) -> list[list[SignalHead]]:
        """Heads that face one way on one track are a signal if they share a mast or a place."""
        items = self._graph.database.items
        groups: list[list[SignalHead]] = []
        by_tie: dict[tuple[int, bool, Mast | float], list[SignalHead]] = {}
        for head in items.signal_heads:
            place, mast = round(float(items.distance_m[head.item]), 2), self._masts.get(head.item)
            ties = [(int(items.node[head.item]), head.forward, tie) for tie in (mast or place, place)]
            group = by_tie.get(ties[0]) or by_tie.get(ties[1]) or []
            groups += [] if group else [group]
            group.append(head)
            by_tie |= dict.fromkeys(ties, group)
        return groups

    def _signal(self, number: int, listed: list[SignalHead]) -> Signal:
        items, first = self._graph.database.items, listed[0]
        node = int(items.node[first.item])
        length_m = self._graph.length_m[node]
        margin_m = min(INSIDE_NODE_M, length_m / 3)
        place = Place(node, min(max(float(items.distance_m[first.item]), margin_m), length_m - margin_m))
        heads = sorted((self._head(head) for head in listed), key=lambda head: head.type.function != NORMAL)
        for head in listed:
            self._check_mast(head)
        if (mast := self._masts.get(first.item)) is None:
            return Signal(number, place, first.forward, tuple(heads), EVERYTHING, EVERYTHING)
        features = _features(self._shapes.get(mast.shape.upper(), SignalShape()), mast.fitted, mast.heads[first.item])
        return Signal(number, place, first.forward, tuple(heads), features, mast.fitted)

    def _check_mast(self, head: SignalHead) -> None:
        if (mast := self._masts.get(head.item)) is None:
            message = f"signal item {head.item} is on no mast in the world files; it works unseen"
            self._problems.warn(self._graph.database.where_item(head.item), message)
        elif shape := self._shapes.get(mast.shape.upper()):
            listed = next((part.type_name for part in shape.sub_objects if part.index == mast.heads[head.item]), None)
            if (listed or "").upper() != head.type_name.upper():
                theirs = f"a {listed}" if listed else "no head"
                message = (
                    f"sigcfg.dat gives {mast.shape} {theirs} where the .tdb has a {head.type_name}; using the .tdb's"
                )
                self._problems.warn(mast.where, message)

    def _head(self, head: SignalHead) -> Head:
        kind, linked_node = self.types.get(head.type_name.upper(), _UNKNOWN_TYPE), None
        if kind is _UNKNOWN_TYPE:
            message = f"sigcfg.dat has no signal type {head.type_name}; the head stays dark and stops no train"
            self._problems.warn(self._graph.database.where_item(head.item), message)
        if head.link and (leg := self._graph.leg_of(*head.link)):
            linked_node = leg.node
        elif head.link:
            message = f"signal item {head.item} is linked to node {head.link[0]}, which is no switch; ignoring the link"
            self._problems.warn(self._graph.database.where_item(head.item), message)
        return Head(head.item, kind, linked_node)


def _features(shape: SignalShape, fitted: int, head_part: int) -> int:
    """Those of the fitted parts that face the same way as this head."""
    backward = {part.index for part in shape.sub_objects if has_flag(part.flags, "BACK_FACING")}
    kinds = {
        FEATURES.get(part.kind.upper())
        for part in shape.sub_objects
        if part.index >= 0 and fitted >> part.index & 1 and (part.index in backward) == (head_part in backward)
    }
    return sum(1 << kind for kind in kinds if kind)
