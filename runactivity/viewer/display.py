"""The window, or the hidden buffer that stands in for it."""

import os
import sys
import time
from typing import Any

import panda3d.core as p3d
from PIL import Image

from runactivity.failures import Refusal
from runactivity.settings.model import Settings
from runactivity.viewer.quality import PRESETS

TITLE = "Highball"
# Panda3D is told to use MSTS's own axes, so that nothing is ever mirrored.
_CONFIG = """
coordinate-system yup-left
gl-version 3 3
gl-immutable-texture-storage true
textures-power-2 none
notify-level fatal
notify-level-glgsg error
print-pipe-types false
"""
_NO_SCREEN = "There is no display to open a window on"
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "software", "basic render", "gdi generic")


class NoDisplay(Refusal):
    pass


def _is_software(context: Any) -> bool:
    return any(name in context.get_driver_renderer().lower() for name in _SOFTWARE_RENDERERS)


class Display:
    def __init__(self, settings: Settings, offscreen: bool, in_motion: bool = True, hidden: bool = False) -> None:
        """`offscreen` needs no display at all. `hidden` uses the display's own driver, but opens no window."""
        if sys.platform == "linux" and not offscreen and not os.environ.get("DISPLAY"):
            raise NoDisplay(_NO_SCREEN)  # Panda3D would try the first display on the machine, whoever's it is.
        p3d.load_prc_file_data("", _CONFIG + f"sync-video {int(settings.vsync and not offscreen)}")
        self.engine = p3d.GraphicsEngine.get_global_ptr()
        self.is_window = not (offscreen or hidden)
        self.uses_egl = offscreen and sys.platform == "linux"
        self._pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe(
            "p3headlessgl" if self.uses_egl else "pandagl"
        )
        if self._pipe is None or not self._pipe.is_valid():
            raise NoDisplay("OpenGL cannot be started" if offscreen else _NO_SCREEN)
        self.quality = PRESETS["high" if settings.graphics == "auto" else settings.graphics]
        if settings.graphics != "low":
            probe = self._open(p3d.WindowProperties.size(16, 16), 0, hidden=True)
            if _is_software(probe.get_gsg()):
                self.quality = (
                    PRESETS["low"] if in_motion and settings.graphics == "auto" else self.quality.in_software()
                )
            self.engine.remove_window(probe)
        size = settings.window_width, settings.window_height
        if settings.fullscreen and not offscreen:
            size = self._pipe.get_display_width(), self._pipe.get_display_height()
        properties = p3d.WindowProperties(title=TITLE, size=size, fullscreen=settings.fullscreen and not offscreen)
        if self.is_window or not self.quality.samples:
            self.output = self._open(properties, self.quality.samples, hidden=not self.is_window)
        else:  # A hidden buffer may claim to have several samples and use one. A frame buffer object is as it says.
            host = self._open(p3d.WindowProperties.size(16, 16), 0, hidden=True)
            self.output = self._open(properties, self.quality.samples, hidden=True, host=host)
        self.context = self.output.get_gsg()
        self.is_software = _is_software(self.context)
        self.output.set_clear_color((0.06, 0.08, 0.11, 1))

    @property
    def size(self) -> tuple[int, int]:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

    @property
    def is_closed(self) -> bool:
        return self.is_window and self.output.is_closed()

    @property
    def renderer(self) -> str:
        return f"{self.context.get_driver_renderer()}, OpenGL {self.context.get_driver_version()}"

    def depth_buffer(self, width: int, height: int) -> Any:
        """Drawn before the picture itself."""
        wanted, size = p3d.FrameBufferProperties(), p3d.WindowProperties.size(width, height)
        wanted.set_depth_bits(24)
        flags = p3d.GraphicsPipe.BF_refuse_window
        return self.engine.make_output(self._pipe, "depth", -10, wanted, size, flags, self.context, self.output)

    def draw(self) -> None:
        self.engine.render_frame()
        if self.is_window and not self.output.is_active():
            time.sleep(0.05)  # A minimised window draws nothing, and would otherwise spin.
        # Panda3D queues an event for each change to a window, and nothing else reads them.
        p3d.EventQueue.get_global_event_queue().clear()
        p3d.TransformState.garbage_collect()
        p3d.RenderState.garbage_collect()

    def picture(self) -> Image.Image:
        pixels = bytes(self.output.get_screenshot().get_ram_image_as("RGB"))
        return Image.frombytes("RGB", self.size, pixels, "raw", "RGB", 0, -1)

    def close(self) -> None:
        self.engine.remove_all_windows()

    def _open(self, properties: Any, samples: int, hidden: bool, host: Any = None) -> Any:
        wanted = p3d.FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 0)
        wanted.rgb_color, wanted.depth_bits, wanted.multisamples, wanted.back_buffers = (
            True,
            24,
            samples,
            int(not hidden),
        )
        flags = p3d.GraphicsPipe.BF_refuse_window if hidden else p3d.GraphicsPipe.BF_require_window
        flags |= p3d.GraphicsPipe.BF_fb_props_optional
        output = self.engine.make_output(self._pipe, TITLE, 0, wanted, properties, flags, host and host.get_gsg(), host)
        if host and output:
            output.add_render_texture(p3d.Texture("picture"), p3d.GraphicsOutput.RTM_bind_or_copy)
        self.engine.open_windows()
        context = output and output.is_valid() and output.get_gsg()
        if not context or (context.get_driver_version_major(), context.get_driver_version_minor()) < (3, 3):
            raise NoDisplay("OpenGL 3.3 is not available")
        return output
