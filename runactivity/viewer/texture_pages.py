"""All textures live in a few arrays, one layer each, so that one draw call can use many of them."""

from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.texture import Texture, Words, read_texture
from runactivity.viewer.display import Display
from runactivity.viewer.mipmaps import layer_mipmaps
from runactivity.viewer.opengl import OpenGL
from runactivity.viewer.processes.loader import LoaderProcess

TextureSource = Path | tuple[float, ...]  # A file, or a plain colour.
NEUTRAL: TextureSource = (0.5, 0.5, 0.5)
LAYERS_PER_PAGE = {256: 128, 512: 96, 1024: 16, 2048: 4}


@dataclass(eq=False)
class Layer:
    page: Any
    index: int
    alpha_bits: int = 0
    users: int = 0
    source: TextureSource | None = None


class TexturePages:
    """Belongs to the loader thread. Uploads reach the render thread through `hand_over`, in order, so a
    layer is filled before anything that shows it is attached, and refilled only after that has gone."""

    def __init__(self, display: Display, gl: OpenGL, loader: LoaderProcess, problems: Problems) -> None:
        self._display, self._gl, self._loader, self._problems = display, gl, loader, problems
        self._layers: dict[TextureSource, Layer] = {}
        # By side: the layers that nothing uses, those never filled first and then the longest unused.
        self._spare: dict[int, OrderedDict[Layer, None]] = {side: OrderedDict() for side in LAYERS_PER_PAGE}

    def take(self, source: TextureSource) -> Layer:
        layer = self._layers.get(source) or self._load(source)
        self._spare[layer.page.get_x_size()].pop(layer, None)
        layer.users += 1
        return layer

    def give_back(self, layer: Layer) -> None:
        layer.users -= 1
        if layer.users == 0:
            self._spare[layer.page.get_x_size()][layer] = None

    def _load(self, source: TextureSource) -> Layer:
        texture = self._read(source)
        mipmaps = layer_mipmaps(texture)
        side = len(mipmaps[0])
        if not self._spare[side]:
            page = self._new_page(side)
            self._spare[side].update(dict.fromkeys(Layer(page, index) for index in range(LAYERS_PER_PAGE[side])))
        layer = next(iter(self._spare[side]))
        if layer.source is not None:
            del self._layers[layer.source]
        layer.source, layer.alpha_bits, self._layers[source] = source, texture.alpha_bits, layer
        self._loader.hand_over(partial(self._upload, layer, mipmaps))
        return layer

    def _read(self, source: TextureSource) -> Texture:
        if isinstance(source, tuple):
            return Texture(np.full((256, 256, 4), np.clip((*source, 1), 0, 1) * 255, np.uint8), 0)
        try:
            return read_texture(source)
        except UnusableFile as error:
            self._problems.add(replace(error.problem, message=f"{error.problem.message}; using plain grey"))
            return self._read(NEUTRAL)

    def _new_page(self, side: int) -> Any:
        quality, page = self._display.quality, p3d.Texture(f"page {side}")
        page.setup_2d_texture_array(side, side, LAYERS_PER_PAGE[side], p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgba8)
        page.set_minfilter(
            p3d.SamplerState.FT_linear_mipmap_linear if quality.soft else p3d.SamplerState.FT_linear_mipmap_nearest
        )
        page.set_magfilter(p3d.SamplerState.FT_linear)
        page.set_anisotropic_degree(quality.anisotropy)
        return page

    def _upload(self, layer: Layer, mipmaps: list[Words]) -> None:
        context = self._display.context
        objects = context.get_prepared_objects()
        if not layer.page.is_prepared(objects):
            layer.page.prepare(objects)
        # Panda3D allocates a texture only at the start of a frame, and a minimised window has no frames.
        if self._display.is_closed:
            return
        if objects.is_texture_queued(layer.page):
            self._loader.after_a_frame(partial(self._upload, layer, mipmaps), self._display.draw)
        else:
            self._gl.fill_layer(layer.page.prepare_now(0, objects, context).get_native_id(), layer.index, mipmaps)


class Lease:
    """The layers that one tile or train uses, so that they can all be given back together."""

    def __init__(self, pages: TexturePages) -> None:
        self._pages = pages
        self._layers: dict[TextureSource, Layer] = {}

    def layer(self, source: TextureSource) -> Layer:
        if source not in self._layers:
            self._layers[source] = self._pages.take(source)
        return self._layers[source]

    def end(self) -> None:
        while self._layers:
            self._pages.give_back(self._layers.popitem()[1])
