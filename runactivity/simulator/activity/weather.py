"""The weather at one moment."""

from dataclasses import dataclass

from runactivity.content.textures import Weather


@dataclass(frozen=True, slots=True)
class Conditions:
    overcast: float = 0.1  # 0 to 1.
    visibility_m: float = 20_000.0
    precipitation: float = 0.0  # 0 to 1, of the heaviest fall.
    liquidity: float = 1.0  # Rain above 0.3, and snow below.


STARTING_CONDITIONS = {
    Weather.CLEAR: Conditions(),
    Weather.RAIN: Conditions(0.85, 2500.0, 0.4, 1.0),
    Weather.SNOW: Conditions(0.75, 1200.0, 0.4, 0.0),
}
