"""Shapes (.s) and their descriptors (.sd)."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np

from runactivity.formats.block_reader import read_file
from runactivity.formats.declared import At, Block, Key
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.shape_animation import Animation, read_animation
from runactivity.formats.tree import Tree
from runactivity.jit import Floats, Ints

MAX_PARTS = 10_000
WRAP, MIRROR, CLAMP, BORDER = _ADDRESSES = range(1, 5)
_WHITE = (1.0, 1.0, 1.0)


@dataclass(frozen=True, slots=True)
class Material:
    shader: str
    image: str  # Empty if it is not textured.
    matrix: int = 0
    lighting: int = -5
    alpha_test: bool = False
    colour: tuple[float, ...] = _WHITE  # What stands in for an image.
    address: int = WRAP  # What lies beyond the image's edges.


@dataclass(frozen=True, slots=True)
class Level:
    """A whole model, seen from where the level before it in its control ends."""

    control: int
    distance_m: float
    vertex_count: int


@dataclass(frozen=True, slots=True)
class Primitive:
    level: int
    sub_object: int  # Counted within its level.
    material: int
    triangles: Ints  # Rows of three indices into the shape's vertices.


@dataclass(frozen=True)
class Shape:
    points: Floats
    normals: Floats
    uvs: Floats
    vertices: Ints  # Rows of (point, normal, uv). Every index is valid.
    matrices: Floats  # Each 4 x 3: three axes and a translation, in the parent's frame.
    matrix_names: list[str]
    parents: list[int]  # -1 for a root. There are no cycles.
    materials: list[Material]
    levels: list[Level]
    primitives: list[Primitive]
    animation: Animation | None

    @property
    def finest_levels(self) -> list[int]:
        return [at for at, level in enumerate(self.levels) if at == 0 or self.levels[at - 1].control != level.control]


class ShapeDescriptor(Block):
    shape: Annotated[str, At(0)] = ""
    detail_level: Annotated[int, Key("ESD_Detail_Level")] = 0
    texture_flags: Annotated[int, Key("ESD_Alternative_Texture")] = 0
    has_night_part: Annotated[bool, Key("ESD_SubObj")] = False


def read_descriptor(path: Path, problems: Problems) -> ShapeDescriptor:
    return read_file(ShapeDescriptor, path, "shape", "a shape descriptor", problems)


def read_shape(path: Path, problems: Problems) -> Shape:
    tree = parse(path, problems)
    root = np.array([tree.require("shape", "a shape")])

    # A spare last row serves the vertices that name no UV, or a row that is not there.
    points, normals, uvs = (
        tree.numbers(np.append(_listed(tree, root, name), -1), width)
        for name, width in (("points", 3), ("normals", 3), ("uv_points", 2))
    )
    matrices = _listed(tree, root, "matrices")
    if max(len(matrices), len(_listed(tree, root, "prim_states"))) > MAX_PARTS:
        raise UnusableFile(path, f"the shape has more than the limit of {MAX_PARTS:,} matrices or materials")
    controls = int(tree.child(root, "lod_controls")[0])
    levels, vertex_blocks = tree.descendants(controls, "distance_level"), tree.descendants(controls, "vertex")
    if not len(matrices) or not len(levels):
        raise UnusableFile(path, "the shape has no matrix or no distance level")
    vertices = np.empty((len(vertex_blocks), 3), np.int64)
    vertices[:, :2] = tree.numbers(vertex_blocks, 2, first=1)
    vertices[:, 2] = tree.integers(tree.child(vertex_blocks, "vertex_uvs"), 1, default=-1)
    spare_rows = np.array([len(points), len(normals), len(uvs)], np.uint64) - np.uint64(1)
    np.minimum(vertices.view(np.uint64), spare_rows, out=vertices.view(np.uint64))

    materials = _materials(tree, root, len(matrices))
    headers = tree.child(levels, "distance_level_header")
    return Shape(
        points,
        normals,
        uvs,
        vertices,
        tree.numbers(matrices, 12).reshape(-1, 4, 3),
        tree.labels(matrices),
        _parents(tree, tree.child(headers[:1], "hierarchy"), len(matrices)),
        materials,
        list(
            map(
                Level,
                (tree.children(controls).searchsorted(levels) - 1).tolist(),
                tree.numbers(tree.child(headers, "dlevel_selection"), 1, default=2000.0)[:, 0].tolist(),
                np.diff(vertex_blocks.searchsorted(levels), append=len(vertices)).tolist(),
            )
        ),
        _primitives(tree, controls, levels, vertex_blocks, len(materials)),
        read_animation(tree, int(tree.child(root, "animations")[0]), len(matrices)),
    )


def _listed(tree: Tree, root: Ints, name: str) -> Ints:
    return tree.children(tree.child(root, name)[0])


def _parents(tree: Tree, hierarchy: Ints, count: int) -> list[int]:
    parents = tree.numbers(hierarchy, count, first=1, default=-1.0)[0].astype(np.int64).tolist()
    parents = [parent if 0 <= parent < count else -1 for parent in parents]
    first_reached_from = [-1] * count
    for start in range(count):
        node = start
        while node >= 0 and first_reached_from[node] < 0:
            first_reached_from[node], node = start, parents[node]
        if node >= 0 and first_reached_from[node] == start:
            tree.problems.warn(tree.where(hierarchy[0]), "the hierarchy has a cycle; cutting it")
            parents[node] = -1
    return parents


def _materials(tree: Tree, root: Ints, matrix_count: int) -> list[Material]:
    listed = partial(_listed, tree, root)
    shaders, images = (dict(enumerate(tree.texts(listed(name)))) for name in ("shader_names", "images"))
    image_of_texture = dict(enumerate(tree.integers(listed("textures")).tolist()))
    vertex_states = dict(enumerate(tree.numbers(listed("vtx_states"), 3, first=1).astype(np.int64).tolist()))
    uv_lists = tree.child(listed("light_model_cfgs"), "uv_ops")
    addresses = dict(enumerate(tree.integers(tree.first_children(uv_lists)).tolist()))
    states = listed("prim_states")
    textures = tree.integers(tree.child(states, "tex_idxs"), 1, default=-1).tolist()
    named = [images.get(image_of_texture.get(texture, -1), "") for texture in textures]
    colours = {} if all(named) else _diffuse_colours(tree, root)
    materials = []
    for (shader, _, state, alpha), image in zip(tree.numbers(states, 4, first=1).tolist(), named, strict=True):
        matrix, lighting, light_model = vertex_states.get(int(state), (0, -5, -1))
        address = addresses.get(light_model, WRAP)
        materials.append(
            Material(
                shaders.get(int(shader), "TexDiff"),
                image,
                matrix if 0 <= matrix < matrix_count else 0,
                lighting,
                alpha == 1,
                _WHITE if image else colours.get(lighting, _WHITE),
                address if address in _ADDRESSES else WRAP,
            )
        )
    return materials


def _diffuse_colours(tree: Tree, root: Ints) -> dict[int, tuple[float, ...]]:
    """By light material."""
    colours = dict(enumerate(map(tuple, tree.numbers(_listed(tree, root, "colours"), 3, first=1).tolist())))
    choices = tree.integers(_listed(tree, root, "light_materials"), 1).tolist()
    return {light: colours.get(choice, _WHITE) for light, choice in enumerate(choices)}


def _primitives(tree: Tree, controls: int, levels: Ints, vertices: Ints, material_count: int) -> list[Primitive]:
    lists, sub_objects = tree.descendants(controls, "vertex_idxs"), tree.descendants(controls, "sub_object")
    choices = tree.descendants(controls, "prim_state_idx")
    if not len(choices) or not len(sub_objects):
        return []
    materials = tree.integers(choices)[choices.searchsorted(lists) - 1]
    level, sub_object = levels.searchsorted(lists) - 1, sub_objects.searchsorted(lists) - 1
    bounds = [*vertices.searchsorted(sub_objects).tolist(), len(vertices)]
    first_of_level = sub_objects.searchsorted(levels).tolist()
    numbers, counts = tree.counted_groups(lists, 3)
    with np.errstate(invalid="ignore"):
        indices = numbers.astype(np.int64)

    primitives = []
    at = 0
    columns = (column.tolist() for column in (lists, level, sub_object, materials, counts))
    for block, in_level, in_object, material, count in zip(*columns, strict=True):
        triangles, at = indices[at : at + count], at + count
        if not count:
            continue
        first, end = bounds[in_object], bounds[in_object + 1]
        if min(in_level, in_object, material) < 0 or material >= material_count:
            tree.problems.warn(tree.where(block), "triangles name a material that does not exist; left out")
        elif int(triangles.view(np.uint64).max()) >= end - first:
            tree.problems.warn(tree.where(block), "triangles name a vertex that does not exist; left out")
        else:
            triangles += first
            primitives.append(Primitive(in_level, in_object - first_of_level[in_level], material, triangles))
    return primitives
