"""The device's few sources, lent to the streams that are loudest."""

from collections import deque

from runactivity.viewer.sound.engine import SoundEngine

_SPARE_SHARE = 0.25  # Of the sources, for sounds that are dying away.
_DYING_S = 0.3
_FULL_VOLUME = 2.0  # Panning halves a sound in each ear.
_CEILING = 0.98
_RECOVERY_S = 1.5


class Voices:
    def __init__(self, engine: SoundEngine, wanted: int, volume: float) -> None:
        self.engine, self.volume = engine, volume
        self._free = engine.make_sources(round(wanted / (1 - _SPARE_SHARE)))
        self._all = list(self._free)
        self.count = min(wanted, max(round(len(self._free) * (1 - _SPARE_SHARE)), 1))
        self._dying: deque[tuple[float, int]] = deque()
        self._now_s, self._headroom, self._sent_volume = 0.0, 1.0, -1.0

    def take(self) -> int | None:
        return self._free.pop() if self._free else self._dying.popleft()[1] if self._dying else None

    def give_back(self, source: int, fade: bool) -> None:
        """It is stopped a little later, since OpenAL eases a change of gain but not a stop."""
        if fade:
            self.engine.set_gain(source, 0.0)
        self._dying.append((self._now_s + _DYING_S, source))

    def advance(self, elapsed_s: float) -> None:
        self._now_s += elapsed_s
        while self._dying and self._dying[0][0] < self._now_s:
            self._free.append(self._dying.popleft()[1])
            self.engine.stop(self._free[-1])

    def make_room_for(self, peak: float, elapsed_s: float) -> None:
        """Turns everything down at once if the mix would clip, and up again slowly."""
        wanted = self.volume * _FULL_VOLUME
        self._headroom = min(self._headroom + elapsed_s / _RECOVERY_S, _CEILING / max(wanted * peak, _CEILING))
        if (volume := wanted * self._headroom) != self._sent_volume:
            self._sent_volume = volume
            self.engine.set_volume(volume)

    def set_paused(self, paused: bool) -> None:
        for source in self._all:
            self.engine.set_paused(source, paused)
