"""The numbers on speed posts and mileposts."""

import numpy as np

from runactivity.formats.coordinates import axes_from_angles
from runactivity.formats.track_items import FOR_BOTH, FOR_FREIGHT, FOR_PASSENGER, MILEPOST, RESUME, SpeedPost
from runactivity.formats.world import RAILS, WorldFile
from runactivity.jit import Floats
from runactivity.viewer.scenery.site import Site
from runactivity.viewer.surfaces import Opacity, Surface, quad_triangles, surface
from runactivity.viewer.texture_pages import TextureSource

_GLYPHS = "0123456789PF."  # Four to a row of the texture.
_SHOWS_NUMBER, _SHOWS_DECIMALS = 16, 512
_PROUD_M, _LEGIBLE_M, _MOST_FACES = 0.012, 400, 8
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)])


def inscription(post: SpeedPost) -> str:
    if post.kind == RESUME:
        return ""
    if post.flags & _SHOWS_NUMBER:
        return f"{post.number:.0f}"
    if post.kind == MILEPOST:
        return f"{post.value:g}" if post.flags & _SHOWS_DECIMALS else str(int(post.value))
    only_for = {FOR_PASSENGER: "P", FOR_FREIGHT: "F"}.get(post.flags & (FOR_PASSENGER | FOR_FREIGHT | FOR_BOTH), "")
    return f"{only_for}{post.value:.0f}"


def add_numbers(site: Site, world: WorldFile, posts: dict[int, SpeedPost]) -> None:
    for row in world.of_kind("Speedpost").tolist():
        post = next((posts[item] for item in world.items(row, RAILS) if item in posts), None)
        image, faces = world.text(row, "Speed_Digit_Tex"), world.sign_faces(row)[:_MOST_FACES]
        textures = site.library.textures
        if post and image and len(faces) and inscription(post):
            if file := textures.resolver.find(textures.folders, image):
                text = lettering(inscription(post), faces, world.numbers(row, "Speed_Text_Size", 3), file)
                site.fixed.add([text], world.objects["placement"][row : row + 1])
            else:
                textures.problems.warn(world.where(row), f"the texture {image} is missing; the post has no number")


def lettering(text: str, faces: Floats, size: list[float], texture: TextureSource) -> Surface:
    """A face with no yaw is read looking along +z. `size` is a glyph's side, and its advance to the right and down."""
    glyphs = np.array([_GLYPHS.index(letter) for letter in text if letter in _GLYPHS])
    steps = np.arange(len(glyphs)) - (len(glyphs) - 1) / 2
    flat = (np.outer(steps, (size[1], -size[2]))[:, None] + _CORNERS * size[0]).reshape(-1, 2)
    axes = axes_from_angles(np.outer(faces[:, 3], (0, 1, 0)))
    points = np.column_stack([flat, np.full(len(flat), -_PROUD_M)]) @ axes + faces[:, None, :3]
    cells = np.column_stack([glyphs % 4, glyphs // 4])[:, None] + 0.5 + _CORNERS * (0.98, -0.98)
    normals, uvs = np.repeat(-axes[:, 2], len(flat), axis=0), np.tile(cells / 4, (len(faces), 1, 1))
    triangles = quad_triangles(len(faces) * len(glyphs))
    return surface(points, normals, uvs, triangles, texture, Opacity.CUT_OUT, reach_m=(0, _LEGIBLE_M))
