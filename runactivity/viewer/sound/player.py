"""One stream of one emitter. It plays one clip at a time, and keeps its place whether or not it has a voice."""

import math
import random

from runactivity.jit import Record
from runactivity.viewer.sound.clip import Clip
from runactivity.viewer.sound.voices import Voices

_WAITING_AT_MOST = 2


class StreamPlayer:
    """Methods are handed the stream's row, since the table that holds it moves as it grows."""

    __slots__ = ("_buffer", "_clip", "_loops", "_source", "_voices", "_waiting")

    def __init__(self, voices: Voices) -> None:
        self._voices = voices
        self._clip: Clip | None = None
        self._source: int | None = None
        self._waiting: list[tuple[Clip, bool]] = []
        self._buffer, self._loops = 0, False

    def play_once(self, row: Record, clip: Clip) -> None:
        if self._clip is None:
            self._begin(row, clip, False)
        elif len(self._waiting) < _WAITING_AT_MOST:
            self._waiting.append((clip, False))

    def loop(self, row: Record, clip: Clip, long_since: bool) -> None:
        """One that began `long_since` is joined at any point, so that like vehicles are not in step."""
        if self._loops and clip is self._clip:
            return
        if self._clip is None or (long_since and self._loops):
            self._begin(row, clip, True)
            row["played"] = random.uniform(clip.loop_start, clip.loop_end) if long_since else 0.0
        else:
            self.release(row, jump=False, long_since=False)
            self._waiting.append((clip, True))

    def release(self, row: Record, jump: bool, long_since: bool) -> None:
        self._waiting = [(clip, loops) for clip, loops in self._waiting if not loops]
        if not (self._clip and self._loops):
            return
        if long_since:
            self.lose_voice()
            self.go_on(row)
            return
        engine, clip, source = self._voices.engine, self._clip, self._source
        frame = clip.frame_at(row["played"]) if source is None else engine.frame_of(source)
        self._buffer, row["end"] = clip.jump_from(frame) if jump else (clip.buffer, clip.frames)
        self._loops, row["played"] = False, frame
        if source is not None and self._buffer == clip.buffer:
            engine.stop_looping(source)
        elif source is not None:
            engine.start(source, self._buffer, engine.frame_of(source), False)

    def go_on(self, row: Record) -> None:
        """The clip is about to end, and its voice is left to finish it."""
        self.lose_voice(fade=False)
        self._clip, self._loops = None, False
        row["playing"] = row["voiced"] = False
        if self._waiting:
            self._begin(row, *self._waiting.pop(0))

    def is_voiced(self) -> bool:
        return self._source is not None

    def find_voice(self, row: Record, order: list[float]) -> None:
        self._source = source = self._voices.take()
        if source is None or self._clip is None:
            row["voiced"] = False
            return
        engine, played = self._voices.engine, row["played"]
        engine.stop(source)
        engine.adjust(source, *order)
        if played:
            # To come in part way through at full gain would click. The next step eases it up.
            row["sent"][0] = 0.0
            engine.set_gain(source, 0.0)
        engine.start(source, self._buffer, self._clip.frame_at(played) if self._loops else int(played), self._loops)

    def adjust(self, order: list[float]) -> None:
        self._voices.engine.adjust(self._source, *order)  # type: ignore[arg-type]

    def lose_voice(self, fade: bool = True) -> None:
        if self._source is not None:
            self._voices.give_back(self._source, fade)
            self._source = None

    def _begin(self, row: Record, clip: Clip, loops: bool) -> None:
        self.lose_voice()
        self._clip, self._buffer, self._loops = clip, clip.buffer, loops
        row["playing"], row["voiced"], row["played"], row["end"] = True, False, 0.0, math.inf if loops else clip.frames
        row["rate_hz"], row["peak"], row["power"] = clip.rate_hz, clip.peak, clip.power
        row["curve_hz"] = clip.curve_hz
