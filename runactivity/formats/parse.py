"""Any structured MSTS file to a Tree: text or binary, compressed or not, with its includes spliced in."""

import codecs
import re
from pathlib import Path

import numpy as np

from runactivity.formats.binary import unpack
from runactivity.formats.container import MAX_FILE_BYTES, read_body
from runactivity.formats.filenames import locate
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.tokenizer import tokenize
from runactivity.formats.tokens import MAX_BLOCKS, MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_MANY
from runactivity.formats.tree import ROOT, Span, Tree

MAX_INCLUDE_DEPTH = 32
MAX_INCLUDES = 2000
SUB_HEADER_BYTES = 16
_TEXT_HEADER = re.compile(rb"(\s*(SIMISA@*)?JINX0\w*|\s*SIMISA@*)?")
_INCLUDE = re.compile(rb'include\s*(\(\s*("[^"]*"|[^()]*)[^()]*\)?|"[^"]*"|\S+)', re.IGNORECASE)


def parse(path: Path, problems: Problems) -> Tree:
    body = read_body(path)
    if body.startswith(b"JINX0") and body[7:8] == b"b":
        blocks, values, cut_short = unpack(body, SUB_HEADER_BYTES)
        _check(path, cut_short, "is cut short; reading what is there", problems)
        return Tree(body, "utf-16-le", True, blocks, values, [Span(0, path, 1)], problems)
    tree, unbalanced = _parse_text(path, body, problems)
    if len(tree.descendants(ROOT, "include")):
        splicer = _Splicer(problems)
        splicer.add(tree, ())
        data = b"".join(splicer.pieces)
        blocks, values, unbalanced = tokenize(data, 0)
        tree = Tree(data, "utf-8", False, blocks, values, splicer.spans, problems)
    _check(path, unbalanced, "its brackets do not balance; reading what is there", problems)
    return tree


def _check(path: Path, damage: int, message: str, problems: Problems) -> None:
    if damage == TOO_DEEP:
        raise UnusableFile(path, f"its blocks nest deeper than the limit of {MAX_DEPTH}")
    if damage == TOO_MANY:
        raise UnusableFile(path, f"holds more than the limit of {MAX_BLOCKS:,} blocks or {MAX_VALUES:,} values")
    if damage:
        problems.warn(path, message)


def _parse_text(path: Path, body: bytes, problems: Problems) -> tuple[Tree, int]:
    encoding = None
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        body, encoding = body.decode("utf-16", "ignore").encode(), "utf-8"
    body = body.removeprefix(codecs.BOM_UTF8)
    blocks, values, unbalanced = tokenize(body, _header_length(body))
    if unbalanced in (TOO_DEEP, TOO_MANY):
        _check(path, unbalanced, "", problems)
    return Tree(body, encoding, False, blocks, values, [Span(0, path, 1)], problems), unbalanced


def _header_length(text: bytes) -> int:
    header = _TEXT_HEADER.match(text)
    return header.end() if header else 0


class _Splicer:
    """Joins a file and all that it includes into one UTF-8 text, noting where each piece came from."""

    def __init__(self, problems: Problems) -> None:
        self.pieces: list[bytes] = []
        self.spans: list[Span] = []
        self._size = 0
        self._includes = 0
        self._problems = problems

    def add(self, tree: Tree, includers: tuple[Path, ...]) -> None:
        directives = tree.descendants(ROOT, "include")
        at, line = _header_length(tree.data), 1
        for block in directives.tolist():
            directive = _INCLUDE.match(tree.data, tree.blocks["start"][block])
            if directive and directive.start() >= at:
                self._copy(tree, at, directive.start(), line)
                line += tree.data.count(b"\n", at, directive.end())
                at = directive.end()
                self._include(tree, block, (*includers, tree.file.resolve()))
        self._copy(tree, at, len(tree.data), line)

    def _include(self, tree: Tree, block: int, includers: tuple[Path, ...]) -> None:
        name = tree.texts(np.array([block]))[0]
        path = locate(tree.file.parent, name)
        self._includes += 1
        self._problems.included.add(path or tree.file.parent / name.replace("\\", "/"))
        if len(includers) > MAX_INCLUDE_DEPTH or self._includes > MAX_INCLUDES or self._size > MAX_FILE_BYTES:
            limits = f"{MAX_INCLUDE_DEPTH} deep, {MAX_INCLUDES} files or {MAX_FILE_BYTES >> 20} MB"
            raise UnusableFile(tree.where(block), f"includes go past the limit of {limits}")
        if path is None or not path.is_file():
            self._problems.warn(tree.where(block), f"the included file {name} is missing; left out")
        elif path.resolve() in includers:
            self._problems.warn(tree.where(block), f"{name} includes itself; left out")
        else:
            self.add(_parse_text(path, read_body(path), self._problems)[0], includers)

    def _copy(self, tree: Tree, start: int, stop: int, line: int) -> None:
        piece = tree.data[start:stop] + b" "
        if not piece.isascii():
            piece = piece.decode(tree.encoding, "replace").encode()
        self.spans.append(Span(self._size, tree.file, line))
        self.pieces.append(piece)
        self._size += len(piece)
