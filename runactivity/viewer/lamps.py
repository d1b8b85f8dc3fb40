"""The lamps of signals and vehicles. Each is a posed part that shines along its z axis, in the colour of its tint."""

import numpy as np

from runactivity.viewer.surfaces import ALWAYS_M, Lighting, Opacity, Surface, quad_triangles, surface
from runactivity.viewer.texture_pages import NEUTRAL, TextureSource

WHOLE_IMAGE = (0.0, 0.0, 1.0, 1.0)
_CORNERS = np.array([(1, -1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)])


def lamp_surfaces(
    radius_m: float,
    part: int,
    texture: TextureSource | None = None,
    glow: float = 1.0,
    box: tuple[float, ...] = WHOLE_IMAGE,
) -> list[Surface]:
    """A lens that shows that box of the texture, or else is a disc, and a halo in proportion to `glow`."""

    def quad(half_m: float, lighting: Lighting, box: tuple[float, ...], way: int) -> Surface:
        left, top, right, bottom = box
        uvs = (left, bottom), (right, bottom), (left, top), (right, top)
        points, reach_m = _CORNERS * (half_m * way, half_m, 0), (0, ALWAYS_M - 1)
        return surface(
            points, (0, 0, 1), uvs, quad_triangles(1), texture or NEUTRAL, Opacity.LAMP, lighting, reach_m, part
        )

    lens = quad(radius_m, Lighting.LAMP, box, 1) if texture else quad(radius_m, Lighting.LENS, WHOLE_IMAGE, 1)
    # The shader lays a halo's corners out as the viewer sees them, which is from the other side.
    return [lens, quad(radius_m * glow, Lighting.HALO, WHOLE_IMAGE, -1)] if glow > 0 else [lens]
