"""A vehicle seen from the side, drawn without OpenGL so that it needs neither a route nor a window."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from runactivity.content.installs import find_file
from runactivity.content.rolling_stock import RollingStock, VehicleType
from runactivity.content.stand_ins import look_alike
from runactivity.content.textures import Season, TextureResolver, Weather
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.shape import Material, Shape, read_shape
from runactivity.formats.texture import read_texture
from runactivity.jit import Bytes, Floats, kernel
from runactivity.viewer.shape_surfaces import placed_matrices

PX_PER_M, HEIGHT_PX = 16, 80
_OVERSAMPLING = 3
_LONGEST_M = 60
_LIGHT = np.array([0.75, 0.6, 0.28])


def side_view(kind: VehicleType, stock: RollingStock) -> Image.Image:
    wagon = kind.file.wagon
    try:
        if path := find_file([kind.path.parent], wagon.shape):
            return _draw(read_shape(path, Problems()), (kind.path.parent, path.parent), wagon.size_m[2])
    except UnusableFile:
        pass
    double = stock.built_in(look_alike(kind.file))
    return _draw(
        read_shape(double.path.with_suffix(".s"), Problems()), (double.path.parent,), double.file.wagon.size_m[2]
    )


def _draw(shape: Shape, folders: tuple[Path, ...], length_m: float) -> Image.Image:
    size = max(round(min(length_m, _LONGEST_M) * PX_PER_M), 1), HEIGHT_PX
    width, height = (side * _OVERSAMPLING for side in size)
    picture, nearness = np.zeros((height, width, 4), np.uint8), np.full((height, width), -np.inf)
    matrices, scale, texture = placed_matrices(shape), PX_PER_M * _OVERSAMPLING, cache(_texture)
    for primitive in shape.primitives:
        if primitive.level in shape.finest_levels:
            material = shape.materials[primitive.material]
            matrix, (points, normals, uvs) = matrices[material.matrix], shape.vertices[primitive.triangles.ravel()].T
            x, y, z = (shape.points[points] @ matrix[:3] + matrix[3]).T
            light = 0.6 + 0.5 * (shape.normals[normals] @ matrix[:3] * (-1, 1, 1) @ _LIGHT).clip(0, 1)
            corners = np.column_stack([width / 2 - z * scale, height - y * scale, -x, shape.uvs[uvs], light])
            _fill(
                picture, nearness, np.nan_to_num(corners).clip(-1e6, 1e6).reshape(-1, 3, 6), texture(material, folders)
            )
    return Image.fromarray(picture).resize(size, Image.Resampling.BOX)


def _texture(material: Material, folders: tuple[Path, ...]) -> Bytes:
    path = TextureResolver(Season.SUMMER, Weather.CLEAR).find(folders, material.image)
    rgba = np.array(read_texture(path).rgba) if path else np.full((1, 1, 4), 150, np.uint8)
    if not (material.alpha_test or material.shader.lower().startswith(("blend", "add"))):
        rgba[..., 3] = 255
    return rgba


@kernel
def _fill(picture: Bytes, nearness: Floats, triangles: Floats, texture: Bytes) -> None:
    """Each corner is (column, row, nearness, u, v, light)."""
    height, width = nearness.shape
    at = np.empty(6)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
        if abs(area) < 1e-6:
            continue
        for row in range(max(int(min(a[1], b[1], c[1])), 0), min(int(max(a[1], b[1], c[1])) + 1, height)):
            for column in range(max(int(min(a[0], b[0], c[0])), 0), min(int(max(a[0], b[0], c[0])) + 1, width)):
                across, down = column + 0.5 - a[0], row + 0.5 - a[1]
                of_b = (across * (c[1] - a[1]) - (c[0] - a[0]) * down) / area
                of_c = ((b[0] - a[0]) * down - across * (b[1] - a[1])) / area
                if of_b < 0 or of_c < 0 or of_b + of_c > 1:
                    continue
                for part in range(2, 6):
                    at[part] = a[part] + of_b * (b[part] - a[part]) + of_c * (c[part] - a[part])
                u, v = (
                    int(at[3] % 1 * texture.shape[1]) % texture.shape[1],
                    int(at[4] % 1 * len(texture)) % len(texture),
                )
                if at[2] > nearness[row, column] and texture[v, u, 3] >= 128:
                    nearness[row, column], picture[row, column, 3] = at[2], 255
                    for channel in range(3):
                        picture[row, column, channel] = min(texture[v, u, channel] * at[5], 255.0)
