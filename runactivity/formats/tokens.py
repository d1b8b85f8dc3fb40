"""The two tables that a text or binary file becomes, and the kernels that query them.

Blocks are stored in file order, so a block's descendants are the rows that follow it up to its `end`.
Row 0 stands for the whole file. A block index of -1 means "absent" and is accepted everywhere.
"""

from functools import cache

import numpy as np

from runactivity.jit import Floats, Ints, Records, kernel, record, subkernel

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
LARGEST_NUMBER = 1e15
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
def fill_children(blocks: Records, parent: int, found: Ints) -> int:
    """Returns how many there are."""
    count, child = 0, parent + 1
    while child < blocks[parent].end:
        found[count] = child
        count += 1
        child = blocks[child].end
    return count


@kernel
def fill_last_named(blocks: Records, parents: Ints, name: int, found: Ints) -> None:
    """Each parent's last child of that name, or -1."""
    for row in range(len(parents)):
        parent, last = parents[row], -1
        child = parent + 1
        while child > 0 and child < blocks[parent].end:
            if blocks[child].name == name:
                last = child
            child = blocks[child].end
        found[row] = last


@subkernel
def _own_value(blocks: Records, block: int, row: int, child: int) -> tuple[int, int]:
    """Moves `row` past the values of the children, from `child` on, that come before it. Returns both as they end."""
    while child < blocks[block].end and blocks[child].first_value <= row:
        row += blocks[child].value_end - blocks[child].first_value
        child = blocks[child].end
    return row, child


@kernel
def fill_spans(blocks: Records, values: Records, parents: Ints, position: int, spans: Ints) -> None:
    """Where each block's value at that position starts and stops. A row is left alone if there is none."""
    for index in range(len(parents)):
        block = parents[index]
        if block >= 0:
            row = _own_value(blocks, block, blocks[block].first_value + position, block + 1)[0]
            if row < blocks[block].value_end:
                spans[index, 0], spans[index, 1] = values[row].start, values[row].stop


@kernel
def fill_numbers(blocks: Records, values: Records, parents: Ints, first: int, default: float, table: Floats) -> int:
    """Fill a row of `table` from each block. Returns a block that holds a non-number, or -1."""
    faulty = -1
    for index in range(len(parents)):
        block = parents[index]
        row, child = blocks[block].first_value + first, block + 1
        for column in range(table.shape[1]):
            number = default
            if block >= 0:
                row, child = _own_value(blocks, block, row, child)
                if row < blocks[block].value_end:
                    number = values[row].number
                    if not abs(number) < LARGEST_NUMBER:
                        number, faulty = default, block
            table[index, column] = number
            row += 1
    return faulty
