"""Which file shows a named texture, given the season and the weather."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from runactivity.content.installs import find_file


class Season(IntEnum):
    SPRING = 0
    SUMMER = 1
    AUTUMN = 2
    WINTER = 3


class Weather(IntEnum):
    CLEAR = 0
    SNOW = 1
    RAIN = 2


SNOW_FLAG, TRACK_SNOW_FLAG, NIGHT_FLAG, ALL_SEASONS_FLAGS = 1, 2, 256, 252
_SEASON_FLAGS = {Season.SPRING: 4, Season.AUTUMN: 8, Season.WINTER: 16}


@dataclass(frozen=True, slots=True)
class TextureResolver:
    season: Season
    weather: Weather
    is_night: bool = False

    def find(self, folders: Sequence[Path], name: str, flags: int = 0) -> Path | None:
        """`flags` say which seasonal and night versions the texture claims to have."""
        seasonal = self._seasonal_folder(flags)
        places = [seasonal, ""]
        if self.is_night and flags & NIGHT_FLAG:
            places = [f"{seasonal}/Night", "Night", *places]
        stem = name.rpartition(".")[0] or name
        for folder in folders:
            for place in dict.fromkeys(places):
                found = find_file([folder], place, f"{stem}.dds") or find_file([folder], place, f"{stem}.ace")
                if found:
                    return found
        return None

    def _seasonal_folder(self, flags: int) -> str:
        snowing = self.weather == Weather.SNOW
        if self.season == Season.SUMMER:
            return ""
        if flags & (SNOW_FLAG | TRACK_SNOW_FLAG):
            return "Snow" if snowing or self.season == Season.WINTER else ""
        if flags & _SEASON_FLAGS[self.season] << 3 * snowing:
            return self.season.name + "Snow" * snowing
        return ""
