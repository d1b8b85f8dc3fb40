"""Bytes to text, and files that are lines of text and have no blocks: signal scripts, tables and the like."""

from pathlib import Path

from runactivity.formats.container import read_bytes

MAX_TEXT_BYTES = 16 * 2**20
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1250", "cp1251"]


def read_text(path: Path, most_bytes: int = MAX_TEXT_BYTES) -> str:
    data = read_bytes(path, most_bytes)
    return data.decode(encoding_of(data), "replace")


def encoding_of(data: bytes) -> str:
    from chardet import detect

    return detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_TEXT_BYTES)["encoding"] or "utf-8"
