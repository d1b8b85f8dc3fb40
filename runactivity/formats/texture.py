"""Textures (.ace, .dds). Only the largest level is read: the viewer makes better mipmaps than files hold."""

import io
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.container import read_body, read_bytes, wrap_body
from runactivity.formats.problems import UnusableFile
from runactivity.jit import Bytes, Ints, kernel, subkernel

MAX_SIDE = 8192
_HAS_MIPMAPS, _RAW = 0x01, 0x10
_RGB, _RGB_MASK, _RGB_ALPHA, _DXT1, _DXT3, _DXT5 = 0x0E, 0x10, 0x11, 0x12, 0x14, 0x16
_MASK, _RED, _GREEN, _BLUE, _ALPHA = range(2, 7)
_CHANNELS_AT, _MOST_CHANNELS = 152, 16
_OPAQUE = 0xFF000000
# What Pillow calls the rarer raw formats: (mode, decoder, argument).
_PILLOW_FORMATS: dict[int, tuple[str, str, int | str]] = {
    _DXT3: ("RGBA", "bcn", 2),
    _DXT5: ("RGBA", "bcn", 3),
    _RGB: ("RGB", "raw", "BGR;16"),
    _RGB_MASK: ("RGBA", "raw", "BGRA;15"),
    _RGB_ALPHA: ("RGBA", "raw", "RGBA;4B"),
}
Words = NDArray[np.uint32]


@dataclass(frozen=True)
class Texture:
    rgba: Bytes  # Height x width x 4, top row first.
    alpha_bits: int  # 0, 1 or 8.


def read_texture(path: Path) -> Texture:
    try:
        return _read_dds(path) if path.suffix.lower() == ".dds" else _read_ace(path, read_body(path))
    except (ValueError, OSError, struct.error, NotImplementedError, SyntaxError) as error:  # The last two are Pillow's.
        raise UnusableFile(path, "is not a whole texture of a known kind") from error


def _check_size(path: Path, width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise UnusableFile(path, f"its size of {width} x {height} is outside the limit of {MAX_SIDE} a side")


def _read_dds(path: Path) -> Texture:
    from PIL import DdsImagePlugin

    data = read_bytes(path)
    if not data.startswith(b"DDS "):
        return _read_ace(path, read_body(path))
    image = DdsImagePlugin.DdsImageFile(io.BytesIO(data))
    _check_size(path, *image.size)
    rgba = np.array(image.convert("RGBA"))
    return Texture(rgba, 0 if rgba[..., 3].min() == 255 else 1 if data[84:88] == b"DXT1" else 8)


def _read_ace(path: Path, body: bytes) -> Texture:
    version, flags, width, height, pixel_format, channel_count = struct.unpack_from("<6I", body)
    if version != 1 or channel_count > _MOST_CHANNELS:
        raise ValueError
    _check_size(path, width, height)
    channels = np.frombuffer(body, "<i8", 2 * channel_count, _CHANNELS_AT)[1::2].tolist()
    alpha_bits = 8 if _ALPHA in channels else 1 if _MASK in channels else 0
    levels = width.bit_length() if flags & _HAS_MIPMAPS else 1
    # The offset tables are skipped, since some writers get them wrong.
    at = _CHANNELS_AT + 16 * channel_count
    pixels = np.empty((height, width), np.uint32)
    if not flags & _RAW or min(width, height) < 4:
        at += 4 * (levels if flags & _RAW else sum(height >> level for level in range(levels)))
        widths = [(width + 7) // 8 if channel == _MASK else width for channel in channels]
        starts = {channel: sum(widths[:index]) for index, channel in enumerate(channels)}
        planes = np.array([starts.get(channel, -1) for channel in (_RED, _GREEN, _BLUE, _ALPHA, _MASK)])
        if planes[:3].min() < 0:
            raise ValueError
        _join_planes(np.frombuffer(body, np.uint8, sum(widths) * height, at).reshape(height, -1), planes, pixels)
    elif pixel_format == _DXT1 and width % 4 == height % 4 == 0:
        blocks = np.frombuffer(body, "<u4", width * height // 8, at + 4 * levels + 4)
        _decode_dxt1(blocks.copy(), _OPAQUE * (alpha_bits == 0), np.empty(4, np.uint32), pixels)
    elif pixel_format in _PILLOW_FORMATS:
        from PIL import Image

        mode, decoder, argument = _PILLOW_FORMATS[pixel_format]
        image = Image.frombytes(mode, (width, height), body[at + 4 * levels + 4 :], decoder, argument)
        order = [2, 1, 0, 3] if pixel_format == _RGB_ALPHA else [0, 1, 2, 3]
        return Texture(np.array(image.convert("RGBA")).take(order, axis=2), alpha_bits)
    else:
        raise ValueError
    return Texture(pixels.view(np.uint8).reshape(height, width, 4), alpha_bits)


@kernel
def _join_planes(rows: Bytes, planes: Ints, pixels: Words) -> None:
    """`planes` says where red, green, blue, alpha and the mask start in a row. The last two may be -1."""
    height, width = pixels.shape
    red, green, blue, alpha, mask = planes[0], planes[1], planes[2], planes[3], planes[4]
    for y in range(height):
        for x in range(width):
            # An unsigned index cannot count from the end, so the loop can use vector instructions.
            colour = rows[y, np.uint64(red + x)] | rows[y, np.uint64(green + x)] << 8
            opacity = rows[y, np.uint64(alpha + x)] if alpha >= 0 else 255
            pixels[y, x] = colour | rows[y, np.uint64(blue + x)] << 16 | opacity << 24
        if alpha < 0 <= mask:
            for x in range(width):
                pixels[y, x] &= (rows[y, np.uint64(mask + (x >> 3))] >> (7 - (x & 7)) & 1) * _OPAQUE | 0xFFFFFF


@subkernel
def _blend_565(first: int, second: int, sixths: int) -> int:
    """Goes that far from the first colour toward the second."""
    rest = 6 - sixths
    red = ((first >> 11) * rest + (second >> 11) * sixths) * 255 // (31 * 6)
    green = ((first >> 5 & 63) * rest + (second >> 5 & 63) * sixths) * 255 // (63 * 6)
    blue = ((first & 31) * rest + (second & 31) * sixths) * 255 // (31 * 6)
    return red | green << 8 | blue << 16 | _OPAQUE


@kernel
def _decode_dxt1(blocks: Words, transparent: int, palette: Words, pixels: Words) -> None:
    at = 0
    for top in range(len(pixels) // 4):
        for left in range(pixels.shape[1] // 4):
            first, second, choices = blocks[at] & 0xFFFF, blocks[at] >> 16, blocks[at + 1]
            at += 2
            for entry in range(4):
                palette[entry] = _blend_565(first, second, (0, 6, 2 if first > second else 3, 4)[entry])
            if first <= second:
                palette[3] = transparent
            for texel in range(16):
                pixels[4 * top + (texel >> 2), 4 * left + (texel & 3)] = palette[choices >> 2 * texel & 3]


def write_ace(path: Path, texture: Texture) -> None:
    """Planar, with mipmaps if the image is a square power of two."""
    from PIL import Image

    height, width = texture.rgba.shape[:2]
    mipmapped = width == height and width & (width - 1) == 0
    channels = [_RED, _GREEN, _BLUE, _MASK, _ALPHA][: {0: 3, 1: 4, 8: 5}[texture.alpha_bits]]
    levels, image = [], Image.fromarray(texture.rgba).convert("RGBA" if texture.alpha_bits else "RGB")
    for level in range(width.bit_length() if mipmapped else 1):
        image = image.reduce(2) if level else image
        planes = list(map(np.asarray, image.split()))
        planes[3:3] = [np.packbits(alpha >= 128, axis=1) for alpha in planes[3:]]
        levels.append(np.hstack(planes[: len(channels)]))
    pixel_format = {0: _RGB, 1: _RGB_MASK, 8: _RGB_ALPHA}[texture.alpha_bits]
    header = struct.pack("<6I128x", 1, _HAS_MIPMAPS * mipmapped, width, height, pixel_format, len(channels))
    header += b"".join(struct.pack("<2Q", 1 if channel == _MASK else 8, channel) for channel in channels)
    sizes = np.concatenate([np.full(len(rows), rows.shape[1]) for rows in levels])
    offsets = (len(header) + 4 * len(sizes) + sizes.cumsum() - sizes).astype("<u4")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(wrap_body(header + offsets.tobytes() + b"".join(rows.tobytes() for rows in levels), True))


def write_aces(folder: Path, textures: Iterable[tuple[str, Texture]]) -> None:
    for name, texture in textures:
        write_ace(folder / name, texture)
