"""Figures in the units that the player reads."""

from dataclasses import dataclass

from runactivity.formats.units import FOOT, INCH_OF_MERCURY, KPH, MPH, PSI, hours_and_minutes


@dataclass(frozen=True, slots=True)
class Units:
    metric: bool

    @classmethod
    def chosen(cls, setting: str, route_is_metric: bool) -> "Units":
        return cls(route_is_metric if setting == "route" else setting == "metric")

    @property
    def of_speed(self) -> tuple[float, str]:
        """Its size in SI, and its symbol."""
        return (KPH, "km/h") if self.metric else (MPH, "mph")

    @property
    def of_journeys(self) -> tuple[float, str]:
        return (1000.0, "km") if self.metric else (5280 * FOOT, "mi")

    def speed(self, mps: float) -> str:
        size, symbol = self.of_speed
        return f"{mps / size:.0f} {symbol}"

    def distance(self, metres: float) -> str:
        if abs(metres) < (1000 if self.metric else 800):
            return f"{metres:.0f} m" if self.metric else f"{metres / FOOT / 3:.0f} yd"
        size, symbol = self.of_journeys
        return f"{metres / size:.1f} {symbol}"

    def pressure(self, pascals: float, vacuum: bool = False) -> str:
        if vacuum:
            return f"{pascals / INCH_OF_MERCURY:.0f} inHg"
        return f"{pascals / 1e5:.1f} bar" if self.metric else f"{pascals / PSI:.0f} psi"


def clock(seconds: float) -> str:
    return f"{hours_and_minutes(seconds)}:{int(seconds) % 60:02}"


def lapse(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours} h {minute:02} min" if hours else f"{minute} min {second:02} s" if minute else f"{second} s"
