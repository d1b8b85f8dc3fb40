"""Boards for temporary speed restrictions, on routes that bring none. They face trains that run toward +z."""

from collections.abc import Callable
from functools import partial

from assets.mesh import FULL_BRIGHT, Mesh, colour

BOARDS = {kind: f"highball_restriction_{kind}.s" for kind in ("warning", "start", "end")}
_MIDDLE_M = 2.2
_WEDGE, _SQUARE = ((0, -0.5), (0.55, 0.45), (-0.55, 0.45)), ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45))


def _board(outline: tuple[tuple[float, float], ...], face: int) -> Mesh:
    """Its face is reflective, so it shows at night."""
    mesh = Mesh(900.0)
    mesh.tube((0, -0.4, 0.08), (0, _MIDDLE_M, 0.08), 0.035, colour(0x8A9094), 6)
    mesh.extrude([(x, y + _MIDDLE_M) for x, y in outline], 0.0, 0.03, colour(0x202020))
    mesh.face([(0.8 * x, 0.8 * y + _MIDDLE_M, -0.02) for x, y in outline], colour(face, FULL_BRIGHT))
    return mesh


SHAPES: dict[str, Callable[[], Mesh]] = {
    BOARDS["warning"]: partial(_board, _WEDGE, 0xE8B818),
    BOARDS["start"]: partial(_board, _SQUARE, 0xE87818),
    BOARDS["end"]: partial(_board, _SQUARE, 0x30A048),
}
