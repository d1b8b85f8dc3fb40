"""The inside of the vehicle that a passenger sits in. It is drawn as a 3D cab that has no controls."""

from collections.abc import Callable
from functools import partial

from runactivity.content.cabs import saloons_of
from runactivity.content.rolling_stock import RollingStock, VehicleType
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.viewer.cab.solid_cab import SolidCab
from runactivity.viewer.processes.loader import Job


class Saloons:
    def __init__(
        self, stock: RollingStock, problems: Problems, hand_over: Callable[[Callable[[], None]], None]
    ) -> None:
        self._stock, self._problems, self._hand_over = stock, problems, hand_over
        self._asked: VehicleType | None = None
        self._begun: VehicleType | None = None  # This belongs to the loader thread.
        self._ready: tuple[VehicleType | None, SolidCab | None] = None, None

    def inside(self, kind: VehicleType) -> SolidCab | None:
        """None until it has loaded, and for a vehicle that carries nobody."""
        self._asked = kind
        return self._ready[1] if self._ready[0] is kind else None

    def jobs(self) -> list[Job]:
        kind = self._asked
        return [(-1.0, partial(self._load, kind))] if kind and kind is not self._begun else []

    def _load(self, kind: VehicleType) -> None:
        self._begun, saloon = kind, None
        for cab in saloons_of(kind, self._stock, self._problems):
            try:
                saloon = saloon or (SolidCab(cab, cab.shape, self._problems) if cab.shape else None)
            except UnusableFile as error:
                self._problems.add(error.problem)
        self._hand_over(partial(setattr, self, "_ready", (kind, saloon)))
