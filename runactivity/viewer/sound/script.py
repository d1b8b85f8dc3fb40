"""An .sms group made ready to play: rows for the kernels, and what each trigger does."""

import math
import re
from dataclasses import dataclass

import numpy as np

from runactivity.formats import sound_script as sms
from runactivity.formats.problems import Problems
from runactivity.formats.sound_script import Command, Conditions, Curve, Group, Stream, Trigger
from runactivity.simulator.physics.tables import TablePacker, pairs
from runactivity.viewer.sound import channels, records
from runactivity.viewer.sound.channels import Cause
from runactivity.viewer.sound.clip import Clip
from runactivity.viewer.sound.records import CAB, EARSHOT_M, FULL_WITHIN_M, MAX_VOLUME_CURVES, OUTSIDE, SEAT

_GAIN_AT_THE_EDGE = 0.025
_PASSING = re.compile(r"(\w+)_(inc|dec)_past")
_NOT_RAISED = Cause(channels.CLOCK, channels.NEVER)


@dataclass(frozen=True)
class LoadedStream:
    stream: Stream
    clips: list[list[Clip]]  # For each trigger, those of its files that could be read.


@dataclass(frozen=True, slots=True)
class Action:
    stream: int
    trigger: Trigger
    command: Command
    clips: list[Clip]
    siblings: range  # The triggers of its stream.

    @property
    def interval(self) -> tuple[float, float] | None:
        """The least and the most, in seconds or metres, until a repeating trigger fires again."""
        if self.trigger.kind == sms.TRAVELLED:
            low, high = self.trigger.distance_m
            return low, 2 * low if low == high else high
        return self.trigger.delay_s if self.trigger.kind == sms.RANDOM else None


class Script:
    def __init__(self, group: Group, streams: list[LoadedStream], events: dict[int, Cause], problems: Problems) -> None:
        self._problems, self._packer = problems, TablePacker()
        self.emitter = _emitter(group)
        self.streams = np.zeros(len(streams), records.STREAM)
        self.actions: list[Action] = []
        for index, loaded in enumerate(streams):
            self._add_stream(index, loaded)
        self.triggers = np.array([self._trigger(action, events) for action in self.actions], records.TRIGGER)
        self.intervals = [(index, span) for index, action in enumerate(self.actions) if (span := action.interval)]
        self.tables = self._packer.packed()
        self.is_silent = not any(action.clips for action in self.actions)

    def _add_stream(self, index: int, loaded: LoadedStream) -> None:
        stream, row = loaded.stream, self.streams[index]
        curves = list(filter(None, map(self._curve, stream.volume_curves[:MAX_VOLUME_CURVES])))
        row.volume, row.pitch, row.volume_curve_count = stream.volume, 1.0, len(curves)
        if stream.frequency_curve and (pitch_curve := self._curve(stream.frequency_curve)):
            curves.append(pitch_curve)
        row.curve_count, row.curves[: len(curves)] = len(curves), np.reshape(curves, (-1, 2))
        siblings = range(len(self.actions), len(self.actions) + len(stream.triggers))
        for trigger, clips in zip(stream.triggers, loaded.clips, strict=True):
            self.actions.append(Action(index, trigger, trigger.command or Command(), clips, siblings))

    def _curve(self, curve: Curve) -> tuple[int, int] | None:
        channel = channels.VARIABLES.get(curve.control.lower().removesuffix("controlled"))
        points = pairs(curve.points[1:])
        if channel is None or not points:
            self._problems.warn(curve.where, f"the curve '{curve.control}' has no points or is unknown; left out")
            return None
        # Two points at one x make a step.
        return channel, self._packer.add_curve([(x + 1e-9 * at, y) for at, (x, y) in enumerate(points)])

    def _trigger(self, action: Action, events: dict[int, Cause]) -> tuple[bool, bool, int, int, float, float]:
        channel, test, threshold = self._cause(action.trigger, events)
        is_passing = action.command.kind == sms.ONE_SHOT and test != channels.AT_ONCE
        return True, is_passing, channel, test, threshold, math.inf if channel == channels.DISTANCE else 0.0

    def _cause(self, trigger: Trigger, events: dict[int, Cause]) -> Cause:
        if trigger.kind == sms.INITIAL:
            return Cause(channels.CLOCK, channels.AT_ONCE)
        if trigger.kind in (sms.RANDOM, sms.TRAVELLED):
            return Cause(channels.CLOCK if trigger.kind == sms.RANDOM else channels.ODOMETER, channels.ELAPSES)
        if (event := trigger.event) is not None:
            return events.get(event, _NOT_RAISED)
        match = _PASSING.fullmatch((trigger.cause or "").lower())
        if match and match[1] in channels.VARIABLES and trigger.threshold is not None:
            return Cause(
                channels.VARIABLES[match[1]],
                channels.RISES_PAST if match[2] == "inc" else channels.FALLS_PAST,
                trigger.threshold,
            )
        self._problems.warn(trigger.where, f"the trigger '{trigger.cause or ''}' is not understood; left out")
        return _NOT_RAISED


def _cameras(conditions: Conditions) -> int:
    return OUTSIDE * conditions.outside + CAB * conditions.cab + SEAT * conditions.seat


def _emitter(group: Group) -> np.ndarray:
    rows = np.zeros(1, records.EMITTER)
    row = rows[0]
    row.alive = row.catching_up = True
    row.placed, row.volume = not (group.stereo or group.ignores_position), group.volume
    row.on_cameras, row.off_cameras = _cameras(group.activation), _cameras(group.deactivation)
    row.on_m, row.off_m = (
        min(end.distance_m or EARSHOT_M, EARSHOT_M) for end in (group.activation, group.deactivation)
    )
    row.roll_off = FULL_WITHIN_M * (1 / _GAIN_AT_THE_EDGE - 1) / max(row.off_m - FULL_WITHIN_M, 1.0)
    return rows
