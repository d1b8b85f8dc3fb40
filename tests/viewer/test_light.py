import math

import numpy as np
import pytest

from runactivity.content.textures import Season
from runactivity.formats.environment import EnvironmentFile
from runactivity.simulator.activity.weather import Conditions
from runactivity.viewer.environment import Environment

NOON_S = 43_200


def place(latitude_deg, season):
    return Environment(math.radians(latitude_deg), season, EnvironmentFile())


@pytest.mark.parametrize(
    ("latitude_deg", "season", "height_deg", "northward"),
    [(54, Season.SUMMER, 57, False), (54, Season.WINTER, 15, False), (-34, Season.SUMMER, 77, True)],
)
def test_the_noon_sun_is_as_high_as_latitude_and_season_put_it(latitude_deg, season, height_deg, northward):
    """In mid July and mid January it stands 21 degrees from the equator."""
    east, up, north = place(latitude_deg, season).to_sun(NOON_S)
    assert math.degrees(math.asin(up)) == pytest.approx(height_deg, abs=0.5)
    assert (east, north > 0) == (pytest.approx(0, abs=1e-9), northward)


def test_the_sun_rises_in_the_east_and_never_sets_in_an_arctic_summer():
    assert place(50, Season.AUTUMN).to_sun(7 * 3600)[0] > 0.9
    assert not place(75, Season.SUMMER).is_night(0)
    assert place(75, Season.WINTER).is_night(NOON_S)


def test_a_nearly_full_moon_is_high_at_midnight_and_casts_the_shadows():
    light = place(50, Season.AUTUMN).light(0, Conditions())
    assert light.moon[1] > 0.5
    assert light.to_sun == pytest.approx(light.moon)
    assert 0 < light.sunlight.max() < 0.2


def test_air_scatters_a_blue_noon_and_a_red_sunset():
    summer = place(50, Season.SUMMER)
    red, green, blue = summer.light(NOON_S, Conditions()).air[0, -1]
    assert blue > green > red
    away, toward = summer.light(19.75 * 3600, Conditions()).air[:, 0]
    assert toward[0] > toward[2]
    assert toward[0] > away[0]


def test_cloud_takes_the_sunlight_and_the_colour_away():
    clear, dull = (place(50, Season.SUMMER).light(NOON_S, Conditions(overcast)) for overcast in (0.0, 1.0))
    assert dull.sunlight.max() < 0.1 * clear.sunlight.max()
    assert np.ptp(dull.air[0, -1]) < 0.2 * np.ptp(clear.air[0, -1])


@pytest.mark.parametrize("latitude_deg", [-89, 0, 23.4, 66, 89])
def test_the_light_is_finite_and_changes_gently_all_day(latitude_deg):
    lights = [place(latitude_deg, Season.SUMMER).light(clock_s, Conditions()) for clock_s in range(0, 86_400, 300)]
    levels = np.array([[*light.air.ravel(), *light.skylight] for light in lights])
    assert np.isfinite(levels).all()
    assert np.abs(np.diff(levels, axis=0)).max() < 0.35
