"""Every emitter that is playing, in tables that the kernels go through once a frame."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from runactivity.formats import sound_script as sms
from runactivity.jit import Floats, Ints, Records
from runactivity.viewer.sound import records
from runactivity.viewer.sound.hearing import CAUGHT_UP, ENDED, HAPPENINGS_PER_STEP, choose, listen
from runactivity.viewer.sound.player import StreamPlayer
from runactivity.viewer.sound.script import Action, Script
from runactivity.viewer.sound.voices import Voices

_SHORTEST_INTERVAL = 0.05


@dataclass(eq=False, slots=True)
class Emitter:
    """Its rows go to the next emitter of the same script, once it has been removed."""

    script: Script
    row: int
    first_stream: int
    first_trigger: int
    turns: dict[int, int] = field(default_factory=dict)  # By trigger: how often it has chosen a file.


def _with_room(table: Records, rows: int) -> Records:
    if rows <= len(table):
        return table
    grown = np.zeros(2 * rows, table.dtype)
    grown.view(np.uint8)[: table.nbytes] = table.view(np.uint8)
    return grown


def _copy_in(table: Records, first: int, rows: Records) -> None:
    # numpy copies records a field at a time, which is many times slower.
    table[first : first + len(rows)].view(np.uint8)[:] = rows.view(np.uint8)


class Stage:
    def __init__(self, voices: Voices) -> None:
        self.listener = np.zeros(1, records.LISTENER)
        self.emitters = np.zeros(256, records.EMITTER)
        self._streams, self._triggers = np.zeros(2048, records.STREAM), np.zeros(4096, records.TRIGGER)
        self._tables: Floats = np.zeros(0)
        self._first_tables: dict[Script, int] = {}
        self._emitter_count = 0
        self._players: list[StreamPlayer] = []  # By stream row.
        self._owners: list[Emitter] = []  # By trigger row.
        self._unused: dict[Script, list[Emitter]] = defaultdict(list)
        self._voices = voices
        self._happenings = np.zeros((HAPPENINGS_PER_STEP + sms.MAX_STREAMS * 2 + sms.MAX_TRIGGERS * 2, 2), np.int64)
        self._loudest, self._ordered = np.zeros(voices.count), np.zeros(2 * voices.count, np.int64)

    def add(self, script: Script, home: int, muffled: bool = False, position: Floats | None = None) -> Emitter:
        emitter = self._unused[script].pop() if self._unused[script] else self._make_room(script)
        first_stream, end_stream = emitter.first_stream, emitter.first_stream + len(script.streams)
        _copy_in(self.emitters, emitter.row, script.emitter)
        _copy_in(self._streams, first_stream, script.streams)
        _copy_in(self._triggers, emitter.first_trigger, script.triggers)
        row = self.emitters[emitter.row]
        row["home"], row["muffled"], row["first_table"] = home, muffled, self._first_tables[script]
        row["first_stream"], row["end_stream"] = first_stream, end_stream
        row["first_trigger"], row["end_trigger"] = emitter.first_trigger, emitter.first_trigger + len(script.triggers)
        if position is not None:
            row["position"] = position
        self._players[first_stream:end_stream] = [StreamPlayer(self._voices) for _ in range(first_stream, end_stream)]
        for index, interval in script.intervals:
            self._wind_up(emitter.first_trigger + index, interval)
        return emitter

    def remove(self, emitter: Emitter) -> None:
        row = self.emitters[emitter.row]
        row["alive"] = row["on"] = row["was_on"] = False
        for player in self._players[emitter.first_stream : row["end_stream"]]:
            player.lose_voice()
        emitter.turns.clear()
        self._unused[emitter.script].append(emitter)

    def set_value(self, emitter: Emitter, channel: int, value: float) -> None:
        self.emitters["values"][emitter.row, channel] = value

    def step(self, elapsed_s: float) -> None:
        emitters, streams = self.emitters[: self._emitter_count], self._streams
        self._voices.advance(elapsed_s)
        count = listen(self.listener, emitters, streams, self._triggers, elapsed_s, self._happenings)
        for what, row in self._happenings[:count].tolist():
            if what == ENDED:
                self._players[row].go_on(streams[row])
            else:
                self._fire(row, long_since=what == CAUGHT_UP)
        self._loudest.fill(0.0)
        count, peak = choose(emitters, streams, self._tables, self._loudest, self._ordered)
        self._voices.make_room_for(peak, elapsed_s)
        if count:
            self._carry_out(self._ordered[:count])

    def _carry_out(self, rows: Ints) -> None:
        newcomers = []
        for row, order in zip(rows.tolist(), self._streams["sent"][rows].tolist(), strict=True):
            player = self._players[row]
            if not order[0]:
                player.lose_voice()
            elif player.is_voiced():
                player.adjust(order)
            else:
                newcomers.append((row, order))
        for row, order in newcomers:
            self._players[row].find_voice(self._streams[row], order)

    def _make_room(self, script: Script) -> Emitter:
        emitter = Emitter(script, self._emitter_count, len(self._players), len(self._owners))
        self._emitter_count += 1
        self._owners += [emitter] * len(script.triggers)
        self.emitters = _with_room(self.emitters, self._emitter_count)
        self._streams = _with_room(self._streams, emitter.first_stream + len(script.streams))
        self._triggers = _with_room(self._triggers, len(self._owners))
        if script not in self._first_tables:
            self._first_tables[script] = len(self._tables)
            self._tables = np.concatenate([self._tables, script.tables])
        return emitter

    def _wind_up(self, row: int, interval: tuple[float, float]) -> None:
        self._triggers["threshold"][row] = max(random.uniform(*interval), _SHORTEST_INTERVAL)

    def _fire(self, row: int, long_since: bool) -> None:
        emitter = self._owners[row]
        index = row - emitter.first_trigger
        action = emitter.script.actions[index]
        stream_row, kind, argument = emitter.first_stream + action.stream, action.command.kind, action.command.argument
        player, stream = self._players[stream_row], self._streams[stream_row]
        if interval := action.interval:
            self._wind_up(row, interval)
            stream["volume"] = random.uniform(*action.trigger.volumes)
        if action.clips:
            clip = action.clips[self._turn(emitter, index, action)]
            if kind == sms.ONE_SHOT:
                player.play_once(stream, clip)
            else:
                player.loop(stream, clip, long_since)
        elif kind in (sms.RELEASE, sms.RELEASE_WITH_JUMP):
            player.release(stream, kind == sms.RELEASE_WITH_JUMP, long_since)
        elif kind == sms.SET_VOLUME and argument is not None:
            stream["volume"] = max(argument, 0.0)
        elif kind in (sms.ENABLE, sms.DISABLE) and argument and 1 <= argument <= len(action.siblings):
            self._triggers["enabled"][emitter.first_trigger + action.siblings[int(argument) - 1]] = kind == sms.ENABLE

    @staticmethod
    def _turn(emitter: Emitter, index: int, action: Action) -> int:
        if action.command.selection.lower() == "randomselection":
            return random.randrange(len(action.clips))
        emitter.turns[index] = emitter.turns.get(index, -1) + 1
        return emitter.turns[index] % len(action.clips)
