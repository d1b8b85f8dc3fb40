"""Line charts as SVG."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from runactivity.jit import Floats
from runactivity.reports.markup import tag

LABEL_PX = 12
_ROUND_STEPS = [first * 10.0**power for power in range(-2, 7) for first in (1, 2, 5)]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    from_px: float
    to_px: float

    def px(self, value: Floats | float) -> Floats:
        share = (np.asarray(value) - self.low) / (self.high - self.low or 1.0)
        return (self.from_px + share * (self.to_px - self.from_px)).round(1)

    def marks(self, apart_px: float, steps: Sequence[float] = _ROUND_STEPS) -> list[float]:
        """Round values, at least that far apart."""
        least = (self.high - self.low) * apart_px / abs(self.to_px - self.from_px)
        step = next((step for step in steps if step >= least), least)
        return [step * count for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


@dataclass(frozen=True)
class Plot:
    """A rectangle of a chart. Its methods return elements to put in that chart."""

    x: Axis
    y: Axis

    def line(self, xs: Floats, ys: Floats, style: str, name: str = "") -> Element:
        """Points that fall on one spot, or in the middle of a level run, are left out."""
        points = np.column_stack([self.x.px(xs), self.y.px(ys)])
        points = points[np.diff(points, axis=0, prepend=np.inf).any(axis=1)]
        rises = np.diff(points[:, 1], prepend=np.inf, append=np.inf) != 0
        text = " ".join(f"{x:g},{y:g}" for x, y in points[rises[:-1] | rises[1:]].tolist())
        return tag("polyline", *[tag("title", name)] * bool(name), points=text, class_=style)

    def area(self, xs: Floats, ys: Floats, style: str) -> Element:
        return self.line(np.r_[xs[0], xs, xs[-1]], np.r_[self.y.low, ys, self.y.low], style)

    def rows(self, marks: Iterable[tuple[float, str]], style: str = "grid") -> list[Element]:
        """Level lines, labelled on the left."""
        elements = []
        for y, text in _without_crowding(self.y, marks):
            elements.append(tag("line", x1=self.x.from_px, x2=self.x.to_px, y1=y, y2=y, class_=style))
            elements.append(tag("text", text, x=self.x.from_px - 6, y=y + 4, text_anchor="end"))
        return elements

    def columns(self, values: Iterable[float], label: Callable[[float], str] | None = None) -> list[Element]:
        """Upright lines, labelled below."""
        elements = []
        for value in values:
            x = self.x.px(value)
            elements.append(tag("line", x1=x, x2=x, y1=self.y.from_px, y2=self.y.to_px, class_="grid"))
            if label:
                bottom = max(self.y.from_px, self.y.to_px)
                elements.append(tag("text", label(value), x=x, y=bottom + 16, text_anchor="middle"))
        return elements

    def flags(self, marks: Iterable[tuple[float, str]]) -> list[Element]:
        """Upright lines, with slanting labels above."""
        elements, top = [], min(self.y.from_px, self.y.to_px)
        for x, text in _without_crowding(self.x, marks):
            elements.append(tag("line", x1=x, x2=x, y1=self.y.from_px, y2=self.y.to_px, class_="station"))
            elements.append(tag("text", text, transform=f"translate({x + 3:g} {top - 5:g}) rotate(-50)"))
        return elements

    def caption(self, text: str) -> Element:
        return tag("text", text, x=self.x.from_px + 6, y=min(self.y.from_px, self.y.to_px) + 14, class_="caption")


def chart(width: int, height: float, description: str, *elements: Element) -> Element:
    return tag("svg", *elements, viewBox=f"0 0 {width} {height:g}", role="img", aria_label=description)


def _without_crowding(axis: Axis, marks: Iterable[tuple[float, str]]) -> list[tuple[float, str]]:
    """In pixels. A mark that is too near the last label gets none, and a long label is cut."""
    placed, labelled_px = [], -math.inf
    for px, text in sorted((float(axis.px(value)), text) for value, text in marks):
        has_room = px - labelled_px >= LABEL_PX
        placed.append((px, (text if len(text) <= 22 else text[:21] + "…") * has_room))
        labelled_px = px if has_room else labelled_px
    return placed
