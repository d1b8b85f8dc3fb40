"""The quantities that only the displays show, as text in the player's units."""

import math

from runactivity.formats.units import FOOT, HORSEPOWER, POUND, POUND_FORCE
from runactivity.reports.units import Units, clock

MILE = 5280 * FOOT
SHORT_TON = 2000 * POUND
NO_LIMIT_MPS = 200.0  # And anything faster.
NOTHING = "\N{EN DASH}"


class DisplayUnits(Units):
    def bare_speed(self, mps: float) -> str:
        return f"{abs(mps) / self.of_speed[0]:.0f}"

    def limit(self, mps: float) -> str:
        return self.speed(mps) if 0 < mps < NO_LIMIT_MPS else "none"

    def distance(self, metres: float) -> str:
        return super().distance(round(metres)) if math.isfinite(metres) else ""

    def length(self, metres: float) -> str:
        return f"{metres:.1f} m" if self.metric else f"{metres / FOOT:.0f} ft"

    def force(self, newtons: float) -> str:
        return f"{newtons / 1000:z.1f} kN" if self.metric else f"{newtons / POUND_FORCE / 1000:z.1f} klbf"

    def power(self, watts: float) -> str:
        return f"{watts / 1000:.0f} kW" if self.metric else f"{watts / HORSEPOWER:.0f} hp"

    def mass(self, kilograms: float) -> str:
        return f"{kilograms / 1000:.1f} t" if self.metric else f"{kilograms / SHORT_TON:.1f} tons"


def clock_or_dash(seconds: float | None) -> str:
    return NOTHING if seconds is None else clock(seconds)


def minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(math.ceil(abs(seconds)), 60))


def slope(gradient: float) -> str:
    return f"{100 * gradient:+.1f} %" if abs(gradient) >= 5e-4 else "level"
