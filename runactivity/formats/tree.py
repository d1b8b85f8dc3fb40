"""A parsed file, text or binary, read a column at a time: one question is put to many blocks at once."""

import re
import string
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from runactivity.formats import tokens
from runactivity.formats.plain_text import encoding_of
from runactivity.formats.problems import Problems, UnusableFile, Where
from runactivity.formats.tokens import name_code
from runactivity.jit import Bytes, Floats, Ints, Records

ROOT = 0
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"?', re.DOTALL)
_ESCAPE = re.compile(r'\\([nt"\\])')
_ESCAPED = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}
_HEX_DIGITS = np.array([int(chr(byte), 16) if chr(byte) in string.hexdigits else 0 for byte in range(256)])
_FROM_THE_END, _HEX_WEIGHTS = np.arange(1, 9), 16 ** np.arange(8, dtype=np.int64)


@dataclass(frozen=True, slots=True)
class Span:
    """From this offset on, the text came from that file, starting at that line."""

    offset: int
    file: Path
    line: int


@dataclass
class Tree:
    data: bytes
    known_encoding: str | None
    is_binary: bool
    blocks: Records
    values: Records
    spans: list[Span]
    problems: Problems

    @property
    def file(self) -> Path:
        return self.spans[0].file

    def require(self, name: str, kind: str) -> int:
        """The top-level block without which this is not a file of that kind."""
        found = self.children(ROOT, name)
        if not len(found):
            raise UnusableFile(self.file, f"is not {kind}: it has no {name} block")
        return int(found[0])

    def children(self, parent: int, name: str | None = None) -> Ints:
        if parent < 0:
            return np.empty(0, np.int64)
        found = np.empty(self._ends[parent] - parent, np.int64)
        found = found[: tokens.fill_children(self.blocks, parent, found)]
        return found if name is None else found[self.names[found] == name_code(name)]

    def descendants(self, parent: int, name: str) -> Ints:
        end = self._ends[parent] if parent >= 0 else 0
        return (self.names[parent + 1 : end] == name_code(name)).nonzero()[0] + (parent + 1)

    def child(self, parents: Ints, *path: str) -> Ints:
        """For each parent, the last block at that path below it, or -1."""
        found = np.empty(len(parents), np.int64)
        for name in path:
            tokens.fill_last_named(self.blocks, parents, name_code(name), found)
            parents = found
        return found

    def first_children(self, parents: Ints) -> Ints:
        """For each parent, or -1."""
        return np.where((parents >= 0) & (self._ends[parents] > parents + 1), parents + 1, -1)

    def numbers(self, blocks: Ints, count: int, first: int = 0, default: float = 0.0) -> Floats:
        """A row of `count` numbers for each block."""
        table = np.empty((len(blocks), count))
        faulty = tokens.fill_numbers(self.blocks, self.values, blocks, first, default, table)
        if faulty >= 0:
            self.problems.warn(self.where(faulty), f"a value is not a number; using {default:g}")
        return table

    def integers(self, blocks: Ints, position: int = 0, default: int = 0) -> Ints:
        return self.numbers(blocks, 1, position, float(default))[:, 0].astype(np.int64)

    def counted_groups(self, blocks: Ints, size: int) -> tuple[Floats, Ints]:
        """Lists such as `( n a b c a b c ... )`: all their groups as rows, and the number in each list."""
        rows = self.blocks[blocks]
        firsts = rows["first_value"] + 1
        counts = np.where(blocks >= 0, np.maximum(rows["value_end"] - firsts, 0) // size, 0).astype(np.int64)
        numbers, ends = self.values["number"], firsts + counts * size
        lists = [numbers[first:end] for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)]
        return np.concatenate([np.empty(0), *lists]).reshape(-1, size), counts

    def hex_words(self, blocks: Ints, position: int = 0) -> Ints:
        if self.is_binary:
            return self.integers(blocks, position)
        spans = self._spans(blocks, position)
        offsets = spans[:, 1:] - _FROM_THE_END
        return (_HEX_DIGITS.take(self._bytes.take(offsets, mode="clip")) * (offsets >= spans[:, :1])) @ _HEX_WEIGHTS

    def texts(self, blocks: Ints, position: int = 0) -> list[str]:
        """The string at that position of each block; empty where there is none."""
        return self._strings(self._spans(blocks, position))

    def text_between(self, start: int, stop: int) -> str:
        return self._string(self.data[start:stop])

    def labels(self, blocks: Ints) -> list[str]:
        """The label of each block that may have one; the name as written of any other."""
        return self._strings(np.stack([self.blocks["start"][blocks], self.blocks["stop"][blocks]], axis=1))

    def lines(self, blocks: Ints) -> Ints:
        """The line of each block, in the file that holds it."""
        offsets = self.blocks["start"][blocks]
        span_offsets, span_lines = np.array([(span.offset, span.line) for span in self.spans]).T
        spans = span_offsets.searchsorted(offsets, side="right") - 1
        ends_between = self._line_ends.searchsorted(offsets) - self._line_ends.searchsorted(span_offsets[spans])
        return span_lines[spans] + ends_between

    def where(self, block: int) -> Where:
        if self.is_binary or block <= ROOT:
            return Where(self.file)
        offset = self.blocks["start"][block]
        span = self.spans[bisect_right(self.spans, offset, key=lambda span: span.offset) - 1]
        before_span, before_block = self._line_ends.searchsorted((span.offset, offset))
        return Where(span.file, span.line + int(before_block - before_span))

    @cached_property
    def names(self) -> Ints:
        return self.blocks["name"]

    @cached_property
    def _bytes(self) -> Bytes:
        return np.frombuffer(self.data, np.uint8)

    @cached_property
    def _ends(self) -> Ints:
        return self.blocks["end"]

    @cached_property
    def encoding(self) -> str:
        return self.known_encoding or encoding_of(self.data)

    @cached_property
    def _line_ends(self) -> Ints:
        return np.flatnonzero(self._bytes == ord("\n"))

    def _spans(self, blocks: Ints, position: int) -> Ints:
        spans = np.zeros((len(blocks), 2), np.int64)
        tokens.fill_spans(self.blocks, self.values, blocks, position, spans)
        return spans

    def _strings(self, spans: Ints) -> list[str]:
        data = self.data
        raws = [data[start:stop] for start, stop in zip(*spans.T.tolist(), strict=True)]
        distinct = {raw: self._string(raw) for raw in set(raws)}
        return [distinct[raw] for raw in raws]

    def _string(self, raw: bytes) -> str:
        if self.is_binary:
            return raw.decode(self.encoding, "replace")
        # Nearly all strings are ASCII, and then the file's encoding need never be worked out.
        text = raw.decode("ascii" if raw.isascii() else self.encoding, "replace")
        if not text.startswith('"'):
            return text.replace("\\\\", "\\")
        if "\\" not in text and text.find('"', 1) == len(text) - 1:
            return text[1:-1]
        pieces = _QUOTED.findall(text)
        text = "".join(pieces)
        # In a quoted file name, "..\textures\new.ace" means folders and not a tab and a line end.
        if len(pieces) == 1 and "\\\\" not in text and re.fullmatch(r'[^\r\n"]*\w\.[A-Za-z]{1,3}', text):
            return text
        return _ESCAPE.sub(lambda match: _ESCAPED[match[1]], text)
