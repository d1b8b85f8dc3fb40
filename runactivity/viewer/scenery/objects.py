"""World objects that are shapes. Most stand still; switches, barriers, bridges, windmills and animals move."""

from collections import defaultdict
from typing import Any

import numpy as np

from runactivity.formats.scenery_lists import read_hazard
from runactivity.formats.signal_objects import masts_of
from runactivity.formats.world import ANIMATED, GLOBAL_SHAPE, KINDS, RAILS, WorldFile
from runactivity.jit import Ints
from runactivity.simulator.track.graph import TrackGraph
from runactivity.viewer.scenery.library import Model
from runactivity.viewer.scenery.motion import EXACT, FLEE, FOLLOW, LOOP
from runactivity.viewer.scenery.signal_masts import SignalMasts
from runactivity.viewer.scenery.site import Site
from runactivity.viewer.scenery.states import States

SWITCH_THROW_S = 1.5
_SHAPED = ("Static", "CollideObject", "Gantry", "TrackObj", "Signal", "Speedpost", "LevelCr", "Pickup")
_TRACK, _CROSSING, _PICKUP = (KINDS.index(kind) for kind in ("TrackObj", "LevelCr", "Pickup"))
_USUAL_PICKUP_S = 2.0


def by_shape(world: WorldFile, rows: Ints) -> dict[tuple[str, bool], list[int]]:
    """Those rows, by the name of their shape and whether it is a global one."""
    is_global = ((world.objects["kind"] == _TRACK) | (world.objects["flags"] & GLOBAL_SHAPE != 0)).tolist()
    groups = defaultdict(list)
    for row in rows.tolist():
        groups[world.file_names[row], is_global[row]].append(row)
    return groups


class Objects:
    def __init__(self, graph: TrackGraph, signals: SignalMasts, density: int) -> None:
        self._graph, self._signals, self._density = graph, signals, density
        owners = map(tuple, graph.nodes["owner"][graph.junctions].tolist())
        self._junctions = dict(zip(owners, graph.junctions.tolist(), strict=True))

    def put_up(self, site: Site, world: WorldFile) -> list[int]:
        """Returns the UiDs of those that were drawn."""
        objects, drawn = world.objects, []
        wanted = ~objects["invisible"]
        decor = world.of_kind("Static", "CollideObject")
        wanted[decor] = world.densities()[decor].clip(0, 10) <= self._density
        rows, masts = world.of_kind(*_SHAPED), dict(zip(world.of_kind("Signal").tolist(), masts_of(world), strict=True))
        for (name, is_global), members in by_shape(world, rows[wanted[rows]]).items():
            instead = "sweeping its track" if objects["kind"][members[0]] == _TRACK else "left out"
            if model := site.model(name, world.where(members[0]), is_global, instead):
                still = [
                    row
                    for row in members
                    if not (row in masts and self._signals.put_up(site, masts[row], objects["placement"][row], model))
                    and not self._set_going(site, world, row, model)
                ]
                site.fixed.add(model.surfaces, objects["placement"][still])
                drawn += objects["uid"][members].tolist()
        for row in world.of_kind("Hazard").tolist():
            _add_hazard(site, world, row)
        return drawn

    def _set_going(self, site: Site, world: WorldFile, row: int, model: Model) -> bool:
        """Returns False if it is an object that never moves, and so is still to be drawn."""
        animation = model.shape.animation
        if not (animation and animation.nodes):
            return False
        placement, uid = world.objects["placement"][row], int(world.objects["uid"][row])
        nodes = {node for node, carrier in enumerate(model.carriers) if carrier >= 0}
        motion: dict[str, Any]
        if world.objects["kind"][row] == _CROSSING:
            motion = _barrier(site.states, world, row, animation.frames_per_s / 30)
        elif world.objects["kind"][row] == _PICKUP:
            motion = _spout(site, world, row, model.last_frame)
        elif bridge := site.states.bridges.get((*site.tile, uid)):
            motion, nodes = {"mode": EXACT, "sources": bridge[:1], "targets": ()}, model.below(bridge[1])
        elif junction := self._junctions.get((*site.tile, uid)):
            frames = np.roll([0.0, 1.0], self._graph.default_switches[junction]).tolist()
            motion = {"mode": FOLLOW, "sources": [site.states.switch(junction)], "targets": frames}
            motion["rate"] = 1 / SWITCH_THROW_S
        elif world.objects["flags"][row] & ANIMATED:
            motion = {"mode": LOOP, "sources": [States.ALWAYS], "targets": (), "rate": animation.frames_per_s}
        else:
            return False
        site.place_all_but(model, nodes, placement[None])
        site.moving.animate(model, nodes, placement=placement, **motion)
        return True


def _barrier(states: States, world: WorldFile, row: int, closed_frame: float) -> dict[str, Any]:
    """A negative time means that it loops while it is closed, as lights and wigwags do."""
    time_s = world.numbers(row, "LevelCrTiming", 3, default=4.0)[2]
    return {
        "mode": LOOP if time_s < 0 else FOLLOW,
        "sources": [states.crossing(item) for item in world.items(row, RAILS)],
        "targets": (0.0, closed_frame),
        "rate": abs(closed_frame) / max(abs(time_s), 0.01),
    }


def _spout(site: Site, world: WorldFile, row: int, last_frame: float) -> dict[str, Any]:
    """It swings out while the player takes from it, and back afterwards."""
    time_s = world.numbers(row, "PickupAnimData", 2)[1]
    return {
        "mode": FOLLOW,
        "sources": [site.states.pickup(world.objects["placement"][row, 3] + site.centre)],
        "targets": (0.0, last_frame),
        "rate": last_frame / (time_s if time_s > 0 else _USUAL_PICKUP_S),
    }


def _add_hazard(site: Site, world: WorldFile, row: int) -> None:
    library, name = site.library, world.file_names[row]
    hazard = library.read(read_hazard, library.route.find(name))
    if hazard is None:
        library.problems.warn(world.where(row), f"the hazard {name} is missing or unusable; left out")
    elif model := site.model(hazard.shape, hazard.where, is_global=True):
        site.moving.animate(
            model,
            range(len(model.carriers)),
            (),
            (abs(hazard.distance_m), *hazard.idle_frames, *hazard.running_frames),
            mode=FLEE,
            placement=world.objects["placement"][row],
            rate=abs(hazard.speed_mps),
        )
