"""The outer wrapping that all MSTS files share: a signature, and perhaps compression."""

import codecs
import stat
import struct
from pathlib import Path

from isal import isal_zlib

from runactivity.formats.problems import UnusableFile

MAX_FILE_BYTES = 256 * 2**20
PLAIN = b"SIMISA@@@@@@@@@@"
COMPRESSED = b"SIMISA@F"
_COMPRESSED_UTF16 = codecs.BOM_UTF16_LE + COMPRESSED.decode().encode("utf-16-le")


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnusableFile(path, "is not an ordinary file")
        if status.st_size > most:
            raise UnusableFile(path, f"is larger than the limit of {most >> 20} MB")
        with path.open("rb") as file:
            return file.read(status.st_size)
    except OSError as error:
        raise UnusableFile(path, f"cannot be read: {error.strerror}") from error


def read_body(path: Path) -> bytes:
    """What follows the 8-bit signature, inflated. UTF-16 text comes whole, with its byte-order mark."""
    data = read_bytes(path)
    if data.startswith(_COMPRESSED_UTF16):
        return codecs.BOM_UTF16_LE + _inflate(path, memoryview(data)[34:])
    start = 2 if data.startswith(b"\r\nSIMISA") else 0
    if data.startswith(COMPRESSED, start):
        return _inflate(path, memoryview(data)[start + 16 :])
    return data[start + 16 :] if data.startswith(PLAIN, start) else data


def wrap_body(body: bytes, compress: bool) -> bytes:
    if compress:
        return COMPRESSED + struct.pack("<I", len(body)) + b"@@@@" + isal_zlib.compress(body, 1)
    return PLAIN + body


def _inflate(path: Path, stream: memoryview) -> bytes:
    try:
        body = isal_zlib.decompressobj().decompress(stream, MAX_FILE_BYTES)
    except isal_zlib.error as error:  # type: ignore[misc]
        raise UnusableFile(path, "its compressed data is damaged") from error
    if len(body) >= MAX_FILE_BYTES:
        raise UnusableFile(path, f"inflates to more than the limit of {MAX_FILE_BYTES >> 20} MB")
    return body
