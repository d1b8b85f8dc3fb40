import json

import numpy as np
import pytest

from runactivity.formats.problems import Problems
from runactivity.formats.weather_programme import read_weather_programme
from runactivity.simulator.timetable.weather import Forecast

HOUR = 3600
CHANGES = [
    {"Type": "Clear", "Time": "00:00", "Overcast": 30, "OvercastVariation": 20, "OvercastVisibility": 40_000},
    {"Type": "Fog", "Time": "05:00", "FogVisibility": 100, "FogSetTime": 600, "FogLiftTime": 1200},
    {"Type": "Precipitation", "Time": "08:00", "PrecipitationType": "Snow", "PrecipitationDensity": 0.5}
    | {"PrecipitationProbability": 25, "PrecipitationSpread": 3, "OvercastPrecipitationStart": 90},
    {"Type": "Clear", "Time": "20:00"},
]


@pytest.fixture
def forecast(tmp_path):
    (tmp_path / "day.weather-or").write_text(json.dumps({"Changes": CHANGES}))
    return Forecast(read_weather_programme(tmp_path / "day.weather-or", Problems()), seed=1)


def test_cloud_wanders_within_its_band(forecast):
    covers = [forecast.at(time_s).overcast for time_s in range(0, 5 * HOUR, 60)]
    assert 0.2 <= min(covers) < 0.28
    assert 0.32 < max(covers) <= 0.4


def test_fog_forms_and_has_lifted_by_the_next_entry(forecast):
    seen_m = [forecast.at(time_s).visibility_m for time_s in (5 * HOUR, 5 * HOUR + 600, 8 * HOUR - 1200, 8 * HOUR - 1)]
    assert seen_m == pytest.approx([40_000, 100, 100, 60_000], rel=0.01)


def test_snow_falls_in_spells_for_its_share_of_the_period_and_from_thick_cloud(forecast):
    day = [forecast.at(time_s) for time_s in range(8 * HOUR, 20 * HOUR, 30)]
    wet = np.array([now.precipitation > 0 for now in day])

    assert wet.mean() == pytest.approx(0.25, abs=0.01)
    assert np.count_nonzero(np.diff(wet, prepend=False) & wet) == 3
    assert max(now.precipitation for now in day) == 0.5
    assert {(now.liquidity, round(now.overcast, 2)) for now in day if now.precipitation} == {(0, 0.9)}
