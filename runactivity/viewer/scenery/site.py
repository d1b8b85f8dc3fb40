"""One tile while its scenery is being built."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from runactivity.formats.coordinates import Tile, tile_centre
from runactivity.formats.problems import Where
from runactivity.jit import Floats
from runactivity.viewer.batches import Batches
from runactivity.viewer.scenery.library import Library, Model
from runactivity.viewer.scenery.movers import Rigging
from runactivity.viewer.scenery.states import States


@dataclass(frozen=True)
class Site:
    tile: Tile
    root: Any
    library: Library
    states: States
    fixed: Batches
    moving: Rigging

    @property
    def centre(self) -> Floats:
        return tile_centre(self.tile)

    def model(self, name: str, user: Where, is_global: bool = False, instead: str = "left out") -> Model | None:
        model = self.library.model(name.lower(), is_global)
        if model is None:
            self.library.problems.warn(user, f"the shape {name} is missing or unusable; {instead}")
        return model

    def place_all_but(self, model: Model, nodes: Collection[int], placements: Floats) -> None:
        self.fixed.add([surface for surface in model.surfaces if surface.node not in nodes], placements)
