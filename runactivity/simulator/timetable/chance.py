"""Chance that needs no state: the same seed and the same question always get the same answer."""

from hashlib import blake2b


def chance(seed: int, *question: object) -> float:
    """From 0 up to 1."""
    return int.from_bytes(blake2b(repr((seed, *question)).encode(), digest_size=4).digest()) / 2**32
