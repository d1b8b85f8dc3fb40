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
UPPER_A, UPPER_Z, LOWER_C, LOWER_E, LOWER_N = b"AZcen"
COMMENT, SKIP, INCLUDE = map(name_code, ("comment", "skip", "include"))
MATRIX, PRIM_STATE, ANIM_NODE = map(name_code, ("matrix", "prim_state", "anim_node"))
TO_LOWER = ord("a") - ord("A")
LARGEST_EXPONENT = 299
POWERS_OF_TEN = np.array([10.0**exponent for exponent in range(LARGEST_EXPONENT + 1)])
DATUM, NAME, REMARK, BARE_INCLUDE = range(4)  # The roles of a word.


def tokenize(text: bytes, start: int) -> tuple[Records, Records, int]:
    """The tables, and how many brackets were left open or closed too often (or TOO_DEEP or TOO_MANY)."""
    data = np.frombuffer(text, np.uint8)
    brackets, words = _count_tokens(data)
    if brackets > MAX_BLOCKS or words > MAX_VALUES:
        return np.empty(0, BLOCK), np.empty(0, VALUE), TOO_MANY
    blocks, values = np.empty(brackets + 1, BLOCK), np.empty(words, VALUE)
    blocks[0], stack = 0, np.zeros(MAX_DEPTH + 1, np.int64)
    block_count, value_count, unbalanced = _tokenize(data, start, blocks, values, stack, POWERS_OF_TEN)
    left_open = stack[: np.count_nonzero(stack) + 1]
    blocks["end"][left_open], blocks["value_end"][left_open] = block_count, value_count
    return blocks[:block_count], values[:value_count], unbalanced


@kernel
def _count_tokens(text: Bytes) -> tuple[int, int]:
    """Upper bounds for blocks and values. An `include` needs no bracket, so each "nc" counts as one."""
    brackets, words = 1, 1
    for at in range(1, len(text)):
        before, here = text[at - 1], text[at]
        brackets += (here == OPEN) | (((before | TO_LOWER) == LOWER_N) & ((here | TO_LOWER) == LOWER_C))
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
        at = at + 1 if at < len(text) else len(text)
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
        if OPEN <= text[at] <= CLOSE:
            depth += 1 if text[at] == OPEN else -1
            at = _skip_blanks(text, at + 1)
            if depth == 0:
                break
        else:
            at = _token_end(text, at)[1]
    return at


@subkernel
def _code(text: Bytes, at: int, stop: int) -> int:
    """As `name_code` gives it."""
    code = 0
    while at < stop:
        byte = text[at]
        code = (code * HASH_FACTOR + byte + TO_LOWER * (UPPER_A <= byte <= UPPER_Z)) & HASH_MASK
        at += 1
    return code


@subkernel
def _exponent(text: Bytes, at: int, stop: int) -> int:
    """What follows the "e" of a number."""
    sign = text[at]
    at += (sign == MINUS) | (sign == PLUS)
    exponent = 0
    while at < stop and ZERO <= text[at] <= NINE and exponent < 1000:
        exponent = exponent * 10 + text[at] - ZERO
        at += 1
    return -exponent if sign == MINUS else exponent


@subkernel
def _number(text: Bytes, at: int, stop: int, powers: Floats) -> float:
    """The number that the token begins with, or NaN."""
    sign = text[at]
    at += (sign == MINUS) | (sign == PLUS)
    digits, exponent, in_fraction, mantissa = 0, 0, False, 0.0
    while at < stop:
        byte = text[at]
        if ZERO <= byte <= NINE:
            mantissa = mantissa * 10.0 + (byte - ZERO)
            digits += 1
            exponent -= in_fraction
        elif byte == POINT and not in_fraction:
            in_fraction = True
        else:
            break
        at += 1
    if digits == 0:
        return np.nan
    if at + 1 < stop and text[at] | TO_LOWER == LOWER_E:
        exponent += _exponent(text, at + 1, stop)
    power = powers[abs(exponent) if abs(exponent) < LARGEST_EXPONENT else LARGEST_EXPONENT]
    number = mantissa / power if exponent < 0 else mantissa * power
    return -number if sign == MINUS else number


@subkernel
def _word(text: Bytes, start: int) -> tuple[int, int, int, int, int]:
    """Its role and its name code, where it (or its label) starts and stops, and where the next token starts."""
    first, size = text[start], len(text)
    stop, at = _token_end(text, start)
    following = text[at] if at < size else CLOSE
    opens, word_follows = (following == OPEN) & (first != QUOTE), (following != OPEN) & (following != CLOSE)
    code = _code(text, start, stop) if opens | (first > NINE) else 0
    labelled = (code == MATRIX) | (code == PRIM_STATE) | (code == ANIM_NODE)
    if word_follows & (labelled | (first == HASH)):
        label_stop, bracket = _token_end(text, at)
        if bracket < size and text[bracket] == OPEN:
            start, stop, at, opens = at, label_stop, bracket, True
    elif labelled & opens:
        stop = start
    if opens:
        role = REMARK if (first == HASH) | (first == UNDERSCORE) | (code == COMMENT) | (code == SKIP) else NAME
    else:
        role = BARE_INCLUDE if word_follows & (code == INCLUDE) else DATUM
    return role, code, start, stop, at


@kernel
def _tokenize(
    text: Bytes, at: int, blocks: Records, values: Records, stack: Ints, powers: Floats
) -> tuple[int, int, int]:
    """Leaves the blocks that are still open on the stack. Returns the counts, and the brackets out of balance."""
    block_count, value_count, depth, surplus = 1, 0, 0, 0
    closes_itself = False  # An `include` with no brackets ends after one value.
    while at < len(text):
        first = text[at]
        if first <= SPACE:
            at += 1
            continue
        if first == OPEN:
            at = _list_end(text, at)
            continue
        if first == CLOSE:
            at += 1
        else:
            role, code, start, stop, at = _word(text, at)
            if role == REMARK:
                continue
            if role == NAME or (role == BARE_INCLUDE and not closes_itself):
                if depth == MAX_DEPTH:
                    return 1, 0, TOO_DEEP
                block = blocks[block_count]
                block.name, block.first_value, block.start, block.stop = code, value_count, start, stop
                depth += 1
                stack[depth] = block_count
                block_count += 1
                closes_itself = role == BARE_INCLUDE
                at += role == NAME
                continue
            value = values[value_count]
            value.start, value.stop = start, stop
            value.number = _number(text, start + ((first == QUOTE) & (stop > start + 1)), stop, powers)
            value_count += 1
            if not closes_itself:
                continue
        closes_itself = False
        if depth:
            block = blocks[stack[depth]]
            block.end, block.value_end, stack[depth] = block_count, value_count, 0
            depth -= 1
        else:
            surplus += 1
    return block_count, value_count, depth + surplus
