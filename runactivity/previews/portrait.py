"""A vehicle seen from the side, drawn without OpenGL so that it needs neither a route nor a window."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from assets.mesh import stacked
from assets.raster import Film
from runactivity.content.rolling_stock import RollingStock, VehicleType
from runactivity.content.stand_ins import look_alike
from runactivity.content.textures import Season, TextureResolver, Weather
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.shape import Material, read_shape
from runactivity.formats.texture import read_texture
from runactivity.jit import Bytes
from runactivity.viewer.shape_surfaces import placed_matrices

PX_PER_M, HEIGHT_PX = 16, 80
_OVERSAMPLING = 3
_LONGEST_M = 60
_LIGHT = np.array([0.75, 0.6, 0.28])


def side_view(kind: VehicleType, stock: RollingStock) -> Image.Image:
    try:
        return _draw(kind)
    except UnusableFile:
        return _draw(stock.built_in(look_alike(kind.file)))


def _draw(kind: VehicleType) -> Image.Image:
    wagon = kind.file.wagon
    if (path := kind.find(wagon.shape)) is None:
        raise UnusableFile(wagon.where, f"the shape {wagon.shape} is missing")
    shape, scale, texture = read_shape(path, Problems()), PX_PER_M * _OVERSAMPLING, cache(_texture)
    width, height = (
        max(round(min(wagon.size_m[2], _LONGEST_M) * PX_PER_M), 1) * _OVERSAMPLING,
        HEIGHT_PX * _OVERSAMPLING,
    )
    film, matrices = Film(width, height), placed_matrices(shape)
    for primitive in shape.primitives:
        if primitive.level in shape.finest_levels:
            material = shape.materials[primitive.material]
            matrix, (points, normals, uvs) = matrices[material.matrix], shape.vertices[primitive.triangles.ravel()].T
            x, y, z = (shape.points[points] @ matrix[:3] + matrix[3]).T
            light = 0.6 + 0.5 * (shape.normals[normals] @ matrix[:3] * (-1, 1, 1) @ _LIGHT).clip(0, 1)
            columns = stacked(width / 2 - z * scale, height - y * scale, 1, -x, *shape.uvs[uvs].T, light, 0)
            corners = np.nan_to_num(columns).clip(-1e6, 1e6).reshape(-1, 3, 8)
            picture = texture(material, (kind.path.parent, path.parent))
            film.draw(corners[..., :3], corners[..., 3:], picture, both_sides=True)
    return film.reduced(_OVERSAMPLING)


def _texture(material: Material, folders: tuple[Path, ...]) -> Bytes:
    path = TextureResolver(Season.SUMMER, Weather.CLEAR).find(folders, material.image)
    rgba = np.array(read_texture(path).rgba) if path else np.full((1, 1, 4), 150, np.uint8)
    if not (material.alpha_test or material.shader.lower().startswith(("blend", "add"))):
        rgba[..., 3] = 255
    return rgba
