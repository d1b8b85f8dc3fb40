"""All that is heard."""

import sys
from functools import partial

from runactivity.compiling import load_kernels
from runactivity.content.sounds import find_route_sound
from runactivity.formats.problems import UnusableFile
from runactivity.formats.track_types import TrackType, read_track_types
from runactivity.jit import Floats
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.sound.ambient_sounds import AmbientSounds
from runactivity.viewer.sound.engine import NoSoundDevice, NoSoundLibrary, SoundEngine
from runactivity.viewer.sound.library import Library
from runactivity.viewer.sound.lineside_sounds import LinesideSounds
from runactivity.viewer.sound.stage import Stage
from runactivity.viewer.sound.track_sounds import TrackSounds
from runactivity.viewer.sound.train_sounds import TrainSounds
from runactivity.viewer.sound.voices import Voices


class Sounding:
    """The parts that exist only if there is a device. The loader makes them ready; the render thread plays them."""

    def __init__(self, engine: SoundEngine, simulator: Simulator, track_types: list[TrackType]) -> None:
        settings = simulator.settings
        self.voices = Voices(engine, settings.sound_voices, settings.volume)
        self._stage = stage = Stage(self.voices)
        self._library = library = Library(engine, simulator.scenario.route, settings.sound_detail, simulator.problems)
        track = TrackSounds(simulator.railway.graph, simulator.route_file, track_types, library)
        self._trains = TrainSounds(stage, library, track, settings.sound_let_in)
        self._lineside = LinesideSounds(simulator, stage, library, track)
        self._ambient = AmbientSounds(simulator, stage, library)
        self._is_ready = self._is_paused = False

    def jobs(self, eye: Floats, snapshot: Snapshot) -> list[Job]:
        if not self._is_ready:
            return [(0.0, partial(self._prepare, snapshot))]
        return self._library.jobs() + self._lineside.jobs(eye)

    def update(self, frame: Frame) -> None:
        if (frame.speed == 0) != self._is_paused:
            self._is_paused = frame.speed == 0
            self.voices.set_paused(self._is_paused)
        if self._is_ready and not self._is_paused:
            self._trains.update(frame)
            self._lineside.update(frame)
            self._ambient.update(frame.snapshot)
            self.voices.engine.face(frame.view.forward.tolist(), frame.view.up.tolist())
            self._stage.step(frame.elapsed_s)

    def _prepare(self, snapshot: Snapshot) -> None:
        load_kernels("runactivity.viewer.sound")
        self._trains.prepare(snapshot)
        self._lineside.prepare(snapshot)
        self._is_ready = True


class Soundscape:
    def __init__(self, simulator: Simulator, loader: LoaderProcess, wanted: bool) -> None:
        self._simulator = simulator
        self._sounding: Sounding | None = None
        try:
            self._engine = SoundEngine() if wanted else None
        except (NoSoundDevice, NoSoundLibrary):
            self._engine = None
            print("Sound cannot be started, so the game will be silent.", file=sys.stderr)

    def read_track_types(self) -> None:
        """With these known, sound can begin."""
        route, problems = self._simulator.scenario.route, self._simulator.problems
        path, track_types = route.find("ttype.dat"), []
        try:
            track_types = read_track_types(path, problems) if path else []
        except UnusableFile as error:
            problems.add(error.problem)
        for name in (name for kind in track_types for name in (kind.inside_sound, kind.outside_sound)):
            if path and not find_route_sound(route, name):
                problems.warn(path, f"the track sound {name} is missing; using the built-in one")
        if self._engine:
            self._sounding = Sounding(self._engine, self._simulator, track_types)

    def jobs(self, eye: Floats, snapshot: Snapshot) -> list[Job]:
        return self._sounding.jobs(eye, snapshot) if self._sounding else []

    def update(self, frame: Frame) -> None:
        if self._sounding:
            self._sounding.update(frame)

    def set_volume(self, volume: float) -> None:
        if self._sounding:
            self._sounding.voices.volume = volume

    def close(self) -> None:
        if self._engine:
            self._engine.close()
