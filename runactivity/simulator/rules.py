"""The settings and the weather, as the kernels see them."""

import numpy as np

from runactivity.content.textures import Weather
from runactivity.jit import Records
from runactivity.settings.model import Settings
from runactivity.simulator.physics.records import RULES

# What the weather leaves of dry grip, and what sand multiplies that by.
_GRIP = {Weather.CLEAR: (1.0, 1.25), Weather.RAIN: (0.8, 1.75), Weather.SNOW: (0.6, 1.75)}
_SIMPLE_GRIP = {Weather.CLEAR: (1.0, 1.2), Weather.RAIN: (0.8, 1.8), Weather.SNOW: (0.7, 2.5)}


def rules_from(settings: Settings, weather: Weather, electrified: bool) -> Records:
    rules = np.zeros(1, RULES)
    for name in set(RULES.names or ()) & set(Settings.model_fields):
        rules[name] = getattr(settings, name)
    simple = settings.adhesion == "simple"
    rules["electrified"], rules["simple_adhesion"] = electrified, simple
    rules["weather_grip"], rules["sand_grip"] = (_SIMPLE_GRIP if simple else _GRIP)[weather]
    rules.flags.writeable = False
    return rules
