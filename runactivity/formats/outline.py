"""Part of a Tree as Python lists, for reading a block at a time. Asking numpy for one row is many times slower."""

from collections import defaultdict

import numpy as np

from runactivity.formats.problems import UnusableFile, Where
from runactivity.formats.tree import Tree

MAX_KEYS, MAX_WORDS = 200_000, 1_000_000
ByName = dict[int, list[int]]


class Outline:
    def __init__(self, tree: Tree, blocks: list[int]) -> None:
        """Of those blocks and all that they hold. Blocks keep the numbers that they have in the tree."""
        self.tree, self._first = tree, min(blocks)
        rows = tree.blocks[self._first : tree.blocks["end"][blocks].max()]
        first_value, value_end = int(rows["first_value"][0]), int(rows["value_end"].max())
        if len(rows) > MAX_KEYS or value_end - first_value > MAX_WORDS:
            limits = f"{MAX_KEYS:,} keys or {MAX_WORDS:,} values"
            raise UnusableFile(tree.where(blocks[0]), f"holds more than the limit of {limits}")
        self._rows: list[tuple[int, ...]] = rows.tolist()
        self._values, self._first_value = tree.values[first_value:value_end].tolist(), first_value
        self._latest: tuple[int, list[str]] = -1, []
        is_one_text = len(tree.spans) == 1 and not tree.is_binary
        self._lines = tree.lines(np.arange(len(rows)) + self._first).tolist() if is_one_text else None

    def children_by_name(self, parents: list[int]) -> ByName:
        found: ByName = defaultdict(list)
        for parent in parents:
            child, end = parent + 1, self._rows[parent - self._first][1]
            while child < end:
                row = self._rows[child - self._first]
                found[row[0]].append(child)
                child = row[1]
        return found

    def words(self, block: int) -> list[str]:
        """All of one block's own values, as written."""
        if block == self._latest[0]:  # Fields that share a block are declared together.
            return self._latest[1]
        _, end, at, value_end, _, _ = self._rows[block - self._first]
        own, child, offset = [], block + 1, self._first_value
        while child < end:
            _, child, first, after, _, _ = self._rows[child - self._first]
            own += self._values[at - offset : first - offset]
            at = after
        own += self._values[at - offset : value_end - offset]
        self._latest = block, [self.tree.text_between(start, stop) for _, start, stop in own]
        return self._latest[1]

    def label(self, block: int) -> str:
        return self.tree.text_between(*self._rows[block - self._first][4:])

    def where(self, block: int) -> Where:
        return (
            Where(self.tree.file, self._lines[block - self._first]) if self._lines and block else self.tree.where(block)
        )
