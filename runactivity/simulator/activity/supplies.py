"""A route's supply points: water, coal and diesel for engines, and bulk loads for wagons."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from runactivity.content.installs import RouteFolder
from runactivity.content.loads import bulk_load_of
from runactivity.formats.coordinates import Tile, tile_centre, tile_of
from runactivity.formats.problems import Problems
from runactivity.formats.units import POUND
from runactivity.formats.wagon import Intake
from runactivity.jit import Floats
from runactivity.simulator.activity.scenery import world_on
from runactivity.simulator.physics.records import DIESEL, STEAM
from runactivity.simulator.physics.train_spec import train_spec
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
_FUELS = {5: WATER, 6: COAL, 7: Supply("diesel", DIESEL, "fuel", "fuel_capacity", 840.0), 8: COAL}  # By PickupType.
_CARGOES = dict(enumerate(("grain", "coal", "gravel", "sand"), start=1))
_CARGOES |= dict(enumerate(("general", "livestock", "fuel", "milk", "mail"), start=10))


@dataclass(frozen=True, eq=False)
class SupplyPoint:
    pickup_type: int
    position: Floats
    rate_kg_s: float  # Negative where wagons are unloaded.

    @property
    def supply(self) -> Supply:
        return _FUELS[self.pickup_type]

    def distance_m(self, position: Floats) -> float:
        return float(np.hypot(*(self.position - position)[::2]))


class Chute(NamedTuple):
    """A supply point at work on one wagon."""

    vehicle: int
    cargo: str
    share: float  # Of a full load, now.
    share_per_s: float

    def share_after(self, seconds: float) -> float:
        return min(max(self.share + self.share_per_s * seconds, 0.0), 1.0)

    def is_done_after(self, seconds: float) -> bool:
        return self.share_after(seconds) == (self.share_per_s > 0)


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
                    if point.pickup_type in _FUELS and point.supply.engine_kind == engine.kind:
                        yield row, point

    def chutes(self, train: Train) -> list[Chute]:
        """Each point serves the wagon for its cargo whose intake is nearest."""
        offers: dict[SupplyPoint, list[tuple[float, Chute]]] = defaultdict(list)
        for at, vehicle in enumerate(train.spec.vehicles):
            wagon = vehicle.type.file.wagon
            if (bulk := bulk_load_of(wagon)) and (intake := bulk.intake or wagon.intake):
                along_m = train.state.bodies["position_m"][[at]] + intake.offset_m * (-1 if vehicle.flipped else 1)
                place = train.way.points_at(along_m)[0][0]
                for point in self._near(place, REACH_M + min(abs(intake.width_m), wagon.size_m[2]) / 2):
                    if (cargo := _CARGOES.get(point.pickup_type)) and _takes(intake, cargo, point.pickup_type):
                        chute = Chute(at, cargo, vehicle.load_share, point.rate_kg_s / max(bulk.full_weight_kg, 1.0))
                        offers[point].append((point.distance_m(place), chute))
        return [min(offered)[1] for offered in offers.values()]

    def _near(self, position: Floats, reach_m: float) -> list[SupplyPoint]:
        x, _, z = position.tolist()
        tiles = sorted({tile_of(x + east, z + north) for east, north in product((-reach_m, reach_m), repeat=2)})
        points = (point for tile in tiles for point in self._on(tile))
        return [point for point in points if point.distance_m(position) <= reach_m]

    def _read(self, tile: Tile) -> Iterator[SupplyPoint]:
        if world := world_on(self._route, tile, self._problems):
            rows, tree = world.of_kind("Pickup"), world.tree
            types = tree.integers(tree.child(world.blocks[rows], "PickupType")).tolist()
            rates = tree.numbers(tree.child(world.blocks[rows], "PickupCapacity"), 2)[:, 1] * POUND
            for row, kind, rate_kg_s in zip(rows, types, rates.tolist(), strict=True):
                position = world.objects["placement"][row, 3] + tile_centre(tile)
                is_given = rate_kg_s >= 1 or (rate_kg_s <= -1 and kind in _CARGOES)
                yield SupplyPoint(kind, position, rate_kg_s if is_given else DEFAULT_RATE_KG_S)


def _takes(intake: Intake, cargo: str, pickup_type: int) -> bool:
    return intake.cargo.lower() in (f"freight{cargo}", f"special{cargo}", str(pickup_type))


def load_wagons(train: Train, chutes: list[Chute], seconds: float, problems: Problems) -> None:
    spec, vehicles = train.spec, list(train.spec.vehicles)
    for chute in chutes:
        vehicles[chute.vehicle] = replace(vehicles[chute.vehicle], load=chute.share_after(seconds))
    train.become(train_spec(vehicles, problems, spec.lead, spec.rear_cab), train.state)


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
