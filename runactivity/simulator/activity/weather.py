"""The weather at one moment, and the changes that events make to it."""

from dataclasses import dataclass, replace

from runactivity.content.textures import Weather
from runactivity.formats.events import WeatherChange

HEAVIEST_FALL = 0.02  # As an activity gives it.
RAIN_ABOVE = 0.3


@dataclass(frozen=True, slots=True)
class Conditions:
    overcast: float = 0.1  # 0 to 1.
    visibility_m: float = 20_000.0
    precipitation: float = 0.0  # 0 to 1, of the heaviest fall.
    liquidity: float = 1.0  # Rain above 0.3, and snow below.

    @property
    def kind(self) -> Weather:
        if self.precipitation <= 0:
            return Weather.CLEAR
        return Weather.RAIN if self.liquidity > RAIN_ABOVE else Weather.SNOW


STARTING_CONDITIONS = {
    Weather.CLEAR: Conditions(),
    Weather.RAIN: Conditions(0.85, 2500.0, 0.4, 1.0),
    Weather.SNOW: Conditions(0.75, 1200.0, 0.4, 0.0),
}


@dataclass(frozen=True, slots=True)
class Ramp:
    """One of the conditions on its way from one value to another."""

    start_s: float
    lasts_s: float
    first: float
    last: float

    def at(self, clock_s: float) -> float:
        if clock_s >= self.start_s + self.lasts_s:
            return self.last
        return self.first + (self.last - self.first) * (clock_s - self.start_s) / self.lasts_s


def ramped(conditions: Conditions, ramps: dict[str, Ramp], clock_s: float) -> Conditions:
    return replace(conditions, **{name: ramp.at(clock_s) for name, ramp in ramps.items()}) if ramps else conditions


def ramps_of(change: WeatherChange, now: Conditions, clock_s: float) -> dict[str, Ramp]:
    """For the parts that it names. A negative target names nothing."""
    parts = (
        ("overcast", change.overcast, 1.0, 0.0, 1.0),
        ("visibility_m", change.fog_m, 1.0, 10.0, 100_000.0),
        ("precipitation", change.intensity, HEAVIEST_FALL, 0.0, 1.0),
        ("liquidity", change.liquidity, 1.0, 0.0, 1.0),
    )
    return {
        name: Ramp(clock_s, max(part[1], 0.0), getattr(now, name), min(max(part[0] / unit, least), most))
        for name, part, unit, least, most in parts
        if part and part[0] >= 0
    }
