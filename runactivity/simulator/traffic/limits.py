"""The speed limit along a train's line: the lowest of its own, the posts', the signals' and any temporary one."""

import math
from typing import NamedTuple

import numpy as np

from runactivity.formats.track_items import LIMIT as LIMIT_POST
from runactivity.formats.track_items import MILEPOST
from runactivity.jit import Records
from runactivity.simulator.physics.records import LIMIT
from runactivity.simulator.signalling.line import Line

WINDOW_M = 4000.0  # Limits are worked out for this stretch and the next three.
Mark = tuple[float, float]  # From where, and what speed.
Zone = tuple[float, float, float]  # From, to and speed, for the train's front.


class Governors(NamedTuple):
    """All that a train's limits follow from."""

    line: Line
    window: int
    is_freight: bool
    length_m: float
    top_mps: float
    posts_from_m: float
    signals: list[Mark]
    speed_signals: list[Mark]  # A speed of 0 goes back to the last post's.
    zones: list[Zone]  # Where the computer goes slower than it might. They are no limits.
    posts_lift_signal_limits: bool


def speed_limits(governors: Governors) -> Records:
    """A lower limit applies from the train's front, and a higher one only once its rear has passed."""
    line, length_m = governors.line, governors.length_m
    from_m, to_m = (governors.window - 1) * WINDOW_M, (governors.window + 4) * WINDOW_M
    posts = [
        (at_m, post.speed_mps if post.kind == LIMIT_POST else math.inf)
        for at_m, post in line.posts
        if governors.posts_from_m < at_m < to_m and post.kind != MILEPOST and post.applies_to(governors.is_freight)
    ]
    signals = governors.signals
    if governors.posts_lift_signal_limits:
        signals = sorted(signals + [(at_m, math.inf) for at_m, speed in posts if speed > _in_force(signals, at_m)])
    posted = sorted(posts + [(at_m, speed or _in_force(posts, at_m)) for at_m, speed in governors.speed_signals])
    stretches = _stretches(posted) + _stretches(signals) + line.restrictions
    zones = [(start_m, end_m + length_m, speed) for start_m, end_m, speed in stretches if end_m + length_m > from_m]
    lawful = [(-math.inf, math.inf, governors.top_mps), *zones]
    starts, ends, speeds = np.array(lawful + governors.zones).T
    changes = np.unique(np.append(starts, ends[ends < math.inf]))
    applying = np.where((starts <= changes[:, None]) & (changes[:, None] < ends), speeds, np.inf)
    limits = np.zeros(len(changes), LIMIT)
    limits["from_m"], limits["speed_mps"] = changes, applying[:, : len(lawful)].min(axis=1)
    limits["caution_mps"] = limits["speed_mps"] - applying.min(axis=1)
    return limits[np.append(True, (np.diff(limits["speed_mps"]) != 0) | (np.diff(limits["caution_mps"]) != 0))]


def _in_force(marks: list[Mark], at_m: float) -> float:
    return next((speed for from_m, speed in reversed(marks) if from_m <= at_m), math.inf)


def _stretches(marks: list[Mark]) -> list[Zone]:
    ends_m = [at_m for at_m, _ in marks[1:]] + [math.inf]
    return [(at_m, end_m, speed) for (at_m, speed), end_m in zip(marks, ends_m, strict=False)]
