"""Binary blocks to the same block and value tables that text gives."""

import numpy as np

from runactivity.formats.binary_layouts import LAYOUTS, TRAIN_TABLE
from runactivity.formats.tokens import BLOCK, MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_MANY, VALUE, name_code
from runactivity.jit import Bytes, Ints, Records, kernel, subkernel

UNSIGNED, SIGNED, FLOAT, STRING, CHILD, AGAIN = b"uifsB*"
HEADER_BYTES = 9
IDS_PER_TABLE = 2048
LAYOUT_WIDTH = 16


def _lookup_tables() -> tuple[Ints, Bytes]:
    """By table and id. The extra last row is the layout of a whole file."""
    names = np.zeros(2 * IDS_PER_TABLE + 1, np.int64)
    layouts = np.zeros(len(names), f"S{LAYOUT_WIDTH}")
    for name, (table, token, layout) in LAYOUTS.items():
        row = token + IDS_PER_TABLE * (table == TRAIN_TABLE)
        names[row], layouts[row] = name_code(name), layout
    layouts[-1] = "B*"
    return names, layouts.view(np.uint8)


_NAMES, _LAYOUTS = _lookup_tables()


def unpack(body: bytes, start: int) -> tuple[Records, Records, int]:
    """The tables, and how many blocks were cut short (or TOO_DEEP or TOO_MANY)."""
    if len(body) > 4 * MAX_VALUES:
        return np.empty(0, BLOCK), np.empty(0, VALUE), TOO_MANY
    blocks, values = np.empty(len(body) // HEADER_BYTES + 1, BLOCK), np.empty(len(body) // 4 + 1, VALUE)
    blocks[0], stack = 0, np.zeros((MAX_DEPTH + 2, 3), np.int64)
    data = np.frombuffer(body, np.uint8)
    block_count, value_count, cut_short = _unpack(data, start, _NAMES, _LAYOUTS, blocks, values, stack)
    return blocks[:block_count], values[:value_count], cut_short


@subkernel
def _u16(data: Bytes, at: int) -> int:
    return np.int64(data[np.uint64(at)]) | np.int64(data[np.uint64(at + 1)]) << 8  # type: ignore[return-value]


@subkernel
def _u32(data: Bytes, at: int) -> int:
    return _u16(data, at) | _u16(data, at + 2) << 16


@kernel
def _unpack(
    data: Bytes, at: int, names: Ints, layouts: Bytes, blocks: Records, values: Records, stack: Ints
) -> tuple[int, int, int]:
    block_count, value_count, depth, cut_short = 1, 0, 0, 0
    current, end, step = 0, len(data), (len(names) - 1) * LAYOUT_WIDTH
    while True:
        step -= layouts[step] == AGAIN
        expected = layouts[step]
        step += 1
        if expected == CHILD and at + HEADER_BYTES <= end:
            token, table, child_end = _u16(data, at), _u16(data, at + 2), at + 8 + _u32(data, at + 4)
            if child_end > end or child_end < at + HEADER_BYTES:
                child_end, cut_short = end, cut_short + 1
            row = token + IDS_PER_TABLE * (table == TRAIN_TABLE)
            if token >= IDS_PER_TABLE or names[row] == 0:
                at = child_end
                continue
            if depth == MAX_DEPTH:
                return 1, 0, TOO_DEEP
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = current, end, step
            depth += 1
            current, end, step = block_count, child_end, row * LAYOUT_WIDTH
            block = blocks[current]
            block.name, block.first_value, block.start = names[row], value_count, at + HEADER_BYTES
            at += HEADER_BYTES + 2 * data[at + 8]
            block.stop = at = at if at < end else end
            block_count += 1
        elif expected == STRING and at + 2 <= end:
            value = values[value_count]
            value.number, value.start = np.nan, at + 2
            at += 2 + 2 * _u16(data, at)
            value.stop = at = at if at < end else end
            value_count += 1
        elif expected > CHILD and expected != STRING and at + 4 <= end:
            value = values[value_count]
            word = _u32(data, at)
            if expected == FLOAT:
                value.number = np.uint32(word).view(np.float32)
            else:
                value.number = word - ((word >> 31) << 32) * (expected == SIGNED)
            value.start = value.stop = at
            value_count += 1
            at += 4
        else:
            blocks[current].end, blocks[current].value_end = block_count, value_count
            if depth == 0:
                return block_count, value_count, cut_short
            at = end
            depth -= 1
            current, end, step = stack[depth, 0], stack[depth, 1], stack[depth, 2]
