"""Blocks to text or binary files."""

import codecs
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.binary_layouts import LAYOUTS
from runactivity.formats.container import PLAIN, wrap_body
from runactivity.formats.declared import At, Block, Declaration, Inline, Key, Keyword, declarations

_BARE_WORD = re.compile(r"[A-Za-z][\w.-]*", re.ASCII)
_RESERVED = ("comment", "skip", "include", "matrix", "prim_state", "anim_node")


class HexWord(int):
    pass


@dataclass(frozen=True)
class Rows:
    """Bulk data for a text file: `pattern` is filled in from each row of `table`."""

    pattern: str
    table: NDArray[Any]


class Node:
    """A block to be written. Its items are numbers, strings, Nodes and Rows."""

    def __init__(self, name: str, *items: Any, label: str = "") -> None:
        self.name, self.items, self.label = name, list(items), label


def counted(name: str, items: list[Any]) -> Node:
    return Node(name, len(items), *items)


def write_text(path: Path, code: str, *items: Any, compress: bool = False) -> None:
    """`code` is the two characters that follow JINX0 in the header."""
    body = f"JINX0{code}t______\r\n" + "".join(_text(item, "\r\n") for item in items) + "\r\n"
    plain = None if compress else codecs.BOM_UTF16_LE + (PLAIN.decode() + body).encode("utf-16-le")
    _save(path, plain or wrap_body(body.encode(), compress))


def write_binary(path: Path, code: str, root: Node, compress: bool = False) -> None:
    _save(path, wrap_body(f"JINX0{code}b______\r\n".encode() + _binary(root), compress))


def _save(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _text(item: Any, new_line: str) -> str:
    if isinstance(item, float):
        return f" {item:.10g}"
    if isinstance(item, Node):
        indented = new_line + "\t"
        inner = "".join([_text(child, indented) for child in item.items])
        title = f"{item.name} {item.label}" if item.label else item.name
        return f"{new_line}{title} ({inner}{new_line if indented in inner else ' '})"
    if isinstance(item, Rows):
        return (new_line + item.pattern) * len(item.table) % tuple(item.table.ravel().tolist())
    if isinstance(item, str):
        if _BARE_WORD.fullmatch(item) and item.lower() not in _RESERVED:
            return f" {item}"
        escaped = item.replace("\\", "\\\\").replace('"', '\\"').replace("\n", '\\n"+"')
        return f' "{escaped}"'
    if isinstance(item, HexWord):
        return f" {item:08x}"
    return f" {item:.10g}" if isinstance(item, np.floating) else f" {int(item)}"


def _binary(node: Node) -> bytes:
    table, token, layout = LAYOUTS[node.name.lower()]
    layout = layout.replace("*", layout[-2:-1] * len(node.items))[: len(node.items)]
    if "B" in layout or "s" in layout:
        values = b"".join(map(_binary_item, layout, node.items))
    else:
        values = struct.pack("<" + layout.replace("u", "I"), *node.items[: len(layout)])
    payload = bytes([len(node.label)]) + node.label.encode("utf-16-le") + values
    return struct.pack("<HHI", token, table, len(payload)) + payload


def _binary_item(code: str, item: Any) -> bytes:
    if code == "B":
        return _binary(item)
    if code == "s":
        characters = item.encode("utf-16-le")
        return struct.pack("<H", len(characters) // 2) + characters
    return struct.pack("<" + code.replace("u", "I"), item)


def declared_node(name: str, block: Block, prefix: str = "") -> Node:
    """A declared block with the fields that were given when it was made."""
    node, given = Node(name), block.given
    for declared in declarations(type(block)):
        value, source = getattr(block, declared.field), declared.source
        if isinstance(source, Keyword):
            node.name = value.capitalize()
        elif isinstance(source, At):
            node.items += [] if value is None else _values(declared, value)
        elif declared.field not in given or value is None:
            continue
        elif isinstance(source, Inline):
            node.items += declared_node(name, value, source.prefix).items
        else:
            _add_key(node, prefix, source, declared, value)
    return node


def _add_key(node: Node, prefix: str, key: Key, declared: Declaration, value: Any) -> None:
    *folders, name = (step.split("|")[0] for step in (prefix + key.path).split("/"))
    for folder in folders:
        node = _child(node, folder)
    if key.run:
        node.items += [item for record in value for item in declared_node(name, record).items]
    elif declared.kind is list:
        if key.counted:
            node.items.append(len(value))
        node.items += [declared_node(name, item) for item in value]
    elif isinstance(value, Block):
        node.items.append(declared_node(name, value))
    elif declared.kind is not bool or value or key.explicit:
        _child(node, name).items += _values(declared, value)


def _child(node: Node, name: str) -> Node:
    for item in node.items:
        if isinstance(item, Node) and item.name == name:
            return item
    node.items.append(Node(name))
    return node.items[-1]


def _values(declared: Declaration, value: Any) -> list[Any]:
    if declared.is_hex:
        return [HexWord(value)]
    values = value if declared.kind is tuple else (value,)
    items = map(declared.item, range(len(values)))
    return [
        float(one) / item.quantity.bare if item.kind is float else item.kind(one)
        for one, item in zip(values, items, strict=True)
    ]
