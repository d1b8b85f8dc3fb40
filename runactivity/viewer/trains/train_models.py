"""Builds a model for each train that comes near, keeps them all posed, and drops those whose trains have gone."""

import math
from dataclasses import replace
from functools import cache, partial

import numpy as np

from runactivity.content.rolling_stock import VehicleType
from runactivity.jit import Floats
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.viewer.batches import Batches
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.texture_pages import Lease
from runactivity.viewer.trains.smoke import SEEN_WITHIN_M, Smoke
from runactivity.viewer.trains.train_model import TrainModel
from runactivity.viewer.trains.vehicle_model import VehicleBuilder, VehicleModel
from runactivity.viewer.world import World

_NEAR_M = 500.0
_NO_BEAMS = np.zeros((0, 12))


class TrainModels:
    """Belongs to the loader thread, apart from `shown` and what poses it, which are the render thread's."""

    def __init__(self, simulator: Simulator, world: World, loader: LoaderProcess) -> None:
        self._world, self._scene, self._hand_over = world, world.scene, loader.hand_over
        self._view_distance_m = simulator.settings.view_distance_m
        self._stock, self._problems = simulator.railway.stock, simulator.problems
        self._vehicle_model = cache(self._load_vehicle)
        self._built: dict[TrainSpec, tuple[TrainModel, bool]] = {}  # With whether it has its night textures.
        self.shown: dict[TrainSpec, TrainModel] = {}
        self.smoke, self._clock_s = Smoke(world.scene), 0.0

    def jobs(self, eye: Floats, snapshot: Snapshot) -> list[Job]:
        jobs: list[Job] = []
        kept, is_night = set(), self._world.environment.is_night(snapshot.clock_s)
        for view in snapshot.trains:
            away_m = -2.0
            if view is not snapshot.player:
                front = view.way.points_at(view.state.bodies["position_m"][:1])[0][0]
                away_m = max(float(np.linalg.norm(front - eye)) - view.spec.length_m, 0.0)
            if away_m < self._view_distance_m + _NEAR_M * (view.spec in self._built):
                kept.add(view.spec)
                if view.spec not in self._built or self._built[view.spec][1] != is_night:
                    jobs.append((away_m, partial(self._build, view, is_night)))
        # Trains that couple or part become new ones. The old stay in sight until those are ready.
        if any(away_m < _NEAR_M for away_m, _ in jobs):
            return jobs
        return jobs + [(-1.0, partial(self._replace, spec, None)) for spec in self._built.keys() - kept]

    def pose(self, before: Snapshot, after: Snapshot, share: float) -> None:
        """That share of the way from one snapshot to the next."""
        earlier = {view.spec: view for view in before.trains}
        self._clock_s = before.clock_s + share * (after.clock_s - before.clock_s)
        outside = self._scene.is_night, after.weather.kind
        for view in after.trains:
            if model := self.shown.get(view.spec):
                model.pose(earlier.get(view.spec, view), view, share, self._clock_s, self._world.cants, outside)

    def update(self, frame: Frame) -> None:
        view, beams = frame.view, []
        self.smoke.begin(view.eye, self._clock_s)
        for spec, model in self.shown.items():
            away = (model.place - view.eye).tolist()
            inside = view.inside if spec is view.train else None
            model.show(away, inside, view.in_cab and inside is not None and model.is_behind(inside, view.forward))
            if (away_m := math.hypot(*away) - model.reach_m) < SEEN_WITHIN_M:
                model.smoke(self.smoke)
                beams += [(away_m * (spec is not view.train), model.beam)] * bool(model.beam[3])
        self.smoke.finish()
        rows = _NO_BEAMS
        if beams:
            rows = np.array([beam for _, beam in sorted(beams, key=lambda beam: beam[0])])
            rows[:, :3] -= view.eye
        self._scene.set_headlights(rows)

    def _load_vehicle(self, kind: VehicleType, is_night: bool) -> VehicleModel:
        return VehicleBuilder(self._stock, replace(self._world.resolver, is_night=is_night), self._problems).build(kind)

    def _build(self, view: TrainView, is_night: bool) -> None:
        lease, vehicles = Lease(self._world.pages), view.spec.vehicles
        models = [self._vehicle_model(vehicle.type, is_night) for vehicle in vehicles]
        batches = Batches(lease, self._scene.passes, self._view_distance_m)
        model = TrainModel(models, [vehicle.flipped for vehicle in vehicles], batches, lease)
        model.rehearse(view, self._world.cants)
        self._replace(view.spec, (model, is_night))

    def _replace(self, spec: TrainSpec, built: tuple[TrainModel, bool] | None) -> None:
        def swap() -> None:
            if shown := self.shown.pop(spec, None):
                shown.node.detach_node()
            if built:
                built[0].node.reparent_to(self._scene.root)
                self.shown[spec] = built[0]

        self._hand_over(swap)
        if old := self._built.pop(spec, None):
            old[0].lease.end()
        if built:
            self._built[spec] = built
