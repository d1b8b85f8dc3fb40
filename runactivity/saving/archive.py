"""A save file: a zip archive whose comment is the SHA-256 of all that comes before it. Nothing heavy is imported."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from runactivity.folders import saves_folder, write_atomically
from runactivity.formats.problems import UnusableFile

FORMAT_VERSION = 1
SUFFIX = ".save"
HEADER, THUMBNAIL = "highball.json", "thumbnail.jpg"
MAX_BYTES = 256 * 2**20  # Of the file, and of all that is in it.
_DIGITS = 64
_FIRST_NAME_AT = 30  # Where a zip archive has the name of its first member.


@dataclass(frozen=True)
class SaveHeader:
    format: int = FORMAT_VERSION
    release: str = ""
    title: str = ""
    route: str = ""
    saved_at: float = 0.0  # Seconds since 1970.
    clock_s: float = 0.0
    elapsed_s: float = 0.0
    distance_m: float = 0.0
    outcome: str = ""  # Nothing while the activity is still to be won or lost.


@dataclass(frozen=True)
class Archive:
    path: Path
    header: SaveHeader
    _zip: zipfile.ZipFile

    @property
    def names(self) -> list[str]:
        return self._zip.namelist()

    @property
    def thumbnail(self) -> bytes | None:
        return self.member(THUMBNAIL) if THUMBNAIL in self.names else None

    def member(self, name: str) -> bytes:
        try:
            with self._zip.open(name) as file:
                return file.read(MAX_BYTES)
        except (KeyError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError) as error:
            raise damaged(self.path) from error


def damaged(path: Path) -> UnusableFile:
    return UnusableFile(path, "this save is damaged: it was cut short or changed after it was written")


def write_archive(path: Path, header: SaveHeader, members: Mapping[str, bytes]) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, data in {HEADER: json.dumps(asdict(header)).encode(), **members}.items():
            archive.writestr(name, data)
        archive.comment = b"0" * _DIGITS
    body = buffer.getvalue()[:-_DIGITS]
    write_atomically(path, body + _digest(body))


def open_archive(path: Path) -> Archive:
    if not path.is_file():
        raise UnusableFile(path, "there is no such file")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES)
    if not data.startswith(HEADER.encode(), _FIRST_NAME_AT):
        raise UnusableFile(path, "this is not a Highball save")
    if data[-_DIGITS:] != _digest(data[:-_DIGITS]):
        raise damaged(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if any(
            member.compress_type != zipfile.ZIP_DEFLATED or member.header_offset < 0 for member in archive.infolist()
        ):
            raise damaged(path)
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise UnusableFile(path, f"this save holds more than the limit of {MAX_BYTES >> 20} MB")
        stored = json.loads(Archive(path, SaveHeader(), archive).member(HEADER))
        known = {
            field.name: type(getattr(SaveHeader, field.name)) for field in fields(SaveHeader) if field.name in stored
        }
        header = SaveHeader(**{name: kind(stored[name]) for name, kind in known.items()})
    except (zipfile.BadZipFile, ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise damaged(path) from error
    if header.format > FORMAT_VERSION:
        raise UnusableFile(path, f"this save was made by a newer Highball ({header.release}); upgrade to open it")
    return Archive(path, header, archive)


def list_saves() -> list[Path]:
    """The user's saves, newest first."""
    return sorted(saves_folder().glob(f"*{SUFFIX}"), key=lambda path: path.stat().st_mtime, reverse=True)


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
