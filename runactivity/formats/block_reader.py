"""Reads declared blocks from a Tree. A bad value becomes a located problem and the field's default."""

from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

from runactivity.formats.declared import At, Block, Declaration, Inline, Item, Key, declarations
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
    return _read(kind, outline, blocks[0], outline.children_by_name(blocks))


@cache
def _steps(path: str) -> tuple[tuple[int, ...], ...]:
    """The names that each step takes, or none for any name."""
    return tuple(() if step == "*" else tuple(map(name_code, step.split("|"))) for step in path.split("/"))


def _follow(outline: Outline, children: ByName, steps: tuple[tuple[int, ...], ...]) -> list[int]:
    if len(steps[0]) == 1:
        found = children.get(steps[0][0], [])
    else:
        found = sorted(child for code in steps[0] or children for child in children.get(code, ()))
    return _follow(outline, outline.children_by_name(found), steps[1:]) if found and len(steps) > 1 else found


def _read(kind: type[Declared], outline: Outline, block: int, children: ByName, prefix: str = "") -> Declared:
    fields: dict[str, Any] = {"where": outline.where(block)}
    for declared in declarations(kind):
        source = declared.source
        if isinstance(source, Key):
            found = _follow(outline, children, _steps(prefix + source.path))
            value = _keyed(declared, source, outline, found, children) if found else None
        elif isinstance(source, At):
            value = _own_value(declared, outline, block, source.position)
        elif isinstance(source, Inline):
            value = _read(declared.kind, outline, block, children, source.prefix)
        else:
            value = outline.label(block).lower()
        if value is not None:
            fields[declared.field] = value
    return kind(**fields)


def _keyed(declared: Declaration, key: Key, outline: Outline, found: list[int], siblings: ByName) -> Any:
    kind = declared.items[0].kind
    if key.run:
        return _read_runs(kind, outline, found, siblings)
    if declared.kind is list:
        return [_read_blocks(kind, outline, [block]) for block in found]
    if issubclass(kind, Block):
        return _read_blocks(kind, outline, found[-1:])
    return _own_value(declared, outline, found[-1], key.at)


def _read_runs(kind: type[Declared], outline: Outline, closers: list[int], children: ByName) -> list[Declared]:
    """A key that a record leaves out keeps its value from the record before."""
    keys = [name_code(field.source.path) for field in declarations(kind) if isinstance(field.source, Key)]
    in_order = sorted((block, key) for key in keys for block in children.get(key, ()))
    closing, latest, records = set(closers), {}, []
    for block, key in in_order:
        latest[key] = [block]
        if block in closing:
            records.append(_read(kind, outline, block, latest))
    return records


def _own_value(declared: Declaration, outline: Outline, block: int, position: int) -> Any:
    complaints: list[str] = []
    value = field_value(declared, outline.words(block)[position:], complaints)
    for complaint in complaints:
        outline.tree.problems.warn(outline.where(block), f"{outline.label(block)}: {complaint}")
    return value


def field_value(declared: Declaration, words: list[str], complaints: list[str]) -> Any:
    """What those words make of a field, or None to leave it at its default. Adds what is wrong to `complaints`."""
    if not words:
        return True if declared.kind is bool and isinstance(declared.source, Key) else None
    if declared.kind is bool:
        return words[0].lower() not in ("false", "0" * len(words[0]))
    if declared.kind is str:
        return words[0]
    try:
        if declared.kind is tuple:
            return _numbers(declared, words, complaints)
        return _hex(words[0]) if declared.is_hex else _number(declared.items[0], words[0], complaints)
    except ValueError as error:
        shown = f"{declared.default:g}" if isinstance(declared.default, float | int) else "the default"
        complaints.append(f"{error}; using {shown}")
        return None


def _numbers(declared: Declaration, words: list[str], complaints: list[str]) -> tuple[float, ...] | None:
    before_remark = takewhile(lambda word: word[:1] not in "#_", words[: declared.length])
    numbers = tuple(_number(declared.item(at), word, complaints) for at, word in enumerate(before_remark))
    if declared.length and numbers:
        numbers += (declared.default or tuple(item.kind() for item in declared.items))[len(numbers) :]
    return numbers or None


def _number(item: Item, word: str, complaints: list[str]) -> float:
    value, unknown_unit = item.quantity.parse(word)
    if item.kind is int:
        if abs(value) > _LARGEST_INTEGER:
            raise ValueError(f"'{word}' is too large")
        value = int(value)
    if item.bounds:
        item.bounds.check(value, word)
    if unknown_unit:
        complaints.append(f"the unit of '{word}' is unknown; ignoring the unit")
    return value


def _hex(word: str) -> int:
    try:
        return int(word, 16) % _LARGEST_INTEGER
    except ValueError:
        raise ValueError(f"'{word}' is not a hexadecimal number") from None
