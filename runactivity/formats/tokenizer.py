"""Structured text to the block and value tables. Comments are dropped here."""

import numpy as np

from runactivity.formats.tokens import (
    BLOCK,
    HASH_FACTOR,
    HASH_MASK,
    MAX_BLOCKS,
    MAX_DEPTH,
    MAX_VALUES,
    TOO_DEEP,
    TOO_MANY,
    VALUE,
    name_code,
)
from runactivity.jit import Bytes, Floats, Ints, Records, kernel, subkernel

SPACE, OPEN, CLOSE, QUOTE, BACKSLASH, PLUS, MINUS, POINT, HASH, UNDERSCORE, ZERO, NINE = b' ()"\\+-.#_09'
UPPER_A, UPPER_Z, LOWER_E = b"AZe"
COMMENT, SKIP, INCLUDE = map(name_code, ("comment", "skip", "include"))
MATRIX, PRIM_STATE, ANIM_NODE = map(name_code, ("matrix", "prim_state", "anim_node"))
POWERS_OF_TEN = np.array([10.0**exponent for exponent in range(300)])


def tokenize(text: bytes, start: int) -> tuple[Records, Records, int]:
    """The tables, and how many brackets were left open or closed too often (or TOO_DEEP or TOO_MANY)."""
    data = np.frombuffer(text, np.uint8)
    brackets, words = _count_tokens(data)
    if brackets > MAX_BLOCKS or words > MAX_VALUES:
        return np.empty(0, BLOCK), np.empty(0, VALUE), TOO_MANY
    blocks, values = np.empty(brackets + 1, BLOCK), np.empty(words, VALUE)
    stack = np.zeros(MAX_DEPTH + 2, np.int64)
    block_count, value_count, unbalanced = _tokenize(data, start, blocks, values, stack, POWERS_OF_TEN)
    return blocks[:block_count], values[:value_count], unbalanced


@kernel
def _count_tokens(text: Bytes) -> tuple[int, int]:
    """Upper bounds for blocks and values. An `include` needs no bracket, so each "nc" counts as one."""
    brackets, words = 1, 1
    for at in range(1, len(text)):
        before, here = text[at - 1], text[at]
        brackets += (here == OPEN) | (((before | 32) == 110) & ((here | 32) == 99))
        words += (before <= CLOSE) & (here > SPACE)
    return brackets, words


@subkernel
def _skip_blanks(text: Bytes, at: int) -> int:
    while at < len(text) and text[at] <= SPACE:
        at += 1
    return at


@subkernel
def _string_end(text: Bytes, at: int) -> int:
    """Past a quoted string, and past any that are joined to it with a plus."""
    while True:
        at += 1
        while at < len(text) and text[at] != QUOTE:
            at += 2 if text[at] == BACKSLASH else 1
        at = min(at + 1, len(text))
        plus = _skip_blanks(text, at)
        if plus == len(text) or text[plus] != PLUS:
            return at
        following = _skip_blanks(text, plus + 1)
        if following == len(text) or text[following] != QUOTE:
            return at
        at = following


@subkernel
def _token_end(text: Bytes, at: int) -> tuple[int, int]:
    """Where the token stops, and where the next one starts."""
    if text[at] == QUOTE:
        at = _string_end(text, at)
        return at, _skip_blanks(text, at)
    while at < len(text):
        byte = text[at]
        if byte <= CLOSE and (byte <= SPACE or byte >= OPEN or byte == QUOTE):
            break
        at += 1
    inch_mark = at < len(text) and text[at] == QUOTE
    return at, _skip_blanks(text, at + inch_mark)


@subkernel
def _list_end(text: Bytes, at: int) -> int:
    depth = 0
    while at < len(text):
        if text[at] == OPEN or text[at] == CLOSE:
            depth += 1 if text[at] == OPEN else -1
            at = _skip_blanks(text, at + 1)
            if depth == 0:
                break
        else:
            at = _token_end(text, at)[1]
    return at


@subkernel
def _code(text: Bytes, start: int, stop: int) -> int:
    code = 0
    for at in range(start, stop):
        byte = int(text[at]) + 32 * int(UPPER_A <= text[at] <= UPPER_Z)
        code = (code * HASH_FACTOR + byte) & HASH_MASK
    return code


@subkernel
def _number(text: Bytes, at: int, stop: int, powers: Floats) -> float:
    """The number that the token begins with, or NaN."""
    sign = -1.0 if text[at] == MINUS else 1.0
    at += text[at] == MINUS or text[at] == PLUS
    digits, exponent, in_fraction, mantissa = 0, 0, False, 0.0
    while at < stop:
        if ZERO <= text[at] <= NINE:
            mantissa = mantissa * 10.0 + (text[at] - ZERO)
            digits += 1
            exponent -= int(in_fraction)
        elif text[at] == POINT and not in_fraction:
            in_fraction = True
        else:
            break
        at += 1
    if digits == 0:
        return np.nan
    if at + 1 < stop and text[at] | 32 == LOWER_E:
        negative = text[at + 1] == MINUS
        at += 1 + (negative or text[at + 1] == PLUS)
        written = 0
        while at < stop and ZERO <= text[at] <= NINE and written < 1000:
            written = written * 10 + int(text[at]) - ZERO
            at += 1
        exponent += -written if negative else written
    power = powers[min(abs(exponent), len(powers) - 1)]
    return sign * (mantissa / power if exponent < 0 else mantissa * power)


@kernel
def _tokenize(
    text: Bytes, at: int, blocks: Records, values: Records, stack: Ints, powers: Floats
) -> tuple[int, int, int]:
    size = len(text)
    block_count, value_count, depth, surplus = 1, 0, 0, 0
    blocks[0].name = blocks[0].first_value = blocks[0].start = blocks[0].stop = 0
    at = _skip_blanks(text, at)
    closes_itself = False
    while at < size:
        first = text[at]
        if first == OPEN:
            at = _list_end(text, at)
            continue
        if first != CLOSE:
            start = at
            stop, at = _token_end(text, at)
            opens = first != QUOTE and at < size and text[at] == OPEN
            code = _code(text, start, stop) if opens or first > NINE else 0
            word_follows = at < size and text[at] != OPEN and text[at] != CLOSE
            labelled = code in (MATRIX, PRIM_STATE, ANIM_NODE)
            if word_follows and (labelled or first == HASH):
                label_stop, bracket = _token_end(text, at)
                if bracket < size and text[bracket] == OPEN:
                    start, stop, at, opens = at, label_stop, bracket, True
            elif labelled and opens:
                stop = start
            if opens and (first in (HASH, UNDERSCORE) or code in (COMMENT, SKIP)):
                continue
            if opens or (code == INCLUDE and word_follows and not closes_itself):
                if depth == MAX_DEPTH:
                    return 1, 0, TOO_DEEP
                block = blocks[block_count]
                block.name, block.first_value, block.start, block.stop = code, value_count, start, stop
                depth += 1
                stack[depth] = block_count
                block_count += 1
                closes_itself = not opens
                at = _skip_blanks(text, at + opens)
                continue
            value = values[value_count]
            value.start, value.stop = start, stop
            value.number = _number(text, start + (first == QUOTE and stop > start + 1), stop, powers)
            value_count += 1
            if not closes_itself:
                continue
        else:
            at = _skip_blanks(text, at + 1)
        closes_itself = False
        if depth == 0:
            surplus += 1
        else:
            blocks[stack[depth]].end, blocks[stack[depth]].value_end = block_count, value_count
            depth -= 1
    for level in range(depth + 1):
        blocks[stack[level]].end, blocks[stack[level]].value_end = block_count, value_count
    return block_count, value_count, depth + surplus
