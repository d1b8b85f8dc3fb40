"""Track profiles (TrProfile.stf and .xml): the cross-section that is swept along track that has no shape."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from runactivity.formats.block_reader import Declared, field_value, read_file
from runactivity.formats.declared import Block, Key, declarations
from runactivity.formats.plain_text import read_text
from runactivity.formats.problems import Problems, UnusableFile, Where

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_XML_BYTES = 2**20


class ProfileVertex(Block):
    position_m: Annotated[tuple[float, float], Key("Position")] = (0.0, 0.0)
    normal: Annotated[tuple[float, float], Key("Normal")] = (0.0, 1.0)
    uv: Annotated[tuple[float, float], Key("TexCoord")] = (0.0, 0.0)
    leans: Annotated[str, Key("PositionControl")] = "All"  # Or None, Inside or Outside: when cant moves it.


class Polyline(Block):
    uv_per_m: Annotated[tuple[float, float], Key("DeltaTexCoord")] = (0.0, 0.0)
    vertices: Annotated[list[ProfileVertex], Key("Vertex")] = []


class ProfileItem(Block):
    texture: Annotated[str, Key("TexName")] = ""
    shader: Annotated[str, Key("ShaderName")] = "TexDiff"
    light_model: Annotated[str, Key("LightModelName")] = "OptSpecular0"
    address: Annotated[str, Key("TexAddrModeName")] = "Wrap"
    alpha_test: Annotated[int, Key("AlphaTestMode")] = 0
    texture_flags: Annotated[int, Key("ESD_Alternative_Texture")] = 0
    polylines: Annotated[list[Polyline], Key("Polyline")] = []


class ProfileLevel(Block):
    cutoff_m: Annotated[float, Key("CutoffRadius")] = 2000.0
    items: Annotated[list[ProfileItem], Key("LODItem")] = []


class TrackProfile(Block):
    method: Annotated[str, Key("LODMethod")] = "ComponentAdditive"
    included: Annotated[str, Key("IncludedShapes")] = ""  # Patterns with *, between commas.
    excluded: Annotated[str, Key("ExcludedShapes")] = ""
    levels: Annotated[list[ProfileLevel], Key("LOD")] = []


def read_track_profile(path: Path, problems: Problems) -> TrackProfile:
    if path.suffix.lower() == ".xml":
        profile = _read_xml(path, problems)
    else:
        profile = read_file(TrackProfile, path, "TrProfile", "a track profile", problems)
    if not any(len(line.vertices) > 1 for level in profile.levels for item in level.items for line in item.polylines):
        raise UnusableFile(path, "the track profile has nothing to draw")
    return profile


def _read_xml(path: Path, problems: Problems) -> TrackProfile:
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(read_text(path, MAX_XML_BYTES))
    except ElementTree.ParseError as error:
        raise UnusableFile(Where(path, error.position[0]), "is not well-formed XML") from error
    complaints: list[str] = []
    profile = _from_element(TrackProfile, root, complaints).replace(where=Where(path))
    for complaint in complaints:
        problems.warn(path, complaint)
    return profile


def _from_element(kind: type[Declared], element: "Element", complaints: list[str]) -> Declared:
    """The XML form has the same keys: lists as elements, and all else as attributes."""
    fields: dict[str, Any] = {}
    for declared in declarations(kind):
        assert isinstance(declared.source, Key)
        key = declared.source.path
        if declared.kind is list:
            children = element.iterfind(f"{{*}}{key}")
            fields[declared.field] = [_from_element(declared.item().kind, child, complaints) for child in children]
        elif text := element.get(key):
            fields[declared.field] = field_value(declared, [text] if declared.kind is str else text.split(), complaints)
    return kind(**{name: value for name, value in fields.items() if value is not None})
