"""Ways of damaging a file that keep enough of its structure for a reader to get deep into it."""

import re

from runactivity.formats.container import PLAIN, read_body

NUMBERS = [
    b"0",
    b"1",
    b"-1",
    b"2",
    b"7",
    b"0.5",
    b"1e-30",
    b"1000",
    b"65536",
    b"4294967295",
    b"-9e14",
    b"1e29",
    b"1e99",
]
WORDS = [
    b"x",
    b"(",
    b")",
    b'"',
    b"",
    b"nan",
    b"..",
    b"\xc5\xbc",
    b"\xff",
    b"\0",
    b",",
    b";",
    b"\n",
    b"25:61",
    b"$",
    b"\xc2\xb2",
]
_WORD = re.compile(rb"[^\s(),;=]+")
_BLOCK = re.compile(rb"\w+ \((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[^\n]*\n")


def seed_of(path):
    """Inflated and in UTF-8, so that one change of a byte is one change of meaning."""
    data = path.read_bytes()
    data = PLAIN + read_body(path) if data.startswith(b"SIMISA@F") else data
    return data.decode("utf-16").encode() if data.startswith(b"\xff\xfe") else data


def damaged(data, random):
    is_binary = data.count(b"\0") > len(data) // 50
    for _ in range(random.choice((1, 2, 4, 12))):
        data = (_damage_bytes if is_binary else _damage_text)(data, random)
    return data[: random.randrange(len(data) + 1)] if random.random() < 0.05 else data


def _damage_bytes(data, random):
    at = random.randrange(1 + min(len(data), random.choice((64, 1000, len(data)))))
    change = random.choice((random.randbytes(1), bytes(4), b"\xff" * 4, b"\0\0\x80\x7f", b"\1\0\0\0", b"\0\0\1\0"))
    return data[:at] + change + data[at + len(change) :]


def _damage_text(data, random):
    kind = random.random()
    found = (_BLOCK if kind < 0.25 else _WORD).search(data, random.randrange(len(data) + 1))
    if found is None:
        return data
    if kind < 0.25:
        change = found[0] * random.choice((0, 0, 2))
    elif kind < 0.4:
        change = (_WORD.search(data, random.randrange(len(data))) or found)[0]
    elif kind < 0.5:
        change = random.choice(WORDS)
    else:
        found = re.compile(rb"-?\d[\d.]*").search(data, found.start()) or found
        change = random.choice(NUMBERS)
    return data[: found.start()] + change + data[found.end() :]
