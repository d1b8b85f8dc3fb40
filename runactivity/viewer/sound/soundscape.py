"""All that is heard."""

import sys

from runactivity.formats.problems import UnusableFile
from runactivity.formats.track_types import read_track_types
from runactivity.jit import Floats
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.sound.engine import NoSoundDevice, NoSoundLibrary, SoundEngine
from runactivity.viewer.sound.train_sounds import TrainSounds


class Soundscape:
    def __init__(self, simulator: Simulator, loader: LoaderProcess, wanted: bool) -> None:
        self._simulator, self._engine = simulator, None
        try:
            self._engine = SoundEngine(simulator.settings.volume) if wanted else None
        except (NoSoundDevice, NoSoundLibrary):
            print("Sound cannot be started, so the game will be silent.", file=sys.stderr)
        self._sounds = self._engine and TrainSounds(self._engine)

    def read_track_types(self) -> None:
        route, problems = self._simulator.scenario.route, self._simulator.problems
        path = route.find("ttype.dat")
        try:
            self.track_types = read_track_types(path, problems) if path else []
        except UnusableFile as error:
            self.track_types = []
            problems.add(error.problem)
        for name in (name for kind in self.track_types for name in (kind.inside_sound, kind.outside_sound)):
            if path and not (route.find("SOUND", name) or route.find_installed("SOUND", name)):
                problems.warn(path, f"the track sound {name} is missing; using the built-in one")

    def jobs(self, eye: Floats, snapshot: Snapshot) -> list[Job]:
        return []

    def update(self, frame: Frame) -> None:
        player = frame.snapshot.player
        if self._sounds and player and (model := frame.models.get(player.spec)):
            self._sounds.update(player, model, frame.view, frame.elapsed_s, frame.speed == 0)

    def close(self) -> None:
        if self._engine:
            self._engine.close()
