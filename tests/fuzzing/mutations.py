"""Ways of damaging a file that keep enough of its structure for it to load, and so to reach what uses it."""

import json
import re
from collections import defaultdict

from runactivity.formats.container import PLAIN, read_body
from tests.fuzzing.invention import NUMBERS, with_a_new_key

WORDS = [b"", b"\n", b"\0", *b'x ( ) " nan .. \xc5\xbc \xff , ; 25:61 $ \xc2\xb2 / \\ * + -'.split()]
BINARY_WORDS = [bytes(4), b"\xff" * 4, b"\1\0\0\0", b"\0\0\1\0", b"\0\0\x80\x7f", b"\0\0\0\x58", b"\0\0\x80\xbf"]
JSON_VALUES = [None, True, False, "", "x", [], {}, [0], [[]], float("nan"), float("inf"), 2**63, 1e308]
_WORD = re.compile(rb"[^\s(),;=]+")
_NUMBER = re.compile(rb"-?\d+\.?\d*(?:e[-+]?\d+)?")
_BLOCK = re.compile(rb"\w+ \((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[^\n]*\n")


def seed_of(path):
    """Inflated and in UTF-8, so that one change of a byte is one change of meaning."""
    data = path.read_bytes()
    data = PLAIN + read_body(path) if data.startswith(b"SIMISA@F") else data
    return data.decode("utf-16").encode() if data.startswith(b"\xff\xfe") else data


def damaged(data, random, times=1):
    if data.count(b"\0") > len(data) // 50:
        ways = {_change_bytes: 1}
    elif data.startswith(b"{"):
        ways = {_change_json: 30, _change_word: 1}
    else:
        ways = {_change_number: 10, _change_word: 3, _change_block: 3, with_a_new_key: 6}
    for way in random.choices(list(ways), list(ways.values()), k=times * random.choice((1, 1, 2, 3, 8))):
        data = way(data, random)
    return data[: random.randrange(len(data) + 1)] if random.random() < 0.02 else data


def _other_number(number, neighbours, random):
    """Mostly one that is plausible, since an index that is wrong but in range gets furthest."""
    if random.random() < 0.4:
        return random.choice(NUMBERS)
    return random.choice((number + 1, number - 1, -number, number * 10, number * 1000, random.choice(neighbours)))


def _change_bytes(data, random):
    at = random.randrange(1 + min(len(data), random.choice((64, 1000, len(data)))))
    change = random.choice((random.randbytes(1), *BINARY_WORDS))
    return data[:at] + change + data[at + len(change) :]


def _change_number(data, random):
    """Each place after each key has the same chance, however seldom the file has it. Sometimes all there change."""
    places, key, position = defaultdict(list), b"", 0
    for word in _WORD.finditer(data):
        if number := _NUMBER.match(data, word.start()):
            places[key, position % 16].append(number)
            position += 1
        else:
            key, position = word[0], 0
    if not places:
        return data
    alike = random.choice(list(places.values()))
    chosen = random.choice(alike)
    change = _other_number(float(chosen[0]), [float(each[0]) for each in alike[:50]], random)
    for number in reversed(alike[:500] if random.random() < 0.15 else [chosen]):
        data = b"%b%.12g%b" % (data[: number.start()], change, data[number.end() :])
    return data


def _change_word(data, random):
    found, other = (_WORD.search(data, random.randrange(len(data) + 1)) for _ in range(2))
    change = other[0] if other and random.random() < 0.6 else random.choice(WORDS)
    return data[: found.start()] + change + data[found.end() :] if found else data


def _change_block(data, random):
    found = _BLOCK.search(data, random.randrange(len(data) + 1))
    return data[: found.start()] + found[0] * random.choice((0, 0, 2)) + data[found.end() :] if found else data


def _change_json(data, random):
    try:
        document = json.loads(data)
    except ValueError:
        return data
    places = defaultdict(list)
    for path, holder, key in _places_in(document, ()):
        places[path].append((holder, key))
    if places:
        alike = random.choice(list(places.values()))
        holder, key = random.choice(alike)
        holder[key] = _other_value(holder[key], [each[at] for each, at in alike], random)
    return json.dumps(document).encode()


def _places_in(holder, path):
    """With a path that the items of a long list share."""
    is_list = isinstance(holder, list)
    for key, value in enumerate(holder) if is_list else holder.items():
        step = (*path, -1 if is_list and len(holder) > 4 else key)
        yield step, holder, key
        if isinstance(value, list | dict):
            yield from _places_in(value, step)


def _other_value(value, neighbours, random):
    if random.random() < 0.1:
        return random.choice(JSON_VALUES)
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        other = _other_number(value, [value, *(each for each in neighbours if type(each) is type(value))], random)
        return type(value)(other)
    if isinstance(value, list):
        return random.choice(
            ([], value[1:], value[:-1], value[::-1], value + value[-1:], [*value, random.randint(-2, 9)])
        )
    return random.choice((*neighbours, None, random.randint(-2, 9)))
