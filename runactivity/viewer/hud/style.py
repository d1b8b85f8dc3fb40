"""The one look that every display shares. Lengths are in points, which are pixels in a 1280 x 720 window."""

from typing import NamedTuple

Colour = tuple[float, float, float, float]

WHITE: Colour = (0.95, 0.96, 0.98, 1.0)
GREY: Colour = (0.63, 0.69, 0.76, 1.0)
DIM: Colour = (0.36, 0.41, 0.48, 1.0)
BLACK: Colour = (0.04, 0.05, 0.07, 1.0)
AMBER: Colour = (1.0, 0.76, 0.26, 1.0)
ORANGE: Colour = (1.0, 0.55, 0.2, 1.0)
RED: Colour = (1.0, 0.33, 0.3, 1.0)
GREEN: Colour = (0.33, 0.85, 0.5, 1.0)
DARK_GREEN: Colour = (0.18, 0.56, 0.36, 1.0)
BLUE: Colour = (0.38, 0.68, 1.0, 1.0)
BACKING: Colour = (0.055, 0.07, 0.1, 0.9)
SOLID_BACKING: Colour = (0.055, 0.07, 0.1, 0.98)
FAINT: Colour = (1.0, 1.0, 1.0, 0.08)
LIT: Colour = (1.0, 1.0, 1.0, 0.18)

PADDING, GAP, ROW, CORNER, BUTTON = 12.0, 8.0, 18.0, 7.0, 26.0


class Face(NamedTuple):
    size: int
    bold: bool = False


SMALL, BODY, STRONG, HEADING, FIGURE = Face(11), Face(12), Face(12, True), Face(17, True), Face(26, True)
