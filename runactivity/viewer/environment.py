"""Light and air for a place, a season, a weather and a time of day."""

import math
from dataclasses import dataclass

import numpy as np

from runactivity.content.installs import RouteFolder
from runactivity.content.textures import Season, Weather
from runactivity.formats.coordinates import TILE_M, latitude
from runactivity.formats.environment import EnvironmentFile, read_environment
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.route import RouteFile
from runactivity.jit import Floats

_DECLINATION_DEG = {Season.SPRING: 9.0, Season.SUMMER: 21.0, Season.AUTUMN: -6.0, Season.WINTER: -21.0}
_OVERCAST = {Weather.CLEAR: 0.1, Weather.RAIN: 0.9, Weather.SNOW: 0.8}
_HAZE_M = {Weather.CLEAR: 11_000.0, Weather.RAIN: 2200.0, Weather.SNOW: 1200.0}
_DEFAULT_LATITUDE = math.radians(50)
# By the sine of the sun's height: sunlight, skylight, the horizon and the zenith.
_SUN_HEIGHTS = (-0.2, -0.06, 0.02, 0.14, 0.4)
_COLOURS = np.array(
    [
        [(0, 0, 0), (0.22, 0.25, 0.35), (0.04, 0.055, 0.1), (0.01, 0.015, 0.045)],
        [(0, 0, 0), (0.33, 0.34, 0.43), (0.42, 0.32, 0.34), (0.08, 0.12, 0.27)],
        [(0.34, 0.17, 0.07), (0.44, 0.42, 0.48), (0.9, 0.68, 0.52), (0.22, 0.34, 0.58)],
        [(0.58, 0.46, 0.3), (0.53, 0.55, 0.61), (0.83, 0.82, 0.82), (0.28, 0.47, 0.77)],
        [(0.55, 0.51, 0.42), (0.57, 0.61, 0.68), (0.76, 0.84, 0.93), (0.27, 0.49, 0.85)],
    ]
)


@dataclass(frozen=True)
class Environment:
    latitude: float
    season: Season
    weather: Weather
    file: EnvironmentFile

    @classmethod
    def of(
        cls, route: RouteFolder, route_file: RouteFile, season: Season, weather: Weather, problems: Problems
    ) -> "Environment":
        file, wanted = EnvironmentFile(), (season.name + weather.name).lower()
        for choice in (choice for choice in route_file.environments if choice.when == wanted):
            try:
                if (path := route.find("ENVFILES", choice.file)) is None:
                    raise UnusableFile(choice.where, f"the environment {choice.file} is missing")
                file = read_environment(path, problems)
            except UnusableFile as error:
                problems.warn(choice.where, f"{error.problem.message}; using the default one")
        return cls(latitude(route_file.start[1] * TILE_M) or _DEFAULT_LATITUDE, season, weather, file)

    def to_sun(self, clock_s: float) -> Floats:
        """The clock is taken as local solar time. South of the equator the seasons are that hemisphere's."""
        tilt = math.radians(_DECLINATION_DEG[self.season]) * math.copysign(1, self.latitude)
        hour = (clock_s / 43_200 - 1) * math.pi
        noon_ward = math.cos(tilt) * math.cos(hour)
        up = math.sin(self.latitude) * math.sin(tilt) + math.cos(self.latitude) * noon_ward
        north = math.cos(self.latitude) * math.sin(tilt) - math.sin(self.latitude) * noon_ward
        return np.array([-math.cos(tilt) * math.sin(hour), up, north])

    def is_night(self, clock_s: float) -> bool:
        return bool(self.to_sun(clock_s)[1] < 0)

    def shader_rows(self, clock_s: float, far_m: float) -> Floats:
        """Laid out as `environment` in light.glsl."""
        to_sun, overcast = self.to_sun(clock_s), _OVERCAST[self.weather]
        columns = _COLOURS.reshape(len(_SUN_HEIGHTS), -1).T
        sun, *sky = np.array([np.interp(to_sun[1], _SUN_HEIGHTS, column) for column in columns]).reshape(4, 3)
        cloud = max(overcast - 0.2, 0) / 0.7
        grey = np.array([[1.2], [0.86], [1.05]]) * np.mean(sky, axis=1, keepdims=True) * np.array([0.97, 1, 1.04])
        colours = np.array([to_sun, sun * (1 - 0.9 * cloud), *(sky + (grey - sky) * cloud)])
        # MSTS drew fog as a wall at its distance, so the haze is given twice that.
        haze_m = min(_HAZE_M[self.weather], 2 * (self.file.fog_distance_m or math.inf) if cloud else math.inf)
        return np.column_stack([colours, (overcast, clock_s % 5000, 0, haze_m, far_m)])
