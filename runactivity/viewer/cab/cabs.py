"""The cab around the driver."""

from collections.abc import Callable

from runactivity.simulator.commands import Command
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.display import Display
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.world import World


class Cabs:
    def __init__(
        self,
        display: Display,
        world: World,
        simulator: Simulator,
        loader: LoaderProcess,
        send: Callable[[Command], None],
    ) -> None:
        pass

    def jobs(self, snapshot: Snapshot) -> list[Job]:
        return []

    def update(self, frame: Frame) -> None:
        pass
