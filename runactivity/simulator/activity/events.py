"""Fires an activity's events and applies their outcomes."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from runactivity.formats.coordinates import world_positions
from runactivity.formats.events import Event, EventId
from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.activity.state import ActivityState
from runactivity.simulator.activity.triggers import Situation, Trigger
from runactivity.simulator.activity.view import Message, SoundCue, WorkOrder
from runactivity.simulator.activity.weather import Conditions, ramped, ramps_of
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.railway import Railway
from runactivity.simulator.train import Train

_TASKS = {
    "pickupwagons": "Pick up",
    "dropoffwagonsatlocation": "Set out",
    "assembletrain": "Make up a train of",
    "assembletrainatlocation": "Make up a train of",
}


class Events:
    def __init__(self, events: Sequence[Event], railway: Railway) -> None:
        self._triggers = [Trigger(event, railway) for event in events]
        self._rows = {event.id: row for row, event in reversed(list(enumerate(events)))}
        self._work_order = cache(self._new_work_order)
        self._jobs = [row for row, event in enumerate(events) if event.kind in _TASKS]
        self.successes = [event for event in events if event.succeeds]
        self.watched_controls = {event.control.control for event in events if event.control}

    def fire(self, state: ActivityState, now: Situation, recording: Recording, weather: Conditions) -> Iterator[Event]:
        """Yields those that fire for the first time. None fires while a message that does not pause is showing."""
        for row, trigger in enumerate(self._triggers):
            if recording.tick < state.quiet_until_tick:
                return
            if not self._is_live(state, row):
                continue
            if not trigger.holds(now):
                state.still_true.discard(row)
            elif row not in state.still_true:
                if trigger.event.reversible:
                    state.still_true.add(row)
                if row not in state.fired:
                    state.fired[row] = recording.tick
                    self._change_levels(state, trigger.event)
                    _apply(trigger.event, state, now.player, recording, weather)
                    yield trigger.event
                _show(trigger.event, state, recording.tick)

    def may_change_in_time(self, state: ActivityState, tick: int, has_traffic: bool) -> bool:
        """Whether the mere passing of time, or of other trains, may still bring the end nearer."""
        live = (trigger.event for row, trigger in enumerate(self._triggers) if self._is_live(state, row))
        return tick < state.quiet_until_tick or any(
            (event.kind == "time" or (has_traffic and event.fired_by))
            and (event.succeeds or event.failure or event.activates or event.raises)
            for event in live
            if not event.reversible
        )

    def awaited(self, state: ActivityState) -> str:
        """What a person must do next for the activity to go on."""
        for row in self._jobs:
            if self._is_live(state, row) and row not in state.fired:
                order = self._work_order(row, False)
                return f"{order.task} {', '.join(order.vehicles)}{f' in {order.place}' * bool(order.place)}."
        return "".join(f"The event '{event.name or event.id}' has yet to happen." for event in self.successes[:1])

    def work_orders(self, state: ActivityState) -> tuple[WorkOrder, ...]:
        return tuple(self._work_order(row, row in state.fired) for row in self._jobs)

    def closing_remarks(self, state: ActivityState) -> list[str]:
        events = (trigger.event for trigger in self._triggers)
        texts = (e.text_if_fired if row in state.fired else e.text_if_not_fired for row, e in enumerate(events))
        return [text for text in texts if text.strip()]

    def _is_live(self, state: ActivityState, row: int) -> bool:
        event = self._triggers[row].event
        return state.levels.get(row, event.level) > 0 and (event.reversible or row not in state.fired)

    def _change_levels(self, state: ActivityState, event: Event) -> None:
        for row in self._rows_of(event.activates):
            state.levels[row] = 1
        for row in self._rows_of(event.restores):
            state.levels.pop(row, None)
        for targets, step in ((event.lowers, -1), (event.raises, 1)):
            for row in self._rows_of(targets):
                state.levels[row] = state.levels.get(row, self._triggers[row].event.level) + step

    def _rows_of(self, targets: list[EventId]) -> list[int]:
        return [self._rows[target.id] for target in targets if target.id in self._rows]

    def _new_work_order(self, row: int, done: bool) -> WorkOrder:
        trigger = self._triggers[row]
        labels = [f"{wagon.uid >> 16} - {wagon.uid & 0xFFFF}" for wagon in trigger.event.wagons]
        if len(remarks := trigger.event.wagon_remarks) == len(labels):
            labels = [
                f"{remark.text} ({label})" if remark.text else label
                for remark, label in zip(remarks, labels, strict=True)
            ]
        return WorkOrder(_TASKS[trigger.event.kind], tuple(labels), trigger.siding.name if trigger.siding else "", done)


def _apply(event: Event, state: ActivityState, player: Train | None, recording: Recording, weather: Conditions) -> None:
    if cue := _sound_cue(event, player, recording.tick):
        state.sounds += (cue,)
    if change := event.weather or event.older_weather:
        state.ramps |= ramps_of(change, ramped(weather, state.ramps, recording.clock_s), recording.clock_s)
    if event.failure:
        recording.end("failed", event.failure.text or "The activity has failed.")
    elif event.succeeds:
        recording.end("completed", "The activity is complete.")


def _show(event: Event, state: ActivityState, tick: int) -> None:
    pauses = event.continue_s < 0 or event.succeeds or event.failure
    if event.message.strip() and (pauses or event.continue_s):
        state.messages += (Message(tick, event.name, event.message, None if pauses else event.continue_s),)
        state.quiet_until_tick = tick + (0 if pauses else event.continue_s * TICKS_PER_S)


def _sound_cue(event: Event, player: Train | None, tick: int) -> SoundCue | None:
    if (sound := event.sound or event.older_sound) is None:
        return None
    match sound.kind.lower():
        case "cab":
            return SoundCue(tick, sound.name, "cab")
        case "pass":
            return SoundCue(tick, sound.name, "passenger")
        case "ground" if player:
            place = player.way.points_at(player.state.bodies["position_m"][[player.spec.lead]])[0][0]
        case "location" if event.sound_place:
            place = world_positions(np.array(event.sound_place, float))
        case _:
            return SoundCue(tick, sound.name, "everywhere")
    return SoundCue(tick, sound.name, "at", tuple(place.tolist()))
