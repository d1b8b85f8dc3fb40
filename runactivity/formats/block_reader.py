"""Reads declared blocks from a Tree. A bad value becomes a located problem and the field's default."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from runactivity.formats.declared import At, Block, Declaration, Inline, Key, Keyword, declarations
from runactivity.formats.outline import ByName, Outline
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems
from runactivity.formats.tokens import name_code
from runactivity.formats.tree import Tree

Declared = TypeVar("Declared", bound=Block)
_LARGEST_INTEGER = 2**32


def read_file(kind: type[Declared], path: Path, root: str, description: str, problems: Problems) -> Declared:
    """A file that is one declared block."""
    tree = parse(path, problems)
    return read_block(kind, tree, [tree.require(root, description)])


def read_block(kind: type[Declared], tree: Tree, blocks: list[int]) -> Declared:
    """Reads `blocks` as one stream of keys, in which the last value of each key wins."""
    return _read_blocks(kind, Outline(tree, blocks), blocks)


def _read_blocks(kind: type[Declared], outline: Outline, blocks: list[int]) -> Declared:
    return _read(kind, outline, blocks, outline.children_by_name(blocks), "")


@cache
def _first_step(path: str) -> tuple[tuple[int, ...], str]:
    """The names that it takes, or none for any name; and the rest of the path."""
    step, _, rest = path.partition("/")
    return () if step == "*" else tuple(map(name_code, step.split("|"))), rest


def _follow(outline: Outline, children: ByName, path: str) -> list[int]:
    codes, rest = _first_step(path)
    found = [child for code in codes or children if code in children for child in children[code]]
    found.sort()
    return _follow(outline, outline.children_by_name(found), rest) if rest and found else found


def _read(kind: type[Declared], outline: Outline, blocks: list[int], children: ByName, prefix: str) -> Declared:
    fields: dict[str, Any] = {"where": outline.where(blocks[0])}
    origins: dict[str, int] = {}
    for declared in declarations(kind):
        name, source = declared.field, declared.source
        if isinstance(source, Keyword):
            fields[name] = outline.label(blocks[0]).lower()
        elif isinstance(source, Inline):
            fields[name] = _read(declared.kind, outline, blocks, children, source.prefix)
        elif isinstance(source, At):
            origins[name] = blocks[0]
            _set_value(kind, fields, declared, outline, blocks[0], source.position)
        elif found := _follow(outline, children, prefix + source.path):
            origins[name] = found[-1]
            if source.run:
                fields[name] = _read_runs(declared.item(), outline, found, children)
            elif declared.kind is list:
                fields[name] = [_read_blocks(declared.item(), outline, [block]) for block in found]
            elif issubclass(declared.kind, Block):
                fields[name] = _read_blocks(declared.kind, outline, found if source.merge else found[-1:])
            else:
                _set_value(kind, fields, declared, outline, found[-1], source.at)
    try:
        return kind(**fields)
    except ValidationError as error:
        for detail in error.errors():
            name = str(detail["loc"][0])
            if fields.pop(name, None) is not None:
                complaint = detail["msg"].replace("Input", f"'{' '.join(outline.words(origins[name]))}'")
                _report(kind, name, outline, origins[name], complaint)
        return kind(**fields)


def _read_runs(kind: type[Declared], outline: Outline, closers: list[int], children: ByName) -> list[Declared]:
    """A key that a record leaves out keeps its value from the record before."""
    keys = [name_code(field.source.path) for field in declarations(kind) if isinstance(field.source, Key)]
    in_order = sorted((block, key) for key in keys for block in children.get(key, ()))
    closing, latest, records = set(closers), {}, []
    for block, key in in_order:
        latest[key] = [block]
        if block in closing:
            records.append(_read(kind, outline, [block], latest, ""))
    return records


def _set_value(
    kind: type[Block], fields: dict[str, Any], declared: Declaration, outline: Outline, block: int, position: int
) -> None:
    words = outline.words(block)[position:]
    try:
        if declared.kind is bool:
            fields[declared.field] = not words or words[0].lower() not in ("false", "0" * len(words[0]))
        elif declared.kind is tuple:
            remark = next((at for at, word in enumerate(words) if word[:1] in "#_"), len(words))
            numbers = [
                _number(declared, declared.item(at), word, at, outline, block)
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
            fields[declared.field] = _number(declared, declared.kind, words[0], 0, outline, block)
    except ValueError as error:
        _report(kind, declared.field, outline, block, str(error))


def _number(declared: Declaration, kind: type, word: str, position: int, outline: Outline, block: int) -> float:
    if declared.is_hex:
        return int(word, 16) % _LARGEST_INTEGER
    value, unknown_unit = declared.quantity(position).parse(word)
    if kind is int and abs(value) > _LARGEST_INTEGER:
        raise ValueError(f"'{word}' is too large")
    if unknown_unit:
        key = outline.label(block)
        outline.tree.problems.warn(outline.where(block), f"{key}: the unit of '{word}' is unknown; ignoring the unit")
    return kind(value)


def _report(kind: type[Block], field: str, outline: Outline, block: int, complaint: str) -> None:
    default = kind.model_fields[field].default
    shown = f"{default:g}" if isinstance(default, float | int) else "the default"
    outline.tree.problems.warn(outline.where(block), f"{outline.label(block)}: {complaint}; using {shown}")
