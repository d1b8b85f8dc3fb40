"""Name boards, speed boards and mileposts, with all their lettering on one image."""

from assets.mesh import Mesh, Paint
from assets.painting import Canvas, Panel
from assets.railway.layout import Post, Railway
from assets.route.structures import GALVANISED, GREEN, PLATFORM_TOP_M
from runactivity.formats.texture import Texture

IMAGE = "signs.ace"
_COLUMNS, _ROWS, _NAME_COLUMNS = 16, 16, 8


def post_shape(post: Post) -> str:
    return f"{'limit' if post.direction else 'km'}_{post.value:.0f}"


def name_shape(station: str) -> str:
    return f"name_{station.lower().replace(' ', '_')}"


def make_signs(railway: Railway) -> tuple[Texture, dict[str, Mesh]]:
    """Names take the top rows of the image, and numbers a square each below them."""
    canvas, shapes = Canvas(1024), {}
    stations = list(dict.fromkeys(berth.station for berth in railway.berths if berth.station))
    for number, station in enumerate(stations):
        box = _cell(number * _NAME_COLUMNS, _NAME_COLUMNS)
        with Panel(canvas, box, -2, 2, -0.25, 0.25) as panel:
            panel.band(-1, 1, 0xF0EEE4)
            panel.rectangle(-1.97, -0.22, 1.97, 0.22, 0x1B3A68, 0.06)
            panel.text(0, 0, station, 0.35, 0xFFFFFF)
        shapes[name_shape(station)] = _name_board(Paint(IMAGE, box))
    for number, post in enumerate({post_shape(post): post for post in railway.posts}.values()):
        box = _cell(len(stations) * _NAME_COLUMNS + number, 1)
        with Panel(canvas, box, -1, 1, -1, 1) as panel:
            panel.band(-1, 1, 0xC02820 if post.direction else 0xE4C030)
            if post.direction:
                panel.rectangle(-0.82, -0.82, 0.82, 0.82, 0xF4F2EA, 0.2)
            panel.text(0, 0, f"{post.value:.0f}", 0.9 if post.value >= 100 else 1.25, 0x141414)
        shapes[post_shape(post)] = _post(
            Paint(IMAGE, box), 0.5 if post.direction else 0.28, 2.9 if post.direction else 1.3
        )
    return canvas.texture(), shapes


def _cell(index: int, width: int) -> tuple[float, float, float, float]:
    row, column = divmod(index, _COLUMNS)
    return column / _COLUMNS, row / _ROWS, (column + width) / _COLUMNS, (row + 1) / _ROWS


def _name_board(paint: Paint) -> Mesh:
    """On the back of a platform to the right of its track."""
    mesh, x, low = Mesh(500.0), 5.35, PLATFORM_TOP_M + 1.75
    mesh.box((x + 0.04, low + 0.27, 0), (0.06, 0.6, 4.3), GREEN)
    for at, way in ((x, 1), (x + 0.08, -1)):
        mesh.face(
            [(at, low, 2.1 * way), (at, low, -2.1 * way), (at, low + 0.53, -2.1 * way), (at, low + 0.53, 2.1 * way)],
            paint,
        )
    for z in (-2.2, 2.2):
        mesh.bar((x + 0.04, -0.4, z), (x + 0.04, low + 0.6, z), 0.09, 0.09, GREEN)
    return mesh


def _post(paint: Paint, half: float, height: float) -> Mesh:
    """It faces trains that run toward +z."""
    mesh = Mesh(700.0)
    mesh.tube((0, -0.5, 0.07), (0, height, 0.07), 0.04, GALVANISED, 6)
    mesh.box((0, height, 0.015), (2 * half, 2 * half, 0.02), GALVANISED)
    mesh.face(
        [(-half, height - half, 0), (half, height - half, 0), (half, height + half, 0), (-half, height + half, 0)],
        paint,
    )
    return mesh
