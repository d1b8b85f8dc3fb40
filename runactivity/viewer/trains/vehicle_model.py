"""One type of vehicle, ready to be drawn: its shape, loads, lamps and nozzles."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from runactivity.content.rolling_stock import RollingStock, VehicleType
from runactivity.content.stand_ins import look_alike
from runactivity.content.textures import TextureResolver
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.shape import Shape
from runactivity.jit import Floats
from runactivity.viewer.shape_surfaces import TextureFinder, load_shape
from runactivity.viewer.surfaces import Surface
from runactivity.viewer.trains.lights import Lamp, add_lamps
from runactivity.viewer.trains.rig import KEY_SAMPLES, Rig, rig_of
from runactivity.viewer.trains.smoke import Nozzle, add_nozzles


@dataclass(frozen=True)
class VehicleModel:
    surfaces: list[Surface]
    rig: Rig
    lamps: list[Lamp]
    nozzles: list[Nozzle]
    length_m: float


class VehicleBuilder:
    def __init__(self, stock: RollingStock, resolver: TextureResolver, problems: Problems) -> None:
        self._stock, self._resolver, self._problems = stock, resolver, problems

    def build(self, kind: VehicleType) -> VehicleModel:
        """A vehicle whose shape is missing takes a built-in one's, with all that is placed on it."""
        source, wagon = kind, kind.file.wagon
        try:
            shape, surfaces = self._shape(kind, wagon.shape, wagon.where, moving=True)
        except UnusableFile as error:
            source = self._stock.built_in(look_alike(kind.file))
            self._problems.warn(wagon.where, f"{error.problem.message}; using that of the built-in {source.path.stem}")
            shape, surfaces = self._shape(source, source.file.wagon.shape, wagon.where, moving=True)
        rig = rig_of(shape, kind.file, wagon.size_m[2] / source.file.wagon.size_m[2])
        self._add_loads(source, rig, surfaces)
        lights = source.file.wagon.lights
        lamps = add_lamps(lights.lights if lights else [], rig, surfaces)
        return VehicleModel(surfaces, rig, lamps, add_nozzles(source.file, rig), wagon.size_m[2])

    def _shape(self, kind: VehicleType, name: str, user: Where, moving: bool = False) -> tuple[Shape, list[Surface]]:
        if (path := kind.find(name)) is None:
            raise UnusableFile(user, f"the shape {name} is missing")
        folders: tuple[Path, ...] = (kind.path.parent, path.parent) if moving else (path.parent, kind.path.parent)
        return load_shape(path, TextureFinder(self._resolver, folders, self._problems), moving=moving)

    def _add_loads(self, kind: VehicleType, rig: Rig, surfaces: list[Surface]) -> None:
        def add(name: str, user: Where, rest: Floats, sinking: Floats | None) -> None:
            try:
                _, own = self._shape(kind, name, user)
            except UnusableFile as error:
                self._problems.warn(user, f"{error.problem.message}; leaving out that load")
                return
            part = rig.add(rest, sinking)
            surfaces.extend(_on_part(surface, part) for surface in own)

        wagon, engine = kind.file.wagon, kind.file.engine
        if (extra := wagon.extra_shape) and extra.shape and (not wagon.freight or wagon.freight.keeps_extra_shape):
            is_tender = wagon.type.lower() == "tender"
            holds_coal = is_tender or (engine and engine.type.lower() == "steam")
            sinks = holds_coal and extra.sinks and extra.highest_m > extra.lowest_m
            rest = _raised((0, extra.highest_m * is_tender, 0))
            add(extra.shape, extra.where, rest, _heights(extra.lowest_m, extra.highest_m) if sinks else None)
        for load in (load for load in wagon.freight.loads if load.shape) if wagon.freight else ():
            if load.keyword == "freightanimcontinuous":
                sinking = _heights(load.lowest_m, load.highest_m)
                sinking[0, :3] = 0  # An empty wagon shows none.
                add(load.shape, load.where, sinking[-1], sinking)
            elif "outside" in load.visibility.lower():
                add(load.shape, load.where, _raised(load.offset_m, load.flipped), None)


def _raised(offset_m: tuple[float, float, float], flipped: bool = False) -> Floats:
    way = -1.0 if flipped else 1.0
    return np.vstack([np.diag([way, 1.0, way]), offset_m])


def _heights(lowest_m: float, highest_m: float) -> Floats:
    return np.array([_raised((0, height_m, 0)) for height_m in np.linspace(lowest_m, highest_m, KEY_SAMPLES)])


def _on_part(surface: Surface, part: int) -> Surface:
    vertices = surface.vertices.copy()
    vertices["part"] = part
    return replace(surface, vertices=vertices)
