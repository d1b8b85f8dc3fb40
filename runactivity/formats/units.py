"""Numbers with unit suffixes, to SI. The same suffix can mean different things, so the field decides."""

import math
import re
from dataclasses import dataclass, replace

PSI = 6894.757
INCH_OF_MERCURY = 3386.389
MPH = 0.44704
KPH = 1 / 3.6
POUND = 0.45359237
POUND_FORCE = 4.44822162
INCH = 0.0254
FOOT = 0.3048
HORSEPOWER = 745.699872

_NUMBER = re.compile(r"\s*([-+]?(?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([^#]*)")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}(\.[0-9]*)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True, eq=False)
class Quantity:
    name: str
    factors: dict[str, float]
    bare: float = 1.0  # The factor of a number with no suffix.

    def bare_in(self, suffix: str) -> "Quantity":
        return replace(self, bare=self.factors[suffix])

    def parse(self, word: str) -> tuple[float, str]:
        """The value in SI, and its suffix if that is unknown. Raises ValueError if it is no number."""
        if _PLAIN_NUMBER.fullmatch(word):
            return float(word) * self.bare, ""
        match = _NUMBER.match(word)
        if match is None or re.match(r"[.\d]", match[2]):
            raise ValueError(f"'{word}' is not {self.name}")
        digits, suffix = match[1].rstrip(","), match[2].strip().rstrip(",").lower()
        digits = digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else ".")
        value = float(digits) if digits.count(".") <= 1 else math.nan
        if not abs(value) < 1e30:
            raise ValueError(f"'{word}' is not {self.name}")
        if suffix in self.factors:
            return value * self.factors[suffix], ""
        return value * self.bare, suffix if self.factors else ""


def _with_brackets(factors: dict[str, float]) -> dict[str, float]:
    return factors | {f"*({suffix})": factor for suffix, factor in factors.items()}


NUMBER = Quantity("a number", {})
MASS = Quantity("a mass", {"kg": 1, "t": 1000, "lb": POUND, "t-uk": 1016.05, "t-us": 907.18474})
LENGTH = Quantity("a length", {"m": 1, "cm": 0.01, "mm": 0.001, "km": 1000, "ft": FOOT, "in": INCH, "in/2": INCH / 2})
AREA = Quantity("an area", _with_brackets({"m^2": 1, "ft^2": FOOT**2}), bare=FOOT**2)
_GALLONS = {"g-uk": 4.54609e-3} | dict.fromkeys(("g-us", "gal", "gals"), 3.78541e-3)
LITRES = Quantity(
    "a volume", {"l": 1e-3} | _GALLONS | _with_brackets({"m^3": 1, "ft^3": FOOT**3, "in^3": INCH**3}), 1e-3
)
CUBIC_FEET = LITRES.bare_in("ft^3")
TIME = Quantity("a time", {"s": 1, "m": 60, "h": 3600})
SPEED = Quantity("a speed", {"m/s": 1, "mph": MPH} | dict.fromkeys(("kph", "km/h", "kmph", "kmh"), KPH))
SPEED_MPH = SPEED.bare_in("mph")
FORCE = Quantity("a force", {"n": 1, "kn": 1000, "lbf": POUND_FORCE, "lb": POUND_FORCE})
SPEED_OR_FORCE = Quantity("a speed or a force", SPEED.factors | FORCE.factors)
POWER = Quantity("a power", {"w": 1, "kw": 1000, "hp": HORSEPOWER})
_PRESSURES = {"psi": PSI, "bar": 1e5, "kpa": 1e3, "inhg": INCH_OF_MERCURY, "cmhg": 1333.224}
PRESSURE = Quantity("a pressure", _PRESSURES, bare=PSI)
PRESSURE_RATE = Quantity("a pressure rate", {f"{unit}/s": pa for unit, pa in _PRESSURES.items()}, bare=PSI)
MASS_RATE = Quantity("a mass rate", {"lb/h": POUND / 3600, "kg/h": 1 / 3600, "g/h": 1 / 3.6e6}, POUND / 3600)
STIFFNESS = Quantity("a stiffness", {"n/m": 1})
LINEAR_DRAG = Quantity("a drag", {"n/m/s": 1, "ns/m": 1, "lbf/mph": POUND_FORCE / MPH})
QUADRATIC_DRAG = Quantity("a drag", {"nm/s^2": 1, "lbf/mph^2": POUND_FORCE / MPH**2})
ENERGY_DENSITY = Quantity("an energy density", {"kj/kg": 1e3, "j/g": 1e3, "btu/lb": 2326}, bare=1e3)


def hours_and_minutes(time_s: float) -> str:
    return f"{int(time_s) // 3600 % 24:02}:{int(time_s) // 60 % 60:02}"
