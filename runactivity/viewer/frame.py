"""What every part of the viewer is told about the frame that is about to be drawn."""

from dataclasses import dataclass

from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.cameras import View
from runactivity.viewer.trains.train_model import TrainModel


@dataclass(frozen=True, slots=True)
class Frame:
    snapshot: Snapshot
    view: View
    field_of_view_deg: float
    models: dict[TrainSpec, TrainModel]  # Of the trains that are near, already posed.
    elapsed_s: float  # On the wall clock, since the last frame.
    speed: int  # How many times faster than the wall clock the railway runs; 0 while paused.
