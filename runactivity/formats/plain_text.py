"""Files that are lines of text and have no blocks: signal scripts, tables and the like."""

from pathlib import Path

from runactivity.formats.container import read_bytes

MAX_TEXT_BYTES = 16 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1250", "cp1251"]


def read_text(path: Path, most_bytes: int = MAX_TEXT_BYTES) -> str:
    from charset_normalizer import from_bytes

    return str(from_bytes(read_bytes(path, most_bytes), cp_isolation=_ENCODINGS, threshold=1.0).best() or "")
