"""Sounds that belong to no place: the weather, the game's messages and an activity's events."""

import numpy as np

from runactivity.formats import sound_script as sms
from runactivity.formats.sound_script import Command, Conditions, Group, Stream, Trigger, WaveName
from runactivity.simulator.activity.view import SoundCue
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.sound.channels import MESSAGE_CHANNELS, VARIABLE_1
from runactivity.viewer.sound.library import Library
from runactivity.viewer.sound.records import EVERYWHERE, GROUND
from runactivity.viewer.sound.script import Script
from runactivity.viewer.sound.stage import Emitter, Stage

LEAVE_TO_DEPART, DERAILED = 60, 20
_ANSWERS = {"granted": 61, "refused": 62}
_DAYLIGHT_H = range(5, 20)
_STEADY_FALL = 0.4  # Rain or snow as heavy as this is at its full level.
_CUE_REACH_M = 500.0
_CUES_AT_ONCE = 8


class AmbientSounds:
    def __init__(self, simulator: Simulator, stage: Stage, library: Library) -> None:
        self._stage, self._library, self._scenario = stage, library, simulator.scenario
        route = simulator.route_file
        self._supply_files = {"water": route.water_sound, "coal": route.coal_sound, "diesel": route.diesel_sound}
        self._emitters: dict[str, Emitter] = {}
        self._weather: object = None
        self._last: Snapshot | None = None
        self._waiting_cues: list[SoundCue] = []
        self._cues: list[Emitter] = []

    def update(self, snapshot: Snapshot) -> None:
        self._follow_weather(snapshot)
        last, self._last = self._last or snapshot, snapshot
        if messages := self._keep("messages", "ingame.sms", "ingame", "message"):
            for event in _messages(last, snapshot):
                self._stage.emitters["values"][messages.row, MESSAGE_CHANNELS[event]] += 1
        if snapshot.activity is not last.activity or snapshot.activity.refilling:
            self._follow_supply(snapshot.activity.refilling)
        if len(cues := snapshot.activity.sounds) > len(last.activity.sounds):
            self._waiting_cues += cues[len(last.activity.sounds) :]
        if self._waiting_cues:
            self._play_cue(self._waiting_cues[0])

    def _keep(self, role: str, name: str, stand_in: str, kind: str) -> Emitter | None:
        """The one emitter in that role, playing that file. None until the loader has read it."""
        script, emitter = self._library.ask(self._library.for_route, name, stand_in, kind), self._emitters.get(role)
        if script is None:
            return None
        if emitter is None or emitter.script is not script:
            if emitter:
                self._stage.remove(emitter)
            emitter = self._emitters[role] = self._stage.add(script, EVERYWHERE)
        return emitter

    def _follow_weather(self, snapshot: Snapshot) -> None:
        weather, is_day = snapshot.weather, int(snapshot.clock_s // 3600) % 24 in _DAYLIGHT_H
        if (weather, is_day) == self._weather:
            return
        stems = [f"{weather.kind.name.lower()}_{side}" for side in ("in", "ex")]
        emitters = [self._keep(stem[-2:], f"{stem}.sms", stem, "place") for stem in stems]
        strength = min(weather.precipitation / _STEADY_FALL, 1.0) ** 0.5 or 1.0
        for emitter in filter(None, emitters):
            self._stage.emitters["volume"][emitter.row] = emitter.script.emitter["volume"][0] * strength
            self._stage.set_value(emitter, VARIABLE_1, is_day)
        self._weather = (weather, is_day) if all(emitters) else None

    def _follow_supply(self, flowing: str) -> None:
        name = next((name for supply, name in self._supply_files.items() if supply in flowing), "")
        emitter = self._keep("supply", name, "supply", "supply") if flowing else self._emitters.get("supply")
        if emitter:
            self._stage.set_value(emitter, VARIABLE_1, bool(flowing))

    def _play_cue(self, cue: SoundCue) -> None:
        if script := self._library.ask(self._load_cue, cue.file, cue.heard):
            del self._waiting_cues[0]
            if len(self._cues) == _CUES_AT_ONCE:
                self._stage.remove(self._cues.pop(0))
            if cue.heard == "at" and cue.position:
                self._cues.append(self._stage.add(script, GROUND, muffled=True, position=np.array(cue.position)))
            else:
                self._cues.append(self._stage.add(script, EVERYWHERE))

    def _load_cue(self, name: str, heard: str) -> Script:
        cab, seat, outside = heard != "passenger", heard != "cab", heard in ("everywhere", "at")
        on = Conditions(cab=cab, seat=seat, outside=outside, distance_m=_CUE_REACH_M)
        off = Conditions(cab=not cab, seat=not seat, outside=not outside, distance_m=_CUE_REACH_M)
        trigger = Trigger(kind=sms.INITIAL, command=Command(kind=sms.ONE_SHOT, files=[WaveName(name=name)]))
        group = Group(activation=on, deactivation=off, stereo=heard != "at", streams=[Stream(triggers=[trigger])])
        return self._library.for_group(group, self._scenario.route.folder / "SOUND" / name)


def _messages(last: Snapshot, now: Snapshot) -> list[int]:
    events = []
    has_guard = not last.next_call or last.next_call.has_guard
    if has_guard and last.leave_at_s is not None and last.clock_s < last.leave_at_s <= now.clock_s:
        events.append(LEAVE_TO_DEPART)
    if now.is_wrecked and not last.is_wrecked:
        events.append(DERAILED)
    if now.notice and now.notice.answer and now.notice != last.notice and now.tick >= last.tick:
        events.append(_ANSWERS[now.notice.answer])
    return events
