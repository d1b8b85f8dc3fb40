"""Signals: the parts of each mast that are fitted, its semaphore arms and its lamps."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from runactivity.formats.signal_config import DrawState, Lamp, Named, SignalConfig, SignalType, has_flag
from runactivity.formats.signal_objects import Mast
from runactivity.formats.track_items import SignalHead
from runactivity.jit import Floats
from runactivity.viewer.lamps import lamp_surfaces
from runactivity.viewer.scenery.library import Model
from runactivity.viewer.scenery.motion import FLASHING, FOLLOW, LAMP, OFF, ON
from runactivity.viewer.scenery.movers import STILL
from runactivity.viewer.scenery.site import Site
from runactivity.viewer.shape_surfaces import composed
from runactivity.viewer.surfaces import Surface

Entry = TypeVar("Entry", bound=Named)
MOST_DRAW_STATES = 256
# Halos in Open Rails' units: its own at night, and ours for what has no other job than to be read close to.
_USUAL_GLOW, _INDICATOR_GLOW = 5.0, 1.5
_HALF_TURN = np.diag([-1.0, 1.0, -1.0])


def _by_name(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {entry.name.lower(): entry for entry in reversed(list(entries))}


class SignalMasts:
    def __init__(self, config: SignalConfig, heads: list[SignalHead]) -> None:
        self._shapes = {shape.file.lower(): shape for shape in reversed(config.shapes)}
        self._types, self._colours = _by_name(config.types), _by_name(config.lamp_colours)
        self._textures = _by_name(config.lamp_textures)
        self._type_names = {head.item: head.type_name.lower() for head in heads}
        self._lamps: dict[tuple[str, int], list[Surface]] = {}

    def put_up(self, site: Site, mast: Mast, placement: Floats, model: Model) -> bool:
        """Returns False if sigcfg.dat does not know the shape."""
        shape = self._shapes.get(mast.shape.lower())
        if shape is None:
            return False
        heads = {part: item for item, part in mast.heads.items()}
        fitted = [part for part in shape.sub_objects if 0 <= part.index < 64 and mast.fitted >> part.index & 1]
        # Options may share a matrix, and the mast itself stands whichever of them name it.
        absent = {part.matrix.lower() for part in shape.sub_objects} - {part.matrix.lower() for part in fitted}
        apart = {node for branch in map(model.below, absent) if 0 not in branch for node in branch}
        for part in fitted:
            item, nodes = heads.get(part.index, -1), model.named(part.matrix)
            kind = self._types.get(self._type_names.get(item, ""))
            if kind and nodes:
                state, arm = site.states.head(item), -1
                if has_flag(kind.flags, "SEMAPHORE"):
                    swinging = {node for node in model.below(part.matrix) - apart if model.carriers[node] >= 0}
                    arm, apart = _add_arm(site, model, swinging, placement, kind, state), apart | swinging
                self._add_lamps(site, composed(model.placed[nodes[0]], placement), kind, state, arm)
        site.place_all_but(model, apart, placement[None])
        return True

    def _add_lamps(self, site: Site, head: Floats, kind: SignalType, state: int, arm: int) -> None:
        on_s, off_s = np.maximum(kind.flash_s, 0.05)
        for lamp in kind.lamps:
            colour = self._colours.get(lamp.colour.lower())
            rgb = np.array(colour.argb[1:] if colour else (255, 255, 255), float)
            site.moving.add(
                self._lamp(site, kind, lamp),
                STILL,
                [state],
                [_setting(drawn, lamp) for drawn in _draw_states(kind)],
                mode=LAMP,
                placement=composed(np.vstack([_HALF_TURN, lamp.position_m @ _HALF_TURN]), head),
                rate=1 / max(kind.fade_s, 0.01),
                colour=np.append(rgb / max(rgb.max(), 160), 0),
                flash_s=on_s,
                flash_every_s=on_s + off_s,
                waits_for=arm if has_flag(lamp.flags, "SEMAPHORE_CHANGE") else -1,
                night_only=not kind.lit_by_day,
            )

    def _lamp(self, site: Site, kind: SignalType, lamp: Lamp) -> list[Surface]:
        if (key := (kind.name, lamp.index)) not in self._lamps:
            usual = _INDICATOR_GLOW if kind.function.upper() == "INFO" else _USUAL_GLOW
            glow = min((usual if kind.night_glow is None else kind.night_glow) / _USUAL_GLOW, 2.0)
            textures, image = site.library.textures, self._textures.get(kind.lamp_texture.lower())
            if image and (file := textures.resolver.find(textures.folders, image.file)):
                self._lamps[key] = lamp_surfaces(lamp.radius_m, 0, file, glow, (image.u0, image.v0, image.u1, image.v1))
            else:
                self._lamps[key] = lamp_surfaces(lamp.radius_m, 0, glow=glow)
        return self._lamps[key]


def _draw_states(kind: SignalType) -> list[DrawState]:
    """By index. One that is not listed is dark."""
    listed = {drawn.index: drawn for drawn in reversed(kind.draw_states)}
    return [listed.get(index) or DrawState() for index in range(min(max(listed, default=0) + 1, MOST_DRAW_STATES))]


def _setting(drawn: DrawState, lamp: Lamp) -> int:
    lit = next((lit for lit in drawn.lit if lit.lamp == lamp.index), None)
    return OFF if lit is None else FLASHING if has_flag(lit.flags, "FLASHING") else ON


def _add_arm(site: Site, model: Model, nodes: set[int], placement: Floats, kind: SignalType, state: int) -> int:
    frames = [drawn.semaphore_frame or 0.0 for drawn in _draw_states(kind)]
    rate = 1 / max(kind.semaphore_step_s, 0.01)
    return site.moving.animate(model, nodes, [state], frames, mode=FOLLOW, placement=placement, rate=rate)
