"""World sound files (.ws): one tile's fixed sources, and the markers where the sound of the track changes."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_file
from runactivity.formats.declared import At, Block, Key
from runactivity.formats.problems import Problems


class SoundSource(Block):
    position: Annotated[tuple[float, float, float], Key("Position")] = (0.0, 0.0, 0.0)  # In the tile.
    file_name: Annotated[str, Key("FileName")] = ""


class RegionItem(Block):
    database: Annotated[int, At(0)] = 0
    item: Annotated[int, At(1)] = -1


class SoundRegion(Block):
    heading: Annotated[float, Key("SoundregionRoty")] = 0.0  # From its items into the region, clockwise from north.
    track_type: Annotated[int, Key("SoundregionTrackType")] = 0
    items: Annotated[list[RegionItem], Key("TrItemId")] = []


class WorldSounds(Block):
    sources: Annotated[list[SoundSource], Key("Soundsource")] = []
    regions: Annotated[list[SoundRegion], Key("Soundregion")] = []


def read_world_sounds(path: Path, problems: Problems) -> WorldSounds:
    return read_file(WorldSounds, path, "Tr_Worldsoundfile", "a world sound file", problems)
