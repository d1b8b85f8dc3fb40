"""Reads declared blocks from a Tree. A bad value becomes a located problem and the field's default."""

from collections import defaultdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import ValidationError

from runactivity.formats.declared import At, Block, Declaration, Inline, Key, Keyword, declarations
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.tokens import name_code
from runactivity.formats.tree import Tree

Declared = TypeVar("Declared", bound=Block)
MAX_KEYS, MAX_WORDS = 200_000, 1_000_000
_LARGEST_INTEGER = 2**32
_ByName = dict[int, list[int]]


def read_file(kind: type[Declared], path: Path, root: str, description: str, problems: Problems) -> Declared:
    """A file that is one declared block."""
    tree = parse(path, problems)
    return read_block(kind, tree, [tree.require(root, description)])


def read_block(kind: type[Declared], tree: Tree, blocks: list[int]) -> Declared:
    """Reads `blocks` as one stream of keys, in which the last value of each key wins."""
    rows = tree.blocks[blocks]
    if (rows["end"] - blocks).sum() > MAX_KEYS or (rows["value_end"] - rows["first_value"]).sum() > MAX_WORDS:
        raise UnusableFile(
            tree.where(blocks[0]), f"holds more than the limit of {MAX_KEYS:,} keys or {MAX_WORDS:,} values"
        )
    return _read_blocks(kind, tree, blocks)


def _read_blocks(kind: type[Declared], tree: Tree, blocks: list[int]) -> Declared:
    return _read(kind, tree, blocks, _children_by_name(tree, blocks), "")


def _children_by_name(tree: Tree, parents: list[int]) -> _ByName:
    found: _ByName = defaultdict(list)
    for parent in parents:
        children = tree.children(parent)
        for name, child in zip(tree.names[children].tolist(), children.tolist(), strict=True):
            found[name].append(child)
    return found


def _follow(tree: Tree, children: _ByName, path: str) -> list[int]:
    step, _, rest = path.partition("/")
    codes = children if step == "*" else map(name_code, step.split("|"))
    found = sorted(child for code in codes for child in children.get(code, ()))
    return _follow(tree, _children_by_name(tree, found), rest) if rest and found else found


def _read(kind: type[Declared], tree: Tree, blocks: list[int], children: _ByName, prefix: str) -> Declared:
    fields: dict[str, Any] = {"where": tree.where(blocks[0])}
    origins: dict[str, int] = {}
    for declared in declarations(kind):
        name, source = declared.field, declared.source
        if isinstance(source, Keyword):
            fields[name] = tree.labels(np.array(blocks))[0].lower()
        elif isinstance(source, Inline):
            fields[name] = _read(declared.kind, tree, blocks, children, source.prefix)
        elif isinstance(source, At):
            origins[name] = blocks[0]
            _set_value(kind, fields, declared, tree, blocks[0], source.position)
        elif found := _follow(tree, children, prefix + source.path):
            origins[name] = found[-1]
            if source.run:
                fields[name] = _read_runs(declared.item(), tree, found, children)
            elif declared.kind is list:
                fields[name] = [_read_blocks(declared.item(), tree, [block]) for block in found]
            elif issubclass(declared.kind, Block):
                fields[name] = _read_blocks(declared.kind, tree, found if source.merge else found[-1:])
            else:
                _set_value(kind, fields, declared, tree, found[-1], source.at)
    try:
        return kind(**fields)
    except ValidationError as error:
        for detail in error.errors():
            name = str(detail["loc"][0])
            if fields.pop(name, None) is not None:
                complaint = detail["msg"].replace("Input", f"'{' '.join(tree.words(origins[name]))}'")
                _report(kind, name, tree, origins[name], complaint)
        return kind(**fields)


def _read_runs(kind: type[Declared], tree: Tree, closers: list[int], children: _ByName) -> list[Declared]:
    """A key that a record leaves out keeps its value from the record before."""
    keys = [name_code(field.source.path) for field in declarations(kind) if isinstance(field.source, Key)]
    in_order = sorted((block, key) for key in keys for block in children.get(key, ()))
    closing, latest, records = set(closers), {}, []
    for block, key in in_order:
        latest[key] = [block]
        if block in closing:
            records.append(_read(kind, tree, [block], latest, ""))
    return records


def _set_value(
    kind: type[Block], fields: dict[str, Any], declared: Declaration, tree: Tree, block: int, position: int
) -> None:
    words = tree.words(block)[position:]
    try:
        if declared.kind is bool:
            fields[declared.field] = not words or words[0].lower() not in ("false", "0" * len(words[0]))
        elif declared.kind is tuple:
            remark = next((at for at, word in enumerate(words) if word[:1] in "#_"), len(words))
            numbers = [
                _number(declared, declared.item(at), word, at, tree, block)
                for at, word in enumerate(words[:remark][: declared.length])
            ]
            if declared.length and numbers:
                default = kind.model_fields[declared.field].default or (0,) * declared.length
                numbers += default[len(numbers) :]
            if numbers:
                fields[declared.field] = tuple(numbers)
        elif words and declared.kind is str:
            fields[declared.field] = words[0]
        elif words:
            fields[declared.field] = _number(declared, declared.kind, words[0], 0, tree, block)
    except ValueError as error:
        _report(kind, declared.field, tree, block, str(error))


def _number(declared: Declaration, kind: type, word: str, position: int, tree: Tree, block: int) -> float:
    if declared.is_hex:
        return int(word, 16) % _LARGEST_INTEGER
    value, unknown_unit = declared.quantity(position).parse(word)
    if kind is int and abs(value) > _LARGEST_INTEGER:
        raise ValueError(f"'{word}' is too large")
    if unknown_unit:
        key = tree.labels(np.array([block]))[0]
        tree.problems.warn(tree.where(block), f"{key}: the unit of '{word}' is unknown; ignoring the unit")
    return kind(value)


def _report(kind: type[Block], field: str, tree: Tree, block: int, complaint: str) -> None:
    default = kind.model_fields[field].default
    shown = f"{default:g}" if isinstance(default, float | int) else "the default"
    tree.problems.warn(tree.where(block), f"{tree.labels(np.array([block]))[0]}: {complaint}; using {shown}")
