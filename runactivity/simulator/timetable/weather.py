"""The weather that a weather file gives at any time of day."""

from bisect import bisect_right
from dataclasses import astuple, dataclass, replace

from runactivity.formats.cells import DAY_S
from runactivity.formats.weather_programme import WeatherPeriod
from runactivity.simulator.activity.weather import Conditions
from runactivity.simulator.timetable.chance import chance

WHOLE_RANGE_S = 300.0  # At a rate of change of 1.
SHORTEST_SPELL_S = 900.0


@dataclass(frozen=True)
class Forecast:
    periods: list[WeatherPeriod]
    seed: int

    def at(self, clock_s: float) -> Conditions:
        """The programme repeats each day. Before its first entry, that entry holds."""
        time_s, starts_s = clock_s % DAY_S, [period.start_s for period in self.periods]
        index = max(bisect_right(starts_s, time_s) - 1, 0)
        period, following = self.periods[index], self._period(index + 1)
        now = self._period(index)
        end_s = following.start_s if index + 1 < len(self.periods) else DAY_S
        if period.kind == "fog":
            around = (self._period(index - 1).dry(time_s), following.dry(time_s))
            return now.foggy(time_s, end_s, *around)
        conditions = now.showery(time_s, end_s) if period.kind == "precipitation" else now.dry(time_s)
        if index and self.periods[index - 1].kind != "fog":
            return _blend(self._period(index - 1).dry(time_s), conditions, (time_s - period.start_s) / WHOLE_RANGE_S)
        return conditions

    def _period(self, index: int) -> "_Period":
        return _Period(self.periods[min(max(index, 0), len(self.periods) - 1)], self.seed)


class _Period:
    def __init__(self, period: WeatherPeriod, seed: int) -> None:
        self.start_s, self._period, self._seed = period.start_s, period, seed

    def __getitem__(self, key: str) -> float:
        return self._period.figures[key]

    def _chance(self, *question: object) -> float:
        return chance(self._seed, self.start_s, *question)

    def _share(self, key: str, whole: float = 1.0) -> float:
        return self[key] / whole if self[key] >= 0 else self._chance(key)

    def _seconds(self, rate_key: str) -> float:
        """That a change over the whole range takes. No rate means a random one."""
        return WHOLE_RANGE_S / max(self._share(rate_key) or self._chance(rate_key), 0.02)

    def _drift(self, rate_key: str, time_s: float) -> float:
        """Wanders between -0.5 and 0.5."""
        step, share = divmod(time_s / self._seconds(rate_key), 1)
        return self._chance(rate_key, step) * (1 - share) + self._chance(rate_key, step + 1) * share - 0.5

    def dry(self, time_s: float) -> Conditions:
        if self._period.kind == "fog":
            return Conditions(self._share("FogOvercast", 100))
        band = self._share("OvercastVariation", 100) * self._drift("OvercastRateOfChange", time_s)
        return Conditions(_clip(self._share("Overcast", 100) + band), self["OvercastVisibility"])

    def showery(self, time_s: float, end_s: float) -> Conditions:
        dry, (from_s, to_s) = self.dry(time_s), self._spell(time_s, end_s)
        if from_s == to_s:
            return dry
        gathered = min(
            1 - (from_s - time_s) / self._seconds("OvercastBuildUp"),
            1 - (time_s - to_s) / self._seconds("OvercastDispersion"),
        )
        cover = max(dry.overcast, self._share("OvercastPrecipitationStart", 100))
        dry = replace(dry, liquidity=float(not self._period.is_snow))
        dry = _blend(dry, replace(dry, overcast=cover), gathered)
        spread = self._share("PrecipitationVariation") * self._drift("PrecipitationRateOfChange", time_s)
        density = _clip(self._share("PrecipitationDensity") * (1 + spread))
        light_m = min(self["PrecipitationVisibilityAtMinDensity"], dry.visibility_m)
        heavy_m = min(self["PrecipitationVisibilityAtMaxDensity"], light_m)
        wet = replace(dry, precipitation=density, visibility_m=light_m + (heavy_m - light_m) * density)
        fading = (time_s - from_s) / self["PrecipitationStartPhase"], (to_s - time_s) / self["PrecipitationEndPhase"]
        return _blend(dry, wet, min(fading))

    def _spell(self, time_s: float, end_s: float) -> tuple[float, float]:
        """The period is cut into equal parts, and each has one spell somewhere within it."""
        length_s = max(end_s - self.start_s, 1.0)
        wet_s = length_s * self._share("PrecipitationProbability", 100)
        count = max(1, min(int(self["PrecipitationSpread"]), int(wet_s / SHORTEST_SPELL_S)))
        part = (time_s - self.start_s) // (length_s / count)
        from_s = self.start_s + (part * length_s + self._chance("spell", part) * (length_s - wet_s)) / count
        return from_s, from_s + wet_s / count

    def foggy(self, time_s: float, end_s: float, before: Conditions, after: Conditions) -> Conditions:
        fog = replace(self.dry(time_s), visibility_m=self["FogVisibility"])
        formed = _blend(before, fog, (time_s - self.start_s) / self["FogSetTime"])
        return _blend(after, formed, (end_s - time_s) / self["FogLiftTime"])


def _clip(share: float) -> float:
    return min(max(share, 0.0), 1.0)


def _blend(one: Conditions, other: Conditions, share: float) -> Conditions:
    """What falls does not melt on the way: it is the second's from the start."""
    mixed = (
        first + (second - first) * _clip(share) for first, second in zip(astuple(one), astuple(other), strict=True)
    )
    return replace(Conditions(*mixed), liquidity=other.liquidity)
