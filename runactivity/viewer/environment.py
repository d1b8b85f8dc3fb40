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
from runactivity.simulator.activity.weather import Conditions
from runactivity.viewer.scattering import radiance

# Degrees round the ecliptic from the spring equinox. An activity has no date, so each season has one moon.
_SUN_LONGITUDE = {Season.SPRING: 23.0, Season.SUMMER: 116.0, Season.AUTUMN: 195.0, Season.WINTER: 296.0}
_MOON_AHEAD = {Season.SPRING: 115.0, Season.SUMMER: 205.0, Season.AUTUMN: 170.0, Season.WINTER: 145.0}
_EARTH_TILT = math.radians(23.44)
_DEFAULT_LATITUDE = math.radians(50)
_MOONLIGHT, _NIGHT_SKY = np.array([0.09, 0.11, 0.15]), np.array([(0.065, 0.085, 0.145), (0.015, 0.025, 0.065)])
# By the sine of the sun's height: sunlight, skylight, the sun as clouds see it, and how bright the eye finds the sky.
_SUN_HEIGHTS = (-0.2, -0.1, -0.03, 0.0, 0.04, 0.14, 0.4)
_LEVELS = np.array(
    [
        (*(0, 0, 0), *(0.16, 0.185, 0.27), *(0, 0, 0), 0.0),
        (*(0, 0, 0), *(0.22, 0.24, 0.34), *(0.03, 0.02, 0.03), 0.09),
        (*(0, 0, 0), *(0.33, 0.33, 0.43), *(0.6, 0.2, 0.16), 0.27),
        (*(0, 0, 0), *(0.4, 0.38, 0.46), *(0.95, 0.4, 0.2), 0.42),
        (*(0.62, 0.33, 0.13), *(0.44, 0.43, 0.5), *(1.0, 0.58, 0.28), 0.58),
        (*(0.72, 0.55, 0.33), *(0.48, 0.51, 0.59), *(0.95, 0.78, 0.55), 0.76),
        (*(0.66, 0.6, 0.47), *(0.5, 0.55, 0.64), *(0.95, 0.9, 0.78), 0.8),
    ]
)
_CLOUD_GREY = np.array([0.97, 1.0, 1.05])
_WHITE_BALANCE = np.array([0.94, 1.0, 1.06])


@dataclass(frozen=True)
class Light:
    to_sun: Floats  # At night, to the moon: whichever casts the shadows.
    sunlight: Floats
    skylight: Floats
    night: float  # 0 by day, and 1 once it is quite dark.
    air: Floats  # The sky's colours, laid out as `scattering.radiance`.
    haze_m: float  # Haze hides all but 1 / e of what is this far away.
    sun_colour: Floats
    sun: Floats
    moon: Floats
    star_axes: Floats


@dataclass(frozen=True)
class Environment:
    latitude: float
    season: Season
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
        return cls(latitude(route_file.start[1] * TILE_M) or _DEFAULT_LATITUDE, season, file)

    def to_sun(self, clock_s: float) -> Floats:
        return self._on_ecliptic(0.0) @ self._star_axes(clock_s)

    def to_moon(self, clock_s: float) -> Floats:
        return self._on_ecliptic(_MOON_AHEAD[self.season]) @ self._star_axes(clock_s)

    def is_night(self, clock_s: float) -> bool:
        """Whether the lights are on indoors."""
        return bool(self.to_sun(clock_s)[1] < -0.03)

    def light(self, clock_s: float, weather: Conditions) -> Light:
        sun, moon = self.to_sun(clock_s), self.to_moon(clock_s)
        levels = np.array([np.interp(sun[1], _SUN_HEIGHTS, column) for column in _LEVELS.T])
        sunlight, skylight, sun_colour = levels[:9].reshape(3, 3)
        night = _ramp(-sun[1], -0.05, 0.15)
        if sun[1] < 0:
            sunlight = _MOONLIGHT * _ramp(-sun[1], 0.03, 0.15) * _ramp(moon[1], 0.0, 0.15)
        # Cloud or fog takes the sun away, and leaves an even grey.
        dull = max(_ramp(weather.overcast, 0.3, 0.85), _ramp(-math.log10(weather.visibility_m), -3.6, -2.7))
        air = _clear_sky(sun[1], levels[9])
        grey = _CLOUD_GREY * air[:, 3].mean() * np.linspace(1.0, 0.9, 8)[:, None] * (1 - 0.25 * weather.precipitation)
        return Light(
            to_sun=sun if sun[1] >= 0 else moon,
            sunlight=sunlight * (1 - 0.95 * dull),
            skylight=skylight + (skylight.mean() * _CLOUD_GREY + 0.33 * sunlight.mean() - skylight) * dull,
            night=night,
            air=air + (grey - air) * dull,
            haze_m=weather.visibility_m / float(np.interp(weather.visibility_m, (300, 2500, 20_000), (3, 1.9, 1.4))),
            sun_colour=sun_colour * (1 - 0.97 * dull),
            sun=sun,
            moon=moon,
            star_axes=self._star_axes(clock_s),
        )

    def _on_ecliptic(self, ahead_of_sun_deg: float) -> Floats:
        """Among the stars. South of the equator the seasons are that hemisphere's."""
        longitude = math.radians(_SUN_LONGITUDE[self.season] + ahead_of_sun_deg + 180 * (self.latitude < 0))
        sine = math.sin(longitude)
        return np.array([math.cos(longitude), sine * math.cos(_EARTH_TILT), sine * math.sin(_EARTH_TILT)])

    def _star_axes(self, clock_s: float) -> Floats:
        """Where the equinox, the point a quarter turn on and the pole are. The clock is local solar time."""
        sun = self._on_ecliptic(0.0)
        turn = (clock_s / 43_200 - 1) * math.pi + math.atan2(sun[1], sun[0])
        east, pole = np.array([1.0, 0.0, 0.0]), np.array([0.0, math.sin(self.latitude), math.cos(self.latitude)])
        noon = np.array([0.0, pole[2], -pole[1]])
        cosine, sine = math.cos(turn), math.sin(turn)
        return np.array([noon * cosine - east * sine, noon * sine + east * cosine, pole])


def _ramp(value: float, low: float, high: float) -> float:
    return float(min(max((value - low) / (high - low), 0.0), 1.0))


def _clear_sky(sun_sine: float, exposure: float) -> Floats:
    """As a screen shows it. The eye adapts, so the scattering gives only the hues and their spread."""
    linear = radiance(round(max(sun_sine, -0.06), 3)) * _WHITE_BALANCE
    shown = (1 - np.exp(-exposure * linear / linear[:, 2:6].mean())) ** (1 / 1.7)
    stars = _NIGHT_SKY[0] + (_NIGHT_SKY[1] - _NIGHT_SKY[0]) * np.linspace(0, 1, 8)[:, None]
    return np.hypot(shown, stars)
