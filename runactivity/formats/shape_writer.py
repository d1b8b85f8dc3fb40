"""Writes a shape as text, with its descriptor."""

from itertools import groupby
from pathlib import Path

import numpy as np

from runactivity.formats.shape import Material, Primitive, Shape, ShapeDescriptor
from runactivity.formats.shape_animation import Animation, Keys
from runactivity.formats.writer import HexWord, Node, Rows, counted, declared_node, write_text
from runactivity.jit import Floats, Ints

_NO_FLAGS = HexWord(0)


def write_shape(path: Path, shape: Shape, texture_flags: int = 0) -> None:
    """Every material needs an image, and the primitives must be in order of level and sub-object."""
    shaders = list(dict.fromkeys(material.shader for material in shape.materials))
    images = list(dict.fromkeys(material.image for material in shape.materials))
    states = [
        Node(
            "prim_state",
            *(_NO_FLAGS, shaders.index(material.shader), Node("tex_idxs", 1, images.index(material.image))),
            *(0, index, material.alpha_test, 0, 1),
        )
        for index, material in enumerate(shape.materials)
    ]
    radius_m = float(np.linalg.norm(shape.points, axis=1).max() + np.linalg.norm(shape.matrices[:, 3], axis=1).max())
    matrices = zip(shape.matrices, shape.matrix_names, strict=True)
    root = Node(
        "shape",
        Node("shape_header", _NO_FLAGS, _NO_FLAGS),
        counted("volumes", [Node("vol_sphere", Node("vector", 0, 0, 0), radius_m)]),
        counted("shader_names", [Node("named_shader", name) for name in shaders]),
        counted("texture_filter_names", [Node("named_filter_mode", "MipLinear")]),
        _table("points", "point ( %.4f %.4f %.4f )", shape.points),
        _table("uv_points", "uv_point ( %.6g %.6g )", shape.uvs),
        _table("normals", "vector ( %.3f %.3f %.3f )", shape.normals),
        counted("sort_vectors", [Node("vector", 0, 0, 0)]),
        Node("colours", 0),
        counted("matrices", [Node("matrix", *matrix.ravel().tolist(), label=name) for matrix, name in matrices]),
        counted("images", [Node("image", name) for name in images]),
        counted("textures", [Node("texture", index, 0, -3, HexWord(0xFF000000)) for index in range(len(images))]),
        Node("light_materials", 0),
        *_vertex_states(shape.materials),
        counted("prim_states", states),
        counted("lod_controls", _controls(shape)),
        *([counted("animations", [_animation(shape.animation, shape.matrix_names)])] if shape.animation else []),
    )
    write_text(path, "s1", root, compress=True)
    descriptor = ShapeDescriptor(shape=path.name, detail_level=0, texture_flags=texture_flags)
    write_text(path.with_suffix(".sd"), "t1", declared_node("shape", descriptor))


def _table(name: str, pattern: str, rows: Floats | Ints) -> Node:
    return Node(name, len(rows), Rows(pattern, rows))


def _vertex_states(materials: list[Material]) -> tuple[Node, Node]:
    addresses = list(dict.fromkeys(material.address for material in materials))
    models = [Node("light_model_cfg", _NO_FLAGS, counted("uv_ops", [Node("uv_op_copy", one, 0)])) for one in addresses]
    states = [
        Node("vtx_state", _NO_FLAGS, material.matrix, material.lighting, addresses.index(material.address), HexWord(2))
        for material in materials
    ]
    return counted("light_model_cfgs", models), counted("vtx_states", states)


def _controls(shape: Shape) -> list[Node]:
    controls: dict[int, list[Node]] = {}
    for index, level in enumerate(shape.levels):
        own = (primitive for primitive in shape.primitives if primitive.level == index)
        sub_objects = [_sub_object(shape, list(group)) for _, group in groupby(own, lambda p: p.sub_object)]
        header = Node(
            "distance_level_header", Node("dlevel_selection", level.distance_m), counted("hierarchy", shape.parents)
        )
        controls.setdefault(level.control, []).append(
            Node("distance_level", header, counted("sub_objects", sub_objects))
        )
    return [
        Node("lod_control", Node("distance_levels_header", 0), counted("distance_levels", levels))
        for levels in controls.values()
    ]


def _sub_object(shape: Shape, primitives: list[Primitive]) -> Node:
    vertices: list[Ints] = []
    sets, lists, first = [], [], 0
    for primitive in primitives:
        used, indices = np.unique(primitive.triangles.ravel(), return_inverse=True)
        triangles = indices.reshape(-1, 3) + first
        face_normals = shape.vertices[primitive.triangles[:, :1], 1]
        vertices.append(shape.vertices[used])
        sets.append(Node("vertex_set", primitive.material, first, len(used)))
        lists += [
            Node("prim_state_idx", primitive.material),
            Node(
                "indexed_trilist",
                Node("vertex_idxs", triangles.size, Rows("%d %d %d", triangles)),
                _table("normal_idxs", "%d 3", face_normals),
                Node("flags", len(triangles), Rows("00000000", triangles[:, :0])),
            ),
        ]
        first += len(used)
    pattern = "vertex ( 00000000 %d %d ffffffff ff000000 vertex_uvs ( 1 %d ) )"
    return Node(
        "sub_object",
        _sub_object_header(shape, primitives),
        _table("vertices", pattern, np.concatenate(vertices)),
        counted("vertex_sets", sets),
        counted("primitives", lists),
    )


def _sub_object_header(shape: Shape, primitives: list[Primitive]) -> Node:
    sizes: dict[int, list[int]] = {}
    for primitive in primitives:
        sizes.setdefault(shape.materials[primitive.material].matrix, []).append(len(primitive.triangles))
    total = sum(map(sum, sizes.values()))
    nodes = [
        Node("geometry_node", 1, 0, 0, 0, 0, Node("cullable_prims", len(counts), sum(counts), 3 * sum(counts)))
        for counts in sizes.values()
    ]
    node_map = [list(sizes).index(matrix) if matrix in sizes else -1 for matrix in range(len(shape.matrices))]
    geometry = Node(
        "geometry_info",
        *(total, len(nodes), 0, 3 * total, 0, 0, len(primitives), 0, 0, 0),
        counted("geometry_nodes", nodes),
        counted("geometry_node_map", node_map),
    )
    return Node(
        "sub_object_header",
        *(HexWord(0x400), -1, -1, HexWord(0x1D2), HexWord(0x1C4), geometry),
        *(Node("subobject_shaders", 1, 0), Node("subobject_light_cfgs", 1, 0), 0),
    )


def _animation(animation: Animation, names: list[str]) -> Node:
    nodes = [
        Node("anim_node", counted("controllers", _controllers(animation.nodes.get(index))), label=name)
        for index, name in enumerate(names)
    ]
    return Node("animation", animation.frames, int(animation.frames_per_s), counted("anim_nodes", nodes))


def _controllers(keys: Keys | None) -> list[Node]:
    if keys is None:
        return []
    turns = _table("tcb_rot", "tcb_key ( %d %.6f %.6f %.6f %.6f 0 0 0 0 0 )", keys.rotations)
    moves = _table("linear_pos", "linear_key ( %d %.4f %.4f %.4f )", keys.positions)
    return [table for table in (turns, moves) if table.items[0]]
