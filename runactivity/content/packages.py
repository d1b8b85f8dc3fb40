"""The files of a .zip, an .apk or a folder, whichever way they were packed."""

import gzip
import io
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from runactivity.formats.container import MAX_FILE_BYTES, read_bytes
from runactivity.formats.problems import UnusableFile

MAX_FILES, MAX_NAME = 200_000, 400
MAX_APK_BYTES = 64 * 2**20
_UNSAFE_PART = re.compile(r'[<>:"|?*\x00-\x1f]|^[. ]+$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)', re.IGNORECASE)
_DAMAGE = zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, struct.error, UnicodeError, NotImplementedError


class Member(NamedTuple):
    parts: tuple[str, ...]  # Each is a plain name, so together they lead only downward.
    size: int
    read: Callable[[], bytes]


@contextmanager
def members_of(source: Path) -> Iterator[list[Member]]:
    try:
        if source.is_dir():
            yield _limited(source, _folder_members(source))
        elif source.suffix.lower() == ".apk":
            yield _limited(source, _apk_members(source, read_bytes(source)))
        elif source.suffix.lower() == ".zip":
            with zipfile.ZipFile(source) as archive:
                yield _limited(source, _zip_members(source, archive))
        else:
            raise UnusableFile(source, "is not a folder, a .zip or an .apk; unpack it and add its folder")
    except _DAMAGE as error:
        raise UnusableFile(
            source, "is damaged, or packed in a way that Highball does not know; try unpacking it"
        ) from error


def _limited(source: Path, members: Iterator[Member]) -> list[Member]:
    """An .apk among them is opened in its turn."""
    kept: list[Member] = []
    inflated = 0
    for member in members:
        if member.size > MAX_FILE_BYTES:
            raise UnusableFile(source, f"{member.parts[-1]} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
        if member.parts[-1].lower().endswith(".apk"):
            inner = list(_apk_members(source, member.read()))
            kept += inner
            inflated += sum(each.size for each in inner)
        else:
            kept.append(member)
        if inflated > MAX_FILE_BYTES:
            raise UnusableFile(source, f"its .apk files inflate to more than the limit of {MAX_FILE_BYTES >> 20} MB")
        if len(kept) > MAX_FILES:
            raise UnusableFile(source, f"holds more than the limit of {MAX_FILES:,} files")
    return kept


def _parts(source: Path, name: str) -> tuple[str, ...]:
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    if len(name) > MAX_NAME:
        raise UnusableFile(source, f"a name in it is longer than the limit of {MAX_NAME} letters")
    if name.startswith(("/", "\\")) or not parts or any(map(_UNSAFE_PART.search, parts)):
        raise UnusableFile(source, f"the name '{name[:200]}' in it could lead outside the install")
    return parts


def _folder_members(folder: Path) -> Iterator[Member]:
    for file in folder.rglob("*"):
        if file.is_file() and not file.is_symlink():
            name = Path(folder.name, file.relative_to(folder)).as_posix()
            yield Member(_parts(folder, name), file.stat().st_size, file.read_bytes)


def _zip_members(source: Path, archive: zipfile.ZipFile) -> Iterator[Member]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)

    for entry in archive.infolist():
        if entry.flag_bits & 1:
            raise UnusableFile(source, "needs a password; unpack it and add its folder")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.header_offset < 0:
            raise NotImplementedError  # zipfile sets no bound on what the other methods inflate to.
        if not entry.filename.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16):
            yield Member(_parts(source, entry.filename), entry.file_size, partial(read, entry))


def _apk_members(source: Path, packed: bytes) -> Iterator[Member]:
    body = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_APK_BYTES + 1)
    if len(body) > MAX_APK_BYTES:
        raise UnusableFile(source, f"inflates to more than the limit of {MAX_APK_BYTES >> 20} MB for an .apk")
    stream = io.BytesIO(body)

    def take(size: int) -> bytes:
        if len(data := stream.read(size)) < size:
            raise EOFError
        return data

    def number() -> int:
        return int.from_bytes(take(4), "little")

    def text() -> str:
        return take(2 * number()).decode("utf-16-le").rstrip("\0")

    _route_name, _folder, _route_id, _serial = text(), text(), text(), number()
    for _ in range(min(number(), MAX_FILES + 1)):
        size, name = number(), text()
        yield Member(_parts(source, name), size, partial(bytes, take(size)))
