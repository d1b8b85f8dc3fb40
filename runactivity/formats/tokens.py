"""The two tables that a text or binary file becomes, and the kernels that query them.

Blocks are stored in file order, so a block's descendants are the rows that follow it up to its `end`.
Row 0 stands for the whole file. A block index of -1 means "absent" and is accepted everywhere.
"""

from functools import cache

import numpy as np

from runactivity.jit import Bytes, Floats, Ints, Records, kernel, record, subkernel

BLOCK = record(
    name=np.int64,  # See name_code.
    end=np.int32,
    first_value=np.int32,
    value_end=np.int32,  # The range holds the values of descendants too.
    start=np.int32,  # Where its name, or its label if it may have one, lies in the file.
    stop=np.int32,
)
VALUE = record(number=np.float64, start=np.int32, stop=np.int32)  # NaN if it is no number.

MAX_DEPTH = 200
MAX_BLOCKS, MAX_VALUES = 8_000_000, 30_000_000
TOO_DEEP, TOO_MANY = -1, -2
HASH_FACTOR = 131
HASH_MASK = 2**55 - 1


@cache
def name_code(name: str) -> int:
    """The number that stands for a block name in any letter case."""
    code = 0
    for byte in name.lower().encode():
        code = (code * HASH_FACTOR + byte) & HASH_MASK
    return code


@kernel
def children_of(blocks: Records, parent: int) -> Ints:
    end = blocks[parent].end if parent >= 0 else 0
    found = np.empty(max(end - parent - 1, 0), np.int64)
    count, child = 0, parent + 1
    while child < end:
        found[count] = child
        count += 1
        child = blocks[child].end
    return found[:count]


@kernel
def descendants_named(blocks: Records, parent: int, name: int) -> Ints:
    end = blocks[parent].end if parent >= 0 else 0
    found = np.empty(max(end - parent - 1, 0), np.int64)
    count = 0
    for index in range(parent + 1, end):
        if blocks[index].name == name:
            found[count] = index
            count += 1
    return found[:count]


@kernel
def last_child_named(blocks: Records, parents: Ints, name: int) -> Ints:
    found = np.empty(len(parents), np.int64)
    for row in range(len(parents)):
        found[row] = -1
        child = parents[row] + 1
        while child > 0 and child < blocks[parents[row]].end:
            if blocks[child].name == name:
                found[row] = child
            child = blocks[child].end
    return found


@subkernel
def _own_value(blocks: Records, block: int, row: int, child: int) -> tuple[int, int]:
    """Moves `row` past the values of the children, from `child` on, that come before it. Returns both as they end."""
    while child < blocks[block].end and blocks[child].first_value <= row:
        row += blocks[child].value_end - blocks[child].first_value
        child = blocks[child].end
    return row, child


@kernel
def value_rows(blocks: Records, parents: Ints, position: int) -> Ints:
    """The row of each block's value at that position, not counting those of its children; or -1."""
    rows = np.empty(len(parents), np.int64)
    for index in range(len(parents)):
        block, rows[index] = parents[index], -1
        if block >= 0:
            row, _ = _own_value(blocks, block, blocks[block].first_value + position, block + 1)
            rows[index] = row if row < blocks[block].value_end else -1
    return rows


@kernel
def fill_numbers(blocks: Records, values: Records, parents: Ints, first: int, default: float, table: Floats) -> int:
    """Fill a row of `table` from each block. Returns a block that holds a non-number, or -1."""
    faulty = -1
    for index in range(len(parents)):
        block = parents[index]
        row, child = blocks[max(block, 0)].first_value + first, block + 1
        for column in range(table.shape[1]):
            number = default
            if block >= 0:
                row, child = _own_value(blocks, block, row, child)
                if row < blocks[block].value_end:
                    number = values[row].number
                    if not abs(number) < 1e15:
                        number, faulty = default, block
            table[index, column] = number
            row += 1
    return faulty


@kernel
def joined_numbers(blocks: Records, values: Records, parents: Ints, group: int) -> tuple[Floats, Ints]:
    """The whole groups of values after each block's leading count, and how many groups each has."""
    counts = np.empty(len(parents), np.int64)
    total = 0
    for index in range(len(parents)):
        block = blocks[max(parents[index], 0)]
        counts[index] = max(block.value_end - block.first_value - 1, 0) // group if parents[index] >= 0 else 0
        total += counts[index] * group
    numbers = np.empty(total, np.float64)
    total = 0
    for index in range(len(parents)):
        first = blocks[max(parents[index], 0)].first_value + 1
        for row in range(first, first + counts[index] * group):
            numbers[total] = values[row].number
            total += 1
    return numbers, counts


@kernel
def hex_words(text: Bytes, values: Records, rows: Ints) -> Ints:
    words = np.empty(len(rows), np.int64)
    for index in range(len(rows)):
        word = 0
        if rows[index] >= 0:
            for at in range(values[rows[index]].start, values[rows[index]].stop):
                letter = int(text[at]) | 32
                word = (word * 16 + ((letter - 87 if letter >= 97 else letter - 48) & 15)) & 0xFFFFFFFF
        words[index] = word
    return words
