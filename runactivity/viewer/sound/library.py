"""Reads scripts and waves on the loader's thread, with built-in ones in place of any that are missing."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from runactivity.content.built_in import sound_install
from runactivity.content.installs import RouteFolder
from runactivity.content.rolling_stock import VehicleType
from runactivity.content.sounds import (
    Position,
    built_in_sound_name,
    find_route_sound,
    find_vehicle_sound,
    find_wave,
    vehicle_sound_name,
)
from runactivity.formats import sound_script as sms
from runactivity.formats.problems import NOWHERE, Problems, UnusableFile, Where
from runactivity.formats.sound_script import Group, Stream, Trigger, read_sound_script
from runactivity.formats.wave import read_wave
from runactivity.viewer.processes.loader import Job
from runactivity.viewer.sound.channels import EVENTS
from runactivity.viewer.sound.clip import Clip
from runactivity.viewer.sound.engine import SoundEngine
from runactivity.viewer.sound.script import LoadedStream, Script

T = TypeVar("T")
MAX_LOADED_BYTES = 1024 * 2**20


class Library:
    def __init__(self, engine: SoundEngine, route: RouteFolder, detail: int, problems: Problems) -> None:
        self._engine, self._route, self._detail, self._problems = engine, route, detail, problems
        self._asked: dict[tuple[Any, ...], float] = {}
        self._answers: dict[tuple[Any, ...], Any] = {}
        self._scripts: dict[tuple[Path | None, str, str], Script] = {}
        self._clips: dict[tuple[Path, bool, bool], Clip | None] = {}
        self._loaded_bytes = 0

    def ask(self, load: Callable[..., T], *arguments: Hashable, away_m: float = 0.0) -> T | None:
        """Never waits: None until the loader has called `load`, which it does once."""
        key = (load, *arguments)
        if key not in self._answers:
            self._asked[key] = away_m
        return self._answers.get(key)

    def jobs(self) -> list[Job]:
        return [(away_m, partial(self._answer, key)) for key, away_m in self._asked.copy().items()]

    def for_vehicle(self, vehicle: VehicleType, position: Position) -> Script:
        name = vehicle_sound_name(vehicle.file, position)
        path = find_vehicle_sound(vehicle, self._route.installs, name)
        if name and not path:
            self._problems.warn(vehicle.path, f"the sound {name} is missing; using the built-in one")
        return self._script(path, built_in_sound_name(vehicle.file, position), "vehicle")

    def for_route(self, name: str, stand_in: str, kind: str, named_at: Where = NOWHERE) -> Script:
        """`kind` says how its events are numbered. With no stand-in, what is missing is silent."""
        path = find_route_sound(self._route, name)
        if not path and named_at is not NOWHERE:
            self._problems.warn(named_at, f"the sound {name} is missing; left out")
        return self._script(path, stand_in, kind)

    def for_group(self, group: Group, named_in: Path) -> Script:
        return Script(group, self._load(group, named_in, group.stereo), {}, self._problems)

    def _answer(self, key: tuple[Any, ...]) -> None:
        if key not in self._answers:
            self._answers[key] = key[0](*key[1:])
        del self._asked[key]

    def _script(self, path: Path | None, stand_in: str, kind: str) -> Script:
        if (path, stand_in, kind) not in self._scripts:
            self._scripts[path, stand_in, kind] = self._make_script(path, stand_in, kind)
        return self._scripts[path, stand_in, kind]

    def _make_script(self, path: Path | None, stand_in: str, kind: str) -> Script:
        group = self._read(path, self._detail) if path else None
        streams = self._load(group, path, group.stereo) if path and group else []
        named = {role for loaded in streams for role in _roles(loaded.stream)}
        heard = {
            trigger.event
            for loaded in streams
            for trigger, clips in zip(loaded.stream.triggers, loaded.clips, strict=True)
            if clips
        }
        if stand_in and (group is None or named - heard):
            if path and not heard:
                return self._script(None, stand_in, kind)
            spare_path = sound_install() / f"SOUND/{stand_in}.sms"
            spare = self._read(spare_path, sms.FULL_DETAIL) or Group()
            wanted = [stream for stream in spare.streams if not group or _roles(stream) & (named - heard)]
            streams += self._load(Group(streams=wanted), spare_path, stereo=False)
            group = group or spare
        return Script(group or Group(), streams, EVENTS[kind], self._problems)

    def _read(self, path: Path, detail: int) -> Group | None:
        try:
            return read_sound_script(path, self._problems, detail)
        except UnusableFile as error:
            self._problems.add(error.problem)
            return None

    def _load(self, group: Group, script: Path, stereo: bool) -> list[LoadedStream]:
        return [
            LoadedStream(stream, [self._clips_of(trigger, script, stereo) for trigger in stream.triggers])
            for stream in group.streams
        ]

    def _clips_of(self, trigger: Trigger, script: Path, stereo: bool) -> list[Clip]:
        clips, marked = [], bool(trigger.command and trigger.command.kind == sms.MARKED_LOOP)
        for file in trigger.files:
            path = find_wave(script, (self._route.folder, *self._route.installs), file.name)
            if path is None:
                self._problems.warn(
                    script if file.where is NOWHERE else file.where, f"{file.name} is missing; left out"
                )
            elif clip := self._clip(path, stereo, marked):
                clips.append(clip)
        return clips

    def _clip(self, path: Path, stereo: bool, marked: bool) -> Clip | None:
        key = path, stereo, marked
        if key not in self._clips:
            self._clips[key] = None
            try:
                if self._loaded_bytes > MAX_LOADED_BYTES:
                    raise UnusableFile(path, f"would take the sounds past the limit of {MAX_LOADED_BYTES >> 20} MB")
                wave = read_wave(path, self._problems)
                self._loaded_bytes += wave.samples.nbytes
                self._clips[key] = Clip(self._engine, wave, stereo, marked)
            except UnusableFile as error:
                self._problems.add(error.problem)
        return self._clips[key]


def _roles(stream: Stream) -> set[int | None]:
    """The events at which it plays a file. None stands for all the sounds of running."""
    return {trigger.event for trigger in stream.triggers if trigger.files}
