"""Pictures of routes and trains, as PNG in base 64."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageOps, ImageStat

from runactivity.content.installs import RouteFolder, find_file, install_of
from runactivity.content.rolling_stock import RollingStock, Vehicle
from runactivity.formats.consist import read_consist
from runactivity.formats.problems import Problems
from runactivity.formats.route import read_route
from runactivity.formats.texture import read_texture
from runactivity.previews.portrait import HEIGHT_PX, side_view

_MOST_VEHICLES = 24
_LARGEST_PICTURE = (1024, 768)


def route_picture(folder: str) -> str | None:
    route = RouteFolder(Path(folder), ())
    route_file = read_route(route.route_file(), Problems())
    for name in (route_file.loading_screen, route_file.graphic, "load.ace", "graphic.ace"):
        stem = name.rpartition(".")[0]
        if path := find_file([route.folder], f"{stem}.dds") or find_file([route.folder], f"{stem}.ace"):
            picture = Image.fromarray(read_texture(path).rgba).convert("RGB")
            picture.thumbnail(_LARGEST_PICTURE)
            if max(ImageStat.Stat(picture).stddev) > 1:  # The route editor starts with a blank one.
                return _encoded(picture)
    return None


def consist_picture(file: str, installs: list[str]) -> str:
    problems = Problems()
    stock = RollingStock(map(install_of, map(Path, [file, *installs])), True, problems)
    return train_picture(stock.vehicles_of(read_consist(Path(file), problems)), stock)


def train_picture(vehicles: Sequence[Vehicle], stock: RollingStock) -> str:
    """From the side, heading left."""
    shown = vehicles[:_MOST_VEHICLES]
    by_type = {kind: side_view(kind, stock) for kind in {vehicle.type for vehicle in shown}}
    views = [ImageOps.mirror(by_type[each.type]) if each.flipped else by_type[each.type] for each in shown]
    picture, left = Image.new("RGBA", (max(sum(view.width for view in views), 1), HEIGHT_PX)), 0
    for view in views:
        picture.paste(view, (left, 0))
        left += view.width
    return _encoded(picture)


def _encoded(picture: Image.Image) -> str:
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", compress_level=1)
    return base64.b64encode(buffer.getvalue()).decode()
