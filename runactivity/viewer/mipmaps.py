"""Fits a texture to a square layer and makes its mipmaps."""

import numpy as np

from runactivity.formats.texture import Texture, Words
from runactivity.jit import kernel

SIDES = (256, 512, 1024, 2048)
_LOW_BYTES = 0x00FF00FF


def layer_mipmaps(texture: Texture) -> list[Words]:
    rgba = texture.rgba
    side = next((side for side in SIDES if side >= 0.8 * max(rgba.shape[:2])), SIDES[-1])
    if rgba.shape[:2] != (side, side):
        from PIL import Image

        # As four plain bands, since in RGBA Pillow would lose the colour of transparent texels.
        bands = Image.frombytes("CMYK", rgba.shape[1::-1], rgba.tobytes())
        rgba = np.array(bands.resize((side, side), Image.Resampling.BILINEAR))
    levels = [np.require(rgba, requirements=["C", "W"]).view(np.uint32).reshape(side, side)]
    while side := side // 2:
        levels.append(np.empty((side, side), np.uint32))
        _halve(levels[-2], levels[-1], texture.alpha_bits)
    for fine, coarse in zip(levels[-2::-1], levels[::-1], strict=False) if texture.alpha_bits else ():
        _colour_the_gaps(fine, coarse)
    return levels


@kernel
def _halve(fine: Words, coarse: Words, alpha_bits: int) -> None:
    for y in range(len(coarse)):
        upper, lower, out, edges = fine[2 * y], fine[2 * y + 1], coarse[y], 0
        for x in range(len(out)):
            a, b, c, d = upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]
            even = (a & _LOW_BYTES) + (b & _LOW_BYTES) + (c & _LOW_BYTES) + (d & _LOW_BYTES) + 0x20002
            odd = (
                (a >> 8 & _LOW_BYTES) + (b >> 8 & _LOW_BYTES) + (c >> 8 & _LOW_BYTES) + (d >> 8 & _LOW_BYTES) + 0x20002
            )
            out[x] = (even >> 2 & _LOW_BYTES) | (odd >> 2 & _LOW_BYTES) << 8
            edges |= (odd >> 18) + 1 & 254
        for x in range(len(out) if alpha_bits and edges else 0):
            if (out[x] >> 24) + 1 & 254:  # Neither 0 nor 255.
                # At an edge, colour is weighted by opacity; and a mask is thickened, or fences and leaves thin away.
                total = red = green = blue = 0
                for corner in range(4):
                    texel = fine[2 * y + (corner >> 1), 2 * x + (corner & 1)]
                    weight = texel >> 24
                    total += weight
                    red += weight * (texel & 255)
                    green += weight * (texel >> 8 & 255)
                    blue += weight * (texel >> 16 & 255)
                share, alpha = (1 << 32) // total + 1, total * (8 + (alpha_bits == 1)) >> 5
                colour = red * share >> 32 | (green * share >> 32) << 8 | (blue * share >> 32) << 16
                out[x] = colour | (alpha if alpha < 255 else 255) << 24


@kernel
def _colour_the_gaps(fine: Words, coarse: Words) -> None:
    """Transparent black would bleed into the edges around it as a dark fringe."""
    for y in range(len(fine)):
        row, above = fine[y], coarse[y >> 1]
        for x in range(len(above)):
            colour = above[x] & 0xFFFFFF
            row[2 * x], row[2 * x + 1] = row[2 * x] or colour, row[2 * x + 1] or colour
