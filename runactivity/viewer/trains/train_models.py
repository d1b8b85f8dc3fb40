"""Builds a model for each train that comes near, keeps them all posed, and drops those whose trains have gone."""

import math
from functools import cache, partial

import numpy as np

from runactivity.jit import Floats
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.batches import Batches
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.texture_pages import Lease
from runactivity.viewer.trains.smoke import SEEN_WITHIN_M, Smoke
from runactivity.viewer.trains.train_model import TrainModel
from runactivity.viewer.trains.vehicle_model import VehicleBuilder
from runactivity.viewer.trains.workings import CLEAR, RAIN, SNOW
from runactivity.viewer.world import World

_NEAR_M = 500.0
_NO_BEAMS = np.zeros((0, 12))


class TrainModels:
    """Belongs to the loader thread, apart from `shown` and what poses it, which are the render thread's."""

    def __init__(self, simulator: Simulator, world: World, loader: LoaderProcess) -> None:
        self._world, self._scene, self._hand_over = world, world.scene, loader.hand_over
        self._view_distance_m = simulator.settings.view_distance_m
        self._vehicle_model = cache(VehicleBuilder(simulator.railway.stock, world.resolver, simulator.problems).build)
        self._built: dict[TrainSpec, TrainModel] = {}
        self.shown: dict[TrainSpec, TrainModel] = {}
        self.smoke, self._clock_s = Smoke(world.scene), 0.0

    def jobs(self, eye: Floats, snapshot: Snapshot) -> list[Job]:
        jobs: list[Job] = []
        kept = set()
        for view in snapshot.trains:
            away_m = -2.0
            if view is not snapshot.player:
                front = view.way.points_at(view.state.bodies["position_m"][:1])[0][0]
                away_m = max(float(np.linalg.norm(front - eye)) - view.spec.length_m, 0.0)
            if away_m < self._view_distance_m + _NEAR_M * (view.spec in self._built):
                kept.add(view.spec)
                if view.spec not in self._built:
                    jobs.append((away_m, partial(self._build, view.spec)))
        # Trains that couple or part become new ones. The old stay in sight until those are ready.
        if any(away_m < _NEAR_M for away_m, _ in jobs):
            return jobs
        return jobs + [(-1.0, partial(self._drop, spec)) for spec in self._built.keys() - kept]

    def pose(self, before: Snapshot, after: Snapshot, share: float) -> None:
        """That share of the way from one snapshot to the next."""
        earlier, weather = {view.spec: view for view in before.trains}, after.weather
        self._clock_s = before.clock_s + share * (after.clock_s - before.clock_s)
        outside = (
            self._scene.is_night,
            CLEAR if weather.precipitation == 0 else RAIN if weather.liquidity > 0.3 else SNOW,
        )
        for view in after.trains:
            if model := self.shown.get(view.spec):
                model.pose(earlier.get(view.spec, view), view, share, self._clock_s, self._world.cants, outside)

    def update(self, frame: Frame) -> None:
        view, beams = frame.view, []
        self.smoke.begin(view.eye, self._clock_s)
        for spec, model in self.shown.items():
            away = (model.place - view.eye).tolist()
            if spec is view.train:
                model.show(away, view.inside)
            else:
                model.show(away, None)
            if (away_m := math.hypot(*away) - model.reach_m) < SEEN_WITHIN_M:
                model.smoke(self.smoke)
                beams += [(away_m * (spec is not view.train), model.beam)] * bool(model.beam[3])
        self.smoke.finish()
        rows = _NO_BEAMS
        if beams:
            rows = np.array([beam for _, beam in sorted(beams, key=lambda beam: beam[0])])
            rows[:, :3] -= view.eye
        self._scene.set_headlights(rows)

    def _build(self, spec: TrainSpec) -> None:
        lease = Lease(self._world.pages)
        models = [self._vehicle_model(vehicle.type) for vehicle in spec.vehicles]
        batches = Batches(lease, self._scene.passes, self._view_distance_m)
        model = self._built[spec] = TrainModel(models, [vehicle.flipped for vehicle in spec.vehicles], batches, lease)

        def show() -> None:
            model.node.reparent_to(self._scene.root)
            self.shown[spec] = model

        self._hand_over(show)

    def _drop(self, spec: TrainSpec) -> None:
        self._hand_over(lambda: self.shown.pop(spec).node.detach_node())
        self._built.pop(spec).lease.end()
