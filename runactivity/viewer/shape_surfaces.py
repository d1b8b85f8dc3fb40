"""Turns a shape file into surfaces."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from runactivity.content.installs import find_file
from runactivity.content.textures import NIGHT_FLAG, TextureResolver
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.shape import Material, Shape, ShapeDescriptor, read_descriptor, read_shape
from runactivity.jit import Floats, Ints
from runactivity.viewer.surfaces import ALWAYS_M, Lighting, Opacity, Surface, surface
from runactivity.viewer.texture_pages import NEUTRAL, TextureSource

_LIGHTING = {
    **dict.fromkeys((-6, -7), Lighting.GLOSSY),
    -8: Lighting.FULL_BRIGHT,
    **dict.fromkeys((-9, -10), Lighting.FOLIAGE),
    -11: Lighting.DIM,
    -12: Lighting.DARK,
}
_NIGHT_SUB_OBJECT = 1


@dataclass(frozen=True)
class TextureFinder:
    resolver: TextureResolver
    folders: tuple[Path, ...]
    problems: Problems

    def find(self, name: str, flags: int, user: Path) -> TextureSource:
        found = self.resolver.find(self.folders, name, flags)
        if found is None:
            self.problems.warn(user, f"the texture {name} is missing; using plain grey")
        return found or NEUTRAL


def rest_matrices(shape: Shape) -> Floats:
    """Each node's own matrix. MSTS ignores where the root says that it is."""
    matrices = shape.matrices.copy()
    if shape.parents[0] < 0:
        matrices[0, 3] = 0
    return matrices


def parents_first(shape: Shape) -> list[int]:
    children = defaultdict(list)
    for node, parent in enumerate(shape.parents):
        children[parent].append(node)
    order = children[-1]
    for node in order:
        order += children[node]
    return order


def placed_matrices(shape: Shape) -> Floats:
    """Each node's matrix in the whole shape's frame."""
    return _through_parents(shape, rest_matrices(shape))


def animated_matrices(shape: Shape, frames: Floats) -> Floats:
    """The same at each of those frames, by node and then frame."""
    keyed = shape.animation.nodes if shape.animation else {}
    own = [
        keyed[node].pose(rest, frames) if node in keyed else np.tile(rest, (len(frames), 1, 1))
        for node, rest in enumerate(rest_matrices(shape))
    ]
    return _through_parents(shape, np.array(own))


def composed(inner: Floats, outer: Floats) -> Floats:
    """The 4 x 3 matrices that do what the inner ones do, and then the outer."""
    result = inner @ outer[..., :3, :]
    result[..., 3, :] += outer[..., 3, :]
    return result


def _through_parents(shape: Shape, matrices: Floats) -> Floats:
    for node in parents_first(shape):
        if (parent := shape.parents[node]) >= 0:
            matrices[node] = composed(matrices[node], matrices[parent])
    return matrices


def load_shape(
    path: Path, textures: TextureFinder, extra_flags: int = 0, moving: bool = False
) -> tuple[Shape, list[Surface]]:
    """If it is `moving`, vertices stay in their own node's frame and name that node as their part."""
    shape, descriptor = read_shape(path, textures.problems), _descriptor(path, textures.problems)
    flags = descriptor.texture_flags | extra_flags
    matrices = np.tile(np.eye(4, 3), (len(shape.matrices), 1, 1)) if moving else placed_matrices(shape)
    hidden = _NIGHT_SUB_OBJECT if descriptor.has_night_part and not textures.resolver.is_night else -1
    groups: dict[tuple[int, Material], list[Ints]] = defaultdict(list)
    for primitive in shape.primitives:
        if primitive.sub_object != hidden:
            groups[primitive.level, shape.materials[primitive.material]].append(primitive.triangles)

    radius_m = float(np.abs(shape.points).max())
    images = {material.image for _, material in groups if material.image}
    sources = {image: textures.find(image, flags, path) for image in sorted(images)}
    surfaces = []
    for (level, material), triangles in groups.items():
        used, indices = np.unique(np.concatenate(triangles), return_inverse=True)
        points, normals, uvs = shape.vertices[used].T
        matrix, source = matrices[material.matrix], sources.get(material.image, material.colour)
        finest = level in shape.finest_levels
        near_m = 0.0 if finest else shape.levels[level - 1].distance_m + radius_m
        at_night = bool(flags & NIGHT_FLAG) and isinstance(source, Path) and source.parent.name.lower() == "night"
        made = surface(
            shape.points[points] @ matrix[:3] + matrix[3],
            shape.normals[normals] @ matrix[:3],
            shape.uvs[uvs],
            indices,
            source,
            _opacity(material),
            Lighting.FULL_BRIGHT if at_night else _lighting(material),
            (near_m, min(shape.levels[level].distance_m + radius_m, ALWAYS_M - 1)),
            material.matrix * moving,
        )
        surfaces.append(replace(made, node=material.matrix, address=material.address))
    return shape, surfaces


def _descriptor(shape: Path, problems: Problems) -> ShapeDescriptor:
    try:
        path = find_file([shape.parent], f"{shape.stem}.sd")
        return read_descriptor(path, problems) if path else ShapeDescriptor()
    except UnusableFile as error:
        problems.add(error.problem)
        return ShapeDescriptor()


def _opacity(material: Material) -> Opacity:
    shader = material.shader.lower()
    if shader.startswith("add"):
        return Opacity.ADDITIVE
    if shader.startswith("blend"):
        return Opacity.BLENDED_OR_CUT_OUT if material.alpha_test else Opacity.BLENDED
    return Opacity.CUT_OUT if material.alpha_test else Opacity.SOLID


def _lighting(material: Material) -> Lighting:
    if material.shader.lower().startswith("add"):
        return Lighting.ADDITIVE
    return _LIGHTING.get(material.lighting, Lighting.NORMAL)
