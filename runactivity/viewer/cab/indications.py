"""Turns a control's reading into what is seen: a frame, a share of a scale, or coloured text.

2D and 3D cabs differ only in how they draw these.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from runactivity.formats.cab_view import MAX_FRAMES, CabControl, Colours
from runactivity.viewer.cab.footplate import Footplate, Reading
from runactivity.viewer.cab.readings import SHARES

Rgb = tuple[float, float, float]
Shown = TypeVar("Shown")
DARK = -1  # The frame of a flashing display while it is off.
FLASH_S = 0.75
_STEPS = 2000  # A needle is redrawn when it has moved by one of these.
_CLOSE = 1e-5


@dataclass(slots=True)
class Instrument:
    indicate: Callable[[Footplate], Any]
    draw: Callable[[Any], None]
    shown: Any = None


def refresh(instruments: list[Instrument], cab: Footplate) -> bool:
    """Redraws those whose indication has changed, and says whether there were any."""
    changed = False
    for instrument in instruments:
        if (indication := instrument.indicate(cab)) != instrument.shown:
            instrument.draw(indication)
            instrument.shown, changed = indication, True
    return changed


def _of_reading(read: Reading, convert: Callable[[float], Shown]) -> Callable[[Footplate], Shown]:
    """Most readings stay as they are from one tick to the next, so the last answer is kept."""
    remembered = lru_cache(maxsize=1)(convert)
    return lambda cab: remembered(read(cab))


def grid_of(control: CabControl) -> tuple[int, int, int]:
    """The number of frames, and the columns and rows that its picture is cut into."""
    count, columns, rows = (8, 4, 2) if control.kind == "cabsignaldisplay" else control.grid or (1, 1, 1)
    columns, rows = max(columns, 1), max(rows, 1)
    return min(count or columns * rows, MAX_FRAMES), columns, rows


def on_scale(control: CabControl, read: Reading) -> Reading:
    """A lever's value from 0 to 1 is spread over a larger scale, which may be in notches or per cent."""
    top = control.scale[1]
    return (lambda cab: read(cab) * top) if control.type in SHARES and top > 1 else read


def share_of_scale(control: CabControl, read: Reading) -> Reading:
    low, span, read = control.scale[0], control.scale[1] - control.scale[0], on_scale(control, read)
    steps_per_unit = _STEPS / span if abs(span) > _CLOSE else 0.0
    return _of_reading(read, lambda value: round(min(max((value - low) * steps_per_unit, 0), _STEPS)) / _STEPS)


def frame_shown(control: CabControl, read: Reading) -> Callable[[Footplate], int]:
    count = grid_of(control)[0]
    if control.kind == "ortsanimateddisplay":
        return _cycling(control, read, count)
    pick = _lever_frame(control, read, count) if control.type in SHARES else _state_frame(control, read, count)
    if not (flashing := {frame for frame, state in enumerate(control.states) if state.flashes}):
        return pick
    return lambda cab: DARK if (frame := pick(cab)) in flashing and cab.snapshot.clock_s // FLASH_S % 2 else frame


def _cycling(control: CabControl, read: Reading, count: int) -> Callable[[Footplate], int]:
    return lambda cab: round((count - 1) * swing(cab.snapshot.clock_s / control.cycle_s)) if read(cab) else 0


def swing(cycles: float) -> float:
    """From 0 to 1 and back in each cycle."""
    return 1 - abs(2 * (cycles % 1) - 1)


def _positions(control: CabControl, count: int) -> list[int]:
    positions = list(control.positions[1:])
    if positions and max(positions) > 65_535:
        positions = list(range(len(positions)))
    lowest = min([0, *positions])
    return [min(position - lowest, count - 1) for position in positions]


def _state_frame(control: CabControl, read: Reading, count: int) -> Callable[[Footplate], int]:
    frames = _positions(control, count)
    if len(frames) < 2 or len(frames) != len(control.values) - 1:
        frames = list(range(count))
    last = len(frames) - 1
    return _of_reading(read, lambda state: frames[min(max(int(state), 0), last)])


def frame_values(control: CabControl, count: int) -> list[float]:
    """The lever's value at which each frame begins."""
    if control.states:
        return [state.value for state in control.states[:count]]
    frames, values = _positions(control, count), control.values[1:]
    if len(values) >= 2 and len(frames) == len(values) and len(set(frames)) > 1:
        # Of values that share a frame, the least counts.
        at_frame = dict(sorted(zip(frames, values, strict=True), reverse=True))
        return np.interp(np.arange(count), sorted(at_frame), [at_frame[frame] for frame in sorted(at_frame)]).tolist()
    if len(values) == count > 1:
        return list(values)
    low, high = control.scale if -1 <= min(control.scale) < max(control.scale) <= 1 else (0.0, 1.0)
    return np.linspace(low, high, count).tolist()


def _lever_frame(control: CabControl, read: Reading, count: int) -> Callable[[Footplate], int]:
    first_frames = {value: frame for frame, value in reversed(list(enumerate(frame_values(control, count))))}
    values = sorted(first_frames)
    by_value = _of_reading(read, lambda value: first_frames[values[max(bisect_right(values, value + _CLOSE) - 1, 0)]])

    def by_notch(cab: Footplate) -> int:
        notches = cab.levers["dynamic_brake"].notches
        if len(notches) <= 2 or any(notch.smooth for notch in notches):
            return by_value(cab)
        return min(max(sum(notch.value <= read(cab) + _CLOSE for notch in notches) - 1, 0), count - 1)

    return by_notch if control.type.startswith("DYNAMIC_BRAKE") else by_value


def _rgb(levels: Sequence[float]) -> Rgb:
    red, green, blue = levels
    return red / 255, green / 255, blue / 255


def _choices(colours: Colours | None) -> list[Rgb]:
    return [_rgb(colour.rgb) for colour in colours.colours[: max(colours.count, 0)]] if colours else []


def colouring(control: CabControl) -> Callable[[float], Rgb]:
    positive = _choices(control.positive) or [_rgb(control.colour)]
    negative, falling = _choices(control.negative), _choices(control.decreasing)
    above = control.positive.switch_value if control.positive else None
    below = control.negative.switch_value if control.negative else None
    before = 0.0

    def colour(value: float) -> Rgb:
        nonlocal before
        is_falling, before = value < before, value
        if falling and is_falling:
            return falling[0]
        if value < 0 and negative:
            return negative[-1 if below is not None and value < below else 0]
        return positive[-1 if above is not None and value > above else 0]

    return colour


def bar_shown(control: CabControl, read: Reading) -> Callable[[Footplate], tuple[float, float, Rgb]]:
    """Where a bar starts and ends, as shares of its box, and its colour."""
    (low, high), share, colour = control.scale, share_of_scale(control, read), colouring(control)
    zero = -low / (high - low) if low < 0 < high else 0.0

    def bar(cab: Footplate) -> tuple[float, float, Rgb]:
        reached = share(cab)
        return min(zero, reached), max(zero, reached), colour(low + reached * (high - low))

    return bar


def text_shown(control: CabControl, read: Reading) -> Callable[[Footplate], tuple[str, Rgb]]:
    colour = colouring(control)
    if control.type == "CLOCK":
        return _of_reading(lambda cab: read(cab) // 1, lambda clock_s: (_time(int(clock_s), control), colour(0)))
    (low, high), read = control.scale, on_scale(control, read)
    is_bounded = "scale" in control.given and low < high

    def figure(value: float) -> tuple[str, Rgb]:
        value = min(max(value, low), high) if is_bounded else value
        decimals = control.decimals + (abs(value) < control.finer_below)
        digits = control.leading_zeros + 1 + decimals + (decimals > 0)
        return f"{value:z0{digits}.{decimals}f}", colour(value)

    return (lambda cab: figure(read(cab))) if _choices(control.decreasing) else _of_reading(read, figure)


def _time(clock_s: int, control: CabControl) -> str:
    hours = clock_s // 3600 if control.style != "12HOUR" else (clock_s // 3600 - 1) % 12 + 1
    return f"{hours:02}:{clock_s // 60 % 60:02}" + f":{clock_s % 60:02}" * (control.decimals > 0)
