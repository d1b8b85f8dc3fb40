"""The cross-sections that track and roads are swept with: ours, or the route's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path

import numpy as np

from assets.permanent_way import BALLAST, RAIL, ROAD
from runactivity.content.textures import TRACK_SNOW_FLAG
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.shape import BORDER, CLAMP, MIRROR, WRAP
from runactivity.formats.track_profile import (
    Polyline,
    ProfileItem,
    ProfileLevel,
    ProfileVertex,
    TrackProfile,
    read_track_profile,
)
from runactivity.jit import Records, record
from runactivity.simulator.track.geometry import RAIL_TOP_M
from runactivity.viewer.scenery.library import Library
from runactivity.viewer.surfaces import ALWAYS_M, Lighting, Opacity
from runactivity.viewer.texture_pages import TextureSource

EDGE = record(
    position_m=(np.float64, 2),
    normal=(np.float64, 2),
    uv=(np.float64, 2),
    uv_per_m=(np.float64, 2),
    leans=(bool, 2),  # On the inside of a curve, and on the outside.
    rail=np.int64,  # -1 if it is part of the left rail, and 1 of the right.
)
_LEANS = {"none": (False, False), "inside": (True, False), "outside": (False, True)}
_LIGHTING = {"optspecular25": Lighting.GLOSSY, "optspecular750": Lighting.GLOSSY, "darkshade": Lighting.DARK}
_ADDRESSES = {"mirror": MIRROR, "clamp": CLAMP, "border": BORDER}
_RAIL_FROM_M, _RAIL_TO_M, _RAIL_FOOT_M = 0.65, 0.9, 0.16


@dataclass(frozen=True)
class Strip:
    faces: Records  # By face, its left and right EDGE.
    texture: TextureSource
    opacity: Opacity
    lighting: Lighting
    reach_m: tuple[float, float]
    address: int


def _line(uv_per_m: tuple[float, float], *points: tuple[float, ...], pinned_beyond_m: float = 2.0) -> Polyline:
    """From rows of (x, y, u, v). It is lit as if it were flat."""
    (left, low, *_), (right, high, *_) = points[0], points[-1]
    normal = tuple(np.array([low - high, right - left]) / np.hypot(right - left, high - low))
    vertices = [
        ProfileVertex(position_m=(x, y), normal=normal, uv=(u, v), leans="None" if abs(x) > pinned_beyond_m else "All")
        for x, y, u, v in points
    ]
    return Polyline(uv_per_m=uv_per_m, vertices=vertices)


def _level(cutoff_m: float, texture: str, lines: list[Polyline], shader: str, light: str = "") -> ProfileLevel:
    item = ProfileItem(
        texture=texture, shader=shader, light_model=light, texture_flags=TRACK_SNOW_FLAG, polylines=lines
    )
    return ProfileLevel(cutoff_m=cutoff_m, items=[item])


def _standard_track() -> TrackProfile:
    foot, top, along, rails = 0.2, RAIL_TOP_M, (1 / 6, 0.0), ((-0.7925, -0.7175), (0.7175, 0.7925))
    sides = [_line(along, (left, foot, 0, 0.02), (left, top, 0, 0.1)) for left, _ in rails]
    sides += [_line(along, (right, top, 0, 0.1), (right, foot, 0, 0.02)) for _, right in rails]
    tops = [_line(along, (left, top, 0, 0.14), (right, top, 0, 0.23)) for left, right in rails]
    bed = [(x, y, 0.36 + x / 5, 0.0) for x, y in ((-2.5, 0.13), (-1.4, foot), (1.4, foot), (2.5, 0.13))]
    return TrackProfile(
        levels=[
            _level(350, RAIL, sides, "TexDiff"),
            _level(900, RAIL, tops, "TexDiff", "OptSpecular25"),
            _level(ALWAYS_M, BALLAST, [_line((0, 1 / 4.8), *bed)], "BlendATexDiff"),
        ]
    )


def road_strips(library: Library) -> list[Strip]:
    lane = _line((0, 1 / 8), (-2.55, 0.12, 0, 0), (2.55, 0.12, 1, 0))
    return _strips(TrackProfile(levels=[_level(ALWAYS_M, ROAD, [lane], "BlendATexDiff")]), library)


class TrackProfiles:
    """The first is for all track whose shape's name no other asks for."""

    def __init__(self, library: Library) -> None:
        folder = locate(library.route.folder, "TrackProfiles")
        files = [*files_in(folder, ".xml"), *files_in(folder, ".stf")]
        read = {file: library.read(read_track_profile, file) for file in files if _stem(file).startswith("trprofile")}
        usual = next((own for file, own in read.items() if own and _stem(file) == "trprofile"), _standard_track())
        self._profiles = [usual, *(own for own in read.values() if own and own is not usual)]
        self.strips = [_strips(profile, library) for profile in self._profiles]

    def choose(self, shape: str) -> int:
        suited = (
            index
            for index, profile in enumerate(self._profiles)
            if _matches(shape, profile.included) and not _matches(shape, profile.excluded)
        )
        return next(suited, 0)


def _stem(path: Path | str) -> str:
    return Path(path).stem.lower()


def _matches(shape: str, patterns: str) -> bool:
    return any(fnmatchcase(_stem(shape), pattern.strip().lower()) for pattern in patterns.split(",") if pattern)


def _strips(profile: TrackProfile, library: Library) -> list[Strip]:
    """A level shows out to its cut-off. It takes over from those before it, or else adds to them."""
    strips, reached_m = [], 0.0
    for level in profile.levels:
        replaces = profile.method.lower() == "completereplacement"
        reach_m = (reached_m, level.cutoff_m) if replaces else (0.0, max(reached_m, level.cutoff_m))
        reached_m = max(reached_m, level.cutoff_m)
        for item in level.items:
            faces = [list(face) for line in item.polylines for face in pairwise(_edges(line))]
            if faces and reach_m[0] < reach_m[1]:
                texture = library.textures.find(item.texture, item.texture_flags, item.where.file)
                lighting = _LIGHTING.get(item.light_model.lower(), Lighting.NORMAL)
                address = _ADDRESSES.get(item.address.lower(), WRAP)
                strips.append(Strip(np.array(faces, EDGE), texture, _opacity(item), lighting, reach_m, address))
    return strips


def _edges(line: Polyline) -> Sequence[tuple[object, ...]]:
    x, y = np.reshape([vertex.position_m for vertex in line.vertices], (-1, 2)).T
    is_rail = ((np.abs(x) > _RAIL_FROM_M) & (np.abs(x) < _RAIL_TO_M) & (y > _RAIL_FOOT_M)).all()
    rail = int(is_rail) * (int((x > 0).all()) - int((x < 0).all()))
    return [
        (
            vertex.position_m,
            vertex.normal,
            vertex.uv,
            line.uv_per_m,
            _LEANS.get(vertex.leans.lower(), (True, True)),
            rail,
        )
        for vertex in line.vertices
    ]


def _opacity(item: ProfileItem) -> Opacity:
    if item.alpha_test == 1:
        return Opacity.CUT_OUT
    return Opacity.DECAL if item.shader.lower().startswith("blend") else Opacity.SOLID
