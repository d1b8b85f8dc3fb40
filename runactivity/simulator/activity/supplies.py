"""Taking water, coal and diesel from a route's supply points."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from runactivity.content.installs import RouteFolder
from runactivity.formats.coordinates import Tile, tile_centre, tile_of
from runactivity.formats.problems import Problems
from runactivity.formats.units import POUND
from runactivity.jit import Floats
from runactivity.simulator.activity.scenery import world_on
from runactivity.simulator.physics.records import DIESEL, STEAM
from runactivity.simulator.train import Train

REACH_M = 8.0  # From the side of a vehicle. Supply points stand beside the track, on both sides of several.
DEFAULT_RATE_KG_S = 50.0


@dataclass(frozen=True, slots=True)
class Supply:
    name: str
    engine_kind: int
    store: str  # The engine's field that it fills, and the field of its spec that limits that.
    capacity: str
    unit_kg: float = 1.0


WATER = Supply("water", STEAM, "tender_water_kg", "water_capacity_kg")
COAL = Supply("coal", STEAM, "fuel", "fuel_capacity")
_BY_PICKUP_TYPE = {5: WATER, 6: COAL, 7: Supply("diesel", DIESEL, "fuel", "fuel_capacity", 840.0), 8: COAL}


@dataclass(frozen=True, eq=False)
class SupplyPoint:
    supply: Supply
    position: Floats
    rate_kg_s: float


class SupplyPoints:
    """They are in the world files, of which only those near a train that asks are read."""

    def __init__(self, route: RouteFolder, problems: Problems) -> None:
        self._route, self._problems = route, problems
        self._on = cache(lambda tile: list(self._read(tile)))

    def beside(self, train: Train) -> Iterator[tuple[int, SupplyPoint]]:
        """Each engine's row, with each point that can serve it or its tender."""
        spec = train.spec
        middles, _ = train.way.points_at(train.state.bodies["position_m"])
        for row, engine in enumerate(spec.engines):
            for vehicle in _with_tenders(train, engine.vehicle):
                reach_m = spec.bodies["length_m"][vehicle] / 2 + REACH_M
                for point in self._near(middles[vehicle], reach_m):
                    if point.supply.engine_kind == engine.kind:
                        yield row, point

    def _near(self, position: Floats, reach_m: float) -> list[SupplyPoint]:
        x, _, z = position.tolist()
        tiles = sorted({tile_of(x + east, z + north) for east, north in product((-reach_m, reach_m), repeat=2)})
        points = (point for tile in tiles for point in self._on(tile))
        return [point for point in points if np.hypot(*(point.position - position)[::2]) <= reach_m]

    def _read(self, tile: Tile) -> Iterator[SupplyPoint]:
        if world := world_on(self._route, tile, self._problems):
            rows, tree = world.of_kind("Pickup"), world.tree
            types = tree.integers(tree.child(world.blocks[rows], "PickupType")).tolist()
            rates = tree.numbers(tree.child(world.blocks[rows], "PickupCapacity"), 2)[:, 1] * POUND
            for row, kind, rate_kg_s in zip(rows, types, rates.tolist(), strict=True):
                if supply := _BY_PICKUP_TYPE.get(kind):
                    position = world.objects["placement"][row, 3] + tile_centre(tile)
                    yield SupplyPoint(supply, position, rate_kg_s if rate_kg_s >= 1 else DEFAULT_RATE_KG_S)


def fill(train: Train, row: int, point: SupplyPoint, seconds: float) -> bool:
    """Returns whether that engine had room for any."""
    supply, stores = point.supply, train.state.engines[point.supply.store]
    held, capacity = stores[row], train.spec.engines[supply.capacity][row]
    stores[row] = min(held + point.rate_kg_s * seconds / supply.unit_kg, capacity)
    return bool(held < 0.999 * capacity)


def _with_tenders(train: Train, engine: int) -> list[int]:
    vehicles = train.spec.vehicles
    beside = (at for at in (engine - 1, engine + 1) if 0 <= at < len(vehicles))
    return [engine, *(at for at in beside if vehicles[at].type.file.wagon.type.lower() == "tender")]
