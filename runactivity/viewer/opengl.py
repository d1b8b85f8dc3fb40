"""The few OpenGL calls that Panda3D does not offer. Only the render thread may make them."""

import ctypes
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TEXTURE_2D_ARRAY, _BINDING_2D_ARRAY, _RGBA, _UNSIGNED_BYTE = 0x8C1A, 0x8C1D, 0x1908, 0x1401
_COMMANDS_COMPLETE, _FLUSH, _LONGEST_WAIT_NS = 0x9117, 1, 60 * 10**9
_INT, _POINTER = ctypes.c_int, ctypes.c_void_p


class OpenGL:
    def __init__(self, uses_egl: bool) -> None:
        self._uses_egl = uses_egl
        self._bind = self._function("glBindTexture", _INT, _INT)
        self._get = self._function("glGetIntegerv", _INT, _POINTER)
        self._copy = self._function("glTexSubImage3D", *[_INT] * 10, _POINTER)
        self._fence = self._function("glFenceSync", _INT, _INT, result=_POINTER)
        self._wait = self._function("glClientWaitSync", _POINTER, _INT, ctypes.c_uint64)
        self._forget = self._function("glDeleteSync", _POINTER)
        self._last_frame = None
        self.flush, self.finish = self._function("glFlush"), self._function("glFinish")

    def wait_for_last_frame(self) -> None:
        """Waits for the frame before this one, as a window does, so that one is drawn while the next is prepared."""
        before, self._last_frame = self._last_frame, self._fence(_COMMANDS_COMPLETE, 0)
        if before:
            self._wait(before, _FLUSH, _LONGEST_WAIT_NS)
            self._forget(before)

    def fill_layer(self, texture_id: int, layer: int, mipmaps: Sequence[NDArray[np.uint32]]) -> None:
        """Panda3D would send the whole array again to change one layer."""
        bound = _INT()
        self._get(_BINDING_2D_ARRAY, ctypes.byref(bound))
        self._bind(_TEXTURE_2D_ARRAY, texture_id)
        for level, pixels in enumerate(mipmaps):
            side = len(pixels)
            self._copy(_TEXTURE_2D_ARRAY, level, 0, 0, layer, side, side, 1, _RGBA, _UNSIGNED_BYTE, pixels.ctypes.data)
        self._bind(_TEXTURE_2D_ARRAY, bound.value)

    def _function(self, name: str, *arguments: Any, result: Any = None) -> Any:
        if sys.platform == "darwin":
            library = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
            return ctypes.CFUNCTYPE(result, *arguments)((name, library))
        if sys.platform == "win32":
            library, signature = ctypes.WinDLL("opengl32"), ctypes.WINFUNCTYPE(result, *arguments)
            # Windows exports only OpenGL 1.1 by name.
            address = ctypes.WINFUNCTYPE(_POINTER, ctypes.c_char_p)(("wglGetProcAddress", library))(name.encode())
            return signature((name, library)) if hasattr(library, name) else signature(address)
        source, finder = (
            ("libEGL.so.1", "eglGetProcAddress") if self._uses_egl else ("libGL.so.1", "glXGetProcAddressARB")
        )
        address = ctypes.CFUNCTYPE(_POINTER, ctypes.c_char_p)((finder, ctypes.CDLL(source)))(name.encode())
        return ctypes.CFUNCTYPE(result, *arguments)(address)
