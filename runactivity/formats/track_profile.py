"""Track profiles (TrProfile.stf and .xml): the cross-section that is swept along track that has no shape."""

from pathlib import Path
from typing import Annotated, Any
from xml.etree import ElementTree

from pydantic import ValidationError

from runactivity.formats.block_reader import read_file
from runactivity.formats.declared import Block, Key, declarations
from runactivity.formats.plain_text import read_text
from runactivity.formats.problems import Problems, UnusableFile, Where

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
    is_xml = path.suffix.lower() == ".xml"
    profile = _read_xml(path) if is_xml else read_file(TrackProfile, path, "TrProfile", "a track profile", problems)
    if not any(len(line.vertices) > 1 for level in profile.levels for item in level.items for line in item.polylines):
        raise UnusableFile(path, "the track profile has nothing to draw")
    return profile


def _read_xml(path: Path) -> TrackProfile:
    try:
        return TrackProfile(
            **_fields(TrackProfile, ElementTree.fromstring(read_text(path, MAX_XML_BYTES))), where=Where(path)
        )
    except ElementTree.ParseError as error:
        raise UnusableFile(Where(path, error.position[0]), "is not well-formed XML") from error
    except ValidationError as error:
        raise UnusableFile(path, f"'{error.errors()[0]['input']}' is not a value that a track profile takes") from error


def _fields(kind: type[Block], element: ElementTree.Element) -> dict[str, Any]:
    """The XML form has the same keys: lists as elements, and all else as attributes."""
    fields: dict[str, Any] = {}
    for declared in declarations(kind):
        assert isinstance(declared.source, Key)
        key = declared.source.path
        if declared.kind is list:
            fields[declared.field] = [_fields(declared.item(), child) for child in element.iterfind(f"{{*}}{key}")]
        elif (text := element.get(key)) is not None:
            fields[declared.field] = text.split()[: declared.length] if declared.kind is tuple else text
    return fields
