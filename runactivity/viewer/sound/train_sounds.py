"""The sounds of the player's train."""

import math

import numpy as np

from assets import old_sounds as sounds
from runactivity.simulator.snapshot import TrainView
from runactivity.viewer.cameras import UP, View
from runactivity.viewer.sound.engine import SoundEngine
from runactivity.viewer.trains.train_model import TrainModel

ROLLING_GAIN, HORN_GAIN, INSIDE_GAIN = 0.5, 0.55, 0.6
HORN_RISE_S = 0.05


class TrainSounds:
    def __init__(self, engine: SoundEngine) -> None:
        self._engine = engine
        self._rolling = engine.loop(sounds.rolling(), sounds.SAMPLE_RATE)
        self._horn = engine.loop(sounds.horn(), sounds.SAMPLE_RATE)
        self._horn_level = 0.0

    def update(self, train: TrainView, model: TrainModel, view: View, elapsed_s: float, paused: bool) -> None:
        now = train.state.whole[0]
        level = 0.0 if paused else 1.0 if view.inside is None else INSIDE_GAIN
        self._engine.face(view.forward, view.up)
        # The whole train rolls, so the sound comes from its nearest point.
        front, rear = (model.frame_of(vehicle)[3] - view.eye for vehicle in (0, len(model.vehicles) - 1))
        span = rear - front
        nearest = front + span * np.clip(-(front @ span) / max(span @ span, 1.0), 0, 1)
        pace = abs(now.speed_mps) / sounds.ROLLING_AT_MPS
        self._rolling.set(nearest, level * ROLLING_GAIN * min(pace, 1.5) ** 0.8, min(0.45 + 0.55 * pace, 2.5))
        self._horn_level += (now.controls.horn - self._horn_level) * (1 - math.exp(-elapsed_s / HORN_RISE_S))
        self._horn.set(model.frame_of(train.spec.lead)[3] + 4 * UP - view.eye, level * HORN_GAIN * self._horn_level)
