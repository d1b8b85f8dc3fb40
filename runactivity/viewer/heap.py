"""Keeps Panda3D's allocator and the C library's from corrupting each other, and the heap from growing."""

import ctypes
import mmap
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BYTES, _SPARE_BYTES = 2**18, 2**24


def fence_heap() -> None:
    """Call it before a second thread starts.

    On Linux both allocators grow the heap with sbrk, each under its own lock, so two threads can be given
    the same memory. With a page of ours on top of the heap and a mapping above that, the break can move
    neither way, and both fall back on mmap, which is safe.
    """
    if sys.platform != "linux":
        return
    libc = ctypes.CDLL(None)
    libc.sbrk.restype = libc.mmap.restype = ctypes.c_void_p
    libc.sbrk.argtypes = [ctypes.c_ssize_t]
    libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]
    libc.sbrk(mmap.PAGESIZE + -libc.sbrk(0) % mmap.PAGESIZE)
    libc.mmap(libc.sbrk(0), mmap.PAGESIZE, 0, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0)
    if hasattr(libc, "mallopt"):
        # glibc would learn to keep large blocks in the heap, where the holes that tiles leave are never given back.
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        libc.mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES)
