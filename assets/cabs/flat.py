"""Makes a 2D cab from photographs of a 3D one."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from assets.cabs.artwork import shadow_texture
from assets.cabs.camera import FOCAL, LEVEL_ROW, Camera
from assets.cabs.instruments import FIELD_CELLS
from assets.cabs.model import BODY, CabModel
from assets.raster import Film
from runactivity.formats.cab_view import CELLS_PER_POINT, HEIGHT, WIDTH, CabControl, CabView, Viewpoint
from runactivity.formats.shape import Shape
from runactivity.formats.texture import Texture, write_ace
from runactivity.jit import Floats, Ints

_FRONT_SCALE, _SIDE_SCALE = 5, 3  # Pixels to a unit, before they are halved to smooth the edges.
_SIDE_DEG = 55.0
_USUAL_FOCAL = HEIGHT / 2 / math.tan(math.radians(22.5))
_TO_THE_RIGHT = 3
_NIGHT = np.array([0.26, 0.26, 0.3], np.float32)


class FlatTwin:
    def __init__(self, model: CabModel, shape: Shape, artwork: Texture, folder: Path) -> None:
        self._model, self._shape, self._artwork, self._folder = model, shape, artwork, folder

    def write(self) -> CabView:
        """Writes the pictures, and returns what the .cvf is to hold."""
        model = self._model
        views: list[Viewpoint] = []
        fixed = [node for node in range(BODY, len(self._shape.matrices)) if not any(node in own for own in model.nodes)]
        down_deg = model.direction_deg[0]
        # The horizon must be on the same row for the game's lens as for ours.
        horizon = LEVEL_ROW - FOCAL * math.tan(math.radians(down_deg))
        tilt_deg = round(math.degrees(math.atan((HEIGHT / 2 - horizon) / _USUAL_FOCAL)), 2)
        for name, yaw_deg in (("right", _SIDE_DEG), ("left", -_SIDE_DEG), ("front", 0.0)):
            camera = Camera(self._shape, self._artwork.rgba, shadow_texture().rgba, down_deg, yaw_deg)
            scale = _SIDE_SCALE if yaw_deg else _FRONT_SCALE
            nodes = list(range(len(self._shape.matrices))) if yaw_deg else fixed
            scene = camera.expose(camera.triangles(nodes, 0.0), np.array([0, 0, WIDTH, HEIGHT]) * scale, scale)
            picture = self._save(name, [scene], by_night=not yaw_deg)
            views.insert(0, Viewpoint(picture=picture, eye_m=model.eye_m, direction_deg=(tilt_deg, yaw_deg, 0.0)))
        listed = enumerate(zip(model.controls, model.nodes, strict=True))
        controls = [self._control(str(index), control, nodes, camera, scene) for index, (control, nodes) in listed]
        return CabView(viewpoints=views, controls=controls)

    def _control(self, name: str, control: CabControl, nodes: list[int], camera: Camera, scene: Film) -> CabControl:
        x, y, ahead_m = camera.project(self._shape.matrices[nodes[0], 3]).tolist()
        if control.kind.startswith("digital"):
            matrix, cell_m = (
                self._shape.matrices[nodes[0]],
                float(self._shape.matrix_names[nodes[0]].split(":")[2]) / 1000,
            )
            right, y, ahead_m = camera.project(matrix[3] + cell_m * (FIELD_CELLS * matrix[0] + matrix[1] / 2)).tolist()
            cell = FOCAL * cell_m / ahead_m
            box = tuple(round(each, 1) for each in (right - 5 * cell, y - cell / 2, 5 * cell, cell))
            size = round(cell / CELLS_PER_POINT, 1)
            return control.replace(position=box, font_size=size, justification=_TO_THE_RIGHT)
        if control.kind == "dial":
            return self._needle(name, control, camera.triangles(nodes), camera, (x, y))
        count = control.grid[0] if control.grid else 8
        frames = [camera.triangles(nodes, frame) for frame in range(count)]
        bounds = _bounds(camera.project(np.concatenate(frames)[..., :3]).reshape(-1, 3))
        cells = [camera.expose(frame, bounds * _FRONT_SCALE, _FRONT_SCALE, scene) for frame in frames]
        columns = min(count, 7) if control.grid else 4
        place = *bounds[:2].tolist(), *(bounds[2:] - bounds[:2]).tolist()
        grid = control.grid and (count, columns, math.ceil(count / columns))
        return control.replace(graphic=self._save(name, cells, columns), position=place, grid=grid)

    def _needle(
        self, name: str, control: CabControl, triangles: Floats, camera: Camera, hub: tuple[float, float]
    ) -> CabControl:
        """A needle turns about the middle of its picture's width."""
        _, top, right, bottom = _bounds(camera.project(triangles[..., :3]).reshape(-1, 3)).tolist()
        middle, half = round(hub[0] * _FRONT_SCALE), round(right - hub[0]) * _FRONT_SCALE
        box = np.array([middle - half, top * _FRONT_SCALE, middle + half, bottom * _FRONT_SCALE])
        graphic = self._save(name, [camera.expose(triangles, box, _FRONT_SCALE)])
        place = (middle - half) / _FRONT_SCALE, top, 2 * half / _FRONT_SCALE, bottom - top
        return control.replace(graphic=graphic, position=place, pivot=round(hub[1] - top, 2))

    def _save(self, name: str, cells: list[Film], columns: int = 1, by_night: bool = True) -> str:
        file = f"{self._model.name}_{name}.ace"
        day = _sheet([cell.reduced(2) for cell in cells], columns)
        write_ace(self._folder / file, Texture(np.asarray(day), 8))
        if by_night:
            shining = _sheet([Image.fromarray(cell.shining).reduce(2) for cell in cells], columns)
            dimmed = day.point([round(level * share) for share in (*_NIGHT, 1) for level in range(256)])
            write_ace(self._folder / "NIGHT" / file, Texture(np.asarray(Image.composite(day, dimmed, shining)), 8))
        return file


def _sheet(cells: list[Image.Image], columns: int) -> Image.Image:
    width, height = cells[0].size
    sheet = Image.new(cells[0].mode, (columns * width, math.ceil(len(cells) / columns) * height))
    for index, cell in enumerate(cells):
        sheet.paste(cell, (index % columns * width, index // columns * height))
    return sheet


def _bounds(points: Floats) -> Ints:
    """In even units, so that a picture's pixels can be halved."""
    box = np.concatenate(
        [np.floor(points[:, :2].min(axis=0) / 2 - 0.25), np.ceil(points[:, :2].max(axis=0) / 2 + 0.25)]
    )
    return (2 * box).clip(0, (WIDTH, HEIGHT) * 2).astype(np.int64)
