"""Builds a model for each train that comes near, and drops it when the train has gone."""

import math
from functools import cache, partial
from pathlib import Path

import numpy as np

from runactivity.content.installs import find_file
from runactivity.content.rolling_stock import VehicleType
from runactivity.content.stand_ins import look_alike
from runactivity.formats.cab_view import Viewpoint, read_cab_view
from runactivity.formats.problems import UnusableFile
from runactivity.jit import Floats
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.batches import Batches
from runactivity.viewer.frame import Frame
from runactivity.viewer.processes.loader import Job, LoaderProcess
from runactivity.viewer.shape_surfaces import TextureFinder, load_shape
from runactivity.viewer.texture_pages import Lease
from runactivity.viewer.trains.rig import rig_of
from runactivity.viewer.trains.train_model import TrainModel, VehicleModel
from runactivity.viewer.world import World


class TrainModels:
    """Belongs to the loader thread, apart from `shown`, which is the render thread's."""

    def __init__(self, simulator: Simulator, world: World, loader: LoaderProcess) -> None:
        self._stock, self._problems, self._hand_over = simulator.railway.stock, simulator.problems, loader.hand_over
        self._resolver, self._pages, self._scene = world.resolver, world.pages, world.scene
        self._view_distance_m = simulator.settings.view_distance_m
        self._vehicle_model = cache(self._load_vehicle)
        self._built: dict[TrainSpec, TrainModel] = {}
        self.shown: dict[TrainSpec, TrainModel] = {}

    def jobs(self, eye: Floats, snapshot: Snapshot) -> list[Job]:
        jobs: list[Job] = []
        kept = set()
        for view in snapshot.trains:
            away_m = -2.0
            if view is not snapshot.player:
                front = view.way.points_at(view.state.bodies["position_m"][:1])[0][0]
                away_m = max(float(np.linalg.norm(front - eye)) - view.spec.length_m, 0.0)
            if away_m < self._view_distance_m + 500 * (view.spec in self._built):
                kept.add(view.spec)
                if view.spec not in self._built:
                    jobs.append((away_m, partial(self._build, view.spec)))
        return jobs + [(-1.0, partial(self._drop, spec)) for spec in self._built.keys() - kept]

    def pose(self, before: Snapshot, after: Snapshot, share: float) -> None:
        """That share of the way from one snapshot to the next."""
        earlier = {view.spec: view.state for view in before.trains}
        for train in after.trains:
            if train.spec in self.shown:
                earlier_m, later_m = (
                    state.bodies["position_m"] for state in (earlier.get(train.spec, train.state), train.state)
                )
                self.shown[train.spec].pose(train, earlier_m + share * (later_m - earlier_m))

    def update(self, frame: Frame) -> None:
        player = frame.snapshot.player
        for spec, model in self.shown.items():
            model.send_poses(frame.view.eye, frame.view.inside if player and spec is player.spec else None)

    def _build(self, spec: TrainSpec) -> None:
        lease = Lease(self._pages)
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

    def _load_vehicle(self, kind: VehicleType) -> VehicleModel:
        source, wagon = kind, kind.file.wagon
        try:
            if (path := find_file([kind.path.parent], wagon.shape)) is None:
                raise UnusableFile(wagon.where, f"the shape {wagon.shape} is missing")
            shape, surfaces = load_shape(path, self._textures(kind.path.parent, path.parent), moving=True)
        except UnusableFile as error:
            source = self._stock.built_in(look_alike(kind.file))
            self._problems.warn(wagon.where, f"{error.problem.message}; using that of the built-in {source.path.stem}")
            shape, surfaces = load_shape(source.path.with_suffix(".s"), self._textures(source.path.parent), moving=True)
        stretch = wagon.size_m[2] / source.file.wagon.size_m[2]
        view = self._viewpoint(source)
        pitch, yaw, _ = map(math.radians, view.direction_deg)
        eye_m = np.array(view.eye_m) * np.array([1, 1, stretch])
        return VehicleModel(
            surfaces, rig_of(shape, kind.file, stretch), eye_m, wagon.size_m[2], math.cos(yaw) < 0, pitch
        )

    def _textures(self, *folders: Path) -> TextureFinder:
        return TextureFinder(self._resolver, folders, self._problems)

    def _viewpoint(self, kind: VehicleType) -> Viewpoint:
        engine, views = kind.file.engine, []
        if engine and (path := find_file([kind.path.parent], "CABVIEW", engine.cab_view)):
            try:
                views = [*kind.file.wagon.cabs_3d, *read_cab_view(path, self._problems).viewpoints]
            except UnusableFile as error:
                self._problems.add(error.problem)
        return (
            views[0]
            if views
            else Viewpoint(eye_m=(0.5, 3.0, kind.file.wagon.size_m[2] / 2 - 2), direction_deg=(4, 0, 0))
        )
